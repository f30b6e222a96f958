// The inverse of a change, worked out against the notebook as it is by then. It serves the person's undo and Restore.

import { type JsonObject, sameJson } from '../json.ts';
import { type Cell, idsOf, NO_RESULT, type Notebook } from './cell.ts';
import { type CellChange, type Change, movedIds } from './change.ts';
import { byId, idsInPlace } from './compare.ts';
import { mergeFields } from './merge.ts';
import { type CellFields, type Operation, WorkingCopy } from './operations.ts';

/** What has been undone by hand is left out. Text that has come since is overwritten: see `conflictsWith`. */
export function inverseOf(change: Change, notebook: Notebook): Operation[] {
  const copy = new WorkingCopy(notebook);
  for (const { cellId, before, after } of change.cells.toReversed()) {
    const cell = copy.cells.find(cellId);
    if (!cell || !after) continue;
    const fields = before && fieldsTakenBack(before, after, cell);
    if (!fields) copy.apply({ kind: 'delete', cellId });
    else if (Object.keys(fields).length > 0) copy.apply({ kind: 'update', cellId, fields });
  }
  if (change.metadata) {
    const { before, after } = change.metadata;
    copy.apply({ kind: 'metadata', metadata: metadataTakenBack(before, after, copy.metadata) });
  }
  if (change.order) putBack(change, change.order.before, copy);
  if (change.results) bringBackResults(change, copy);
  return copy.operations;
}

/** The change's cells that something has happened to since, each with what, as in "has been moved". */
export function conflictsWith<Each extends CellChange>(change: Change<Each>, notebook: Notebook): Map<Each, string> {
  const [cells, now] = [byId(notebook.cells), idsOf(notebook.cells)];
  const movedAgain = movedSince(change, now);
  const backInPlace = idsInPlace(change.order?.before ?? [], now, movedIds(change));
  const conflicts = new Map<Each, string>();
  for (const each of change.cells) {
    const { cellId, before, after, moved } = each;
    const cell = cells.get(cellId);
    const isAsIn = (other: Cell | null) => cell?.source === other?.source && cell?.type === other?.type;
    if (!isAsIn(after) && !isAsIn(before)) {
      if (!cell) conflicts.set(each, 'has been deleted');
      else conflicts.set(each, after ? 'has changed' : 'has been put back and changed');
    } else if (before && moved && movedAgain.has(cellId) && !backInPlace.has(cellId)) {
      conflicts.set(each, 'has been moved');
    }
  }
  return conflicts;
}

/** The cells that someone else has moved since the change last deleted or moved one. */
export function movedSince(change: Change, now: readonly string[]): Set<string> {
  const left = change.order?.after ?? [];
  const [known, inPlace] = [new Set(left), idsInPlace(left, now, movedIds(change))];
  return new Set(now.filter((id) => known.has(id) && !inPlace.has(id)));
}

/** For a cell that went from `before` to `after`, and is `now`: the fields that went then, as they were. */
export function fieldsTakenBack(before: Cell, after: Cell, now: Cell): CellFields {
  const keys = ['type', 'source', 'attachments', 'outputs', 'executionCount'] as const;
  const changed = keys.filter((key) => before[key] !== after[key] && before[key] !== now[key]);
  const fields: CellFields = Object.fromEntries(changed.map((key) => [key, before[key]]));
  const metadata = metadataTakenBack(before.metadata, after.metadata, now.metadata);
  const endsAsText = (fields.type ?? now.type) !== 'code' && (fields.type || fields.outputs);
  return { ...fields, ...(metadata !== now.metadata && { metadata }), ...(endsAsText && NO_RESULT) };
}

/** What has been set since stays. */
function metadataTakenBack(before: JsonObject, after: JsonObject, now: JsonObject): JsonObject {
  return now === after ? before : mergeFields(after, now, before);
}

/** From the top down, each deleted or moved cell goes under the nearest one that is where it was. */
function putBack(change: Change, order: readonly string[], copy: WorkingCopy): void {
  const moved = movedIds(change);
  const deleted = byId(change.cells.flatMap(({ before, after }) => (before && !after ? before : [])));
  const others = idsOf(copy.cells.toArray()).filter((id) => !moved.has(id));
  const inPlace = idsInPlace(order, others);
  let after: string | null = null;
  for (const cellId of order) {
    const cell = deleted.get(cellId);
    if (cell && !copy.cells.find(cellId)) copy.apply({ kind: 'insert', cell, after });
    else if (moved.has(cellId) && copy.cells.find(cellId)) copy.apply({ kind: 'move', cellId, after });
    else if (!inPlace.has(cellId)) continue;
    after = cellId;
  }
}

/** For the cells whose code comes back, and for those that still show what the change's runs gave. */
function bringBackResults({ results = [], counts = {} }: Change, copy: WorkingCopy): void {
  const cellsNow = byId(copy.start.cells);
  for (const { cellId, source, ...fields } of results) {
    const [now, cell] = [cellsNow.get(cellId), copy.cells.find(cellId)];
    if (cell?.type !== 'code' || cell.source !== source) continue;
    const hasRunSince = now?.source === source && now.executionCount !== counts[cellId];
    const isSame = cell.executionCount === fields.executionCount && sameJson(cell.outputs, fields.outputs);
    if (!hasRunSince && !isSame) copy.apply({ kind: 'update', cellId, fields });
  }
}
