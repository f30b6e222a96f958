import { expect, test } from 'vitest';
import { plain } from '../../core/approval/phrase.ts';
import { describeConsequences, describeHints, describeLoads } from './wording.ts';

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

test('a syntax error is a hint, as the kernel may know syntax that the parser does not', () => {
  expect(describeHints({ effects: [], did: [], needs: [], isMalformed: true })).toBe('appears to have a syntax error');
  expect(describeHints({ effects: [], did: [], needs: ['by-hand'], isMalformed: true })).toBe(
    'appears to have a syntax error, and is marked to run only by hand',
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

test('a stored cell is said to load, and to compute only where that would be slow and a yes covers it', () => {
  const stored = { storedAt: Date.now() - 25 * 3_600_000, names: [] };
  const cell = { name: 'model', role: 'first', effects: [], did: [], needs: ['costly'], lastMs: 56_000, stored };
  const plan = { cells: [cell], left: [] };
  expect(plain(describeLoads(plan)) + describeConsequences(plan, [])).toBe(
    'Loads model, stored yesterday, if it still fits. ',
  );
  expect(describeHints(cell)).toBe('was stored yesterday, and computes (56 s) only if that no longer fits');
  expect([describeHints({ ...cell, role: 'after' }), describeHints({ ...cell, lastMs: 3000 })]).toEqual(['', '']);
});
