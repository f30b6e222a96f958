// Cells that are stored and then loaded. The last cell of each looks at what came of the others, and always computes.

const NP = 'import numpy as np';
const PD = `import numpy as np, pandas as pd`;
const PL = `${NP}, polars as pl`;
const FRAME = `pd.DataFrame({'n': np.arange(4.0), 'm': np.arange(4.0), 's': list('abca'), 'i': pd.array([1, None, 3, 4]),
  'c': pd.Categorical(list('xyxy')), 'o': [[1], 'a', None, 2], 't': pd.date_range('2020', periods=4, tz='UTC')})`;

/** Every cell of these is loaded. */
export const LOADED = {
  'a module beside the notebook': ['import options', 'options.ALL'],
  'a library that asks where it is imported': ['import pandas as pd', "pd.get_option('display.max_columns')"],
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
  'masked, structured and big-endian arrays, and subclasses': [
    `${NP}\nclass Measured(np.ndarray): pass\ndata = np.arange(4.0)`,
    `hard = np.ma.array([1.0, 2, 3], mask=[0, 1, 0], hard_mask=True); part, gap = hard[:2], hard[1]
over, bare = np.ma.masked_greater(data, 2, copy=False), np.ma.array([1, 2])
rows = np.zeros(2, [('x', '>f4'), ('y', 'u1')]); x, records = rows['x'], rows.view(np.recarray)
mixed = np.array([(1, 'a')], [('x', '>i4'), ('o', 'O')]); mixed.flags.writeable = False
big = np.frombuffer(bytes(range(16)), '>i4')[::2]
length = np.arange(3).view(Measured); length.unit = 'm'
turned = np.ones((2, 3, 4)).transpose(1, 0, 2) * 2`,
    `hard[1] = 5; part[0] = 7; data[0] = -4; x[1] = 3; records.y[0] = 2
hard, gap is np.ma.masked, over, bare.mask, rows, mixed, mixed.flags.writeable, big, length.unit, turned.strides`,
  ],
  'each NaN as itself': [
    `${PD}, math\nown = float('nan')`,
    "marks, keyed, column = [np.nan, math.nan], {own: 1}, pd.Series(['a', np.nan], dtype=object)",
    'marks[0] is np.nan, marks[1] is math.nan, keyed.get(own), np.nan in column.tolist()',
  ],
  'sets in their order': [
    "words, numbers, grown = set('abcdefgh'), {1, 2, 3, 40, 17, 64}, {0}",
    "order, again = list(words), list(set('ijklmnop')); grown.update([8, 16, 24]); grown.remove(0)",
    "numbers.add(33)\norder == list(words), again == list(set('ijklmnop')), list(numbers), list(grown)",
  ],
  'objects as keys': [
    'from dataclasses import dataclass\n@dataclass(frozen=True)\nclass Key: x: int\nclass Node: pass\nnode = Node()',
    'found, keys = {node: 1, Key(1): 2}, {Key(2), Key(3)}',
    'found[node], found[Key(1)], list(keys)',
  ],
  "polars' options, flags and chunks": [
    `${PL}\npl.Config.set_float_precision(1);`,
    "df = pl.DataFrame({'a': [3.0, 1 / 3]}).sort('a')\ntwo = pl.concat([df, df], rechunk=False).with_columns(b=pl.Series(range(4)))",
    "print(df, df.flags, two.n_chunks('all'))",
  ],
  'submodules that come in as a cell runs': [
    'import importlib, wsgiref, xml',
    "def parse():\n  import xml.dom.pulldom\nparse(); importlib.import_module('wsgiref.util');",
    'xml.dom.pulldom.__name__, wsgiref.util.__name__',
  ],
  "a frame's axes under other names": [
    `${PD}\ndf = pd.DataFrame({'a': [1]}); columns = df.columns`,
    'rows = df.index',
    "columns.name, rows.name = 'c', 'r'\ndf",
  ],
  "a class's member under another name": ['class A:\n  seen = []\nseen = A.seen', 'seen is A.seen'],
  "decimal's traps": [
    'import decimal\ndecimal.getcontext().traps[decimal.DivisionByZero] = False',
    'decimal.Decimal(1) / 0',
  ],
  'a cell that times itself': ['import time\nbegan = time.time()\nx = 1\ntook = time.time() - began', 'x'],
  'a fit that counts the cores': [
    `${NP}\nfrom sklearn.cluster import KMeans\nmodel = KMeans(2, random_state=0).fit(np.eye(3))`,
    'model.labels_',
  ],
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
  'a picture that knows its format': [
    "import io\nfrom PIL import Image\nheld = io.BytesIO()\nImage.new('L', (1, 1)).save(held, 'png')\npng = held.getvalue()",
    'picture = Image.open(io.BytesIO(png))',
    'picture.format',
  ],
  'a generator': ['numbers = (n for n in range(3))', 'next(numbers)'],
  'a file that is written': ["open('out.txt', 'w').write('x')", '1'],
  'the date': ['import datetime\nday = datetime.date.today()', '1'],
  'the environment': ["import os\nhome = os.environ.get('HOME')", '1'],
  "a function's cache": ['import functools\n@functools.cache\ndef f(n): return n', 'f(1)', 'f.cache_info().currsize'],
  'a class with its own way of being pickled': ['class A:\n  def __reduce__(self): raise SystemExit', 'a = A()', '1'],
  "an array's record": [`${NP}\nrows = np.zeros(2, 'i4,f8'); row = rows[0]`, "row['f0'] = 4\nrows"],
  'a window on an array': [
    `${NP}\na = np.arange(3)`,
    'w = np.lib.stride_tricks.sliding_window_view(a, 2)',
    'a[1] = 9\nw',
  ],
  'an array in a buffer': [`${NP}\nb = bytearray(2); a = np.frombuffer(b, 'u1')`, 'b[0] = 9\na'],
  "Arrow in an array's memory": [
    `${NP}, pyarrow as pa\na = np.arange(3.0); whole = pa.array(a)`,
    'rest = whole.slice(1)',
    'a[1] = 9\nrest.to_pylist()',
  ],
  "polars in an array's memory": [`${PL}\na = np.arange(3.0)`, 's = pl.Series(a)', 'a[0] = 9\ns.to_list()'],
  'a write to a frame that an array sees': [
    `${PD}\ndf = pd.DataFrame({'a': [1.0, 2]}); y = df.a.values`,
    "df.loc[0, 'a'] = 9",
    "df.loc[1, 'a'] = 8\ny",
  ],
  "a frame's own attribute": [`${PD}\ndf = pd.DataFrame(); df._note = 1`, 'df._note'],
  "a counter's own attribute": ["from collections import Counter\nc = Counter(); c.label = 'x'", 'c.label'],
  "polars' generator": [
    `${PL}\npl.set_random_seed(1)`,
    'first = pl.Series(range(99)).sample(3)',
    'pl.Series(range(99)).sample(3).to_list()',
  ],
  'an option that is not seen': ['import sys\nsys.setswitchinterval(0.005)', '1'],
  'a set that has shrunk': ['s = set(range(100)); s -= set(range(95))', 's.add(130)\nlist(s)'],
  'a set of objects': ['class N: pass', 's = {N() for _ in range(20)}; order = list(s)', 'order == list(s)'],
  'keys that lead to each other': [
    "class N:\n  name = ''\n  def __hash__(self): return hash(self.name)",
    "a, b = N(), N(); a.name, b.name = 'ab'; a.to, b.to = {b: 1}, {a: 2}",
    'a.to.get(b), b.to.get(a)',
  ],
  'a key that changes': [
    'class Key:\n  x = 1\n  def __hash__(self): return self.x\nkey = Key()',
    'key.x = 2; found = {key: 1}',
    'found.get(key)',
  ],
  'a hash': ['h = hash(None)', 'h == hash(None)'],
  'an address': ['a = []\ndef addresses(): return [id(x) for x in [a]]', 'seen = addresses()', 'id(a) in seen'],
  'the clock': ['import time\ncutoff = time.time() - 60', '1'],
  "numpy's date": [`${NP}\nday = np.datetime64('today')`, '1'],
  'a dict with its own way of being filled': [
    'class Twice(dict):\n  def __setitem__(self, key, n): super().__setitem__(key, 2 * n)',
    "d = Twice(); d['a'] = 1",
    'd',
  ],
  'an error with its own message': [
    "class E(Exception):\n  def __init__(self, n): super().__init__(f'row {n}')",
    'e = E(1)',
    'str(e)',
  ],
  "a dict's iterator": ['d = {1: 2}; rest = iter(d.values())', 'd[1] = 9\nlist(rest)'],
  "a part of a module's data": ['import options', "own = options.ALL['a']", "own is options.ALL['a']"],
  'a module that reads the environment': ['import variables', 'home = variables.home()', '1'],
  'work in other processes': ['from multiprocessing import Pool\ndef work(): Pool().map(open, [])', 'f = work', '1'],
  'a temporary folder': ['import os, tempfile\nfolder = tempfile.mkdtemp()', 'os.rmdir(folder)'],
  'a logger': ["import logging\nlog = logging.getLogger('own'); log.setLevel(13)", 'log.level'],
  'an axis that is renamed': [`${PD}\ndf = pd.DataFrame({'a': [1]})`, "df.index.name = 'r'", 'df'],
  'a result that the next cell reads': ['40 + 2', '_'],
  "a value that can't be pickled": ['import threading\nlock = threading.Lock()', 'lock.locked()'],
  "a class's own counter": ['class A:\n  made = 0', 'A.made += 1', 'A.made'],
};
