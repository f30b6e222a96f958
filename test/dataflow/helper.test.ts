import { describe, expect, onTestFinished, test } from 'vitest';
import { isolateMachine } from '../kernels/support.ts';
import { edit, ranIn, rerun, runningAll, sharedKernel } from './support.ts';

isolateMachine();
const open = sharedKernel();
const afterRunAll = runningAll(open);

describe('the helper', () => {
  test('leaves no names, history, counts or imports behind', async () => {
    const show =
      'print([n for n in dir() if n[0] != "_" or "sayso" in n], len(In), "numpy" in __import__("sys").modules)';
    const notebook = await afterRunAll(['x = [1]', show], { restarted: true });
    expect(notebook.texts[1]).toBe("['In', 'Out', 'exit', 'get_ipython', 'open', 'quit', 'x'] 3 False\n");
    expect(notebook.document.cells.map(({ executionCount }) => executionCount)).toEqual([1, 2]);
  });

  test('follows a result by its number, and says so where a run from the top would count differently', async () => {
    const notebook = await afterRunAll(['n = 2', '', 'n + 1', 'print(Out[2])', 'print(_2)'], { restarted: true });
    const notes = () => ['c3', 'c4'].map((id) => notebook.runner.status(id).needsRestart);
    expect([notebook.texts.slice(3), notes()]).toEqual([
      ['3\n', '3\n'],
      [undefined, undefined],
    ]);
    await notebook.act(edit(0, 'n = 5'));
    expect(notes()).toEqual(Array(2).fill(expect.stringContaining('Out[2]')));
  });

  test('leaves `_` as it is for a cell that runs alone, which is then up to date only if that was right', async () => {
    const notebook = await afterRunAll(['1', 'print(_)', '2']);
    const afterOnly = async (...cellIds) => {
      for (const cellId of cellIds) await notebook.run({ cellIds: [cellId], only: true });
      return [notebook.texts[1], notebook.states[1]];
    };
    expect(await afterOnly('c1')).toEqual(['2\n', 'stale']);
    expect(await afterOnly('c0', 'c1')).toEqual(['1\n', 'fresh']);
  });

  test('keeps no object alive that the user has let go of', async () => {
    const { texts } = await afterRunAll([
      'import weakref\nclass Loud:\n    def __del__(self): print("gone")\nclass Plain: pass',
      'loud = Loud()\nplain = Plain()\nref = weakref.ref(plain)',
      'print(type(loud).__name__)\nloud = None\nprint("after")',
      'del plain\nprint(ref())',
    ]);
    expect(texts.slice(2)).toEqual(['Loud\ngone\nafter\n', 'None\n']);
  });

  test('lets go of all that it kept when a new one takes its place', async () => {
    await afterRunAll(['import sys, weakref\nkept = {1}\nvars(sys)["kept"] = weakref.ref(kept)', 'kept = 0']);
    const { texts } = await afterRunAll(['import gc, sys\ngc.collect()\nprint(sys.kept())']);
    expect(texts).toEqual(['None\n']);
  });

  test('puts back a replaced value, but makes again one that was too big to keep', async () => {
    const notebook = await afterRunAll([
      'small = [1]',
      'big = bytes(300 << 20)',
      'print(len(small))',
      'print(len(big))',
      'small = big = 0',
    ]);
    const ranFor = async (cell) => (await notebook.act(rerun(cell))).ran.map(({ cellId }) => cellId);
    expect([await ranFor(2), await ranFor(3)]).toEqual([['c2'], ['c1', 'c3']]);
    expect(await notebook.kernel.evaluate('repr((small, big))')).toBe('(0, 0)');
  });

  test('lets go of the oldest replaced values once they fill its budget', async () => {
    const versions = [1, 2, 3].flatMap((n) => [`data = bytes(${n} + (100 << 20))`, 'print(len(data) % 10)']);
    const { runner } = await afterRunAll([...versions, 'data = 0']);
    expect(['c1', 'c3', 'c5'].map((id) => runner.plan({ cellIds: [id] }).cells.length)).toEqual([2, 1, 1]);
  });

  // Each is a little over the budget, and most are made of one object over and over, which is quick.
  test.each([
    ['texts', '[str(n) * 3_000_000 for n in range(10, 55)]'],
    ['too many texts to read', '["x" * 1000] * 270_000'],
    ['bytes in a dict', 'dict.fromkeys(range(270), bytes(1 << 20))'],
    ['texts in a column of objects', 'pd.DataFrame({"s": ["x" * 1000] * 270_000}, dtype=object)'],
    ['a few rows of a frame', 'pd.DataFrame(np.zeros((35_000_000, 1)), copy=False).iloc[:3]'],
    ['an Arrow table', 'pa.table({"n": np.zeros(35_000_000)})'],
    ['a column that Arrow holds', 'pd.Series(pd.arrays.ArrowExtensionArray(pa.array(np.zeros(35_000_000))))'],
    ['a polars frame', 'pl.DataFrame({"n": np.zeros(35_000_000)})'],
    ['a buffer', 'io.BytesIO(bytes(270 << 20))'],
  ])('keeps no replaced value that is over its budget: %s', async (_, value) => {
    const { texts } = await afterRunAll([
      'import io, weakref, numpy as np, pandas as pd, polars as pl, pyarrow as pa\nclass Box: pass',
      `box = Box()\nbox.value = ${value}\nref = weakref.ref(box)`,
      'box = 0',
      'print(ref())',
    ]);
    expect(texts).toEqual(['', '', '', 'None\n']);
  });

  test('holds no more than its budget, and nothing of a name that was deleted', async () => {
    const rebinds = Array(4).fill('data = [str(n) * 5_000_000 for n in range(10, 20)]');
    const held = 'print(tracemalloc.get_traced_memory()[0] // 100_000_000)';
    const { texts } = await afterRunAll([
      'import tracemalloc\ntracemalloc.start()',
      ...[...rebinds, held],
      ...['text = "x" * 100_000_000', 'del data, text', held],
      ...['xs = []', 'alias = xs', 'xs = 0', 'alias.append("x" * 300_000_000)', 'del alias', held],
      'tracemalloc.stop()',
    ]);
    expect(texts.filter(Boolean)).toEqual(['3\n', '0\n', '0\n']);
  });

  test('logs a fault that it goes on from, once and without the value', async () => {
    const notebook = await afterRunAll([
      'import pandas as pd\nhalf = pd.Series(["private"])\nvars(half)["_mgr"] = "private"',
      'half.attrs',
    ]);
    expect(await notebook.runner.variables(['half'])).toMatchObject([{ type: 'Series' }]);
    expect(notebook.states).toEqual(['fresh', 'fresh']);
    expect(notebook.faults.splice(0)).toEqual([
      expect.stringMatching(
        /could not read a value \(pandas\S+Series\): AttributeError at _sayso.libraries.pandas:\d+, .*\d$/,
      ),
      expect.stringMatching(/could not sum up a value \(pandas\S+Series\): AttributeError at .*_sayso.profiles/),
      expect.stringMatching(/could not measure a value \(pandas\S+Series\): AttributeError at .*_sayso.variables/),
    ]);
  });

  test('never loses a big value by hiding it from a cell above', async () => {
    const notebook = await afterRunAll(['pass', 'big = bytes(300 << 20)', 'print(len(big) >> 20)']);
    await notebook.act(edit(0, 'len(big)'));
    expect(notebook.texts[0]).toBe('!NameError');
    expect((await notebook.act(rerun(2))).ran.map(({ cellId }) => cellId)).toEqual(['c2']);
  });

  test('keeps what a module set as it loaded, when its import runs again', async () => {
    const files = { 'house_style.py': 'import os\nos.environ["HOUSE"] = "set"' };
    const notebook = await afterRunAll(['import house_style, os\nprint("ready")', 'print(os.environ["HOUSE"])'], {
      files,
    });
    await notebook.runAll();
    expect(notebook.texts[1]).toBe('set\n');
  });

  test("says why it can't describe variables", async () => {
    const notebook = await afterRunAll(['import _sayso.watch\n_sayso.watch.Watcher.after = None']);
    notebook.faults.length = 0;
    await expect(notebook.runner.variables()).rejects.toThrow("can't follow the values in this kernel");
    const { runner } = await open(['x = 1'], { language: 'r' });
    await expect(runner.variables()).rejects.toThrow('only for a Python kernel');
  });

  test('says so too for a kernel that was there before the page, until a cell has run', async () => {
    const notebook = await open(['x = 1']);
    notebook.kernel.mayBeFollowed = true;
    onTestFinished(() => Reflect.deleteProperty(notebook.kernel, 'mayBeFollowed'));
    expect(await notebook.runner.variables()).toEqual([]);
    notebook.document.setResult('c0', { outputs: [], executionCount: 1 });
    await expect(notebook.runner.variables()).rejects.toThrow('knows none of its variables');
    await notebook.runAll();
    expect(await notebook.runner.variables(['missing'])).toEqual([]);
  });

  test('describes variables by type and shape, with the cells that made or changed them', async () => {
    const { runner } = await afterRunAll([
      'import numpy as np, pandas as pd\nclass Shy:\n    def __getattribute__(self, name): raise SystemExit',
      'df = pd.DataFrame({"a": [1], 2: [0.5]})\ngrid = np.zeros((2, 3))\nshy = Shy()\n_own = 1',
      'xs = [1]',
      'alias = xs\nalias.append(2)',
    ]);
    const columns = [
      { name: 'a', dtype: 'int64' },
      { name: '2', dtype: 'float64' },
    ];
    expect(await runner.variables()).toEqual([
      { name: 'Shy', type: 'type', cellIds: ['c0'] },
      { name: 'alias', type: 'list', length: 2, cellIds: ['c2', 'c3'] },
      { name: 'df', type: 'DataFrame', shape: [1, 2], columns, cellIds: ['c1'] },
      { name: 'grid', type: 'ndarray', shape: [2, 3], dtype: 'float64', cellIds: ['c1'] },
      { name: 'shy', type: 'Shy', cellIds: ['c1'] },
      { name: 'xs', type: 'list', length: 2, cellIds: ['c2', 'c3'] },
    ]);
    expect(await runner.variables(['_own', 'missing'])).toEqual([{ name: '_own', type: 'int', cellIds: ['c1'] }]);
  });
});

describe('in a kernel where nothing has run', () => {
  const START =
    'import numpy as np, networkx as nx, matplotlib.pyplot as plt\na, xs, g = np.ones(1), [2, 1], nx.Graph()';
  const ranForLast = async (...cells) => ranIn(await (await open([START, ...cells])).act(rerun(cells.length)));

  test.each([
    ['np.exp2(a, a)', 'a'],
    ['list.sort(xs)', 'xs'],
    ['nx.freeze(g)', 'g'],
    ['for each in [g]:\n    nx.barycenter(each, attr="middle") if each else nx.freeze(each)', 'g'],
    ['np.divmod(a, 2, a, None)\nprint("done")', 'a'],
  ])('%s runs first for a reader of its argument', async (change, name) => {
    expect(await ranForLast(change, `print(${name})`)).toEqual(['c0', 'c1', 'c2']);
  });

  test('a cell that only draws, saves or works something out does not', async () => {
    const cells = ['plt.plot(a)\nplt.close()', 'np.mean(a)', 'np.save("a", a);', 'b = np.insert(a, 0, 1)'];
    expect(await ranForLast(...cells, 'print(a)')).toEqual(['c0', 'c5']);
  });

  test('the cell whose result another takes runs first', async () => {
    expect(await ranForLast('len(xs)', 'print(xs)', 'print(_)')).toEqual(['c0', 'c1', 'c3']);
  });
});
