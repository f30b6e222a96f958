// Picking up where the person left off: which cells of an earlier kernel are brought back, and which are left alone.

import { isCostly } from '../running/holds.ts';
import type { LeftCell, PlannedCell, Runner, RunPlan } from '../running/types.ts';

export interface PickUp {
  readonly cellIds: readonly string[];
  /** They run only where one of the others needs them, and then with a yes. */
  readonly held: readonly LeftCell[];
}

function holdOf(cell: PlannedCell): LeftCell['hold'] {
  return cell.needs[0] ?? (isCostly(cell, cell.stored !== undefined) ? 'costly' : undefined);
}

export function findPickUp(runner: Runner): PickUp {
  const { cells } = runner.plan({ cellIds: runner.ranEarlier(), loads: true, only: true });
  return {
    cellIds: cells.filter((cell) => !holdOf(cell)).map(({ cellId }) => cellId),
    held: cells.filter(holdOf).map((cell) => {
      const { cellId, name, lastMs, effects, did } = cell;
      return { cellId, name, hold: holdOf(cell), costs: { lastMs, effects, did } };
    }),
  };
}

/** These cells, without any that would need a cell with a hold to run first. */
export function withoutHeld(runner: Runner, cellIds: readonly string[]): string[] {
  const left = new Set<string>();
  for (const { cellId, needs } of runner.plan({ cellIds, loads: true }).cells) {
    if (needs.length > 0 || runner.links(cellId).dependsOn.some((link) => left.has(link.cellId))) left.add(cellId);
  }
  return cellIds.filter((cellId) => !left.has(cellId));
}

/** What picking up would do, where that saves the person anything. */
export function offerToPickUp(runner: Runner): RunPlan | null {
  const { cellIds, held } = findPickUp(runner);
  const { cells } = runner.plan({ cellIds, loads: true });
  if (cellIds.length < 2 && !cells.some(({ stored }) => stored)) return null;
  const planned = new Set(cells.map(({ cellId }) => cellId));
  return { cells, left: held.filter(({ cellId }) => !planned.has(cellId)) };
}
