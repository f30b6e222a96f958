import { existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { shownBy } from '../../checks/reactivity/reference.ts';
import { plainText, wordWarnings } from '../../src/core/report/wording.ts';
import { ValueFolder } from '../../src/server/storage/value-store.ts';
import { Tries } from '../../src/server/tries.ts';
import { textsOf, tried } from '../support/tries.ts';
import { edit, runningAll, sharedKernel } from './support.ts';

const open = runningAll(sharedKernel());
const home = mkdtempSync(join(tmpdir(), 'sayso-home-'));
beforeAll(() => void vi.stubEnv('SAYSO_HOME', home));
afterAll(() => rmSync(home, { recursive: true }));

test('a try shows what the real run then gives, and leaves the notebook and its kernel as they were', async () => {
  const notebook = await open([
    'import random, pandas as pd\nrandom.seed(1); pd.set_option("display.precision", 2)',
    'df = pd.DataFrame({"n": [1 / 3, 2, 3], "s": list("abc")})\nseen = [0]\ndef grow(): seen.append(1); return len(seen)',
    'df = df[df.n > 0]',
    'print(df, grow(), random.random(), pd.get_option("display.max_columns"))',
    'df = None',
  ]);
  const [before, slip] = [notebook.document.notebook, 'df.loc[0, "s"] = "z"\ndf = df[df.n < 3]'];
  const result = await tried(notebook, 2, slip);
  expect(result.state).toEqual({ status: 'done' });
  const warnings = wordWarnings(result.report.flatMap((cell) => cell.warnings));
  expect(warnings.map(({ phrase }) => plainText(phrase))).toEqual([
    '`df` 3 → 2 rows; `s` no longer has a and c, and now has z',
  ]);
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

test("a module in the notebook's folder is found, though the restarted kernel has run no cell", async () => {
  const notebook = await open(['import tidy', 'pass'], { files: { 'tidy.py': 'CAP = 500' } });
  await notebook.kernel.restart();
  expect(textsOf(await tried(notebook, 1, 'tidy.CAP'))).toEqual({ c0: '', c1: '500' });
});

test('a costly dependent is left out until it is added', async () => {
  const notebook = await open(['n = 1', 'print(n)\nif n > 5: open("big.txt", "w")']);
  const first = await tried(notebook, 0, 'n = 2');
  expect([textsOf(first), first.leftOut]).toMatchObject([{ c0: '' }, [{ cellId: 'c1', isNeeded: false }]]);
  expect(textsOf(await tried(notebook, 0, 'n = 2', { added: ['c1'] })).c1).toBe('2\n');
});

test("no named cell is held back by another's error, unless the real run would stop there", async () => {
  const notebook = await open(['n = 1', 'print(n)', 'print(2)']);
  const triedAll = (stopOnError) => tried(notebook, 0, 'n = 1 / 0', { intent: { cellIds: notebook.ids, stopOnError } });
  expect(textsOf(await triedAll(true))).toEqual({ c0: '!ZeroDivisionError' });
  expect(textsOf(await triedAll(false))).toEqual({ c0: '!ZeroDivisionError', c1: '!NameError', c2: '2\n' });
});

test('polars, DuckDB, scikit-learn and matplotlib work there after the live kernel has used them', async () => {
  const notebook = await open([
    `import duckdb, polars as pl, matplotlib.pyplot as plt
from sklearn.cluster import KMeans
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import cross_val_score`,
    'frame = pl.DataFrame({"a": range(40)}).with_columns(b=pl.col.a % 2).sort("b", "a")\nX, y = frame.to_numpy(), frame["b"]',
    'db = duckdb.connect()\ndb.execute("create table t as select * from frame");',
    'forest = RandomForestClassifier(3, n_jobs=2, random_state=0).fit(X, y)\nKMeans(2, random_state=0).fit(X);',
    'figure, axes = plt.subplots(figsize=(2, 2))',
    'pass',
  ]);
  const source = `print(frame.group_by("b").sum().sort("b"), db.sql("select sum(a) from t").fetchall(), forest.predict(X))
print(cross_val_score(forest, X, y, cv=2, n_jobs=2), KMeans(3, random_state=0).fit_predict(X))
axes.plot(frame["a"]); figure`;
  const { state, ran } = await tried(notebook, 5, source);
  await notebook.act(edit(5, source));
  const real = shownBy(notebook.document.cells[5].outputs);
  expect(real).toMatch(/\[\(780,\)\].*<Figure.*\n\w{16}$/s);
  expect([state, shownBy(ran.at(-1).outputs)]).toEqual([{ status: 'done' }, real]);
});

test.each([
  ['import duckdb; duckdb.execute("copy (select 1) to \'out.csv\'")', 'write to out.csv'],
  ['import multiprocessing; multiprocessing.Pool(2)', 'start a program'],
  [`import os; os.listdir("${home}")`, `read ${home}`],
])('where no audit event tells, the error shows what was wanted: %s', async (source, wish) => {
  expect((await tried(await open(['pass']), 0, source)).state).toMatchObject({ status: 'stopped', wish });
});

test('a try stores no values, and nothing that it leaves or sends is unpickled or run', async () => {
  const store = new ValueFolder(join(home, 'values'));
  const surroundings = { valueStore: () => store.viewFor('notebook', 1e9, 0) };
  const notebook = await open(['n = [1]', 'made = n + [2]', 'print(made)'], { surroundings });
  const stored = async () => {
    await notebook.runner.finishStoring();
    return readdirSync(home, { recursive: true }).sort();
  };
  const [before, mark] = [await stored(), join(notebook.folder, 'mark')];
  // In every way back that it has: as a value, a name, an output, a message, and a file.
  const source = `import os, pickle
code = "open(%r, 'w').close()" % ${JSON.stringify(mark)}
class Trap:
    def __reduce__(self): return exec, (code,)
    def __repr__(self): return code
made, trap = [Trap()], pickle.dumps(Trap(), 0)
globals()[code] = globals()['"); ' + code + ' #'] = made
display({"text/plain": trap.decode(), "application/python-pickle": trap.decode()}, raw=True)
kernel = get_ipython().kernel
kernel.session.send(kernel.iopub_socket, "execute_request", {"code": code}, kernel.get_parent(), buffers=[trap])
get_ipython().set_next_input(code, replace=True)
os.write(os.open(os.environ["TMPDIR"] + "/inputs", os.O_WRONLY | os.O_CREAT), trap)`;
  const asked = ['evaluate', 'execute'].map((method) => vi.spyOn(notebook.kernel, method));
  onTestFinished(() => {
    for (const spy of asked) spy.mockRestore();
  });
  const sources = notebook.document.notebook;
  const result = await tried(notebook, 1, source);
  expect([result.state, textsOf(result).c2]).toEqual([{ status: 'done' }, expect.stringContaining(mark)]);
  // The live kernel is asked for its copies, and hears nothing else.
  expect(asked.flatMap(({ mock }) => mock.calls.map(([code]) => /, '(\w+)', /.exec(code)?.[1]))).toEqual(['copy_out']);
  expect([await stored(), existsSync(mark)]).toEqual([before, false]);
  expect(notebook.document.notebook).toBe(sources);

  // The trap works, and a real run does store.
  await notebook.act(
    edit(1, `made = n + [3]\nimport pickle; pickle.loads(${JSON.stringify(textsOf(result).c1)}.encode())`),
  );
  await notebook.act(edit(1, 'made = n + [4]'));
  expect(existsSync(mark)).toBe(true);
  expect(await stored()).not.toEqual(before);
});

test('there is no second kernel before the first try, and a spare that no one takes is let go', async () => {
  const notebook = await open(['1']);
  const starts = vi.spyOn(notebook.kernel, 'startConfined');
  onTestFinished(() => starts.mockRestore());
  const tries = new Tries(notebook);
  await notebook.runAll();
  expect(starts).not.toHaveBeenCalled();

  const timers = vi.spyOn(globalThis, 'setTimeout');
  onTestFinished(() => timers.mockRestore());
  await tries.seconds.keepOneReady();
  const spare = await starts.mock.results[0].value;
  expect(spare.info.status).toBe('idle');
  const [atIdle] = timers.mock.calls.find(([, ms]) => ms === 5 * 60_000);
  atIdle();
  await expect.poll(() => [spare.info.status, existsSync(dirname(spare.inputsPath))]).toEqual(['dead', false]);
});
