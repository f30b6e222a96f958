// A value that an edit has given another name is still compared with itself, in the cells that go on changing it.

import { findingsBetween } from './differences.ts';
import type { Profiles } from './profile.ts';

export interface Rename {
  readonly from: string;
  readonly to: string;
}

interface Values {
  readonly found: Profiles;
  readonly made: Profiles;
}

const isGone = (name: string, { found, made }: Values): boolean => !made.has(name) && !found.has(name);

/** Each name that a run brought in, with the one that it dropped for it: of an equal value, or else the only one. */
export function renamesIn(last: Profiles, run: Values): Rename[] {
  const gone = [...last].filter(([name]) => isGone(name, run));
  const fresh = [...run.made].filter(([name]) => !last.has(name) && !run.found.has(name));
  return fresh.flatMap(([to, now]) => {
    const isOnly = gone.length === 1 && fresh.length === 1;
    const [from] =
      gone.find(([, was]) => was.kind === now.kind && (isOnly || findingsBetween(was, now).length === 0)) ?? [];
    return from === undefined ? [] : { from, to };
  });
}

/** What a cell last made, under the names that the cells above have given it since, the oldest first. */
export function withRenames(last: Profiles, renames: readonly Rename[], run: Values): Profiles {
  const renamed = (name: string) => renames.reduce((now, { from, to }) => (now === from ? to : now), name);
  return new Map(
    [...last].map(([name, profile]) => {
      const to = renamed(name);
      return [isGone(name, run) && run.made.has(to) && !last.has(to) ? to : name, profile];
    }),
  );
}
