// What people, agents and exports are all told in the same words.

import type { Cell } from '../notebook/cell.ts';
import type { CellState, Runner, SeenEffect } from './types.ts';

const VERBS: Record<SeenEffect['kind'], string> = {
  wrote: 'wrote',
  deleted: 'deleted',
  database: 'wrote to',
  network: 'used the network',
  process: 'ran a program',
};
/** Of more files, only the first is named. */
const MOST_NAMED = 2;

/** Such as "wrote clean.parquet", one for each kind. A path that `mayName` refuses is left out. */
export function describeEffects(did: readonly SeenEffect[], mayName = (_path: string) => true): string[] {
  return Object.entries(VERBS).flatMap(([kind, verb]) => {
    const effects = did.filter((each) => each.kind === kind);
    const paths = effects.flatMap(({ path }) => path ?? []);
    if (paths.length === 0) return effects.length > 0 ? verb : [];
    const named = paths.filter(mayName).slice(0, paths.length > MOST_NAMED ? 1 : MOST_NAMED);
    const noun = kind === 'database' ? 'database' : 'file';
    // Only so many effects are kept, so their number is no count of the files.
    if (named.length === 0) return `${verb} ${paths.length > 1 ? `${noun}s` : `a ${noun}`}`;
    return `${verb} ${[...named, ...(named.length < paths.length ? [`other ${noun}s`] : [])].join(' and ')}`;
  });
}

/** Why a cell's output is out of date, as a sentence. Nothing for one that isn't known to be. */
export function describeOutdated({
  state,
  cause,
}: {
  readonly state: CellState;
  readonly cause?: { readonly file?: string };
}): string | undefined {
  if (state === 'edited') return 'Out of date: the code was edited after it ran.';
  if (state === 'blocked') return 'Out of date: a cell that it needs failed.';
  if (state === 'queued') return 'Out of date: it was waiting to run again.';
  if (state !== 'stale') return undefined;
  return `Out of date: ${cause?.file ?? 'something that it uses'} changed after it ran.`;
}

/** The same by cell id, for those of the cells that show something. */
export function describeOutdatedIn(cells: readonly Cell[], runner: Runner): Record<string, string> {
  const notes = cells.map(({ id, outputs }) => [id, outputs.length > 0 && describeOutdated(runner.status(id))]);
  return Object.fromEntries(notes.filter(([, note]) => note));
}
