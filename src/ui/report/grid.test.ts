import { expect, test } from 'vitest';
import { joinGrids } from './grid.ts';

const grid = (labels, ...lines) => {
  const [columns, ...rows] = lines.map((line) => line.split(' '));
  return { labels, columns, rows };
};
const sign = ({ before, after }) => (before === undefined ? '+' : after === undefined ? '-' : '');
const drawn = ({ columns, rows }) => [
  columns.map((column) => sign(column) + column.name).join(' '),
  ...rows.map(
    (row) =>
      sign(row) +
      row.cells.map(({ before, after, differs }) => (differs ? `${before}>${after}` : (after ?? before))).join(' '),
  ),
];

test('rows go by their labels, even where another row has their numbers', () => {
  const joined = joinGrids(grid(1, 'site n m', 'a 1 1', 'b 2 2', 'c 3 3'), grid(1, 'site n m', 'a 1 9', 'c 2 2'));
  expect(drawn(joined)).toEqual(['site n m', 'a 1 1>9', '-b 2 2', 'c 3>2 3>2']);
});

test.for([
  [
    1,
    ['_ site n', '0 a 1', '1 b 2', '2 c 3'],
    ['_ site n', '0 b 2', '1 c 4'],
    ['_ site n', '-0 a 1', '0 b 2', '1 c 3>4'],
  ],
  [0, ['site n', 'a 1', 'b 2', 'c 3'], ['site n', 'b 2', 'c 4'], ['site n', '-a 1', 'b 2', 'c 3>4']],
  [0, ['x y', '1 2', '3 4'], ['x y', '5 6', '7 8'], ['x y', '1>5 2>6', '3>7 4>8']],
])(
  'with no labels to speak of, rows go by their first values, or else their places: %#',
  ([labels, before, after, expected]) => {
    expect(drawn(joinGrids(grid(labels, ...before), grid(labels, ...after)))).toEqual(expected);
  },
);

test('columns that came, went or share a name are lined up, and another order is noticed', () => {
  const joined = joinGrids(grid(1, 'k a a b', 'x 1 2 3', 'y 4 5 6'), grid(1, 'k a a c', 'y 4 0 7', 'x 1 2 8'));
  expect(drawn(joined)).toEqual(['k a a -b +c', 'y 4 5>0 6 7', 'x 1 2 3 8']);
  expect(joined.isReordered).toBe(true);
});
