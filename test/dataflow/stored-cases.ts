// Cells that are stored and then loaded. The last cell of each looks at what came of the others, and always computes.

const NP = 'import numpy as np';
const PD = `import numpy as np, pandas as pd`;
const FRAME = `pd.DataFrame({'n': np.arange(4.0), 'm': np.arange(4.0), 's': list('abca'), 'i': pd.array([1, None, 3, 4]),
  'c': pd.Categorical(list('xyxy')), 'o': [[1], 'a', None, 2], 't': pd.date_range('2020', periods=4, tz='UTC')})`;

/** Every cell of these is loaded. */
export const LOADED = {
  'plain values': ["a = {'x': [1, 2.5, None], 'y': {'p', 'q', 'r'}}\nprint('made')", "b = sorted(a['y']); del a", 'b'],
  'an object that two names share': ['a = [1]', "b = {'k': a}\nc = b", "a.append(2)\nb['j'] = 0\nb, c is b"],
  'changes in place': [
    'from collections import Counter, deque\na, d, s, q = [1], Counter(), set(), deque([], 2)\nalias = [a, d, s, q]',
    "a.append(a[:]); d['x'] += 1; s.add(3); q.extend('abc')",
    'alias, alias[0] is a',
  ],
  'functions and closures': [
    'scale = 2\ndef counter():\n  n = 0\n  def up():\n    nonlocal n; n += scale\n  return up, lambda: n\nup, get = counter()',
    'def fact(n): return n * fact(n - 1) if n else 1\nbig = fact(5)',
    'scale = 5\nup(); get(), big, fact(3)',
  ],
  'classes defined in cells': [
    'from dataclasses import dataclass, field\nimport enum\n@dataclass\nclass P:\n  x: int\n  tags: list = field(default_factory=list)\n  @property\n  def twice(self): return 2 * self.x\nclass Side(enum.Enum):\n  L = 1\np = P(1)',
    'class Q(P):\n  __slots__ = ()\n  def twice(self): return super().twice + 1\nq, side = Q(2), Side.L',
    'p.x = 7; p.tags.append(q)',
    'p, isinstance(q, P), type(q) is Q, q.twice(), p.tags[0] is q, side is Side.L',
  ],
  'seeded generators': [
    `${NP}, random\nnp.random.seed(1); random.seed(2)\nrng, old, own = np.random.default_rng(3), np.random.RandomState(4), random.Random(5)`,
    'drawn = np.random.rand(), random.random(), rng.random(), old.rand(), own.random()',
    'drawn, np.random.rand(), random.random(), rng.random(), old.rand(), own.random()',
  ],
  'options that a cell sets': [`${NP}\nnp.set_printoptions(precision=2)`, 'a = np.ones(1) / 3\nprint(a)', 'a'],
  'arrays and their views': [
    `${NP}\na = np.arange(12.0).reshape(3, 4).copy()\nf = np.asfortranarray(a)\nwhen = np.array(['2020'], 'M8[D]')`,
    'v, back = a[1:, ::2], a[::-1].T\nobjects = np.array([a, None], dtype=object)',
    'v *= 10',
    'a[1, 0] = -1\nv, back, f, f.flags.f_contiguous, when, v.base is a, a.base is None, objects[0] is a',
  ],
  'pandas frames': [
    `${PD}\ndf = ${FRAME}\ndf`,
    "few, same, s = df[['n', 's', 'i']], df, df.set_index('s').m",
    "df['new'] = df.n * 2; df.loc[0, 'm'] = 9",
    "few.loc[1, ['n', 'i', 's']] = -1, -1, 'z'\nprint(same, df.dtypes, few, s, same is df)",
  ],
  "an array in a frame's memory": [
    `${PD}\ndf = ${FRAME}`,
    "y = df['n'].values",
    'total = y.sum()',
    'np.shares_memory(y, df.n.values), total',
  ],
  'polars and Arrow': [
    "import polars as pl, pyarrow as pa\ndf = pl.DataFrame({'a': [1, None], 's': ['x', 'y'], 'l': [[1], []]}).with_columns(c=pl.col('s').cast(pl.Categorical))\ntable = pa.table({'a': [1, None], 's': ['x', 'y']})",
    "s, part, alias = df['a'] * 2, table.slice(1), df",
    "df.insert_column(0, s.alias('b'));",
    'print(alias, s, part, table.schema)',
  ],
  'a fit in place': [
    `${NP}\nfrom sklearn.ensemble import RandomForestRegressor\nX = np.arange(40.0).reshape(20, 2)\nmodel = RandomForestRegressor(3, random_state=0)\nmodels = [model]`,
    '%%time\nmodel.fit(X, X[:, 0]);',
    'guess = model.predict(X[:2])',
    'guess, models[0].predict(X[:2]), models[0] is model',
  ],
  'a formula of statsmodels': [
    `${PD}, statsmodels.formula.api as smf\ndf = pd.DataFrame({'x': [1.0, 2, 3, 4], 'y': [2.0, 4, 7, 8]})`,
    "fit = smf.ols('y ~ np.log(x)', df).fit()",
    'fit.params, fit.predict(df)',
  ],
  'a file that is read': ["with open('in.txt') as file: text = file.read()", 'text, file.closed, file.name'],
  "a library's own object": [
    'import sys, random\ngenerator, flags = random._inst, sys.warnoptions',
    'generator is random._inst, flags is sys.warnoptions',
  ],
};

/** The last but one cell of these computes each time. */
export const COMPUTED = {
  'an unseeded input': [
    'import os\nkey = os.urandom(4)\nlock = iter(() for _ in ())',
    'twice = key * 2',
    'twice == key * 2',
  ],
  'a generator': ['numbers = (n for n in range(3))', 'next(numbers)'],
  'a file that is written': ["open('out.txt', 'w').write('x')", '1'],
  'the date': ['import datetime\nday = datetime.date.today()', '1'],
  'the environment': ["import os\nhome = os.environ.get('HOME')", '1'],
  "a function's cache": ['import functools\n@functools.cache\ndef f(n): return n', 'f(1)', 'f.cache_info().currsize'],
  'a class with its own way of being pickled': ['class A:\n  def __reduce__(self): raise SystemExit', 'a = A()', '1'],
  "a class's own counter": ['class A:\n  made = 0', 'A.made += 1', 'A.made'],
};
