import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { textOf } from '../../checks/reactivity/live-notebook.ts';
import { plainText, wordWarnings } from '../../src/core/report/wording.ts';
import { Tries } from '../../src/server/tries.ts';
import { edit, runningAll, setSource, sharedKernel } from './support.ts';

const open = runningAll(sharedKernel());
const home = mkdtempSync(join(tmpdir(), 'sayso-home-'));
beforeAll(() => void vi.stubEnv('SAYSO_HOME', home));
afterAll(() => rmSync(home, { recursive: true }));

/** Tries an edit of a cell. */
async function tried(notebook, cell, source, { added, ...limits } = {}) {
  const tries = new Tries(notebook, limits);
  const started = tries.start({ intent: { cellIds: [`c${cell}`] }, pending: setSource(`c${cell}`, source), added });
  onTestFinished(() => started.cancel());
  await started.done;
  tries.close();
  return started;
}

const textsOf = ({ ran }) => Object.fromEntries(ran.map((cell) => [cell.cellId, textOf(cell)]));

test('a try shows what the real run then gives, and leaves the notebook and its kernel as they were', async () => {
  const notebook = await open([
    'import random, pandas as pd\nrandom.seed(1); pd.set_option("display.precision", 2)',
    'df = pd.DataFrame({"n": [1 / 3, 2, 3]})\nseen = [0]\ndef grow(): seen.append(1); return len(seen)',
    'df = df[df.n > 0]',
    'print(df, grow(), random.random())',
    'df = None',
  ]);
  const [before, slip] = [notebook.document.notebook, 'df = df[df.n < 3]'];
  const result = await tried(notebook, 2, slip);
  expect(result.state).toEqual({ status: 'done' });
  const warnings = wordWarnings(result.report.flatMap((cell) => cell.warnings));
  expect(warnings.map(({ phrase }) => plainText(phrase))).toEqual(['`df` 3 → 2 rows']);
  expect(notebook.document.notebook).toBe(before);
  expect([...new Set(notebook.states), result.isOvertaken]).toEqual(['fresh', false]);

  expect(textsOf(await notebook.act(edit(2, slip)))).toMatchObject({ c2: '', c3: textsOf(result).c3 });
  expect(result.isOvertaken).toBe(true);
});

test("what can't be copied is computed there, and what can is not", async () => {
  const notebook = await open([
    'import os, sqlite3\nkey = os.urandom(8).hex()',
    'db = sqlite3.connect(":memory:")\ndb.execute("create table t as select 7 n");',
    'class Row:\n  def __init__(self, n): self.n = n',
    'key',
  ]);
  const result = await tried(notebook, 3, 'key, Row(db.execute("select n from t").fetchone()[0]).n');
  expect(textsOf(result)).toEqual({ c1: '', c2: '', c3: `(${notebook.texts[3]}, 7)` });
});

test('code that would write stops there, even if it goes on from the error, and the try says what it wanted', async () => {
  const notebook = await open(['n = 1', 'n']);
  const result = await tried(notebook, 0, 'n = 2\ntry: open("new.txt", "w")\nexcept OSError: pass');
  expect(result.state).toEqual({ status: 'stopped', name: 'n', wish: 'write to new.txt' });
  expect([result.ran, existsSync(join(notebook.folder, 'new.txt'))]).toEqual([[], false]);
});

test('a costly dependent is left out until it is added', async () => {
  const notebook = await open(['n = 1', 'print(n)\nif n > 5: open("big.txt", "w")']);
  const first = await tried(notebook, 0, 'n = 2');
  expect([textsOf(first), first.leftOut]).toMatchObject([{ c0: '' }, [{ cellId: 'c1', isNeeded: false }]]);
  expect(textsOf(await tried(notebook, 0, 'n = 2', { added: ['c1'] })).c1).toBe('2\n');
});

test('a long loop ends at the limit', async () => {
  const { state } = await tried(await open(['1']), 0, 'import time; time.sleep(20)', { baseMs: 1000 });
  expect(state).toEqual({ status: 'failed', reason: 'The try took more than its 1 s.' });
});
