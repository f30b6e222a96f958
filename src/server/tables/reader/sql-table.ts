// Answers the table view's questions about a file that has been loaded.

import type { Check, Clause } from '../../../core/tables/clauses.ts';
import { quoted as inPython } from '../../../core/tables/python.ts';
import { isNumeric, isTemporal, LONGEST_CELL, type Sort, type TableColumn } from '../../../core/tables/table.ts';
import type { Answer, Request } from '../engine.ts';
import { type Database, quoted } from './database.ts';
import { keysOf, type Loaded, present, refusal, type SqlColumn } from './loaded.ts';
import { summaryOf } from './summary.ts';

/** About so many columns fit in a window. */
const FIRST_COLUMNS = 8;

export class SqlTable {
  readonly #database: Database;
  readonly #loaded: Loaded;
  readonly #columns: ReadonlyMap<string, SqlColumn>;
  /** The key of the column that counts the rows. */
  readonly #index: string;
  /** By the test that they pass. */
  readonly #counts = new Map<string, Promise<number>>();

  constructor(database: Database, loaded: Loaded) {
    this.#database = database;
    this.#loaded = loaded;
    const keys = keysOf([...loaded.columns.map(({ name }) => name), 'row']);
    this.#columns = new Map(loaded.columns.map((column, at) => [keys[at] as string, column]));
    this.#index = keys.at(-1) as string;
  }

  heads(): Answer<'heads'> {
    return [...this.#columns].map(([key, { kind }]) => ({ key, kind }));
  }

  async page({ clauses, view, window }: Request<'page'>): Promise<Answer<'page'>> {
    const where = this.#where(clauses);
    const [rowCount, totalRows] = await Promise.all([this.#count(where), this.#count('true')]);
    const firstRow = startWithin(window.firstRow, rowCount, window.rows);
    const rows = await this.#positions(where, view.sort, firstRow, Math.min(window.rows, rowCount - firstRow));
    const positions = [...window.pinnedRows.filter((row) => row < totalRows), ...rows];

    const own = [...this.#columns.keys()].filter((key) => !view.hidden.includes(key));
    const pinned = view.pinned.filter((key) => own.includes(key));
    const others = own.filter((key) => !pinned.includes(key));
    const firstColumn = startWithin(window.firstColumn, others.length, window.columns);
    const keys = [...pinned, ...others.slice(firstColumn, firstColumn + window.columns)];
    const inView = this.#loaded.isOnDisk && keys.length > FIRST_COLUMNS ? window.inView : undefined;
    const wanted =
      inView?.length === 0 ? keys.slice(0, FIRST_COLUMNS) : keys.filter((key) => inView?.includes(key) ?? true);
    const read = await this.#read(wanted, positions, window.whole);
    const blank = (key: string): TableColumn => {
      const { name, dtype, kind } = this.#column(key);
      return { key, kind, names: [name], dtype, cells: positions.map(() => '') };
    };
    const cells = positions.map((row) => String(row + 1));
    const { facts, origin, libraries = ['pandas', 'polars'] } = this.#loaded;
    return {
      rowCount,
      totalRows,
      columnCount: others.length,
      firstRow,
      firstColumn,
      positions,
      index: [{ key: this.#index, kind: 'other', names: [''], dtype: '', cells }],
      columns: keys.map((key) => read.find((column) => column.key === key) ?? blank(key)),
      isPartial: wanted.length < keys.length,
      libraries: typeof origin === 'string' || this.#columns.size === 0 ? [] : libraries,
      file: facts,
    };
  }

  summary({ clauses, column: key }: Request<'summary'>): Promise<Answer<'summary'>> {
    const column = this.#column(key);
    return summaryOf(this.#database, `${this.#loaded.from} WHERE ${this.#where(clauses)}`, column);
  }

  origin(): Answer<'origin'> {
    const { origin } = this.#loaded;
    if (typeof origin === 'string') throw refusal(origin);
    // Code gives the columns of a CSV file or a sheet the view's own names for them.
    const isRenamed = origin.kind === 'csv' || origin.kind === 'xlsx';
    const names = this.#loaded.columns.map(({ name }) => name);
    const columns = [...this.#columns].map(([key, column], position) => {
      const isUnique = names.indexOf(column.name) === names.lastIndexOf(column.name);
      return {
        ...column,
        key,
        position,
        label: isRenamed || isUnique ? inPython(isRenamed ? key : column.name) : undefined,
      };
    });
    return { origin, columns: [...columns, { key: this.#index, kind: 'other', position: 0, isIndex: true }] };
  }

  #column(key: string): SqlColumn {
    const column = this.#columns.get(key);
    if (!column) throw refusal(`There is no column “${key}”.`);
    return column;
  }

  #where(clauses: readonly Clause[]): string {
    const tests = clauses.map(({ any, not }) => {
      const conditions = any.map(({ column, checks }) =>
        checks.map((each) => testOf(this.#column(column), each)).join(' AND '),
      );
      return `(${conditions.join(' OR ') || 'false'})${not ? ' IS NOT TRUE' : ''}`;
    });
    return tests.join(' AND ') || 'true';
  }

  #count(where: string): Promise<number> {
    const sql = `SELECT count(*) FROM ${this.#loaded.from} WHERE ${where}`;
    const count = this.#counts.get(where) ?? this.#database.rows(sql).then(([row]) => Number(row?.[0]));
    this.#counts.set(where, count);
    return count;
  }

  /** Only the column that is sorted by is read for this, and only as much is sorted as the page needs. */
  async #positions(where: string, sort: Sort | null, first: number, count: number): Promise<number[]> {
    if (where === 'true' && !sort) return Array.from({ length: count }, (_, at) => first + at);
    const column = sort && this.#columns.get(sort.column);
    const key = column ? present(column) : sort?.column === this.#index && 'r';
    const order = key ? `${key} ${sort?.descending ? 'DESC' : 'ASC'} NULLS LAST, r` : 'r';
    const sql = `SELECT r FROM ${this.#loaded.from} WHERE ${where} ORDER BY ${order} LIMIT ${count} OFFSET ${first}`;
    return (await this.#database.rows(sql)).map(([row]) => Number(row));
  }

  async #read(keys: readonly string[], positions: readonly number[], whole: boolean): Promise<TableColumn[]> {
    const columns = keys.map((key) => this.#column(key));
    const cut = (text: string) => (whole ? text : `left(${text}, ${LONGEST_CELL + 1})`);
    const parts = columns.flatMap((column) => [cut(column.text), plainOf(column)]);
    const [least, most] = [
      positions.reduce((a, b) => Math.min(a, b), 2 ** 53),
      positions.reduce((a, b) => Math.max(a, b), 0),
    ];
    // The bounds let a Parquet file's other row groups go unread.
    const among = most - least < positions.length ? '' : ` AND r IN (${positions.join()})`;
    const sql = `SELECT ${['r', ...parts].join()} FROM ${this.#loaded.from} WHERE r BETWEEN ${least} AND ${most}${among}`;
    const found = positions.length > 0 ? await this.#database.rows<(string | null)[]>(sql) : [];
    const byPosition = new Map(found.map((row) => [Number(row[0]), row]));
    return columns.map((column, at) => {
      const { name, dtype, kind, verbatim } = column;
      const part = (offset: number) => positions.map((row) => byPosition.get(row)?.[2 * at + offset] ?? null);
      const plain = part(2);
      const cells = part(1).map((text, row) => {
        if (plain[row] === null) return { missing: wordForMissing(column, text) };
        return !whole && text && [...text].length > LONGEST_CELL
          ? `${[...text].slice(0, LONGEST_CELL).join('')}…`
          : (text ?? '');
      });
      return {
        key: keys[at] as string,
        kind,
        names: [name],
        dtype,
        cells,
        verbatim,
        ...(isRespelled(column) && { plain }),
      };
    });
  }
}

const isRespelled = ({ verbatim, kind }: SqlColumn): boolean => !!verbatim && (isNumeric(kind) || isTemporal(kind));

function wordForMissing({ verbatim, kind }: SqlColumn, text: string | null): string {
  if (text === null) return verbatim ? '' : 'null';
  return kind === 'real' && !verbatim ? 'NaN' : text;
}

/** Null where the value is missing. */
function plainOf(column: SqlColumn): string {
  return isRespelled(column) ? `(${present(column)})::VARCHAR` : `CASE WHEN ${present(column)} IS NOT NULL THEN '' END`;
}

function testOf(column: SqlColumn, { op, value }: Check): string {
  const own = present(column);
  if (op === 'missing') return `${own} IS NULL`;
  if (op === 'matches') {
    // The plain search is several times as fast, and leaves few rows to the pattern.
    const word = /^\^?([\w ]+)/.exec(value)?.[1]?.toLowerCase() ?? '';
    return `contains(lower(${own}), '${word}') AND regexp_matches(${own}, ${quoted(value)}, 'i')`;
  }
  if (column.kind === 'whole' || column.kind === 'decimal') return `${own} ${op} ${value}`;
  if (column.kind === 'duration') return `${own} ${op} ${value}000`;
  if (column.kind !== 'time') return `${own} ${op} ${quoted(value)}`;
  const time = `TIMESTAMP ${quoted(value)}`;
  const plainly = `${own}::TIMESTAMP ${op} ${time}`;
  // A zone's rules are slow to apply, and matter only for times within a day of it.
  const isNear = `abs(epoch(${own}) - epoch(${time})) < 86400`;
  return column.clock ? `(CASE WHEN ${isNear} THEN ${column.clock} ${op} ${time} ELSE ${plainly} END)` : plainly;
}

function startWithin(wanted: number, count: number, size: number): number {
  return wanted < count ? wanted : Math.floor(Math.max(0, count - 1) / Math.max(1, size)) * size;
}
