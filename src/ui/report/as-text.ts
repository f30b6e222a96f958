// Before and after, for a terminal.

import type { Output } from '../../core/notebook/output.ts';
import { counted } from '../../core/text.ts';
import { diffRows, foldContext } from '../code/diff-rows.ts';
import { type Grid, joinGrids, withoutTheSame } from './grid.ts';
import { type Pair, pairsOf } from './pieces.ts';

const MOST_LINES = 60;
const LONGEST_LINE = 500;
const SIGNS = { same: ' ', removed: '-', added: '+' };

/** Each line starts with `-` for what was, `+` for what is, or a space. */
export function diffOutputs(before: readonly Output[], after: readonly Output[]): string[] {
  const lines = pairsOf(before, after).flatMap(linesOf);
  if (lines.length === 0) return ['  Only its layout or its styles differ.'];
  // Both sides get their say, also where all the old lines come first.
  const left: Record<string, number> = { ' ': MOST_LINES / 3, '-': MOST_LINES / 3, '+': MOST_LINES / 3 };
  const fits = ([sign = ' ']: string): boolean => {
    left[sign] = (left[sign] ?? 0) - 1;
    return left[sign] >= 0;
  };
  const shown = lines.length > MOST_LINES ? lines.filter(fits) : lines;
  const rest = shown.length < lines.length ? [`  … and ${counted(lines.length - shown.length, 'more line')}`] : [];
  return [...shown.map((line) => (line.length > LONGEST_LINE ? `${line.slice(0, LONGEST_LINE)}…` : line)), ...rest];
}

function linesOf(pair: Pair): string[] {
  switch (pair.kind) {
    case 'text':
    case 'formula':
    case 'error':
      return diffTexts(pair.before?.text ?? '', pair.after?.text ?? '');
    case 'table': {
      const { before, after } = pair;
      const grid = after?.grid ?? (before && { ...before.grid, rows: [] });
      return grid ? diffTables(before?.grid ?? { ...grid, rows: [] }, grid) : [];
    }
    case 'figure':
      return [...(pair.before ? ['- [the saved figure]'] : []), ...(pair.after ? ['+ [a new figure]'] : [])];
  }
}

function diffTexts(before: string, after: string): string[] {
  return foldContext(diffRows(before, after)).flatMap(({ folded, rows }) =>
    folded
      ? `  … ${counted(rows.length, 'line')} the same`
      : rows.map(({ kind, spans }) => `${SIGNS[kind]} ${spans.map(({ text }) => text).join('')}`),
  );
}

/** A row that has changed is there twice, as it was and as it is. */
function diffTables(before: Grid, after: Grid): string[] {
  const joined = joinGrids(before, after);
  const { rows, columns } = withoutTheSame(joined);
  const places = columns.map((column) => joined.columns.indexOf(column));
  const heading = columns.map(({ name, before, after }) =>
    before === undefined ? `${name} (new)` : after === undefined ? `${name} (gone)` : name,
  );
  const table = rows.flatMap((row) => {
    const cells = places.map((place) => row.cells[place]);
    const was = ['-', ...cells.map((cell) => cell?.before ?? '')];
    const is = ['+', ...cells.map((cell) => cell?.after ?? '')];
    if (row.before === undefined || row.after === undefined) return [row.after === undefined ? was : is];
    const isSame = !cells.some((cell) => cell?.differs);
    return isSame ? [[' ', ...cells.map((cell) => cell?.after ?? cell?.before ?? '')]] : [was, is];
  });
  const left = joined.rows.length - rows.length;
  return [
    ...aligned([[' ', ...heading], ...table]),
    ...(left > 0 ? [`  … ${counted(left, 'more row')}`] : []),
    ...(joined.isReordered ? ['  The order has changed.'] : []),
  ];
}

function aligned(table: readonly (readonly string[])[]): string[] {
  const rows = table.map(([sign = '', ...cells]) => ({ sign, cells: cells.map((text) => text.replace(/\s+/g, ' ')) }));
  const widths = rows[0]?.cells.map((_, index) => Math.max(...rows.map(({ cells }) => cells[index]?.length ?? 0)));
  return rows.map(({ sign, cells }) =>
    `${sign} ${cells.map((text, index) => text.padStart(widths?.[index] ?? 0)).join('  ')}`.trimEnd(),
  );
}
