import { mkdirSync, renameSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { isolateMachine } from '../kernels/support.ts';
import { openCase, runOutside } from './outside-cases.ts';
import { edit, ranIn, rerun, sharedKernel, untilInput, WAITS } from './support.ts';

isolateMachine();

describe('files that cells read and write', () => {
  const open = sharedKernel();

  async function afterRunAll(files, cells) {
    const setup = Object.entries(files).map(
      ([name, text]) =>
        `import pathlib; p = pathlib.Path('${name}'); p.parent.mkdir(exist_ok=True); p.write_text(${JSON.stringify(text)})`,
    );
    const notebook = await openCase(open, { setup: setup.join('\n'), cells });
    const path = (name) => join(notebook.folder, name);
    const status = (index) => notebook.runner.status(`c${index}`);
    const untilStates = (...states) => expect.poll(() => notebook.states).toEqual(states);
    return Object.assign(notebook, {
      path,
      status,
      untilStates,
      write: (name, text) => writeFileSync(path(name), text),
    });
  }

  test('a reader and its dependents name the file, and are up to date again once its bytes are back', async () => {
    const notebook = await afterRunAll({ 'data/n.txt': '1' }, [
      'n = open("data/n.txt").read()',
      'm = n * 2',
      'print(m)',
    ]);
    notebook.write('data/n.txt', '2');
    await notebook.untilStates('stale', 'stale', 'stale');
    expect([0, 2].map((index) => notebook.status(index).cause)).toEqual([
      { file: 'data/n.txt', name: 'data/n.txt' },
      { file: 'data/n.txt', cellId: 'c1', name: 'm', isItselfStale: true },
    ]);
    expect(notebook.runner.links('c0').files).toEqual({ read: ['data/n.txt'], written: [] });
    notebook.write('data/n.txt', '1');
    await notebook.untilStates('fresh', 'fresh', 'fresh');
  });

  test('a change shows while the kernel is busy with another cell', async () => {
    const notebook = await afterRunAll({ 'n.txt': '1' }, ['print(open("n.txt").read())', 'pass']);
    const run = notebook.act(edit(1, WAITS));
    await untilInput(notebook, 'c1');
    notebook.write('n.txt', '2');
    await notebook.untilStates('stale', 'running');
    notebook.write('n.txt', '1');
    notebook.runner.answerInput('yes');
    await run;
    await notebook.untilStates('fresh', 'fresh');
  });

  test('a folder that is replaced, or made later, is still watched', async () => {
    const notebook = await afterRunAll({ 'in/n.txt': '1' }, [
      'print(open("in/n.txt").read())',
      'import os; print(os.path.exists("a/b/c"))',
    ]);
    renameSync(notebook.path('in'), notebook.path('old'));
    mkdirSync(notebook.path('a/b'), { recursive: true });
    await notebook.untilStates('stale', 'fresh');
    mkdirSync(notebook.path('in'));
    notebook.write('in/n.txt', '1');
    notebook.write('a/b/c', '');
    await notebook.untilStates('fresh', 'stale');
  });

  test('a file that changes as it is read, or that a cell reads and rewrites, breaks no run and leaves its cells stale', async () => {
    const meanwhile =
      'import ctypes\nn = open("n.txt").read()\nfile = "n" + ".txt"[:]\nctypes.CDLL(None).truncate(file.encode(), len(n) + 1); del file';
    for (const first of [meanwhile, 'n = open("n.txt").read()\nopen("n.txt", "w").write(n + "1");']) {
      const notebook = await afterRunAll({ 'n.txt': '1' }, [first, 'print(n)']);
      expect({ texts: notebook.texts, states: notebook.states }).toEqual({
        texts: ['', '1\n'],
        states: ['stale', 'stale'],
      });
    }
  });

  test("after another program has changed a cell's file, its reader is stale and has that cell run first", async () => {
    const notebook = await afterRunAll({}, ['open("n.txt", "w").write("1");', 'print(open("n.txt").read())']);
    notebook.write('n.txt', '2');
    await notebook.untilStates('fresh', 'stale');
    expect(notebook.runner.plan({ cellIds: ['c1'] }).cells[0]).toMatchObject({
      role: 'first',
      needs: ['costly'],
      did: [{ kind: 'wrote', path: 'n.txt' }],
    });
    expect(ranIn(await notebook.act(rerun(1)))).toEqual(['c0', 'c1']);
    expect({ texts: notebook.texts, states: notebook.states }).toEqual({
      texts: ['', '1\n'],
      states: ['fresh', 'fresh'],
    });
  });

  test('one file among a thousand is noticed by its name, and new times alone are no change', async () => {
    const make = 'import os\nos.mkdir("in")\nfor n in range(1000): open(f"in/{n}.txt", "w").write("1")';
    const notebook = await openCase(open, {
      setup: make,
      cells: ['print(sum(int(open(f"in/{n}.txt").read()) for n in range(1000)))'],
    });
    const status = () => notebook.runner.status('c0');
    await expect
      .poll(() => notebook.kernel.evaluate('str(len(__import__("_sayso.watch").watch.watchers[0].disk.chores))'))
      .toBe('0');
    utimesSync(join(notebook.folder, 'in/900.txt'), 5, 5);
    await notebook.runner.checkDisk();
    expect(status().state).toBe('fresh');
    writeFileSync(join(notebook.folder, 'in/901.txt'), '2');
    await expect.poll(() => status().cause?.file).toBe('in/901.txt');
    await notebook.runStale();
    expect([notebook.texts, notebook.states]).toEqual([['1001\n'], ['fresh']]);
  });

  test.each([
    ['a module', 'import util', 'util.py', 'n = 22'],
    ['a file that compiled code reads', 'import polars; polars.read_csv("in/a.csv");', 'in/a.csv', 'n\n22\n'],
    ['a listing', 'import os; os.listdir("in");', 'in/b.csv', ''],
    ['a pattern for all below a folder', 'import glob; glob.glob("in/**", recursive=True);', 'in/b.csv', ''],
    ['a test of a path', 'import os; os.path.exists("flag");', 'flag', ''],
  ])(
    '%s that another program changes while its cell runs leaves the cell stale, and no writer',
    async (_, source, name, text) => {
      const notebook = await afterRunAll({ 'util.py': 'n = 1', 'in/a.csv': 'n\n1\n' }, ['pass']);
      const run = notebook.act(edit(0, `${source}\n${WAITS}`));
      await untilInput(notebook, 'c0');
      notebook.write(name, text);
      notebook.runner.answerInput('yes');
      await run;
      expect(notebook.status(0)).toMatchObject({ state: 'stale', hold: undefined });
    },
  );

  test('each module that read a file as it loaded is loaded again, whatever read it', async () => {
    const [native, plain] = [
      'import polars\nn = polars.read_csv("n.csv").item()',
      'n = open("n.csv").read().split()[1]',
    ];
    const files = { 'n.csv': 'n\n1\n', 'one.py': native, 'two.py': plain, 'three.py': plain };
    const notebook = await afterRunAll(files, ['import one, two, three', 'print(one.n, two.n, three.n)']);
    notebook.write('n.csv', 'n\n2\n');
    await notebook.untilStates('stale', 'stale');
    await notebook.runStale();
    expect(notebook.texts[1]).toBe('2 2 2\n');
  });

  test.each([
    [
      'makes a temporary table first',
      'con.execute("create temp table if not exists u(n)")\nprint(con.execute("select * from t").fetchall())',
    ],
    ['connects and hands the connection on', 'import load; con = sqlite3.connect("d.db"); rows = load.rows(con)'],
    [
      'also inserts',
      'con.execute("insert into t values (1)"); con.commit()\nprint(con.execute("select * from t").fetchall())',
    ],
  ])("a cell that %s is stale after another program's insert", async (_, source) => {
    const notebook = await afterRunAll({ 'load.py': 'rows = lambda con: con.execute("select * from t").fetchall()' }, [
      'import sqlite3; con = sqlite3.connect("d.db")',
      'pass',
    ]);
    const run = (sql) =>
      runOutside(`import sqlite3; sqlite3.connect("d.db", isolation_level=None).execute("${sql}")`, notebook.folder);
    run('create table t(n)');
    await notebook.act(edit(1, source));
    expect(notebook.states).toEqual(['fresh', 'fresh']);
    run('insert into t values (2)');
    await notebook.untilStates('fresh', 'stale');
  });

  test.each([
    [
      'a file that is written and at once kept open',
      {},
      ['import numpy', 'numpy.savez("a.npz", [1])', 'z = numpy.load("a.npz")'],
    ],
    [
      'an import that leads out of its package',
      { 'pkg/a.py': 'try:\n  from ..x import y\nexcept ImportError: pass' },
      ['import pkg.a'],
    ],
    ['a stand-in in a class', {}, ['import os\nclass Disk: stat = os.stat\nDisk().stat(".");']],
  ])('all stays up to date with %s', async (_, files, cells) => {
    const notebook = await afterRunAll(files, cells);
    await notebook.runner.checkDisk();
    expect(notebook.ids.map((id) => notebook.runner.status(id))).toMatchObject(
      cells.map(() => ({ state: 'fresh', needsRestart: undefined })),
    );
  });

  test("a folder that a command lists, or that has a table's name, is not read", async () => {
    const cells = [
      'import duckdb, pandas\ndata = pandas.DataFrame({"n": [1]})',
      '!ls data',
      'duckdb.sql("from data").fetchall()',
    ];
    const { runner } = await afterRunAll({ 'data/a.csv': '' }, cells);
    expect(['c1', 'c2'].map((id) => runner.links(id).files.read)).toEqual([['data/'], []]);
  });

  test("what a loop's task changes later reaches its readers", async () => {
    const fill = 'async def fill():\n    while not os.path.exists("go"): await asyncio.sleep(0.01)\n    rows.append(1)';
    const notebook = await afterRunAll({}, [
      'import asyncio, os\nrows = []',
      `${fill}\ntask = asyncio.get_event_loop().create_task(fill())`,
      'print(rows)',
    ]);
    notebook.write('go', '');
    await expect.poll(() => notebook.status(2).state).toBe('stale');
    await notebook.act(rerun(2));
    expect(notebook.texts[2]).toBe('[1]\n');
  });

  test("after a restart, a cell's file is as good as its values, until that cell is out of date", async () => {
    const notebook = await afterRunAll({}, [
      'n = 1',
      'open("n.txt", "w").write(str(n));',
      'print(open("n.txt").read())',
    ]);
    await notebook.runner.restart();
    expect(ranIn(await notebook.act(rerun(2)))).toEqual(['c2']);
    expect(notebook.states).toEqual(['unrun', 'unrun', 'fresh']);
    await notebook.act(edit(0, 'n = 2'));
    await notebook.untilStates('fresh', 'stale', 'stale');
    await notebook.runStale();
    expect({ texts: notebook.texts, states: notebook.states }).toEqual({
      texts: ['', '', '2\n'],
      states: ['fresh', 'fresh', 'fresh'],
    });
  });

  test('after a restart, a reader that has yet to run has an outdated writer run first', async () => {
    const notebook = await afterRunAll({}, [
      'n = 1',
      'open("n.txt", "w").write(str(n));',
      'print(open("n.txt").read())',
    ]);
    await notebook.runner.restart();
    await notebook.act(edit(0, 'n = 2'));
    await notebook.untilStates('fresh', 'stale', 'stale');
    expect(ranIn(await notebook.act(rerun(2)))).toEqual(['c1', 'c2']);
  });

  test.each([
    ['a decorator', 'import functools\n@functools.cache\ndef get(): return open("n.txt").read()'],
    [
      'a dict',
      '_cache = {}\ndef get():\n    if not _cache: _cache["n"] = open("n.txt").read()\n    return _cache["n"]',
    ],
  ])('a module that keeps what it read in %s is loaded again when that changes', async (_, module) => {
    const notebook = await afterRunAll({ 'kept.py': module, 'n.txt': '1' }, [
      'import kept',
      'print(kept.get())',
      'print(kept.get())',
    ]);
    for (const text of ['2', '3']) {
      notebook.write('n.txt', text);
      await notebook.untilStates('stale', 'stale', 'stale');
      await notebook.runStale();
      expect(notebook.texts).toEqual(['', `${text}\n`, `${text}\n`]);
      expect(notebook.status(1).needsRestart).toBeUndefined();
    }
  });

  test("a library's own cache is no input", async () => {
    const notebook = await afterRunAll({ 'cache/fonts.json': '[]' }, [
      'from matplotlib import font_manager\nfonts = font_manager.json_load("cache/fonts.json")',
    ]);
    notebook.write('cache/fonts.json', '[1]');
    await notebook.runner.checkDisk();
    expect([notebook.states, notebook.runner.links('c0').files.read]).toEqual([['fresh'], []]);
  });

  test('what worker processes read and write counts for their cell', async () => {
    const notebook = await afterRunAll({ 'in/a.txt': '1', 'out/a.txt': 'earlier' }, [
      'from concurrent.futures import ProcessPoolExecutor\nimport shutil, pathlib',
      'with ProcessPoolExecutor(1) as pool: print(pool.submit(pathlib.Path("in/a.txt").read_text).result())',
      'def save(name): pathlib.Path(f"out/{name}.txt").write_text("new")',
      'with ProcessPoolExecutor(1) as pool: list(pool.map(save, "ab"))',
    ]);
    expect(notebook.status(3).did).toEqual(['out/a.txt', 'out/b.txt'].map((path) => ({ kind: 'wrote', path })));
    notebook.write('in/a.txt', '2');
    await expect.poll(() => notebook.status(1).cause?.file).toBe('in/a.txt');
  });

  test('a file that a thread reads later counts for the cell that started it, and not for one that runs then', async () => {
    const notebook = await afterRunAll({ 'one.txt': '1', 'two.txt': '2' }, [
      'import threading\nread, turn = [], threading.Semaphore(0)',
      `def work():
    for name in ("one.txt", "two.txt"):
        turn.acquire()
        with open(name) as file: read.append(file.read())
worker = threading.Thread(target=work)
worker.start()`,
      'pass',
    ]);
    const filesOf = (cellId) => notebook.runner.links(cellId).files.read;
    await notebook.kernel.evaluate('turn.release() or ""');
    await expect.poll(() => filesOf('c1')).toEqual(['one.txt']);
    await notebook.act(edit(2, 'turn.release()\nworker.join()'));
    await expect.poll(() => [filesOf('c1'), filesOf('c2')]).toEqual([['one.txt', 'two.txt'], []]);
    notebook.write('two.txt', '22');
    await expect.poll(() => notebook.status(1).cause?.file).toBe('two.txt');
  });

  test('to make a folder holds no cell', async () => {
    const notebook = await afterRunAll({}, ['n = 1', 'import os\nos.makedirs("out", exist_ok=True)\nprint(n)']);
    expect(ranIn(await notebook.act(edit(0, 'n = 2')))).toEqual(['c0', 'c1']);
  });

  test('of two modules that one cell imports, only the changed one makes its users stale', async () => {
    const notebook = await afterRunAll({ 'one.py': 'n = 1', 'two.py': 'n = 2' }, [
      'import one, two',
      'print(one.n)',
      'print(two.n)',
    ]);
    notebook.write('one.py', 'n = 11');
    await notebook.untilStates('stale', 'stale', 'fresh');
    await notebook.run({ cellIds: ['c0'], only: true });
    expect(notebook.status(1).cause).toEqual({ file: 'one.py', name: 'one.py' });
    expect(ranIn(await notebook.runStale())).toEqual(['c1']);
    expect(notebook.states).toEqual(['fresh', 'fresh', 'fresh']);
  });

  test('an effect is remembered over a restart and an edit, until the edited cell has run without it', async () => {
    const send = 'from pathlib import Path\nput = Path("out.txt").write_text\nput(str(n));';
    const notebook = await afterRunAll({}, ['n = 1', send]);
    await notebook.runner.restart();
    notebook.change(edit(1, 'print(n)'));
    const did = () => notebook.runner.plan({ cellIds: ['c1'] }).cells.at(-1).did;
    expect(did()).toEqual([{ kind: 'wrote', path: 'out.txt' }]);
    await notebook.act(rerun(1));
    expect(did()).toEqual([]);
  });

  test('a module that changed another as it loaded says that only a restart undoes that', async () => {
    const plugIn = (n) => `import registry\nregistry.STEPS.append(${n})`;
    const files = { 'registry.py': 'STEPS = []', 'plugin.py': plugIn(3) };
    const notebook = await afterRunAll(files, ['import registry', 'import plugin', 'print(registry.STEPS)']);
    notebook.write('plugin.py', plugIn(30));
    await notebook.untilStates('fresh', 'stale', 'stale');
    await notebook.runStale();
    expect(notebook.status(2).needsRestart).toMatch(/registry/);
  });

  test('a package that is installed anew after its import asks for a restart', async () => {
    const cells = ['import sys; sys.path.append("site-packages")', 'import tally', 'print(tally.n)', 'print(1)'];
    const notebook = await afterRunAll({ 'site-packages/tally.py': 'n = 1' }, cells);
    rmSync(notebook.path('site-packages/tally.py'));
    notebook.write('site-packages/tally.py', 'n = 22');
    await notebook.runner.checkDisk();
    expect([2, 3].map((index) => notebook.status(index).needsRestart)).toEqual([
      expect.stringMatching(/^tally has been installed anew/),
      undefined,
    ]);
  });

  test("no traceback shows the helper's stand-ins, and they can be pickled", async () => {
    const cells = [
      'import os, pickle, duckdb',
      'os.stat("none")',
      'duckdb.sql("nonsense")',
      'pickle.loads(pickle.dumps(os.stat)) is os.stat',
    ];
    const notebook = await afterRunAll({}, cells);
    expect(notebook.texts.slice(1)).toEqual(['!FileNotFoundError', '!ParserException', 'True']);
    expect(JSON.stringify(notebook.document.cells)).not.toMatch(/sayso\.|stand_in/);
  });

  test("looking at a database's file leaves the locks of an open connection", async () => {
    const begin =
      'import sqlite3\ncon = sqlite3.connect("d.db")\ncon.execute("create table t(n)")\ncon.execute("begin exclusive");';
    const other = 'import sqlite3; sqlite3.connect("d.db", timeout=0).execute("select * from t")';
    const notebook = await afterRunAll({}, [begin]);
    await notebook.runner.checkDisk();
    expect(() => runOutside(other, notebook.folder)).toThrow(/locked/);
  });
});
