// What each format's loader makes of a file.

import { SaysoError } from '../../../core/errors.ts';
import type { CodeColumn, FileOrigin } from '../../../core/tables/origin.ts';
import type { FileFacts, Library } from '../../../core/tables/table.ts';
import { inDigits } from '../../../core/text.ts';
import type { TableFile } from '../engine.ts';
import type { Database } from './database.ts';

const MOST_COLUMNS = 20_000;

export interface Loading {
  readonly database: Database;
  readonly file: TableFile;
  /** It also names what is made in the database. */
  readonly part: 'start' | 'whole';
}

/** A column, as expressions in SQL. */
export interface SqlColumn extends Omit<CodeColumn, 'key' | 'label' | 'position' | 'isIndex'> {
  readonly name: string;
  readonly dtype: string;
  /** What is compared and sorted. It is null or NaN where it is missing, and a duration is in nanoseconds. */
  readonly value: string;
  /** What is shown. */
  readonly text: string;
  /** `text` is as the file spells it. */
  readonly verbatim?: boolean;
  /** For a time with a zone, whose `value` is in UTC: what that zone's clock shows. */
  readonly clock?: string;
}

export interface Loaded {
  /** A table or a view, whose column `r` counts its rows from 0. */
  readonly from: string;
  readonly columns: readonly SqlColumn[];
  readonly facts: FileFacts;
  /** Or why no code would give the same rows. */
  readonly origin: FileOrigin | string;
  /** Each column of a page is read from the file anew. */
  readonly isOnDisk?: boolean;
  readonly libraries?: readonly Library[];
}

export type Load = (loading: Loading) => Promise<Loaded>;

export const refusal = (why: string): SaysoError => new SaysoError('INVALID_ARGUMENT', why);

export function checkWidth(columns: number): void {
  if (columns > MOST_COLUMNS) throw refusal(`A table opens here with up to ${inDigits(MOST_COLUMNS)} columns.`);
}

/** Of two columns with one name, the second goes by "name (2)". */
export function keysOf(names: readonly string[]): string[] {
  const keys = new Set<string>();
  for (const [position, given] of names.entries()) {
    const name = given || `column ${position + 1}`;
    let key = name;
    for (let copy = 2; keys.has(key); copy++) key = `${name} (${copy})`;
    keys.add(key);
  }
  return [...keys];
}

/** Its value, with null for NaN. */
export function present({ kind, value }: SqlColumn): string {
  return kind === 'real' ? `(CASE WHEN NOT isnan(${value}) THEN ${value} END)` : value;
}
