import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { tempFolder } from '../../test/support/folder.ts';
import { fillIn } from './markdown.ts';
import { describeRow, describeRuns, readResults, writeResults } from './results.ts';
import { runRounds } from './suite.ts';

async function resultsOf(subjects, plan = {}) {
  vi.spyOn(console, 'error').mockImplementation(() => {});
  const trials = Object.entries(subjects).map(([subject, run]) => ({ name: 'work', subject, run }));
  const work = {};
  const rounds = runRounds({ trials, rounds: 3, minutes: 10, ...plan }, { capMs: 250, scale: 1 }, ['a machine']);
  for await (const { trial, outcome } of rounds) work[trial.subject] = outcome;
  return { work };
}

test('subjects take turns, and each gets the median and the range of its rounds', async () => {
  const times = [3000, 30, 1000, 10, 1500, 20];
  const run = async (stage) => stage.record('row', times.shift());
  const { work } = await resultsOf({ slow: run, quick: run });
  expect(describeRow(work.slow, 'row')).toBe('1.5 s (1–3)');
  expect(describeRow(work.quick, 'row')).toBe('20 ms (10–30)');
});

test('a subject that fails or hangs is reported as such, and the others are still measured', async () => {
  const cleanUp = vi.fn();
  const results = await resultsOf({
    broken: async () => Promise.reject(new Error('No such button')),
    hanging(stage) {
      stage.atEnd(cleanUp);
      return stage.time('row', () => new Promise(() => {}));
    },
    sound: async (stage) => stage.record('row', 5),
  });
  const cells = Object.values(results.work).map((outcome) => describeRow(outcome, 'row'));
  expect(cells).toEqual(['failed', 'did not finish in 0.25 s', '5 ms']);
  expect(cleanUp).toHaveBeenCalledOnce();
  expect(describeRuns(results)).toContain('broken: 3 rounds, 3 failed. No such button');
});

test('the first round is whole, however little time there is', async () => {
  const { work } = await resultsOf({ only: async (stage) => stage.record('row', 5) }, { minutes: 0 });
  expect(work.only.rounds).toBe(1);
});

test('a table replaces the one before it, and nothing else on the page', () => {
  const page = join(tempFolder({ 'page.md': 'Above\n<!-- a -->\n<!-- /a -->\nBelow\n' }), 'page.md');
  fillIn(page, 'a', 'old');
  fillIn(page, 'a', 'new $&');
  expect(readFileSync(page, 'utf8')).toBe('Above\n<!-- a -->\n\nnew $&\n\n<!-- /a -->\nBelow\n');
});

test('results are kept also where their folder is yet to be made', async () => {
  const file = join(tempFolder(), '.cache/bench/suite.json');
  const results = await resultsOf({ only: async (stage) => stage.record('row', 5) });
  writeResults(file, results);
  expect(readResults(file)).toEqual(results);
});
