import { expect, test } from 'vitest';
import { clauseOf } from './clauses.ts';

const checksOf = (kind, test, value) =>
  clauseOf({ column: 'x', test, values: [value] }, { key: 'x', kind })
    .any[0].checks.map((check) => `${check.op} ${check.value}`)
    .join(', ');

test.each([
  ['whole', '>=', '-2.5', '> -3'],
  ['whole', 'is', '2.5', '<= 2, > 2'],
  ['whole', '<', '+007', '< 7'],
  ['decimal', 'is', '-125e-4', '== -0.0125'],
  ['real', '>', '.5E3', '> 500'],
  ['date', '>', '2024-12', '>= 2025-01-01'],
  ['time', '<=', '2024-02-29T23:59', '< 2024-03-01 00:00:00.000000'],
  ['duration', '>', '1h 30 min', '> 5400000000'],
  ['duration', 'is', '2 days, 0:00:01.5', '== 172801500000'],
  ['duration', 'is', '-1 days +23:59:30', '== -30000000'],
  ['duration', 'is', '-1 day, 23:59:30', '== -30000000'],
  ['duration', 'is', '-0 days 00:00:30', '== -30000000'],
  ['duration', 'is', '0 days 00:00:01.000000005', '>= 1000000, < 1000001'],
  ['text', 'ends', 'a.(b)', 'matches a\\.\\(b\\)$'],
])('among %s values, %s %s is tested as %s', (kind, test, value, checks) => {
  expect(checksOf(kind, test, value)).toBe(checks);
});

test.each([
  ['whole', '1; import os'],
  ['real', '1,5'],
  ['date', '2023-02-29'],
  ['date', '2024-05-31 10:00'],
  ['time', '2024-05-31 10:00+02:00'],
  ['duration', '90'],
  ['duration', '1 month'],
  ['truth', 'yes'],
])('among %s values, %s is refused', (kind, value) => {
  expect(() => checksOf(kind, 'is', value)).toThrow(`“${value}” is not`);
});
