import { diffArrays } from 'diff';
import { sameJson } from '../json.ts';
import type { Cell } from './cell.ts';
import type { CellFields, Operation } from './operations.ts';
import { sharedEnds } from './shared-ends.ts';

/** How one cell differs between two lists of cells. It was added if it has no `was`, and deleted if it has no `now`. */
export interface CellDifference {
  readonly id: string;
  readonly was?: Cell;
  readonly now?: Cell;
  /** Those of `now` that differ. */
  readonly fields: CellFields;
  /** Only for a cell that was added or moved. */
  readonly after?: string | null;
}

const FIELDS = ['type', 'source', 'metadata', 'attachments', 'outputs', 'executionCount'] as const;
/** Past this many moves, finding the fewest takes longer than making them all. */
const MOST_MOVES = 500;

/** The deleted cells, and then the others from the top down. Where the order is the same, it takes one quick pass. */
export function compareCells(from: readonly Cell[], to: readonly Cell[]): CellDifference[] {
  const { head, tail } = sharedEnds(from, to, (a, b) => a === b || a?.id === b?.id);
  const before = byId(from.slice(head, from.length - tail));
  const after = byId(to.slice(head, to.length - tail));
  const inPlace = idsInPlace([...before.keys()], [...after.keys()]);

  const deleted = [...before.values()].filter(({ id }) => !after.has(id));
  const differences = deleted.map((was): CellDifference => ({ id: was.id, was, fields: {} }));
  to.forEach((now, index) => {
    const { id } = now;
    const inMiddle = index >= head && index < to.length - tail;
    const was = inMiddle ? before.get(id) : from[index < head ? index : index - to.length + from.length];
    const placed = inMiddle && !inPlace.has(id);
    if (was === now && !placed) return;
    const changed = FIELDS.filter((field) => !sameJson(was?.[field], now[field]));
    const fields = Object.fromEntries(changed.map((field) => [field, now[field]]));
    if (placed) differences.push({ id, was, now, fields, after: to[index - 1]?.id ?? null });
    else if (changed.length > 0) differences.push({ id, was, now, fields });
  });
  return differences;
}

/** The ids in both lists, less the fewest that must have moved. Where it could be either, one of `suspects` did. */
export function idsInPlace(
  from: readonly string[],
  to: readonly string[],
  suspects?: ReadonlySet<string>,
): Set<string> {
  const weighed = (ids: readonly string[], others: ReadonlySet<string>): string[] =>
    ids.filter((id) => others.has(id)).flatMap((id) => (suspects?.has(id) === false ? [id, id] : id));
  const [before, after] = [weighed(from, new Set(to)), weighed(to, new Set(from))];
  const runs = diffArrays(before, after, { maxEditLength: (suspects ? 4 : 2) * MOST_MOVES }) ?? [];
  return new Set(runs.flatMap(({ added, removed, value }) => (added || removed ? [] : value)));
}

export function operationsOf({ id: cellId, was, now, fields, after }: CellDifference): Operation[] {
  if (!now) return [{ kind: 'delete', cellId }];
  if (!was) return [{ kind: 'insert', cell: now, after: after ?? null }];
  const operations: Operation[] = after === undefined ? [] : [{ kind: 'move', cellId, after }];
  return Object.keys(fields).length > 0 ? [...operations, { kind: 'update', cellId, fields }] : operations;
}

export function byId(cells: readonly Cell[]): Map<string, Cell> {
  return new Map(cells.map((cell) => [cell.id, cell]));
}
