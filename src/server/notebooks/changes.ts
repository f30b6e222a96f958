import { SaysoError } from '../../core/errors.ts';
import type { JsonObject } from '../../core/json.ts';
import { protectedAs, withCellAccess, withNotebookAccess } from '../../core/notebook/access.ts';
import {
  type Cell,
  newCell,
  withFolded,
  withOutputFolded,
  withRerunDependents,
  withRunOnlyByHand,
} from '../../core/notebook/cell.ts';
import type { NotebookDocument } from '../../core/notebook/document.ts';
import { withSectionFolded, withTags } from '../../core/notebook/labels.ts';
import { withoutId } from '../../core/notebook/merge.ts';
import type { Operation } from '../../core/notebook/operations.ts';
import type { PersonChange } from '../../protocol/notebook.ts';
import type { DeletedCells } from './deleted-cells.ts';
import { mergedCell, splitPart } from './split-and-merge.ts';

type Insert = Extract<PersonChange, { kind: 'insert' }>;

/** Gives the cell that an insert copies, if it is known. */
export type OriginalOf = (copyOf: NonNullable<Insert['copyOf']>) => Cell | undefined;

const NO_RESULT = { outputs: [], executionCount: null };
const FOLDS = { source: withFolded, output: withOutputFolded, section: withSectionFolded };

/**
 * The operations that make a person's changes. A page may not know yet that a cell has gone, by an undo, another tab
 * or an agent. What was to go under it goes where it was, and what else was meant for it is left out, unless it is text.
 */
export function operationsFor(
  changes: readonly PersonChange[],
  document: NotebookDocument,
  deleted: DeletedCells,
  originalOf: OriginalOf,
): Operation[] {
  // A change sees what the ones before it did. Null is a cell that they deleted.
  const drafts = new Map<string, Cell | null>();
  const find = (cellId: string): Cell | undefined =>
    drafts.has(cellId) ? (drafts.get(cellId) ?? undefined) : document.find(cellId);
  const anchor = (after: string | null): string | null => deleted.anchor(after, (id) => find(id) !== undefined);
  const textCell = (cellId: string): Cell => {
    const cell = find(cellId);
    if (!cell) throw new SaysoError('CELL_NOT_FOUND', 'The cell has just been deleted, so nothing was changed.');
    return cell;
  };
  const update = (cell: Cell, fields: Partial<Cell>, ifSource?: string): Operation => {
    drafts.set(cell.id, { ...cell, ...fields });
    return { kind: 'update', cellId: cell.id, fields, ifSource };
  };
  const remove = (cellId: string): Operation => {
    drafts.set(cellId, null);
    return { kind: 'delete', cellId };
  };

  const insert = ({ cellId, type, source, after, copyOf, partOf, access = 'write' }: Insert): Operation => {
    const blank = newCell(type, source, cellId);
    const original = copyOf && originalOf(copyOf);
    let cell = partOf === undefined ? blank : splitPart(blank, textCell(partOf));
    if (original) cell = { ...original, id: cellId, type, source, metadata: withoutId(original.metadata) };
    cell = { ...protectedAs(cell, [access]), ...(type !== 'code' && NO_RESULT) };
    const operation = { kind: 'insert', cell, after: anchor(after) } as const;
    drafts.set(cellId, cell);
    return operation;
  };

  return changes.flatMap((change): Operation | Operation[] => {
    switch (change.kind) {
      case 'rerun-dependents':
        return { kind: 'metadata', metadata: withRerunDependents(document.metadata, change.rerun) };
      case 'notebook-access':
        return { kind: 'metadata', metadata: withNotebookAccess(document.metadata, change.access) };
      case 'insert':
        return insert(change);
      case 'source':
        return update(textCell(change.cellId), { source: change.source }, change.base);
      case 'merge': {
        const kept = textCell(change.cellId);
        const fields = mergedCell(kept, change.cellIds.map(textCell));
        return [update(kept, fields), ...change.cellIds.filter((id) => id !== kept.id).map(remove)];
      }
    }
    const cell = find(change.cellId);
    if (!cell) return [];
    const setMetadata = (metadata: JsonObject): Operation => update(cell, { metadata });
    switch (change.kind) {
      case 'delete':
        return remove(cell.id);
      case 'move':
        return { ...change, after: anchor(change.after) };
      case 'type':
        return update(cell, { type: change.type, ...(change.type !== 'code' && NO_RESULT) });
      case 'attach':
        return update(cell, { attachments: { ...cell.attachments, [change.name]: { [change.mime]: change.base64 } } });
      case 'fold':
        return setMetadata(FOLDS[change.part](cell.metadata, change.folded));
      case 'by-hand':
        return setMetadata(withRunOnlyByHand(cell.metadata, change.byHand));
      case 'access':
        return setMetadata(withCellAccess(cell.metadata, change.access));
      case 'tags':
        return setMetadata(withTags(cell.metadata, change.tags));
      default:
        change.kind satisfies 'clear-output';
        return update(cell, NO_RESULT);
    }
  });
}
