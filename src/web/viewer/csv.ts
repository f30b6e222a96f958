import Papa from 'papaparse';
import { PAGE_COLUMNS, PAGE_ROWS, type TableColumn, type TablePage } from '../../protocol/table.ts';
import type { TableQuery } from '../../protocol/workspace.ts';
import { numbersIn } from './numbers.ts';

const LONGEST = 300;
/** How many rows show what is usual in a file. */
const SAMPLE = 100;
/** A first line that tells Excel the delimiter. */
const SEP_LINE = /^\uFEFF?"?sep=(.)"?\n/i;

type Row = readonly string[];

export interface Csv {
  /** The lines above the header, such as a title. */
  readonly preamble: readonly string[];
  readonly header: Row;
  readonly rows: readonly Row[];
  readonly width: number;
  /** Where a comma is the decimal mark, spreadsheets put semicolons between the cells. */
  readonly decimalComma: boolean;
  /** Where the quoting goes wrong, as a sentence. */
  readonly fault: string | undefined;
}

/** Of a file that was `cut`, the last row may be a part of one, and is dropped. */
export function parseCsv(text: string, tabs: boolean, cut: boolean): Csv {
  const lines = text.replace(/\r\n?/g, '\n');
  const [sepLine = '', delimiter = tabs ? '\t' : ''] = SEP_LINE.exec(lines) ?? [];
  const body = lines.slice(sepLine.length);
  const { data, errors, meta } = Papa.parse<string[]>(body, {
    delimiter,
    skipEmptyLines: 'greedy',
    transform: (cell) => cell.trim(),
  });
  const headerAt = findHeader(data);
  const [header = [], ...rows] = data.slice(headerAt, cut ? -1 : undefined);
  const error = cut ? undefined : errors.find(({ type }) => type === 'Quotes');
  const faultyLine = error && (sepLine + body.slice(0, error.index)).split('\n').length;
  return {
    preamble: data.slice(0, headerAt).map((row) => row.join(' ').trim()),
    header,
    rows,
    width: rows.reduce((most, row) => Math.max(most, widthOf(row)), widthOf(header)),
    decimalComma: meta.delimiter === ';',
    fault: error && `Line ${faultyLine} has a stray quote, so the table may be wrong from there.`,
  };
}

/** Spreadsheets pad a row with empty cells. */
const widthOf = (row: Row): number => row.findLastIndex((cell) => cell !== '') + 1;

/** The first row that is more than half as wide as most. */
function findHeader(rows: readonly Row[]): number {
  const widths = rows.slice(0, SAMPLE).map(widthOf);
  const usual = widths.toSorted((a, b) => a - b)[widths.length >> 1] ?? 0;
  return widths.findIndex((width) => width > usual / 2);
}

export interface Order {
  readonly positions: readonly number[];
  /** The column has more than numbers, so that dates and amounts in it go by their spelling. */
  readonly asText: boolean;
}

/** Column 0 is the row's number. Ties keep their order, and empty cells come last. */
export function orderOf({ rows, decimalComma }: Csv, sort: TableQuery['sort']): Order {
  const all = [...rows.keys()];
  if (!sort || sort.column === 0) return { positions: sort?.descending ? all.reverse() : all, asText: false };
  const cells = rows.map((row) => row[sort.column - 1] ?? '');
  const numbers = numbersIn(cells, decimalComma);
  const isEmpty = (at: number): boolean => (numbers ? Number.isNaN(numbers[at]) : cells[at] === '');
  const byText = new Intl.Collator('en').compare;
  const compare = (a: number, b: number): number =>
    numbers ? (numbers[a] ?? 0) - (numbers[b] ?? 0) : byText(cells[a] ?? '', cells[b] ?? '');
  const filled = all.filter((at) => !isEmpty(at)).sort((a, b) => (sort.descending ? compare(b, a) : compare(a, b)));
  return { positions: filled.concat(all.filter(isEmpty)), asText: !numbers };
}

export function pageOf({ header, rows, width, decimalComma }: Csv, { positions }: Order, query: TableQuery): TablePage {
  const firstRow = query.firstRow < rows.length ? query.firstRow : 0;
  const firstColumn = query.firstColumn < width ? query.firstColumn : 0;
  const shown = positions.slice(firstRow, firstRow + PAGE_ROWS);
  const column = (name: string, cells: string[]): TableColumn => ({
    names: [name],
    dtype: '',
    numeric: numbersIn(cells, decimalComma) !== undefined,
    cells: cells.map((cell) => (cell.length > LONGEST ? `${cell.slice(0, LONGEST)}…` : cell)),
  });
  const columns = Array.from({ length: Math.min(PAGE_COLUMNS, width - firstColumn) }, (_, offset) => {
    const at = firstColumn + offset;
    const cells = shown.map((position) => rows[position]?.[at] ?? '');
    return column(header[at] ?? '', cells);
  });
  const numbers = shown.map((position) => String(position + 1));
  return { rowCount: rows.length, columnCount: width, firstRow, firstColumn, index: [column('', numbers)], columns };
}
