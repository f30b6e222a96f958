import { diffArrays } from 'diff';
import { sameJson } from '../json.ts';
import type { Cell, Notebook } from './cell.ts';
import type { CellOperation, Operation } from './operations.ts';
import { sharedEnds } from './shared-ends.ts';

const FIELDS = ['type', 'source', 'metadata', 'attachments', 'outputs', 'executionCount'] as const;
/** Past this many moves, finding the fewest takes longer than making them all. */
const MOST_MOVES = 500;

/** The operations that turn one notebook into another. */
export function operationsBetween(from: Notebook, to: Notebook): Operation[] {
  const operations = compareCells(from.cells, to.cells);
  if (sameJson(from.metadata, to.metadata)) return operations;
  return [...operations, { kind: 'metadata', metadata: to.metadata }];
}

/** The deletes, and then the others from the top down. Where the order is the same, it takes one quick pass. */
export function compareCells(from: readonly Cell[], to: readonly Cell[]): CellOperation[] {
  const { head, tail } = sharedEnds(from, to, (a, b) => a === b || a?.id === b?.id);
  const before = byId(from.slice(head, from.length - tail));
  const after = byId(to.slice(head, to.length - tail));
  const inPlace = idsInPlace([...before.keys()], [...after.keys()]);

  const deleted = [...before.keys()].filter((id) => !after.has(id));
  const operations = deleted.map((cellId): CellOperation => ({ kind: 'delete', cellId }));
  to.forEach((cell, index) => {
    const inMiddle = index >= head && index < to.length - tail;
    const was = inMiddle ? before.get(cell.id) : from[index < head ? index : index - to.length + from.length];
    if (was === cell && !inMiddle) return;
    const above = to[index - 1]?.id ?? null;
    if (!was) operations.push({ kind: 'insert', cell, after: above });
    else if (inMiddle && !inPlace.has(cell.id)) operations.push({ kind: 'move', cellId: cell.id, after: above });
    if (!was || was === cell) return;
    const changed = FIELDS.filter((field) => !sameJson(was[field], cell[field]));
    const fields = Object.fromEntries(changed.map((field) => [field, cell[field]]));
    if (changed.length > 0) operations.push({ kind: 'update', cellId: cell.id, fields });
  });
  return operations;
}

/** The ids in both lists, less the fewest that must have moved. Where it could be either, one of `suspects` did. */
export function idsInPlace(
  from: readonly string[],
  to: readonly string[],
  suspects?: ReadonlySet<string>,
): Set<string> {
  const { head, tail } = sharedEnds(from, to);
  const middle = (ids: readonly string[]) => ids.slice(head, ids.length - tail);
  // An id that is there twice costs twice as much to move.
  const weighed = (ids: readonly string[], others: ReadonlySet<string>): string[] =>
    ids.filter((id) => others.has(id)).flatMap((id) => (suspects?.has(id) === false ? [id, id] : id));
  const [before, after] = [weighed(middle(from), new Set(middle(to))), weighed(middle(to), new Set(middle(from)))];
  const runs = diffArrays(before, after, { maxEditLength: (suspects ? 4 : 2) * MOST_MOVES }) ?? [];
  const unmoved = runs.flatMap(({ added, removed, value }) => (added || removed ? [] : value));
  return new Set([...from.slice(0, head), ...unmoved, ...from.slice(from.length - tail)]);
}

export function byId(cells: readonly Cell[]): Map<string, Cell> {
  return new Map(cells.map((cell) => [cell.id, cell]));
}
