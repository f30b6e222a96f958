import type { Grid } from './grid.ts';

const MOST_ROWS = 500;
const MOST_COLUMNS = 100;

/** The text of a table, as pandas, polars and most others write one. Undefined where it is too large to compare. */
export function readTable(table: HTMLTableElement): Grid | undefined {
  const rows = [...table.rows];
  if (rows.length > MOST_ROWS) return undefined;
  const texts = spread(rows);
  const width = Math.max(0, ...texts.map((row) => row.length));
  if (width > MOST_COLUMNS) return undefined;

  const isHeading = (row: HTMLTableRowElement): boolean =>
    table.tHead ? row.parentElement === table.tHead : row === rows[0] && !row.querySelector('td');
  const headings = rows.filter(isHeading).length;
  const filled = texts.map((row) => Array.from({ length: width }, (_, index) => row[index] ?? ''));
  const [head, body] = [filled.slice(0, headings), filled.slice(headings)];
  // polars has its types in a row of plain cells under the names. They can change while the column stays.
  const isNames = (index: number): boolean => index === 0 || !rows[index]?.querySelector('td');
  const names = head.filter((_, index) => isNames(index));
  const firstCells = [...(rows[headings]?.cells ?? [])];
  const firstValue = firstCells.findIndex(({ localName }) => localName === 'td');
  const labels = Math.max(0, firstValue);
  const nameAt = (index: number): string => {
    const parts = names.flatMap((row) => row[index] || []);
    // Over an index's name, pandas puts that of the columns.
    return (index < labels ? parts.slice(-1) : parts).join(' ');
  };
  return {
    columns: Array.from({ length: width }, (_, index) => nameAt(index)),
    labels,
    rows: [...head.filter((_, index) => !isNames(index)), ...body],
  };
}

/** A cell that spans several is repeated in each. */
function spread(rows: readonly HTMLTableRowElement[]): string[][] {
  const texts = rows.map((): string[] => []);
  for (const [top, row] of rows.entries()) {
    let left = 0;
    for (const { colSpan, rowSpan, textContent } of row.cells) {
      while (texts[top]?.[left] !== undefined) left++;
      if (left > MOST_COLUMNS) break;
      const end = left + Math.min(colSpan, MOST_COLUMNS + 1);
      for (const line of texts.slice(top, top + Math.max(1, rowSpan))) {
        for (let index = left; index < end; index++) line[index] = textContent.trim();
      }
    }
  }
  return texts;
}
