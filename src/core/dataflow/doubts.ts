import type { Facts } from '../python/analysis/facts.ts';
import { ARGUMENTS, nameOfSource } from '../python/analysis/origins.ts';
import type { Touch, Way } from '../python/analysis/touches.ts';
import { isName, regionsUnder } from './history.ts';
import type { Reach } from './reach.ts';
import { meetsStrangers } from './settings.ts';
import { detailsOf } from './traits.ts';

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
  const byFunctions = detailsOf(traits, 'touches').map((detail): Touch => {
    const [way, source = ''] = detail.split(':');
    return { way: way as Way, source };
  });
  const all = [...facts.touches, ...byFunctions];
  const handed = new Set(all.flatMap(({ way, source }) => (way === 'passes' || way === 'lends' ? source : [])));
  return all.flatMap((touch) => {
    if (nameOfSource(touch.source) !== ARGUMENTS) return touch;
    const prefix = touch.source.slice(0, -ARGUMENTS.length);
    return [...handed].map((source) => ({ way: touch.way, source: prefix ? prefix + nameOfSource(source) : source }));
  });
}

/** What a function or an object gives back may come from any global that its code reads. */
function withGlobals(name: string, { inputs }: Reach): Set<string> {
  const names = new Set([name]);
  for (const each of names)
    for (const { write } of regionsUnder(each, inputs)) for (const key of write.keys.filter(isName)) names.add(key);
  return names;
}

/** The names in whose values a cell may change something, by any way that its syntax leaves open. */
export function doubtsOf(facts: Facts, reached: Reach): Doubt[] {
  const { inputs, traits } = reached;
  const anyStranger = meetsStrangers(traits);
  const givesBack = traits.has('returns-argument') || detailsOf(traits, 'returns').length > 0;
  const doubts = new Map<string, Doubt>();
  for (const { way, source, variable } of touchesOf(facts, reached)) {
    const name = nameOfSource(source);
    if (!inputs.has(name)) continue;
    const method = /^[.!]/.test(way) ? way.slice(1) : null;
    const byOwnMethod = traits.has(`method:${method}`) || traits.has(`touches-self:${method}`);
    const writes = way === 'writes' || way[0] === '!' || byOwnMethod;
    const isStranger = () => regionsUnder(name, inputs).some(({ write }) => meetsStrangers(write.traits));
    const byStranger = anyStranger && way !== 'lends' && (way === 'passes' || isStranger());
    if (!writes && !byStranger) continue;
    const only = variable !== undefined && facts.binds.get(variable)?.count === 1 ? variable : null;
    // An array that a name holds shows for itself whether it is a view.
    const mayBeView = writes && givesBack && source === name && only === null;
    const extent = mayBeView ? Extent.frames : byStranger ? Extent.arrays : Extent.objects;
    for (const each of writes ? withGlobals(name, reached) : [name]) {
      const doubt = { name: each, extent, variable: only, method: byStranger || byOwnMethod ? null : method };
      doubts.set(JSON.stringify(doubt), doubt);
    }
  }
  return [...doubts.values()];
}
