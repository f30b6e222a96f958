import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { ValueFolder } from '../../src/server/storage/value-store.ts';
import { COMPUTED, LOADED } from './stored-cases.ts';
import { edit, rerun, setSource, sharedKernel } from './support.ts';

const open = sharedKernel();
const files = {
  'in.txt': 'text',
  'options.py': "ALL = {'a': []}",
  'tally.py': 'marks = []\ndef add(): marks.append(1)\ndef count(): return len(marks)',
  'variables.py': "import os\ndef home(): return os.getenv('HOME')",
};

function newStore(maxBytes = 1e9) {
  const parent = mkdtempSync(join(tmpdir(), 'sayso-values-'));
  const folder = new ValueFolder(join(parent, 'values'));
  const paths = () => readdirSync(folder.path).map((name) => join(folder.path, name));
  return { folder, paths, parent, surroundings: { valueStore: () => folder.viewFor('notebook', maxBytes, 0) } };
}

/** As a new kernel would find it, without the wait for one. */
async function clear(notebook) {
  await notebook.runner.finishStoring();
  notebook.document.apply(
    notebook.ids.map((cellId) => ({ kind: 'delete', cellId })),
    { kind: 'person' },
  );
  await notebook.act({ do: 'insert', cell: 0, source: 'pass' });
}

/** Loads all but the last cell where it can, and runs that one. Gives the positions of those that were loaded. */
async function pickUp(notebook) {
  const { ran } = await notebook.run({ cellIds: notebook.ids.slice(0, -1), loads: true });
  await notebook.run({ cellIds: notebook.ids.slice(-1) });
  return ran.flatMap(({ cellId, loaded }) => (loaded ? notebook.ids.indexOf(cellId) : []));
}

const allButLast = (cells) => [...cells.keys()].slice(0, -1);

describe('in another kernel', () => {
  const store = newStore();
  const computed = new Map();
  afterAll(() => rmSync(store.parent, { recursive: true }));

  test.each([...Object.entries(LOADED), ...Object.entries(COMPUTED)])('first computes %s', async (name, cells) => {
    const notebook = await open(cells, { files, ...store });
    expect((await notebook.runAll()).status).toBe('ok');
    computed.set(name, notebook.texts);
    if (name in LOADED)
      expect(notebook.ids.slice(0, -1).flatMap((id) => notebook.runner.whyNotStored(id) ?? [])).toEqual([]);
  });

  test.each(Object.entries(LOADED))('loads %s', async (name, cells) => {
    const notebook = await open(cells, { files, ...store, restarted: name === Object.keys(LOADED)[0] });
    expect(await pickUp(notebook)).toEqual(allButLast(cells));
    expect(notebook.texts).toEqual(computed.get(name));
    expect(new Set(notebook.states)).toEqual(new Set(['fresh']));
  });

  test.each(Object.entries(COMPUTED))('computes again %s', async (name, cells) => {
    const notebook = await open(cells, { files, ...store });
    expect(await pickUp(notebook)).not.toContain(cells.length - 2);
    expect(notebook.texts.at(-1)).toEqual(computed.get(name).at(-1));
  });
});

/** Runs the cells, and gives a notebook that has run nothing, with the same store. */
async function storedOnce(cells, { again = cells, maxBytes, files } = {}) {
  const store = newStore(maxBytes);
  onTestFinished(() => rmSync(store.parent, { recursive: true }));
  const first = await open(cells, { ...store, files });
  await first.runAll();
  await clear(first);
  return Object.assign(await open(again, store), { store });
}

test('a cell that has to run first is loaded, as its plan says, and one that is named computes', async () => {
  const notebook = await storedOnce(['import os\nmodel = [os.urandom(4)]', 'len(model)']);
  const [first, named] = notebook.runner.plan({ cellIds: ['c1'] }).cells;
  expect([first.stored.names, named.stored]).toEqual([['model'], undefined]);
  await notebook.act(rerun(1));
  expect(notebook.runner.status('c0')).toMatchObject({ state: 'fresh', loaded: first.stored });
  await notebook.act(rerun(0));
  expect(notebook.runner.status('c0').loaded).toBeUndefined();
});

test('a dependent is loaded once its input is as it was, and not before', async () => {
  const notebook = await storedOnce(['n = 1', 'made = [n]\nmade']);
  await notebook.runAll();
  expect((await notebook.act(edit(0, 'n = 2'))).ran[1].loaded).toBeUndefined();
  expect((await notebook.act(edit(0, 'n = 2 - 1'))).ran[1].loaded).toBeDefined();
  expect(notebook.texts[1]).toBe('[1]');
});

test.each([
  ['a value', 'a = [0] * 1000', 'a = [0] * 999 + [0.0]', 'kind = type(a[-1])', 'kind', 'float'],
  [
    'one number of an array',
    'import numpy\na = numpy.zeros(10**7)',
    'import numpy\na = numpy.zeros(10**7); a[777] = 1',
    's = int(a.sum())',
    's',
    '1',
  ],
  ['a function', 'def f(): return 1', 'def f(): return 2', 'x = f()', 'x', '2'],
  ['a method', 'class A:\n  def f(_): return 1', 'class A:\n  def f(_): return 2', 'x = A().f()', 'x', '2'],
  ['a seed', 'import random; random.seed(1)', 'import random; random.seed(2)', 'x = random.randrange(9)', 'x', '0'],
  ['which objects are shared', 'a = []; b = []', 'a = b = []', 'a.append(1); n = len(b)', 'n', '1'],
  ['the order of a set', 's = {0, 8}', 's = {8, 0}', 'x = list(s)', 'x', '[8, 0]'],
  [
    'which NaN it is',
    'from math import nan; a = [nan]',
    "from math import nan; a = [float('nan')]",
    'x = nan in a',
    'x',
    'False',
  ],
  [
    "an array's attribute",
    'import numpy; a = numpy.ma.ones(1)',
    'import numpy; a = numpy.ma.ones(1).harden_mask()',
    'x = a.hardmask',
    'x',
    'True',
  ],
  [
    'the sign of a zero',
    'import polars; s = polars.Series([0.0])',
    'import polars; s = polars.Series([-0.0])',
    'x = (1 / s)[0]',
    'x',
    '-inf',
  ],
  [
    "polars' options",
    'import polars',
    'import polars; polars.Config.set_tbl_rows(2)',
    "x = '…' in str(polars.Series(range(5)))",
    'x',
    'True',
  ],
  [
    "polars' seed",
    'import polars',
    'import polars; polars.set_random_seed(1)',
    'x = polars.Series([1]).sample(1)[0]',
    'x',
    '1',
  ],
  ["a module's data", 'import tally', 'import tally; tally.add()', 'x = tally.count()', 'x', '1'],
  ['an annotation', 'def f(a: int): pass', 'def f(a: str): pass', "x = f.__annotations__['a']", 'x', 'str'],
  ['a name that was not bound', 'pass', 'sum = max', 'x = sum([1, 2])', 'x', '2'],
])('a cell computes where %s differs', async (_, above, changed, cell, look, expected) => {
  const notebook = await storedOnce([above, cell], { again: [changed, cell, look], files });
  expect(await pickUp(notebook)).toEqual([]);
  expect(notebook.texts[2]).toBe(expected);
});

test.each([
  ['a file', 'data.txt', ["x = open('data.txt').read()", 'int(x[-1])']],
  ['a module', 'own_module.py', ['import own_module', 'x = own_module.x + 0', 'x']],
  [
    'the file behind a lazy scan',
    'data.csv',
    ["import polars\nlazy = polars.scan_csv('data.csv', has_header=False)", 'x = lazy.collect().item()', 'int(x[-1])'],
  ],
])('a cell computes where %s has changed, and depends on it when it is loaded', async (_, name, cells) => {
  const notebook = await storedOnce(cells, { files: { [name]: 'x = 1' } });
  expect(await pickUp(notebook)).toEqual(allButLast(cells));
  writeFileSync(join(notebook.folder, name), 'x = 2');
  await notebook.runner.checkDisk();
  expect(notebook.states).not.toContain('fresh');
  await notebook.run({ cellIds: notebook.ids, loads: true });
  expect(notebook.texts.at(-1)).toBe('2');
});

test.each([
  ['cut', (path) => truncateSync(path, statSync(path).size - 20)],
  ['corrupt', (path) => writeFileSync(path, readFileSync(path).fill(1, 100, 101))],
])('a %s entry only means that the cell runs', async (_, damage) => {
  const notebook = await storedOnce(['import numpy\na = numpy.zeros(100)', 'int(a.view("u1").sum())']);
  for (const path of notebook.store.paths()) damage(path);
  expect(await pickUp(notebook)).toEqual([]);
  expect(notebook.texts[1]).toBe('0');
  expect(notebook.faults.splice(0)).not.toEqual([]);
});

test.each([
  ['is loaded whole', () => {}, [0]],
  ['is computed if its end is corrupt', (path) => writeFileSync(path, readFileSync(path).fill(1, 39e6, 39e6 + 1)), []],
])('an array that several threads read %s', async (_, damage, loaded) => {
  const notebook = await storedOnce(['import numpy\na = numpy.arange(5_000_000)', 'bool((a == range(len(a))).all())']);
  for (const path of notebook.store.paths()) if (statSync(path).size > 39e6) damage(path);
  expect(await pickUp(notebook)).toEqual(loaded);
  expect(notebook.texts[1]).toBe('True');
  expect(notebook.faults.splice(0)).toHaveLength(1 - loaded.length);
});

test('a loaded figure is shown as a picture, though another cell made the first one', async () => {
  const cells = ['import matplotlib.pyplot as plt', 'plt.figure();', 'fig, ax = plt.subplots(figsize=(1, 1))', 'fig'];
  const { store, kernel } = await storedOnce(cells, { again: [] });
  await kernel.restart();
  const notebook = await open(cells, store);
  await notebook.act(rerun(3));
  expect(notebook.runner.status('c2').loaded).toBeDefined();
  expect(notebook.document.cells[3].outputs.map(({ data }) => 'image/png' in data)).toEqual([true]);
});

test('a large array is stored as its cell left it, whatever the next does to it', async () => {
  const cells = ['import numpy\na = numpy.zeros(10**7)', 'a += 1', 'int(a.sum())'];
  const notebook = await storedOnce(cells, { again: [cells[0], cells[2]] });
  expect(await pickUp(notebook)).toEqual([0]);
  expect(notebook.texts[1]).toBe('0');
});

test('a value that was too big to keep for an Undo is loaded', async () => {
  const store = newStore();
  onTestFinished(() => rmSync(store.parent, { recursive: true }));
  const notebook = await open(['import os\nbig = os.urandom(8) + bytes(257 << 20)', 'big[:8].hex()'], store);
  const { document, runner } = notebook;
  await notebook.runAll();
  await runner.finishStoring();
  const [texts, [{ source, outputs, executionCount }]] = [notebook.texts, document.cells];
  document.apply(setSource('c0', 'big = bytes(8)'), { kind: 'agent', sessionId: 's' });
  await notebook.act(rerun(0));
  const undo = [{ kind: 'update', cellId: 'c0', fields: { source, outputs, executionCount } }];
  const { change } = document.apply(undo, { kind: 'restore', sessionId: 's' });
  expect((await runner.bringBack(change, [])).lostNames).toEqual(['big']);
  expect((await notebook.act(rerun(1))).ran[0]).toMatchObject({ cellId: 'c0', loaded: expect.anything() });
  expect(notebook.texts).toEqual(texts);
});

test('a write to a large frame reaches an array in its memory, while the frame is being stored', async () => {
  const cells = ["import numpy, pandas\ndf = pandas.DataFrame({'a': numpy.zeros(5_000_000)})", 'y = df.a.values'];
  const store = newStore();
  onTestFinished(() => rmSync(store.parent, { recursive: true }));
  const notebook = await open([...cells, "df.loc[1, 'a'] = 8\nint(y[1])"], store);
  await notebook.runAll();
  expect(notebook.texts[2]).toBe('8');
});

test("the store is the owner's alone, and drops the least recently used to stay within its limit", async () => {
  const cells = ['a = bytes(400_000)', 'b = bytes(400_000)', 'c = bytes(400_000)', 'd = bytes(2_000_000)', '1'];
  const notebook = await storedOnce(cells, { maxBytes: 1e6 });
  const { folder, paths } = notebook.store;
  expect([folder.path, ...paths()].map((path) => statSync(path).mode & 0o077).filter(Boolean)).toEqual([]);
  const sources = folder.contents().map(({ head }) => head.source);
  expect(cells.slice(0, 4).filter((cell) => sources.includes(cell))).toEqual(cells.slice(1, 3));
});
