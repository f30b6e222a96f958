import { describe, expect, test, vi } from 'vitest';
import { loggedFaults } from '../../../test/dataflow/support.ts';
import { sharedFolder, sharedJupyterServer } from '../../../test/kernels/support.ts';
import { notebookText, tempFolder } from '../../../test/support/folder.ts';
import { rowsOf, tableAt } from '../../../test/support/tables.ts';
import { openWorkspace, printed, run, WAITING_CELL } from '../../../test/support/workspace.ts';

const path = 'n.ipynb';
loggedFaults();

async function open(cells, { metadata, ...options } = {}) {
  const world = await openWorkspace(options);
  world.write(path, notebookText(cells, metadata));
  const notebook = await world.workspace.open(path);
  const page = world.connect();
  const firstPages = {};
  return {
    ...world,
    notebook,
    page,
    list: () => page.call('variables.list', { path }),
    async table(name, { by, descending = false, ...window } = {}) {
      const table = tableAt(page, { kind: 'variable', path, name });
      if (by !== undefined) firstPages[name] ??= table.page();
      const { index, columns } = (await firstPages[name]) ?? {};
      const sort = by === undefined ? null : { column: [...index, ...columns][by].key, descending };
      return table.page({ sort }, window);
    },
  };
}

const PLAIN = `import collections, datetime, enum
calls = []
class Spy:
    def __init__(self): self.size = 3
    def __repr__(self): calls.append("repr"); return "spy"
    def __len__(self): calls.append("len"); return 1
    def __lt__(self, other): calls.append("lt"); return True
class Sly(list):
    def __iter__(self): calls.append("iter"); return iter([])
spy, sly, numbers = Spy(), Sly([1, "two"]), (n for n in range(3))
loop = []; loop.append(loop)
huge, text, day = 10 ** 5000, "x" * 10 ** 6, datetime.date(2020, 1, 2)
counts = collections.Counter("aab")
colour = enum.Enum("Colour", "red").red
def fit(model, *, data): pass`;

describe.each(['ipykernel', 'embedded', 'Jupyter Server'])('on %s', (kind) => {
  const folder = sharedFolder();
  const jupyter = kind === 'Jupyter Server' ? sharedJupyterServer(folder) : undefined;

  test('variables are listed with short values and their cells, and none of their code is called', async () => {
    const cells = { a: PLAIN, b: 'counts["c"] = 0.1 + 0.2', c: 'print(calls, list(numbers))' };
    const { notebook, list } = await open(cells, { folder, jupyter, ...(kind === 'embedded' && { python: kind }) });
    await run(notebook, 'a');
    await run(notebook, 'b');
    const variables = await list();
    expect(Object.fromEntries(variables.map(({ name, preview }) => [name, preview]))).toMatchObject({
      spy: 'Spy(size=3)',
      sly: "[1, 'two']",
      numbers: '',
      loop: '[[[<list>]]]',
      huge: '<a number of 16610 bits>',
      text: `'${'x'.repeat(299)}…`,
      day: '2020-01-02',
      counts: "{'a': 2, 'b': 1, 'c': 0.3}",
      colour: 'Colour.red',
      fit: 'fit(model, data)',
    });
    const counts = variables.find(({ name }) => name === 'counts');
    expect(counts).toMatchObject({ type: 'Counter', length: 3, cells: [{ position: 1 }, { id: 'b', position: 2 }] });
    await run(notebook, 'c');
    expect(printed(notebook.document.get('c').outputs)).toBe('[] [0, 1, 2]\n');
    expect(notebook.document.get('c').executionCount).toBe(3);
  });
});

test('looking starts no kernel, asks nothing of a busy one, and stops with the panel', async () => {
  const { notebook, page, list, table, write } = await open({ a: 'x = 1', wait: WAITING_CELL });
  const told = () => page.eventsOf('variables').map(({ kernel }) => kernel);
  await page.call('page.follow', { directories: [], variables: [path] });
  expect([await list(), await table('x'), notebook.kernel.info.status, told()]).toEqual([null, null, 'off', ['off']]);

  const running = run(notebook, 'wait');
  await expect.poll(() => printed(notebook.document.get('wait').outputs)).toContain('before');
  expect([await list(), told().at(-1)]).toEqual([null, 'busy']);
  write('go', '');
  await running;
  await expect.poll(told).toEqual(['off', 'busy', 'ready']);

  await page.call('page.follow', { directories: [], variables: [] });
  const evaluate = vi.spyOn(notebook.kernel, 'evaluate');
  await run(notebook, 'a');
  expect(told()).toHaveLength(3);
  expect(evaluate.mock.calls.join()).not.toContain('_sayso.tables');
});

test('the page is told when the kernel is of another language', async () => {
  const spec = { argv: [process.execPath, '{connection_file}'], display_name: 'R', language: 'R' };
  vi.stubEnv('JUPYTER_PATH', tempFolder({ 'kernels/ir/kernel.json': JSON.stringify(spec) }));
  const metadata = { kernelspec: { name: 'ir', display_name: 'R', language: 'R' } };
  const { page, list } = await open({ a: 'x <- 1' }, { metadata, python: '' });
  await page.call('page.follow', { directories: [], variables: [path] });
  expect([page.eventsOf('variables'), await list()]).toEqual([[{ path, kernel: 'other-language' }], null]);
});

const TABLES = `import numpy as np, pandas as pd, polars as pl
class Odd:
    def __repr__(self): raise SystemExit
    __lt__ = __str__ = __repr__
mixed = pd.DataFrame(
    [[1.5, "b", "2020-01-02"], [np.nan, 10, None], [-2.25, None, "2019-05-06"], [1.5, Odd(), "2021-01-01"], [0.0, 9, None]],
    columns=["x", "x", "day"], index=list("vwxyz"))
mixed["day"] = pd.to_datetime(mixed["day"])
nested = pd.DataFrame([[1, 2], [3, 4]], columns=pd.MultiIndex.from_tuples([("m", "lo"), ("m", "hi")]),
    index=pd.MultiIndex.from_tuples([("a", 2), ("b", 1)], names=["k", None]))
ranks = pd.Series(pd.Categorical(["hi", None, "lo"], ["lo", "hi"], ordered=True))
counts = pd.Series([2 ** 62 + 1, None, 1], dtype="Int64", name="n")
empty = pd.DataFrame(columns=["a"])
long = pd.DataFrame({"n": np.arange(2_000_000) * 7 % 2_000_000})
wide = pd.DataFrame(np.arange(10_000).reshape(2, 5000))
line = np.array([0.1, np.nan, -1, 0.1], dtype="float32")
cube = np.arange(8).reshape(2, 2, 2).T
records = np.array([(2, "b"), (1, "a")], dtype=[("n", int), ("s", "U1")])
masked = np.ma.array([3, 1, 2], mask=[0, 1, 0])
nothing = np.zeros((0, 2))
bears = pl.DataFrame({"a": [2.0, None, float("nan"), 1.0], "b": [[1], [2], None, []]})
lazy = bears.lazy()`;

const TYPES = `import datetime as dt, decimal, pandas as pd, polars as pl, pyarrow as pa
def three(high, low, kind=None): return pa.chunked_array([pa.array([high, None], kind), pa.array([low], kind)])
day = dt.datetime(2020, 1, 2, 3)
arrow = pa.table({
    "text": three("b", "a", pa.string()),
    "kind": three("b", "a", pa.string()).dictionary_encode(),
    "count": three(2, 1, pa.int8()),
    "flag": three(True, False),
    "when": three(day.replace(year=2021), day, pa.timestamp("us", "UTC")),
    "day": three(day.date().replace(year=2021), day.date()),
    "span": three(dt.timedelta(2), dt.timedelta(1)),
    "price": three(decimal.Decimal("2.50"), decimal.Decimal("1.25"), pa.decimal128(5, 2)),
    "list": three([2, 3], [1]),
    "record": three({"a": 2}, {"a": 1}),
    "raw": three(b"b", b"a"),
})
batch, column = arrow.combine_chunks().to_batches()[0], arrow["text"]
plain, backed, polar = arrow.to_pandas(), arrow.to_pandas(types_mapper=pd.ArrowDtype), pl.from_arrow(arrow)
plain["kind"] = plain["kind"].cat.reorder_categories(["a", "b"])
nullable, by_text, none = plain.convert_dtypes(), plain.set_index("text"), plain.set_index(["text", "kind"])[:0]`;

test('frames, series, arrays and columns of every type are paged and sorted in the kernel, and stay as they were', async () => {
  const cells = {
    make: TABLES,
    use: 'total = long.n.sum() + line[0] + len(mixed)',
    check: 'print(list(mixed.index), long.n[1], line[2], len(masked), len(nested), len(bears))',
  };
  const { notebook, list, table } = await open({ ...cells, types: TYPES });
  for (const id of Object.keys(cells)) await run(notebook, id);
  const before = printed(notebook.document.get('check').outputs);
  const rows = async (name, query) => rowsOf(await table(name, query));
  const order = async (name, query) => (await table(name, query)).index[0].cells.join('');

  const variables = Object.fromEntries((await list()).map((variable) => [variable.name, variable]));
  expect(variables).toMatchObject({
    mixed: { shape: [5, 3], preview: 'x, x, day', isTable: true },
    counts: { dtype: 'Int64', preview: '[4611686018427387905, <NA>, 1]' },
    line: { preview: '[0.1, nan, -1.0, 0.1]', isTable: true },
    bears: { shape: [4, 2], preview: 'a, b', isTable: true },
    lazy: { isTable: false },
  });

  expect(await rows('mixed')).toEqual([
    'v|1.5|b|2020-01-02 00:00:00',
    'w|<NaN>|10|<NaT>',
    'x|-2.25|<None>|2019-05-06 00:00:00',
    'y|1.5|<Odd>|2021-01-01 00:00:00',
    'z|0.0|9|<NaT>',
  ]);
  const up = await Promise.all([0, 1, 2, 3].map((by) => order('mixed', { by })));
  const down = await Promise.all([0, 1, 2, 3].map((by) => order('mixed', { by, descending: true })));
  expect(up).toEqual(['vwxyz', 'xzvyw', 'zwvyx', 'xvywz']);
  expect(down).toEqual(['zyxwv', 'vyzxw', 'yvwzx', 'yvxwz']);

  const nested = await table('nested', { by: 1 });
  expect([...nested.index, ...nested.columns].map(({ names }) => names.join())).toEqual(['k', '', 'm,lo', 'm,hi']);
  expect(rowsOf(nested)).toEqual(['b|1|3|4', 'a|2|1|2']);
  expect(await rows('ranks', { by: 1 })).toEqual(['2|lo', '0|hi', '1|<NaN>']);
  expect(await rows('counts', { by: 1 })).toEqual(['2|1', '0|4611686018427387905', '1|<<NA>>']);
  expect([await rows('empty', { by: 1 }), await rows('nothing', { by: 1 })]).toEqual([[], []]);

  for (const firstRow of [0, 100, 1_999_900]) {
    const { columns, rowCount } = await table('long', { by: 1, firstRow });
    expect([rowCount, columns[0].cells.length, columns[0].cells[0]]).toEqual([2_000_000, 100, String(firstRow)]);
  }
  const wide = await table('wide', { firstColumn: 4990, firstRow: 500 });
  expect(wide).toMatchObject({
    columnCount: 5000,
    firstRow: 0,
    columns: { length: 10, 9: { cells: ['4999', '9999'] } },
  });

  expect(await rows('line', { by: 1, descending: true })).toEqual(['0|0.1', '3|0.1', '2|-1.0', '1|<NaN>']);
  expect(await rows('cube')).toEqual(['0|0|0|4', '0|1|2|6', '1|0|1|5', '1|1|3|7']);
  expect(await rows('records', { by: 2 })).toEqual(['1|1|a', '0|2|b']);
  expect(await rows('masked', { by: 1 })).toEqual(['2|2', '0|3', '1|<-->']);
  expect(await rows('bears', { by: 1 })).toEqual(['3|1.0|[]', '0|2.0|[1]', '1|<None>|[2]', '2|<NaN>|<None>']);
  await expect(table('lazy')).rejects.toThrow('lazy is not a data frame');
  await expect(table('__import__("os")')).rejects.toThrow('has no variable');

  await run(notebook, 'check');
  expect(printed(notebook.document.get('check').outputs)).toBe(before);
  expect(Object.keys(cells).map((id) => notebook.runner.status(id).state)).toEqual(['fresh', 'fresh', 'fresh']);
  expect((await list()).find(({ name }) => name === 'long').cells).toEqual([{ id: 'make', position: 1 }]);

  await run(notebook, 'types');
  const typed = Object.fromEntries((await list()).map((variable) => [variable.name, variable]));
  for (const name of ['arrow', 'batch', 'plain', 'backed', 'polar', 'nullable']) {
    expect(typed[name]).toMatchObject({
      shape: [3, 11],
      preview: expect.stringMatching(/^text, kind/),
      isTable: true,
    });
    const [first, second] = rowsOf(await table(name));
    expect(`${name} ${first}`).toMatch(
      /^\w+ 0\|b\|b\|2(\.0)?\|True\|2021-01-02 03:00:00\+00:00\|2021-01-02\|2 days.*\|2\.50\|\[2, 3\]\|\{'a': 2(\.0)?\}\|b'b'$/,
    );
    expect(`${name} ${second}`).toMatch(/^\w+ 1(\|<[^|]+>){11}$/);
    for (let by = 1; by <= 11; by++) {
      const sorted = await Promise.all([false, true].map((descending) => table(name, { by, descending })));
      expect([name, by, ...sorted.map(({ index }) => index[0].cells.join(''))]).toEqual([name, by, '201', '021']);
    }
  }
  expect(typed.column).toMatchObject({ shape: [3], dtype: 'string', preview: "['b', None, 'a']", isTable: true });
  expect((await table('by_text', { by: 0 })).index[0].cells.slice(0, 2)).toEqual(['a', 'b']);
  expect(await table('none', { by: 1 })).toMatchObject({ rowCount: 0, columnCount: 9 });
});
