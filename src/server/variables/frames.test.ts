import { expect, test } from 'vitest';
import { loggedFaults } from '../../../test/dataflow/support.ts';
import { notebookText } from '../../../test/support/folder.ts';
import {
  by,
  expectTypedSummaries,
  expectViewsAndCode,
  rowsOf,
  TYPED,
  TYPED_VIEWS,
  tableAt,
  where,
} from '../../../test/support/tables.ts';
import { edit, openWorkspace, printed, run } from '../../../test/support/workspace.ts';

const path = 'n.ipynb';
loggedFaults();

async function open(cells) {
  const world = await openWorkspace({ files: { [path]: notebookText(cells) } });
  const notebook = await world.workspace.open(path);
  const page = world.connect();
  const at = (source) => tableAt(page, { path, ...source });
  const runAll = async (...ids) => {
    for (const id of ids) await run(notebook, id);
  };
  return { ...world, notebook, at, runAll, variable: (name) => at({ kind: 'variable', name }) };
}

const FRAMES = `${TYPED}
import numpy as np
plain, bears = arrow.to_pandas(integer_object_nulls=True), pl.from_arrow(arrow)
nullable = plain.astype({"big": "Int64", "real": "Float64", "text": "string", "flag": "boolean"})
labelled = pd.DataFrame(
    [[0, 1, "x", 3.5], [1, 2, 7, 2.5], [2, 1, None, 1.5]], columns=["id", "n", "n", pd.Timestamp(2020, 1, 1)],
    index=pd.MultiIndex.from_tuples([("b", 1), ("a", 1), ("b", 1)], names=["key", None]))
records = np.array([(0, "b", 2.0), (1, "a", nan), (2, "B", 1.0)], dtype=[("id", int), ("s", "U1"), ("x", float)])`;

test('each view of a frame shows the right rows, and its code gives those', async () => {
  const { folder, runAll, variable } = await open({ make: FRAMES });
  await runAll('make');
  await expectViewsAndCode(folder, FRAMES, [
    ...['arrow', 'plain', 'nullable', 'bears'].flatMap((name) =>
      TYPED_VIEWS.map((each) => [name, variable(name), ...each]),
    ),
    ['a category', variable('plain'), by('kind'), '03142'],
    ['its value', variable('arrow'), by('kind'), '10342'],
    ['an index', variable('labelled'), { ...where('key', 'is', 'b'), ...by('2020-01-01 00:00:00') }, '20'],
    ['twins', variable('labelled'), { ...where('n (2)', 'is-not', '7'), hidden: ['n'], ...by('key') }, '02'],
    ['records', variable('records'), { search: 'b', ...by('x') }, '20'],
  ]);
  expect(await variable('plain').code('pandas', { ...where('small', '>', '1'), hidden: ['list'] })).toEqual({
    code: 'plain.loc[lambda d: d["small"] > 1].drop(columns=["list"])',
    after: 'make',
  });
  await expect(variable('labelled').code('pandas', by('n (2)'))).rejects.toThrow('can’t sort “n (2)”');
  await expect(variable('plain').page(where('small', '>', 'many'))).rejects.toThrow('“many” is not a number');
  await expect(variable('plain').page(where('gone', 'missing'))).rejects.toThrow('no column “gone”');

  for (const name of ['arrow', 'plain', 'nullable', 'bears']) {
    const { page } = variable(name);
    expect((await page()).columns[10].cells[0]).toBe('2024-03-31 00:30:00.000000001+01:00');
    await expectTypedSummaries(variable(name));
    const pinned = await page({ ...where('id', 'is', '0'), pinned: ['text'] }, { pinnedRows: [3, 99], columns: 1 });
    expect([pinned.totalRows, ...rowsOf(pinned)]).toEqual([5, '3||3', '0|Ärger (x)|0']);
  }
});

const LONG = `import numpy as np, pandas as pd, polars as pl, pyarrow as pa
n = np.arange(200_000)
data = {"id": n, "few": n * 7 % 3, "many": np.where(n % 5 == 0, np.nan, n * 7919 % 50_000), "text": (n * 31 % 9973).astype(str)}
plain, bears, arrow = pd.DataFrame(data), pl.DataFrame(data), pa.table(data)
calls = []
class Spy(str):
    def note(self, *_): calls.append(1); return True
    __eq__ = __lt__ = __hash__ = __str__ = __repr__ = lower = note
class Spies(pd.DataFrame):
    def __getattribute__(self, name): calls.append(name); return super().__getattribute__(name)
spies = Spies({"a": pd.Series([Spy("b"), "a", None], dtype=object)})
class Name:
    def __hash__(self): calls.append("hash"); return 1
    def __eq__(self, other): calls.append("eq"); return self is other
named = pd.DataFrame([[2], [1]], columns=[Name()], index=pd.Index(["b", "a"], name=Name()))
levels, series = named.set_axis(pd.MultiIndex.from_arrays([[2, 1], [3, 4]], names=[Name(), "b"])), named.iloc[:, 0]
across = levels.T`;

test('the first rows of a long sort are those of a full one, and nothing calls the person’s code', async () => {
  const { notebook, runAll, variable } = await open({ make: LONG, clear: 'calls.clear()', check: 'print(calls)' });
  await runAll('make', 'clear');
  const figures = {
    few: (n) => (n * 7) % 3,
    many: (n) => (n % 5 ? (n * 7919) % 50_000 : -1),
    text: (n) => `${(n * 31) % 9973}`,
  };
  for (const [column, of] of Object.entries(figures)) {
    const all = Array.from({ length: 200_000 }, (_, n) => of(n));
    const order = [...all.keys()].sort((a, b) => (all[a] < all[b] ? 1 : all[a] > all[b] ? -1 : 0));
    for (const name of ['plain', 'bears', 'arrow'])
      for (const firstRow of [0, 1950, 199_900])
        expect((await variable(name).page(by(column, true), { firstRow })).positions).toEqual(
          order.slice(firstRow, firstRow + 100),
        );
  }
  const spies = variable('spies');
  expect((await spies.page({ ...by('a'), ...where('a', 'present') })).positions).toEqual([1, 0]);
  await Promise.all([spies.page({ search: 'a' }), spies.summary('a')]);
  for (const { page, summary } of ['named', 'levels', 'series', 'across'].map(variable)) {
    const { index, columns } = await page();
    for (const { key } of [...index, ...columns]) await Promise.all([page({ ...by(key), search: '1' }), summary(key)]);
  }
  await runAll('check');
  expect(printed(notebook.document.get('check').outputs)).toBe('[]\n');
});

test('an output opens as it was shown, or not at all', async () => {
  const { notebook, at, runAll } = await open({
    make: 'import numpy as np, pandas as pd\ndf = pd.DataFrame({"n": range(200)})\nhuge = np.zeros((1_100_000, 1))',
    head: 'df.head(2)',
    twice: 'display(df)\ndf.loc[99, "n"] = -1\ndisplay(df)\ndf.sample(1)',
    large: 'huge',
    change: 'df.loc[0, "n"] = 7',
    spoil: 'huge[500] = 1',
  });
  const output = (cellId, place = 0) => at({ kind: 'output', cellId, output: place });
  await runAll('make', 'head', 'twice', 'large', 'change');
  expect(rowsOf(await output('head').page())).toEqual(['0|0', '1|1']);
  expect(await output('head').code('pandas', by('n'))).toEqual({
    code: 'df.head(2).sort_values("n", kind="stable")',
    after: 'head',
  });
  expect([rowsOf(await output('twice', 0).page())[99], rowsOf(await output('twice', 1).page())[99]]).toEqual([
    '99|99',
    '99|-1',
  ]);
  await expect(output('twice', 2).code('pandas')).rejects.toThrow('Give it a name');
  expect((await output('large').page()).rowCount).toBe(1_100_000);
  await runAll('spoil');
  await expect(output('large').page()).rejects.toThrow('may have changed since');

  await notebook.kernel.restart();
  await runAll('make', 'change');
  await expect(output('head').page()).rejects.toThrow('no frame for this output');
});

test('the rows that a run lost are shown where they can be told', async () => {
  const { notebook, at, runAll } = await open({
    make: 'import pandas as pd, polars as pl\ndata = {"n": [1, 2, 2, 3], "s": ["a", "b", "b", None]}\ndf, bears = pd.DataFrame(data), pl.DataFrame(data)',
    pick: '',
    below: 'len(df)',
  });
  await runAll('make');
  const lostBy = async (...sources) => {
    for (const source of sources) {
      edit(notebook, 'pick', source);
      await runAll('pick', 'below');
    }
    const { between } = notebook.runner.status('pick').report.warnings.find(({ kind }) => kind === 'rows-lost');
    return rowsOf(await at({ kind: 'lost', ...between }).page())
      .join()
      .replace(/<\w+>/, '-');
  };
  expect(await lostBy('df = df.dropna()')).toBe('3|3|-');
  expect(await lostBy('df = df[df.n > 1].dropna().reset_index(drop=True).assign(n=0)')).toBe('0|1|a');
  expect(await lostBy('kept = bears.clone()', 'kept = bears.unique().drop_nulls()')).toBe('2|2|b,3|3|-');
  await expect(lostBy('kept = bears.head(3)', 'kept = pl.DataFrame({"n": [9]})')).rejects.toThrow('can’t be told');
});

test('a frame of real size is kept without a copy, as it was shown and before it lost rows', async () => {
  const { notebook, at, runAll } = await open({
    make: `import numpy as np, pandas as pd
df = pd.DataFrame({"n": np.arange(260_000), "x": 0.5, "month": pd.Period("2024-05"), "wait": pd.Timedelta("1h")})
print("A line comes first.")
df`,
    change: 'df.loc[0, ["n", "x", "month"]] = -1, np.nan, pd.Period("2023-01")',
    drop: 'df = df.dropna()',
    below: 'print(int(pd.__version__[0]) >= 3, len(df))',
  });
  await runAll('make', 'change', 'drop', 'below');
  const output = at({ kind: 'output', cellId: 'make', output: 0 });
  // An older pandas has no copy-on-write, so it can only refuse to show the changed frame.
  if (printed(notebook.document.get('below').outputs).startsWith('False'))
    return expect(output.page()).rejects.toThrow('has no copy');
  expect(rowsOf(await output.page(where('month', 'starts', '2024')))[0]).toBe('0|0|0.5|2024-05|0 days 01:00:00');
  expect((await output.summary('wait')).range).toEqual(['0 days 01:00:00', '0 days 01:00:00']);
  const { between } = notebook.runner.status('drop').report.warnings.find(({ kind }) => kind === 'rows-lost');
  expect(rowsOf(await at({ kind: 'lost', ...between }).page())).toEqual(['0|-1|<NaN>|2023-01|0 days 01:00:00']);
});
