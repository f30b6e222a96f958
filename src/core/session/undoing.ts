// What it takes to undo a turn in one notebook, as that is now.

import { sameJson } from '../json.ts';
import { type Cell, isFolded, type Notebook, withFolded } from '../notebook/cell.ts';
import { byId, idsInPlace } from '../notebook/compare.ts';
import { applyOperations, type Operation } from '../notebook/operations.ts';
import { idsOf, movedBy, movedSince, type NotebookTouches, type Touch } from './turn.ts';

export interface Undoing {
  /** They leave the cells in `conflicts` as they are. */
  readonly operations: readonly Operation[];
  /** By cell id, what has happened to it since, as in "fit has been moved". */
  readonly conflicts: ReadonlyMap<string, string>;
}

/** What has been undone by hand is no conflict. */
export function undoing(touched: NotebookTouches, notebook: Notebook): Undoing {
  const [cells, now] = [byId(notebook.cells), idsOf(notebook)];
  const moved = movedSince(touched, now);
  const inPlace = idsInPlace(touched.order, now, movedBy(touched.touches));

  const conflicts = new Map<string, string>();
  for (const touch of touched.touches) {
    const isElsewhere = touch.moved && moved.has(touch.cellId) && !inPlace.has(touch.cellId);
    const conflict = conflictOf(touch, cells.get(touch.cellId), isElsewhere);
    if (conflict) conflicts.set(touch.cellId, `${touch.name} ${conflict}`);
  }
  const touches = touched.touches.filter(({ cellId }) => !conflicts.has(cellId));
  const operations = [
    ...touches.flatMap((touch) => undoingInPlace(touch, cells.get(touch.cellId))),
    ...puttingBack(touched.order, touches, cells, inPlace),
  ];
  const restored = applyOperations(notebook, operations).notebook;
  return { operations: [...operations, ...earlierOutputs(touched, cells, restored)], conflicts };
}

function conflictOf({ before, after }: Touch, cell: Cell | undefined, isElsewhere: boolean): string | undefined {
  if (!cell) return before && after ? 'has been deleted' : undefined;
  const isAsIn = (other: Touch['after' | 'before']) => cell.source === other?.source && cell.type === other.type;
  if (!isAsIn(after) && !isAsIn(before)) return after ? 'has changed' : 'has been put back and changed';
  return before && isElsewhere ? 'has been moved' : undefined;
}

function undoingInPlace({ cellId, before, after }: Touch, cell: Cell | undefined): Operation[] {
  if (!cell || !after) return [];
  if (!before) return [{ kind: 'delete', cellId }];
  const metadata = isFolded(before) === after.folded ? cell.metadata : withFolded(cell.metadata, isFolded(before));
  const fields = before.source === cell.source ? { metadata } : { source: before.source, metadata };
  return [{ kind: 'update', cellId, fields }];
}

/** From the top down, each deleted or moved cell goes under the nearest one that is where it was. */
function puttingBack(
  order: readonly string[],
  touches: readonly Touch[],
  cells: ReadonlyMap<string, Cell>,
  inPlace: ReadonlySet<string>,
): Operation[] {
  const operations: Operation[] = [];
  const touchOf = new Map(touches.map((touch) => [touch.cellId, touch]));
  let above: string | null = null;
  for (const cellId of order) {
    const touch = touchOf.get(cellId);
    if (touch?.before === null) continue;
    if (touch?.before && !cells.has(cellId)) operations.push({ kind: 'insert', cell: touch.before, after: above });
    else if (touch?.moved) operations.push({ kind: 'move', cellId, after: above });
    else if (!inPlace.has(cellId)) continue;
    above = cellId;
  }
  return operations;
}

/** For the cells whose code comes back, and for those that still show what the turn's runs gave. */
function earlierOutputs(
  { results = [], counts = {} }: NotebookTouches,
  cells: ReadonlyMap<string, Cell>,
  restored: Notebook,
): Operation[] {
  const restoredCells = byId(restored.cells);
  return results.flatMap(({ cellId, source, ...fields }): Operation[] => {
    const [now, cell] = [cells.get(cellId), restoredCells.get(cellId)];
    if (cell?.type !== 'code' || cell.source !== source) return [];
    const isThePersons = now?.source === source && now.executionCount !== counts[cellId];
    const isSame = cell.executionCount === fields.executionCount && sameJson(cell.outputs, fields.outputs);
    return isThePersons || isSame ? [] : [{ kind: 'update', cellId, fields }];
  });
}
