import type { Facts } from '../python/analysis/facts.ts';
import type { Trait } from './traits.ts';

/**
 * Something that cells pass to each other. It is one of:
 * - a name, such as `df`;
 * - a region, such as `&a1b2/df`: the objects that cell a1b2 made and put under `df`, whatever they are called later;
 * - a setting, such as `@numpy.random`;
 * - `*`, which stands for the names that a cell may bind without spelling them out.
 */
export type Key = string;

export const ANY_NAME: Key = '*';

export function regionKey(cellId: string, name: string): Key {
  return `&${cellId}/${name}`;
}

export function isRegion(key: Key): boolean {
  return key[0] === '&';
}

export function isRegionOf(key: Key, cellId: string): boolean {
  return isRegion(key) && key.startsWith(cellId, 1) && key[cellId.length + 1] === '/';
}

export function isSetting(key: Key): boolean {
  return key[0] === '@';
}

export function isName(key: Key): boolean {
  return key[0] !== '&' && key[0] !== '@' && key !== ANY_NAME;
}

/** A key as the person would call it. */
export function spoken(key: Key): string {
  return key === ANY_NAME ? 'any name' : key.replace(/^&.*\/|^@(\w+:)?/, '');
}

/** Equal versions of a key are interchangeable. A name that isn't bound, or a setting left alone, has this one. */
export const UNSET = '';

let versions = 0;

export function newVersion(): string {
  return String(++versions);
}

/** The state that a cell left one key in. */
export interface Write {
  readonly version: string;
  /** What a cell also reads by reading this: the regions that it leads to, and the globals that its code uses. */
  readonly keys: readonly Key[];
  readonly traits: readonly Trait[];
  /** For a name that was assigned something in a module: that thing's full path. */
  readonly alias?: string;
  /** Tells a value that was made again from one that came out differently. */
  readonly digest?: string;
  /** See `Bind`. For a name from `import *`, the module. */
  readonly statement?: string;
  readonly imported?: string;
}

export interface Failure {
  readonly cellId: string;
  readonly version: string;
}

export interface Read {
  /** Absent where nothing above wrote the key. */
  readonly write?: Write;
  readonly from?: string;
  /** The cell ran although this failure stood in its way. */
  readonly despite?: Failure;
  /** The kernel held something other than what a run from the top would have given. */
  readonly wrong?: boolean;
}

/** What a cell did the last time that it ran in this kernel. */
export interface CellRun {
  readonly facts: Facts;
  readonly reads: ReadonlyMap<Key, Read>;
  readonly writes: ReadonlyMap<Key, Write>;
  /** What else it might write, given other inputs. */
  readonly mayWrite: readonly Key[];
  readonly traits: ReadonlySet<Trait>;
  readonly failure?: Failure;
  /** What it would have written had it not failed. */
  readonly owes: readonly Key[];
  /** It was stopped from outside, so running it again would not give the same. */
  readonly interrupted: boolean;
  readonly needsRestart?: string;
}

/** What a key is at some point of a run from the top. */
export interface Supply {
  readonly key: Key;
  /** The cell that writes it. Absent where only a failure is to be told. */
  readonly cellId?: string;
  readonly write: Write;
  /** False for a guess at what a cell will do that has yet to run, or to run again. */
  readonly sure: boolean;
  /** What it will be if the cell turns out not to write it. */
  readonly otherwise?: Supply;
  readonly failure?: Failure;
}

/** The notebook as it is above one cell. */
export interface Above {
  get(key: Key): Supply | undefined;
  /** A cell that may have bound this name since, through `import *` or `exec`. */
  shadowing(name: string): Supply | undefined;
  names(): Iterable<string>;
  settingsWithCode(): Iterable<Key>;
}

export const NOTHING: Write = { version: UNSET, keys: [], traits: [] };

export function isAsRead(supply: Supply | undefined, read: Read): boolean {
  if (read.wrong || supply?.sure === false || supply?.failure?.version !== read.despite?.version) return false;
  return (supply?.write.version ?? UNSET) === (read.write?.version ?? UNSET);
}

export function isSameList<T>(a: readonly T[], b: readonly T[]): boolean {
  return a === b || (a.length === b.length && a.every((item, index) => item === b[index]));
}

/** The regions that a name's value is made of, nearest first. */
export function regionsUnder(name: string, inputs: ReadonlyMap<Key, Supply | undefined>): Supply[] {
  const found = new Set<Supply>();
  const add = (holder: Supply | undefined) => {
    for (const key of holder?.write.keys ?? []) {
      const region = isRegion(key) && inputs.get(key);
      if (region) found.add(region);
    }
  };
  add(inputs.get(name));
  for (const region of found) add(region);
  return [...found];
}
