// What was done to a notebook, net, as plain data. It is all that an undo needs.

import type { JsonObject } from '../json.ts';
import type { Cell } from './cell.ts';

/** What became of one cell. Outputs that the change left alone are left out of both sides. */
export interface CellChange {
  readonly cellId: string;
  /** Null for a cell that was added. */
  readonly before: Cell | null;
  /** Null for a cell that was deleted. */
  readonly after: Cell | null;
  readonly moved: boolean;
}

/** What a cell showed for this source, before it was edited or run. */
export type EarlierResult = Pick<Cell, 'source' | 'outputs' | 'executionCount'> & { readonly cellId: string };

export interface Change<Each extends CellChange = CellChange> {
  readonly cells: readonly Each[];
  /** The ids of all cells, before the first was deleted or moved, and after the last was. */
  readonly order?: { readonly before: readonly string[]; readonly after: readonly string[] };
  readonly metadata?: { readonly before: JsonObject; readonly after: JsonObject };
  /** Where runs are part of the change: the outputs to go back to. */
  readonly results?: readonly EarlierResult[];
  /** By cell, the execution count that those runs left. Another one means that the cell has been run since. */
  readonly counts?: Readonly<Record<string, number | null>>;
}

/** An edit or a fold must not keep old outputs alive for as long as it can be undone. */
export function withoutSameOutputs(change: CellChange): CellChange {
  const { before, after } = change;
  if (!before || before.outputs !== after?.outputs) return change;
  const outputs: Cell['outputs'] = [];
  return { ...change, before: { ...before, outputs }, after: { ...after, outputs } };
}

export function movedIds({ cells }: Change): Set<string> {
  return new Set(cells.flatMap(({ cellId, moved }) => (moved ? cellId : [])));
}
