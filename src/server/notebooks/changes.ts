import {
  type Cell,
  newCell,
  withFolded,
  withOutputFolded,
  withRerunDependents,
  withRunOnlyByHand,
} from '../../core/notebook/cell.ts';
import type { NotebookDocument } from '../../core/notebook/document.ts';
import { withoutId } from '../../core/notebook/merge.ts';
import type { Operation } from '../../core/notebook/operations.ts';
import type { PersonChange } from '../../protocol/notebook.ts';

type Insert = Extract<PersonChange, { kind: 'insert' }>;

const NO_RESULT = { outputs: [], executionCount: null };

/** The operations that make a person's changes. `originalOf` gives the cell that an insert copies, if it is known. */
export function operationsFor(
  changes: readonly PersonChange[],
  document: NotebookDocument,
  originalOf: (copyOf: NonNullable<Insert['copyOf']>) => Cell | undefined,
): Operation[] {
  // A change sees what the ones before it did.
  const drafts = new Map<string, Cell>();
  const cellOf = (cellId: string): Cell => drafts.get(cellId) ?? document.get(cellId);
  const update = (cellId: string, fields: Partial<Cell>, ifSource?: string): Operation => {
    drafts.set(cellId, { ...cellOf(cellId), ...fields });
    return { kind: 'update', cellId, fields, ifSource };
  };

  return changes.map((change): Operation => {
    switch (change.kind) {
      case 'insert': {
        const cell = cellFor(change, change.copyOf && originalOf(change.copyOf));
        drafts.set(cell.id, cell);
        return { kind: 'insert', cell, after: change.after };
      }
      case 'source':
        return update(change.cellId, { source: change.source }, change.base);
      case 'type':
        return update(change.cellId, { type: change.type, ...(change.type !== 'code' && NO_RESULT) });
      case 'fold': {
        const fold = change.part === 'source' ? withFolded : withOutputFolded;
        return update(change.cellId, { metadata: fold(cellOf(change.cellId).metadata, change.folded) });
      }
      case 'by-hand':
        return update(change.cellId, { metadata: withRunOnlyByHand(cellOf(change.cellId).metadata, change.byHand) });
      case 'clear-output':
        return update(change.cellId, NO_RESULT);
      case 'rerun-dependents':
        return { kind: 'metadata', metadata: withRerunDependents(document.metadata, change.rerun) };
      default:
        return change;
    }
  });
}

function cellFor({ cellId, type, source }: Insert, original: Cell | undefined): Cell {
  if (!original) return newCell(type, source, cellId);
  const metadata = withoutId(original.metadata);
  return { ...original, id: cellId, type, source, metadata, ...(type !== 'code' && NO_RESULT) };
}
