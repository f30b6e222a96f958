// Two tables as one, with their rows and columns lined up.

import { groupBy } from '../../core/lists.ts';

export interface Grid {
  readonly columns: readonly string[];
  /** How many of the first columns are row labels, as of a pandas index. */
  readonly labels: number;
  readonly rows: readonly (readonly string[])[];
}

/** A row or a column, by its place in each table. */
export interface Line {
  readonly before?: number;
  readonly after?: number;
}

export interface GridCell {
  readonly before?: string;
  readonly after?: string;
  /** It is in both tables, with other text. */
  readonly differs: boolean;
}

export interface JoinedGrid {
  readonly columns: readonly (Line & { readonly name: string; readonly isLabel: boolean })[];
  readonly rows: readonly (Line & { readonly cells: readonly GridCell[] })[];
  /** Rows or columns that both have are in another order. */
  readonly isReordered: boolean;
}

/** Rows are known by no more than this many of their first values. */
const LONGEST_KEY = 3;

const isInBoth = ({ before, after }: Line): boolean => before !== undefined && after !== undefined;

export function joinGrids(before: Grid, after: Grid): JoinedGrid {
  const columns = lineUp(before.columns, after.columns).map((column) => ({
    ...column,
    name: after.columns[column.after ?? -1] ?? before.columns[column.before ?? -1] ?? '',
    isLabel: column.after === undefined ? (column.before ?? 0) < before.labels : column.after < after.labels,
  }));
  const cellAt = (row: Line, column: Line): GridCell => {
    const was = before.rows[row.before ?? -1]?.[column.before ?? -1];
    const is = after.rows[row.after ?? -1]?.[column.after ?? -1];
    return { before: was, after: is, differs: was !== undefined && is !== undefined && was !== is };
  };
  // Labels that only count the rows shift when one goes, which says nothing.
  const counter = onlyCounts(before) && onlyCounts(after) ? columns[0] : undefined;
  const shared = columns.filter((column) => isInBoth(column) && column !== counter);

  const byKey = (key: readonly Line[]): Line[] => {
    const keysOf = ({ rows }: Grid, side: keyof Line) =>
      rows.map((row) => JSON.stringify(key.map((column) => row[column[side] ?? -1])));
    return lineUp(keysOf(before, 'before'), keysOf(after, 'after'));
  };
  const likeness = (rows: readonly Line[]): number =>
    rows
      .filter(isInBoth)
      .reduce((sum, row) => sum + 0.01 + shared.filter((each) => !cellAt(row, each).differs).length, 0);
  const labels = shared.filter(({ isLabel }) => isLabel);
  const starts = Array.from({ length: LONGEST_KEY }, (_, index) => shared.slice(0, labels.length + index + 1));
  // With no key, rows go by their places. Labels are trusted, so that one row never passes for another.
  const keys = labels.length > 0 ? [labels, ...starts] : [...starts, []];
  const rows = keys.map(byKey).reduce((best, each) => (likeness(each) > likeness(best) ? each : best));

  return {
    columns,
    rows: rows.map((row) => ({
      ...row,
      cells: columns.map((column) => ({ ...cellAt(row, column), ...(column === counter && { differs: false }) })),
    })),
    isReordered: [rows, columns].some(isOutOfOrder),
  };
}

function onlyCounts({ labels, rows }: Grid): boolean {
  return labels === 1 && rows.every(([label], index) => label === String(index));
}

function isOutOfOrder(lines: readonly Line[]): boolean {
  return lines.filter(isInBoth).some(({ before = 0 }, index, all) => before < (all[index - 1]?.before ?? 0));
}

/** In the later order, where each that went stands after the one that it followed. Equal keys pair off in turn. */
function lineUp(before: readonly string[], after: readonly string[]): Line[] {
  const places = groupBy(before.keys(), (index) => before[index]);
  const lines: Line[] = after.map((key, index) => ({ before: places.get(key)?.shift(), after: index }));
  for (const gone of [...places.values()].flat().sort((a, b) => a - b)) {
    lines.splice(lines.findIndex((line) => line.before === gone - 1) + 1, 0, { before: gone });
  }
  return lines;
}

/** A table with no more rows or columns than this shows those that are the same too. */
const FEW_ROWS = 8;
const FEW_COLUMNS = 4;

export function withoutTheSame({ rows, columns }: JoinedGrid): Pick<JoinedGrid, 'rows' | 'columns'> {
  const changedRows = rows.filter(({ cells }) => cells.some(({ differs }) => differs));
  const telling = [...new Set([...rows.filter((row) => !isInBoth(row)), ...changedRows])];
  const shown = new Set((rows.length > FEW_ROWS && telling.length > 0 ? telling : rows).slice(0, FEW_ROWS));
  const hasChanged = (column: Line, index: number): boolean =>
    !isInBoth(column) || rows.some(({ cells }) => cells[index]?.differs);
  // The first column of values often names the row.
  const first = columns.findIndex(({ isLabel }) => !isLabel);
  const keepsColumns = columns.length - first <= FEW_COLUMNS || !columns.some(hasChanged);
  return {
    rows: rows.filter((row) => shown.has(row)),
    columns: keepsColumns ? columns : columns.filter((column, index) => index <= first || hasChanged(column, index)),
  };
}
