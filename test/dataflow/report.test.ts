import { describe, expect, test } from 'vitest';
import { plainText, wordValue, wordWarnings } from '../../src/core/report/wording.ts';
import { effectsOf } from '../../src/core/tools/effects.ts';
import { withoutHiddenValues } from '../../src/core/tools/hidden-values.ts';
import { edit, insert, rerun, runningAll, sharedKernel } from './support.ts';

const open = runningAll(sharedKernel());

/** The warnings and the other findings of one step, each after its cell's position. */
async function after(notebook, step) {
  const report = notebook.runner.reportOn((await notebook.act(step)).ran);
  const at = (cellId, phrase) => `${notebook.document.indexOf(cellId)} ${plainText(phrase)}`;
  const warnings = report.flatMap((cell) => cell.warnings);
  return {
    kinds: warnings.map(({ kind }) => kind),
    warnings: wordWarnings(warnings).map(({ cellId, phrase }) => at(cellId, phrase)),
    values: report.flatMap(({ cellId, values }) => values.map((value) => at(cellId, wordValue(value)))),
    outputs: report.flatMap(({ output }) => (output ? `${output.change} ${output.of}` : [])),
  };
}

const VISITS = `{'site': ['Ames', 'Bath', 'Georgetown', 'Ames'] * 500, 'cost': [1.5, 2.5, 4.0, 8.0] * 500}`;
const SITES = `{'site': ['Ames', 'Bath'], 'beds': [10, 20]}`;
const LIBRARIES = {
  pandas: [
    'import pandas as lib',
    'lib.DataFrame',
    (how) => `merge(sites, how='${how}')`,
    'groupby("site").cost.sum()',
  ],
  polars: [
    'import polars as lib',
    'lib.DataFrame',
    (how) => `join(sites, on='site', how='${how}', maintain_order='left')`,
    'group_by("site").agg(lib.sum("cost")).sort("site")',
  ],
  arrow: [
    'import numpy, pyarrow as lib',
    'lib.table',
    (how) => `join(sites, 'site', join_type='${how === 'left' ? 'left outer' : how}', use_threads=False)`,
    'group_by("site").aggregate([("cost", "sum")]).sort_by("site")',
  ],
};

describe.each(Object.entries(LIBRARIES))('in %s', (_, [imports, frame, join, total]) => {
  const cells = [
    `${imports}\nvisits, sites = ${frame}(${VISITS}), ${frame}(${SITES})`,
    `df = visits.${join('left')}`,
    `totals = df.${total}\nprint(len(totals))`,
    'print(len(df) > 0)',
  ];

  test('a join that loses rows is warned of once, at its own cell', async () => {
    const report = await after(await open(cells), edit(1, `df = visits.${join('inner')}`));
    expect(report.warnings).toEqual(['1 `df` 2,000 → 1,500 rows; `site` no longer has Georgetown']);
    expect(report.values[1]).toMatch(/^2 `totals` 3 → 2 rows/);
    expect(report.outputs).toEqual(['changed text', 'same text']);
  });

  test('a join into a new name says so where it has other rows than the larger side, and is no warning', async () => {
    const notebook = await open(cells.slice(0, 1));
    expect(await after(notebook, insert(1, `df = visits.${join('inner')}`))).toMatchObject({
      warnings: [],
      values: ['1 `df` has 1,500 rows, and `visits` 2,000'],
    });
    const { report } = notebook.runner.status(notebook.document.cells[1].id);
    const isOpen = (_, name) => name !== 'visits';
    expect([report.values.length, withoutHiddenValues(report, isOpen, () => true).values]).toEqual([1, []]);
    const quiet = `whole = visits.${join('left')}\nsums = visits.${join('inner')}.${total}`;
    expect((await after(notebook, insert(2, quiet))).values).toEqual([]);
  });

  test('a rewrite that leaves the values as they were has nothing to say', async () => {
    const report = await after(await open(cells), edit(1, `joined = visits.${join('left')}\ndf = joined`));
    expect(report).toMatchObject({ warnings: [], values: [] });
    expect(report.outputs).not.toContain('changed text');
  });
});

const FRAME = `import numpy as np, pandas as pd
df = pd.DataFrame({'n': [0, 1, 2, 3], 'x': ['1', '2', 'a', '1'], 'when': pd.date_range('2020', periods=4)})`;

test.each([
  ['df = pd.concat([df, df])', 'rows-gained', '`df` 4 → 8 rows'],
  ['df.drop(index=3, inplace=True)', 'rows-lost', '`df` 4 → 3 rows'],
  ["del df['x']", 'column-lost', '`df` no longer has column `x`'],
  ["df.loc[0, 'when'] = None", 'nulls-rose', '`df`: `when` 0 → 1 missing'],
  ["df['n'] = df.n.astype(float)", 'type-changed', '`df`: `n` int64 → float64'],
  ["df['x'] = df.x.replace('a', '2')", 'category-lost', '`df`: `x` no longer has a'],
  ['df = df.dropna(inplace=True)', 'type-changed', '`df` pandas DataFrame → NoneType'],
])('a new cell is compared with what it read: %s', async (source, kind, words) => {
  const report = await after(await open([FRAME]), insert(1, source));
  expect(report).toMatchObject({ kinds: [kind], warnings: [`1 ${words}`] });
});

test.each([
  'few = df.head(1)',
  "df['more'] = np.nan",
  "df['x'] = df.x.astype('category')",
  "df['n'] = df.n.astype('int32')",
  "df['x'] = df.x.str.replace('a', '0.5').astype(float)",
  "df['x'] = pd.to_datetime('200' + df.x.replace('a', '3'))",
  "df = df.set_index('when')",
  "df = df.rename(columns={'x': 'label'})",
  'df = pd.DataFrame()',
  '1 / 0',
])('a new cell raises no warning for %s', async (source) => {
  expect((await after(await open([FRAME]), insert(1, source))).warnings).toEqual([]);
});

test('numbers, texts, lengths and arrays are told before and after', async () => {
  const cell = (n, last) => `a = np.arange(3.0) / ${n}\nitems = [0] * (${n} + 1)\nlabel = 'v${n}'\nrate = ${last}`;
  const notebook = await open([`${FRAME}\nold = np.seterr(all='ignore')`, cell(2, 'np.float64(0.12345)')]);
  expect((await after(notebook, edit(1, cell(4, '0.123456')))).values).toEqual([
    '1 `a` mean 0.5 → 0.25',
    '1 `items` length 3 → 5',
    '1 `label` “v2” → “v4”',
    '1 `rate` 0.12345 → 0.123456',
  ]);
  expect((await after(notebook, edit(1, cell(0, 'np.nan')))).warnings).toEqual([
    '1 `a` 0 → 1 missing; 0 → 2 not finite',
    '1 `rate` 0.1235 → nan',
  ]);
});

test('a loss that begins at an unchanged cell is warned of there, and what follows from it is not', async () => {
  const notebook = await open([FRAME, 'low = df.assign(n=df.n + 0)', 'kept = low[low.n < 4]', 'tail = kept.iloc[1:]']);
  const report = await after(notebook, edit(1, 'low = df.assign(n=df.n + 1)'));
  expect(report.values[0]).toBe('1 `low`: `n` mean 1.5 → 2.5');
  expect(report.warnings).toEqual(['2 `kept` 4 → 3 rows']);
});

test('a cell that stops changing a value is where that shows', async () => {
  const notebook = await open([FRAME, 'df.drop(index=3, inplace=True)', 'copy = df.copy()']);
  expect((await after(notebook, edit(1, 'df.drop(index=3)'))).warnings).toEqual(['1 `df` 3 → 4 rows']);
});

test('a failure is new once, and the mended cell is compared with its last good run', async () => {
  const notebook = await open([FRAME, 'kept = df[df.n > 0]']);
  expect((await after(notebook, edit(1, 'kept = df[df.m > 0]'))).warnings).toEqual([
    '1 Now fails with `AttributeError`',
  ]);
  expect((await after(notebook, rerun(1))).warnings).toEqual([]);
  expect((await after(notebook, edit(1, 'kept = df[df.n < 3]'))).kinds).not.toContain('rows-lost');
});

test('a slip and its mending come to nothing, net', async () => {
  const notebook = await open([FRAME, 'kept = df[df.n >= 0]\nkept']);
  const slip = await notebook.act(edit(1, 'kept = df[df.n > 0]\nkept'));
  expect(notebook.runner.status(notebook.ids[1]).report.warnings).toHaveLength(1);
  const mended = await notebook.act(edit(1, 'kept = df[df.n > -1]\nkept'));
  const [net] = notebook.runner.reportOn([...slip.ran, ...mended.ran]);
  expect(net).toMatchObject({ warnings: [], values: [], output: { change: 'same', of: 'table' } });
  await notebook.act(rerun(1));
  expect(notebook.runner.status(notebook.ids[1]).report).toBeUndefined();
});

test('net, a cell that was rewritten and then inherited a slip has no warning', async () => {
  const notebook = await open([FRAME, 'low = df[df.n >= 0]', 'many = pd.concat([low[low.n < 1]] * 9)']);
  const rewrite = await notebook.act(edit(2, 'many = pd.concat([low[low.n == 0]] * 9)'));
  const slip = await notebook.act(edit(1, 'low = df[df.n > 0]'));
  const net = notebook.runner.reportOn([...rewrite.ran, ...slip.ran]);
  expect(net.flatMap(({ warnings }) => warnings.map(({ name }) => name))).toEqual(['low']);
});

test('net, a slip is still warned of after more rows have come from above', async () => {
  const notebook = await open([FRAME, 'rows = df.copy()', 'low = 0.0', 'n = (rows.n / 2).where(rows.n >= low)']);
  const slip = await notebook.act(edit(2, 'low = 2.0'));
  const other = await notebook.act(edit(1, 'rows = pd.concat([df, df])'));
  const net = notebook.runner.reportOn([...slip.ran, ...other.ran]);
  expect(net.flatMap(({ warnings }) => warnings.map(({ kind }) => kind))).toEqual(['nulls-rose', 'rows-gained']);
});

test('an agent is told of a difference once, however many cells hand it on', async () => {
  const notebook = await open([FRAME, 'kept = df.copy()', "kept['m'] = 1", "kept['k'] = 2", 'size = len(kept)']);
  const { ran } = await notebook.act(edit(1, 'kept = df[:3].copy()'));
  expect(effectsOf(notebook.runner.reportOn(ran)).variables.map(({ name }) => name)).toEqual(['kept', 'size']);
});

test('a value that is renamed throughout is compared with itself', async () => {
  const cells = (name, least) => [`${name} = df.copy()`, `${name} = ${name}[${name}.n > ${least}]`, `${name}['x'] = 1`];
  const notebook = await open([FRAME, ...cells('old', 0)]);
  const rewrite = async (sources) => {
    for (const [index, source] of sources.entries()) notebook.change(edit(index + 1, source));
    return (await after(notebook, rerun(3))).warnings;
  };
  expect(await rewrite(cells('data', 0))).toEqual([]);
  expect(await rewrite(cells('new', 1))).toEqual(['2 `new` 3 → 2 rows; `x` no longer has 2']);
});

test('a cell that now overwrites what it reads has renamed nothing', async () => {
  const notebook = await open([FRAME, 'data = df.copy()', 'few = data[:1]']);
  expect((await after(notebook, edit(2, 'data = data[:1]'))).kinds).toContain('rows-lost');
});

test('an agent is told how many values a column has lost and gained', () => {
  const differences = [{ kind: 'categories', column: 'x', went: ['a'], came: ['b', 'c'] }];
  expect(plainText(wordValue({ name: 'df', differences }, 'count'))).toBe(
    '`df`: `x` no longer has 1 of its values, and now has 2 new values',
  );
});

test('files beyond those that are listed are counted', async () => {
  const notebook = await open(['import os']);
  const write = "os.mkdir('many')\nfor n in range(250): open(f'many/{n}', 'w').close()";
  const { files, leftOut } = effectsOf(notebook.runner.reportOn((await notebook.act(insert(1, write))).ran));
  expect(files.length + leftOut.files).toBeGreaterThanOrEqual(250);
});

test('what differs from run to run by itself is no change of output', async () => {
  const notebook = await open([
    `${FRAME}\nimport sys, time, matplotlib.pyplot as plt`,
    'print(time.time(), file=sys.stderr)\nkept = object()\nkept',
    '%time total = sum(range(100_000))',
    'df.style',
    'plt.plot(df.n);',
  ]);
  const { ran } = await notebook.runAll();
  expect(notebook.runner.reportOn(ran).flatMap(({ output }) => output?.change ?? [])).toEqual(Array(4).fill('same'));
  expect((await after(notebook, edit(4, 'plt.plot(-df.n);'))).outputs).toEqual(['changed figure']);
});

test('a large frame has exact rows and gaps, and its other figures say that they are from a sample', async () => {
  const notebook = await open([FRAME, "big = pd.DataFrame({'a': np.arange(12_000_000.0)})"]);
  const report = await after(notebook, insert(2, 'big = big.where(big.a % 2 == 0).iloc[1:]'));
  expect(report.warnings[0]).toMatch(/^2 `big` 12,000,000 → 11,999,999 rows; `a` 0 → 6,000,000 missing$/);
  expect((await after(notebook, insert(3, 'big = big * 2'))).values[0]).toMatch(/^3 `big`: `a` mean .*sample\)$/);
});

test.each([
  "pd.DataFrame([[1, 2]] * N, columns=['a', 'a'])",
  "pd.DataFrame(1, pd.MultiIndex.from_product([['a'], range(N)]), pd.MultiIndex.from_product([['x'], [1, 2]]))",
  "pd.DataFrame({'a': [[1], {}, Touchy()][:N], Touchy(): Touchy()})",
  "pd.DataFrame({'a': []}).reindex(range(N - 2))",
  "pd.DataFrame({'p': pd.period_range('2020', periods=N), 'c': pd.cut(range(N), 2), 'i': pd.array([None] * N, 'Int64')})",
  "pd.DataFrame({'z': pd.date_range('2020', periods=N, tz='UTC'), 's': pd.arrays.SparseArray([0] * N), 'j': 1j})",
  'pd.Series([Touchy()] * N)',
  'pd.Series(pd.arrays.SparseArray([Touchy() for _ in range(N)]))',
  "np.zeros(N, 'i4,U2')",
  'np.zeros((N, 2, 2)).T.T',
  "np.array(['a'] * N)",
  'pl.DataFrame({"a": [[1]] * N, "o": pl.Series([Touchy()] * N, dtype=pl.Object), "n": None})',
  'pl.DataFrame({"d": [pd.Timestamp(0).date()] * N, "c": pl.Series(["a"] * N, dtype=pl.Categorical), "b": True})',
  'pa.table({"a": [[1]] * N, "d": pa.array(["a"] * N).dictionary_encode(), "t": [pd.Timestamp(0)] * N})',
])('an odd value gets a shorter report, and none of its code is called: %s', async (value) => {
  const touchy = ['__eq__', '__len__', '__repr__', '__str__'].map((name) => `  def ${name}(*_): calls.append(1)`);
  const notebook = await open([
    `import numpy as np, pandas as pd, polars as pl, pyarrow as pa\ncalls = []\nclass Touchy:\n  __hash__ = object.__hash__\n${touchy.join('\n')}`,
    `N = 3\nodd = ${value}\ncalls.clear()`,
    'len(calls)',
  ]);
  expect((await after(notebook, edit(1, `N = 2\nodd = ${value}\ncalls.clear()`))).kinds).toContain('rows-lost');
  expect(notebook.texts[2]).toBe('0');
});

test('bins and times are told apart by their labels', async () => {
  const notebook = await open([FRAME, "df['bin'] = pd.cut(df.n, [-1, 1, 3])\nwide = df.set_index('when').T"]);
  expect((await after(notebook, insert(2, 'df, wide = df[df.n < 2], wide.iloc[:, 1:]'))).warnings).toEqual([
    expect.stringContaining('`bin` no longer has (1, 3]'),
    '2 `wide` no longer has column `2020-01-01 00:00:00`',
  ]);
});

test("the values of an Enum are not in its type's name", async () => {
  const cell = (kind) => `import polars as pl\nsites = pl.Series(['Ames', 'Ames'], dtype=${kind})`;
  const notebook = await open([cell('pl.String')]);
  expect((await after(notebook, edit(0, cell("pl.Enum(['Ames'])")))).values).toEqual(['0 `sites` String → Enum']);
});

test('very long texts are left unread, which is no change of type', async () => {
  const notebook = await open([FRAME, "notes = pd.Series(['a', 'b'], dtype=object)"]);
  const report = await after(notebook, edit(1, "notes = pd.Series(['a' * 30_000_000, 'b'], dtype=object)"));
  expect(report).toMatchObject({ warnings: [], values: [] });
});

test('an edit to a cell that last ran elsewhere is warned of, as a loss that may be old', async () => {
  const notebook = await open([FRAME]);
  notebook.change(insert(1, 'df = df[df.n > 0]'));
  const ranElsewhere = { kind: 'update', cellId: notebook.ids[1], fields: { executionCount: 2 } };
  notebook.document.apply([ranElsewhere], { kind: 'person' });
  expect((await after(notebook, edit(1, 'df = df[df.n >= 1]'))).warnings).toEqual([
    expect.stringMatching(/^1 `df` \d+ → \d+ rows.* \(it may have done so before the edit\)$/),
  ]);
  expect((await after(notebook, edit(1, 'df = df[df.n > 0]'))).warnings).toEqual([]);
});

test('a cell that is split in two keeps no warning under either half', async () => {
  const notebook = await open([FRAME, 'kept = df[df.n > 0]']);
  notebook.change(edit(1, 'kept = df.copy()'));
  expect((await after(notebook, insert(2, 'kept = kept[kept.n > 0]'))).warnings).toEqual([]);
  expect(notebook.ids.flatMap((id) => notebook.runner.status(id).report?.warnings ?? [])).toEqual([]);
});

test('a text under a name such as `password` is never quoted', async () => {
  const report = await after(await open(["password = 'one'"]), edit(0, "password = 'two'"));
  expect(report.values).toEqual(['0 `password` has other values or order']);
});

test('a list of dicts with the same keys is a table, which may grow', async () => {
  const notebook = await open([
    "all_rows = [{'site': s, 'n': n} for s in 'abc' for n in range(10)]",
    'rows = all_rows[:]',
  ]);
  const warningsOf = async (source) => (await after(notebook, edit(1, source))).warnings;
  expect(await warningsOf('rows = [dict(row) for row in all_rows]')).toEqual([]);
  expect(await warningsOf('rows = all_rows * 2')).toEqual([]);
  expect(await warningsOf('rows = all_rows[:20]')).toEqual(['1 `rows` 60 → 20 rows; `site` no longer has c']);
  expect(await warningsOf('rows = []')).toEqual(['1 `rows` 20 → 0 rows']);
  expect(await warningsOf('rows = [*all_rows, {1: []}, None]')).toEqual([]);
});
