// What is said of one cell, in the notebook and on cards. The first view needs this much, and not a card's own words.

import type { Effect } from '../../core/python/traits.ts';
import type { CellFiles, Costs, LeftCell, SeenEffect } from '../../core/running/types.ts';
import type { Stored } from '../../core/running/value-store.ts';
import { describeEffects } from '../../core/running/wording.ts';
import { listOf } from '../../core/text.ts';
import { describeAge, formatDuration } from '../duration.ts';

const WHY_LEFT: Record<NonNullable<LeftCell['hold']>, string> = {
  waiting: 'another request waits on it',
  'person-edit': 'has your unrun edit',
  'agent-code': 'has code that no one allowed',
  costly: 'waits for you',
  'by-hand': 'runs only by hand',
};

/** Such as "stored yesterday". Of several, the oldest counts. */
export function describeStored(...stored: readonly Stored[]): string {
  const ages = stored.toSorted((a, b) => a.storedAt - b.storedAt).map(({ storedAt }) => describeAge(storedAt));
  return `stored ${ages[0]}${new Set(ages).size > 1 ? ' or later' : ''}`;
}

/** Past this, a last duration is worth a hint of its own. */
export const SLOW_MS = 30_000;

/** The guesses that each kind of effect makes needless, once it has been seen. */
const SETTLES: Record<SeenEffect['kind'], readonly string[]> = {
  wrote: ['write files'],
  deleted: ['delete files'],
  database: ['write to a database', 'write files'],
  network: ['use the network'],
  process: ['run a shell command'],
} satisfies Record<string, Effect[]>;

/** What a cell did, as facts, and then what it only appears to do. */
export function describeCosts({ effects, did, lastMs = 0 }: Costs): string[] {
  const guesses = effects.filter((guess) => !did.some(({ kind }) => SETTLES[kind].includes(guess)));
  return [
    did.length > 0 && describeEffects(did).join(', and '),
    guesses.length > 0 && `appears to ${listOf(guesses)}`,
    lastMs > SLOW_MS && `took ${formatDuration(lastMs)} last time`,
  ].filter((part) => part !== false);
}

/** Why a cell doesn't run by implication, to follow its name. One reason is enough. */
export function describeHold(hold: NonNullable<LeftCell['hold']>, costs: Costs | undefined): string {
  return (hold === 'costly' && costs && describeCosts(costs)[0]) || WHY_LEFT[hold];
}

/** Such as "Read data/visits.csv". */
export function fileRows({ read, written }: CellFiles): { readonly file: string; readonly text: string }[] {
  const row = (verb: string) => (file: string) => ({ file, text: `${verb} ${file}` });
  return [...read.map(row('Read')), ...written.map(row('Wrote'))];
}
