// From rows of texts, as a CSV file or a sheet has them, to a table with a header and types.

import { join } from 'node:path';
import { ColumnGuess, type Habit } from './column-guess.ts';
import { findHeader, isBlankLine, type Row, widthOf } from './csv-header.ts';
import { checkWidth, keysOf, type Loading, type SqlColumn } from './loaded.ts';
import { VOID } from './numbers.ts';
import { RowsFile } from './rows-file.ts';

/** The header is looked for once there are so many rows. */
const FIRST_ROWS = 200;
const MOST_DOUBTS = 2;

interface Options {
  readonly habit: Habit;
  /** A blank line is a row, as it is in a sheet. */
  readonly keepsBlanks?: boolean;
}

/** See `CsvOrigin`. */
interface Layout {
  readonly skipped: number;
  readonly isRegular: boolean;
  readonly hasSpareCells: boolean;
  readonly rowsWithBlanks?: number;
}

export class Cells {
  readonly #loading: Loading;
  readonly #options: Options;
  readonly #file: RowsFile;
  readonly #guesses: ColumnGuess[] = [];
  /** The columns that have a `VOID` cell. */
  readonly #voided = new Set<number>();
  #first: string[][] = [];
  /** Those up to the header, and the header. */
  #above: string[][] | undefined;
  #rows = 0;
  #longest = 0;
  #isRagged = false;
  #hasBlanks = false;

  constructor(loading: Loading, options: Options) {
    this.#loading = loading;
    this.#options = options;
    this.#file = new RowsFile(join(loading.database.scratch, `${loading.part}.tsv`));
  }

  add(rows: string[][]): void {
    if (this.#above) this.#write(rows);
    else this.#first = this.#first.concat(rows);
    if (this.#first.length >= FIRST_ROWS) this.#begin();
  }

  async finish(): Promise<{ from: string; columns: SqlColumn[]; notices: string[]; layout: Layout }> {
    const above = this.#above ?? this.#begin();
    const given = above.at(-1) ?? [];
    const header = wordsOf(given);
    const width = Math.max(widthOf(header), this.#guesses.length);
    const names = Array.from({ length: width }, (_, at) => header[at] ?? '');
    const habit = this.#habit();
    const made = names.map((name, at) =>
      (this.#guesses[at] ?? new ColumnGuess()).column(name, `t${at}`, `v${at}`, habit),
    );
    // In a single column, a blank line is how a missing value is written.
    const keepsBlanks = this.#options.keepsBlanks || (header.length === 1 && width === 1);

    const { database, part } = this.#loading;
    const texts = names.map((_, at) => {
      const cell = this.#file.cell(at);
      if (!this.#voided.has(at)) return `${cell} AS t${at}`;
      return `if(starts_with(${cell}, chr(0)), NULL, ${cell}) AS t${at}, ltrim(${cell}, chr(0)) AS word${at}`;
    });
    const filled = `SELECT ${['0 AS blank', ...texts].join()} FROM ${this.#file.source} ${keepsBlanks ? '' : 'WHERE cells > 0'}`;
    const values = made.flatMap(({ parse }, at) => (parse ? `${parse} AS v${at}` : []));
    await database.rows(`CREATE TABLE cells_${part} AS SELECT ${['*', ...values].join()} FROM (${filled})`);
    await database.rows(`CREATE VIEW "${part}" AS SELECT rowid AS r, * FROM cells_${part}`);
    this.#file.remove();

    const preamble = above.slice(0, -1).flatMap((row) => wordsOf(row).join(' ').trim() || []);
    const notices = preamble.length > 0 ? [`Above the header: ${preamble.join(' · ')}`] : [];
    notices.push(...made.flatMap(({ doubt }) => doubt ?? []).slice(0, MOST_DOUBTS));
    const hasOwnNames = given.length === width && keysOf(names).every((key, at) => key === given[at]);
    return {
      from: `"${part}"`,
      columns: made.map(({ column }, at) => (this.#voided.has(at) ? { ...column, text: `word${at}` } : column)),
      notices: width === 0 ? ['There is nothing in it.'] : notices,
      layout: {
        skipped: above.length,
        isRegular: above.length === 1 && hasOwnNames && !this.#isRagged && !this.#hasBlanks,
        hasSpareCells: this.#longest > width,
        rowsWithBlanks: keepsBlanks && this.#hasBlanks ? this.#rows : undefined,
      },
    };
  }

  #begin(): string[][] {
    const rows = this.#first;
    const above = rows.splice(0, findHeader(rows.slice(0, FIRST_ROWS).map(trimmed)) + 1);
    [this.#above, this.#first] = [above, []];
    this.#write(rows);
    return above;
  }

  #write(rows: readonly string[][]): void {
    const headerLength = this.#above?.at(-1)?.length;
    const written = rows.map((row) => {
      checkWidth(row.length);
      for (let at = 0; at < row.length; at++) row[at] = this.#see(row[at] as string, at);
      const isBlank = isBlankLine(row);
      this.#isRagged ||= row.length !== headerLength;
      this.#hasBlanks ||= isBlank;
      this.#longest = Math.max(this.#longest, row.length);
      return isBlank ? [] : row;
    });
    this.#rows += rows.length;
    this.#file.add(written);
  }

  /** Gives the cell without the spaces around it. */
  #see(given: string, at: number): string {
    const cell = given.trim();
    while (cell !== '' && this.#guesses.length <= at) this.#guesses.push(new ColumnGuess());
    if (cell[0] === VOID) this.#voided.add(at);
    else this.#guesses[at]?.see(cell, cell.length < given.length);
    return cell;
  }

  #habit(): Habit {
    const { habit } = this.#options;
    const [mark, other] = new Set(this.#guesses.flatMap(({ decimalMark }) => decimalMark ?? []));
    return mark && !other ? { mark, isSure: true } : { ...habit, isSure: habit.isSure && !other };
  }
}

const trimmed = (row: Row): string[] => row.map((cell) => cell.trim());
const wordsOf = (row: Row): string[] => trimmed(row).map((cell) => cell.replace(VOID, ''));
