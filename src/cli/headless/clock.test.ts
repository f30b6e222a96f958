import { expect, test } from 'vitest';
import { compareOutputs } from '../../core/report/outputs.ts';
import { clockPatterns } from './clock.ts';

const now = Date.parse('2030-03-04T15:06:07Z');

test.for([
  ['at 09:15:02', 'at 23:01:59.123', 'same'],
  ['9:15 AM', '11:20:03 pm', 'same'],
  ['2020-01-01 01:02:03,456 INFO', '2030-03-04 15:06:07,001 INFO', 'same'],
  ['2020-01-01T01:02:03+00:00', '2030-03-04T15:06:07+00:00', 'same'],
  ['Wed Jan 15 01:02:03 2020', 'Mon Mar  4 15:06:07 2030', 'same'],
  ['datetime(2020, 1, 1, 1, 2)', 'datetime(2030, 3, 4, 15, 6, 7, 89)', 'same'],
  ['it is 08:30', 'it is 15:06', 'same'],
  ['2020-01-01 00:00:00', '2020-01-02 00:00:00', 'changed'],
  ['rows[10:20]', 'rows[10:30]', 'changed'],
  ['00:11:22:33:44:55', '00:11:22:33:44:56', 'changed'],
  ['10:00:00,5,a', '10:00:00,6,a', 'changed'],
  ['10:00:00 7 rows', '10:00:01 8 rows', 'changed'],
])('%s and %s are %s', ([before, after, change]) => {
  const [was, is] = [before, after].map((text) => [{ output_type: 'stream', name: 'stdout', text }]);
  expect(compareOutputs(was, is, clockPatterns(now, now)(is))?.change).toBe(change);
});
