// Which cells a try runs: the plan's, less the costly ones that the person has not added.

import { SaysoError } from '../errors.ts';
import type { Cell } from '../notebook/cell.ts';
import type { Baselines } from '../report/baselines.ts';
import type { Holds } from '../running/holds.ts';
import type { Candidate, IndexedPlan, Limits, Tracker } from '../running/tracker.ts';
import type { LeftOut, TryRequest, TryScript } from './types.ts';

interface Planning {
  readonly tracker: Tracker;
  readonly holds: Holds;
  readonly baselines: Baselines;
  /** The notebook's cells and limits as for the real run. */
  readonly cells: readonly Cell[];
  readonly limits: Limits;
  nameOf(cellId: string): string;
}

export async function scriptFor(
  { intent, added = [] }: TryRequest,
  path: string,
  planning: Planning,
): Promise<TryScript> {
  const { tracker, holds, baselines, cells, limits: usual, nameOf } = planning;
  if (!tracker.copyForTry) throw new SaysoError('KERNEL_UNAVAILABLE', "Sayso can't follow the values in this kernel.");
  const shown = new Set(tracker.plan(cells, intent, usual).cells.map(({ candidate }) => candidate.cell.id));
  const isAdded = ({ cell }: Candidate) => added.includes(cell.id);
  // The second kernel can't read the store.
  const isLeftOut = (candidate: Candidate) =>
    holds.waitsForPerson({ ...candidate, isLoaded: false }) && !isAdded(candidate);
  const isUnallowed = ({ cell, edited }: Candidate) =>
    !shown.has(cell.id) && (edited || holds.replacedIn(cell) !== undefined);
  const limits: Limits = {
    rerunsDependents: usual.rerunsDependents,
    holdOf(candidate) {
      const hold = usual.holdOf({ ...candidate, isLoaded: false });
      return isAdded(candidate) && (hold === 'costly' || hold === 'by-hand') ? undefined : hold;
    },
    mayRunFirst: (candidate, forNamed) =>
      usual.mayRunFirst(candidate, forNamed) && !isLeftOut(candidate) && !isUnallowed(candidate),
  };
  const firstIn = (plan: IndexedPlan) =>
    plan.cells.flatMap(({ role, candidate }) => (role === 'first' ? candidate : []));
  const mayGoOn = (plan: IndexedPlan): boolean => {
    const unallowed = firstIn(plan).find(isUnallowed);
    if (!unallowed) return !firstIn(plan).some(isLeftOut);
    const message = `It needs a value that can't be copied, and the code of ${nameOf(unallowed.cell.id)} has yet to be run.`;
    throw new SaysoError('INVALID_ARGUMENT', message);
  };

  const { plan, ...script } = await tracker.copyForTry(cells, intent, limits, path, mayGoOn);
  const leftOut = (candidates: readonly Candidate[], isNeeded: boolean): LeftOut[] =>
    candidates
      .filter(isLeftOut)
      .map((each) => ({ cellId: each.cell.id, name: nameOf(each.cell.id), ...holds.costsOf(each), isNeeded }));
  return {
    ...script,
    cells: script.cells.map((each) => ({ ...each, name: nameOf(each.cell.id), baseline: baselines.of(each.cell.id) })),
    leftOut: [
      ...leftOut(firstIn(plan), true),
      ...leftOut(
        plan.left.map(({ candidate }) => candidate),
        false,
      ),
    ],
  };
}
