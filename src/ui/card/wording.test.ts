import { expect, test } from 'vitest';
import { describeConsequences, describeHints } from './wording.ts';

const lineFor = (roles, left = []) => describeConsequences({ cells: roles.map((role) => ({ role })), left }, []);

test('the grey line counts what runs first, what runs after and what is left', () => {
  expect(lineFor(['named'])).toBe('');
  expect(lineFor(['named', 'after', 'after'])).toBe('Also re-runs 2 cells that depend on it.');
  expect(lineFor(['first', 'named', 'named', 'after'], [{}])).toBe(
    'First runs 1 cell that they need. Also re-runs 1 cell that depends on them. Leaves 1 cell stale.',
  );
});

test('what the syntax suggests is worded as a hint, and what was measured as a fact', () => {
  expect(describeHints({ effects: [], did: [], needs: [], lastMs: 900 })).toBe('');
  expect(describeHints({ effects: ['write files', 'use the network'], did: [], needs: [], lastMs: 95_000 })).toBe(
    'appears to write files and use the network, and took 1 min 35 s last time',
  );
});

test('what a cell was seen to do is a fact, and replaces the hint of its kind', () => {
  const wrote = (...paths) => paths.map((path) => ({ kind: 'wrote', path }));
  const hintsFor = (did) => describeHints({ effects: ['write files', 'use the network'], did, needs: [] });
  expect(hintsFor(wrote('clean.parquet'))).toBe('wrote clean.parquet, and appears to use the network');
  expect(hintsFor([{ kind: 'network' }, ...wrote('a', 'b', 'c')])).toBe(
    'wrote a and other files, and used the network',
  );
});
