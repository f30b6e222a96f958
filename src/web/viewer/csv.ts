import Papa from 'papaparse';
import { PAGE_COLUMNS, PAGE_ROWS, type TableColumn, type TablePage } from '../../protocol/table.ts';
import type { TableQuery } from '../../protocol/workspace.ts';
import { guessDelimiter } from './csv-delimiter.ts';
import { findHeader, isBlankLine, type Row, widthOf } from './csv-header.ts';
import { numbersIn } from './numbers.ts';

const LONGEST = 300;
/** A first line that tells Excel the delimiter. */
const SEP_LINE = /^"?sep=(.)"?\n/i;

interface Csv {
  /** The lines above the header, such as a title. */
  readonly preamble: readonly string[];
  readonly header: Row;
  readonly rows: readonly Row[];
  readonly width: number;
  readonly delimiter: string;
  /** Where a comma is the decimal mark, spreadsheets put semicolons between the cells. */
  readonly decimalComma: boolean;
  /** Where the quoting goes wrong, as a sentence. */
  readonly fault: string | undefined;
}

interface CsvOptions {
  /** The text is only the start of the file, so its last row may be a part of one, and is dropped. */
  readonly cut: boolean;
  /** Otherwise the text says, or shows, which it is. */
  readonly delimiter?: string;
}

export function parseCsv(text: string, { cut, delimiter: given }: CsvOptions): Csv {
  const lines = text.replace(/^\uFEFF/, '').replace(/\r\r\n|\r\n?/g, '\n');
  const [sepLine = '', named] = SEP_LINE.exec(lines) ?? [];
  const body = lines.slice(sepLine.length, cut ? undefined : endOfLastLine(lines));
  const delimiter = given ?? named ?? guessDelimiter(body);
  const { data, errors } = Papa.parse<string[]>(body, { delimiter, newline: '\n', transform: (cell) => cell.trim() });
  const headerAt = findHeader(data);
  const [header = [], ...below] = data.slice(headerAt, cut ? -1 : undefined);
  const width = below.reduce((most, row) => Math.max(most, widthOf(row)), widthOf(header));
  const error = cut ? undefined : errors.find(({ type }) => type === 'Quotes');
  const faultyLine = error && (sepLine + body.slice(0, error.index)).split('\n').length;
  return {
    preamble: data.slice(0, headerAt).flatMap((row) => row.join(' ').trim() || []),
    header,
    // In a single column, a blank line is how a missing value is written.
    rows: header.length === 1 && width === 1 ? below : below.filter((row) => !isBlankLine(row)),
    width,
    delimiter,
    decimalComma: delimiter === ';',
    fault: error && `Line ${faultyLine} has a stray quote, so the table may be wrong from there.`,
  };
}

/** Not by `trimEnd`, which would take a last row of tabs too. */
function endOfLastLine(text: string): number {
  let end = text.length;
  while (text[end - 1] === '\n' || text[end - 1] === ' ') end--;
  return end;
}

interface Order {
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
  const byValue = (a: number | bigint = 0, b: number | bigint = 0): number => (a < b ? -1 : Number(a > b));
  const compare = (a: number, b: number): number =>
    numbers ? byValue(numbers[a], numbers[b]) : byText(cells[a] ?? '', cells[b] ?? '');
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
