import { expect, test } from 'vitest';
import { briefly, shownTexts } from './wording.ts';

test('the end of a range keeps its size where its digits don’t fit', () => {
  const ends = ['299999', '-9222600923808541837'];
  expect(ends.map((end) => briefly(end, { kind: 'whole' }))).toEqual(['299999', '-9.22e+18']);
  const spans = ['0 days 00:00:00.25', '4 days 08:17:44.5'];
  expect(spans.map((end) => briefly(end, { kind: 'duration' }))).toEqual(['00:00:00.25', '4d 08:17:44']);
});

test('floats line up to six decimals and midnights go, but a file’s own spelling and decimals stay', () => {
  const cells = ['1.5', '0.30000000000000004', '-2.25', '1.23456789e-07', 'inf', { missing: 'NaN' }];
  expect(shownTexts({ kind: 'real', cells })).toEqual(['1.50', '0.30', '-2.25', '1.23457e-7', 'inf', 'NaN']);
  expect(shownTexts({ kind: 'real', cells, verbatim: true })).toEqual([...cells.slice(0, -1), 'NaN']);
  expect(shownTexts({ kind: 'decimal', cells: ['0.123456789'] })).toEqual(['0.123456789']);
  expect(shownTexts({ kind: 'time', cells: ['2024-05-31 00:00:00', { missing: 'NaT' }] })).toEqual([
    '2024-05-31',
    'NaT',
  ]);
});
