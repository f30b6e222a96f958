import { globalName, namesAmong } from '../dataflow/resource.ts';
import { addAll } from '../lists.ts';
import type { Facts } from './analysis/facts.ts';
import { ARGUMENTS } from './analysis/origins.ts';
import type { Touch } from './analysis/touches.ts';
import { type Reach, regionsUnder } from './reach.ts';
import { meetsStrangers } from './settings.ts';
import { detail, detailsOf } from './traits.ts';

/** Which of the unread parts of a value a cell may have changed. Each takes in those before it. As in unread.py. */
export const Extent = { objects: 0, arrays: 1, frames: 2 } as const;
export type Extent = (typeof Extent)[keyof typeof Extent];

/** About the value of one name. The helper can clear it by what the last two say. */
export interface Doubt {
  readonly name: string;
  readonly extent: Extent;
  /** The change is made only to the object that this name of the cell's ends up with. */
  readonly variable: string | null;
  /** The change is made only by a call of this method. */
  readonly method: string | null;
}

/** The cell's own, and those of each function that it can reach. */
function touchesOf(facts: Facts, { traits }: Reach): Touch[] {
  const all = [...facts.touches, ...detailsOf(traits, 'touches')];
  const handed = all.filter(({ way }) => way === 'passes' || way === 'lends');
  return all.flatMap((touch) =>
    touch.name === ARGUMENTS
      ? handed.map(({ name, loose }) => ({ ...touch, name, loose: loose || touch.loose }))
      : touch,
  );
}

/** What a function or an object gives back may come from any global that its code reads. */
function withGlobals(name: string, reached: Reach): Set<string> {
  const names = new Set([name]);
  for (const each of names)
    for (const { write } of regionsUnder(each, reached)) addAll(names, namesAmong(write.leadsTo));
  return names;
}

/** The names in whose values a cell may change something, by any way that its syntax leaves open. */
export function doubtsOf(facts: Facts, reached: Reach): Doubt[] {
  const { inputs, traits } = reached;
  const anyStranger = meetsStrangers(traits);
  const givesBack = traits.has('returns-argument') || detailsOf(traits, 'returns').length > 0;
  const doubts = new Map<string, Doubt>();
  for (const { way, method = null, name, loose, variable } of touchesOf(facts, reached)) {
    if (!inputs.has(globalName(name))) continue;
    const byOwnMethod =
      method !== null && (traits.has(detail('method', method)) || traits.has(detail('touches-self', method)));
    const writes = way === 'writes' || way === 'changes' || byOwnMethod;
    const isStranger = () => regionsUnder(name, reached).some(({ write }) => meetsStrangers(write.traits));
    const byStranger = anyStranger && way !== 'lends' && (way === 'passes' || isStranger());
    if (!writes && !byStranger) continue;
    const only = variable !== undefined && facts.binds.get(variable)?.count === 1 ? variable : null;
    // An array that a name holds shows for itself whether it is a view.
    const mayBeView = writes && givesBack && !loose && only === null;
    const extent = mayBeView ? Extent.frames : byStranger ? Extent.arrays : Extent.objects;
    for (const each of writes ? withGlobals(name, reached) : [name]) {
      const doubt = { name: each, extent, variable: only, method: byStranger || byOwnMethod ? null : method };
      doubts.set(JSON.stringify(doubt), doubt);
    }
  }
  return [...doubts.values()];
}
