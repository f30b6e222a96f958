import { edit, insert, rerun } from './support.ts';

/** Each write is made with one number and then with another, so that only the change itself can tell the reader. */
const writes = (cell, ...sources) =>
  sources.flatMap((source) => ['3', '5'].map((number) => edit(cell, source.replace(/\bN\b/, number))));

const ROWS = 'rows = [{"id": i, "v": 1, "tags": []} for i in range(10_500)]';
const TOTAL = 'print(sum(r["v"] + sum(r["tags"]) for r in rows))';
/** Too much even for the helper's closer look, which leaves only the syntax. */
const PADDING = 'rows[1]["pad"] = "x" * (17 << 20)';
/** Stands in for an installed library that Sayso knows nothing of. */
const STRANGER = `import sys, types
sys.modules["stranger"] = types.ModuleType("stranger")
exec("def put(xs, at, n): xs[at] = n\\ndef count(xs): return len(xs)", vars(sys.modules["stranger"]))
import stranger`;

export const BIG_PYTHON_KINDS = {
  'a part of a big list, however it was come by': [
    [`${ROWS}\n${PADDING}`, 'import random\ndef get(i): return rows[i]', 'pass', TOTAL],
    ...writes(
      2,
      'r = next(r for r in rows if r["id"] == 777); r["v"] = N',
      'random.Random(1).choice(rows)["tags"].append(N)',
      'def fix(n):\n    r = get(777)\n    r["v"] = n\nfix(N)',
      'hits = []\nfor r in rows:\n    if r["id"] == 777: hits.append(r)\nhits[0]["v"] = N',
    ),
  ],
  'a part of a big list that an earlier cell took': [
    [`${ROWS}\nrows += [rows[0]] * 200_000\nfirst = rows[777]`, 'taken = []', 'taken.append(rows[778])', 'pass', TOTAL],
    ...writes(3, 'first["v"] = N', 'taken[0]["v"] = N'),
  ],
  'making something new from a big list leaves it alone': [
    [
      `${ROWS}\n${PADDING}`,
      'groups = {}\nfor r in rows: groups.setdefault(r["v"], []).append(r)',
      'def count(xs): return {"n": len(xs)}\nsummary = count(rows)\nsummary["more"] = 1\nsummary',
      'summary["most"] = 2',
      'total = 0\nfor r in sorted(rows, key=lambda r: r["id"]): total += r["v"]',
      TOTAL,
    ],
    rerun(1, [0, 2, 3, 4, 5]),
    rerun(3, [0, 1, 4, 5]),
    rerun(4, [0, 1, 2, 3, 5]),
    edit(4, 'box = {"rows": rows}', [0, 1, 2, 3, 5]),
    insert(5, 'box["n"] = 1', [0, 1, 2, 3, 4, 6]),
  ],
  'many objects with slots, behind a getter': [
    [
      `class Point:
    __slots__ = ("x",)
    def __init__(self): self.x = 0
    def move(self, n): self.x += n
class Cloud:
    def __init__(self): self.points = [Point() for _ in range(10_500)]
    def find(self, i): return self.points[i]`,
      'cloud = Cloud()',
      'pass',
      'print(sum(p.x for p in cloud.points))',
    ],
    ...writes(2, 'cloud.find(777).move(N)'),
    edit(2, 'print(cloud.find(777).x)'),
    rerun(2, [0, 1, 3]),
  ],
  'a library that is given a big value may change it, or only look': [
    ['xs = [0] * 300_000', STRANGER, 'pass', 'print(sum(xs))'],
    ...writes(2, 'stranger.put(xs, 777, N)'),
    edit(2, 'print(stranger.count(xs))'),
    rerun(2, [0, 1, 3]),
  ],
};

export const BIG_LIBRARY_KINDS = {
  'a view of a big array that a function gives back': [
    ['import numpy as np\nbig = np.zeros(5_000_000)', 'def window(a): return a[1000:1010]', 'pass', 'print(big.sum())'],
    ...writes(2, 'window(big)[3] = N'),
    edit(2, 'part = np.sort(big)\npart[3] = window(big).sum()'),
    rerun(2, [0, 1, 3]),
  ],
  'a big sparse matrix': [
    ['from scipy import sparse\nm = sparse.identity(3_000_000, format="csr")', 'pass', 'print(m.sum())'],
    ...writes(1, 'm[11, 11] = N'),
    rerun(2, [0, 1]),
  ],
  'a plot of a big list leaves it alone': [
    [
      `import matplotlib.pyplot as plt\n${ROWS}\n${PADDING}`,
      'def draw(xs):\n    axes = plt.plot([x["v"] for x in xs[:9]])[0].axes\n    axes.set_title("a")\n    return axes',
      'ax = draw(rows)\nax.name = "mine"\nplt.close()',
      TOTAL,
    ],
    rerun(2, [0, 1, 3]),
  ],
  'a big polars series': [
    ['import polars as pl\ns = pl.zeros(300_000, eager=True)', 'pass', 'print(s.cum_sum()[-1])'],
    ...writes(1, 's.scatter(777, N);'),
    rerun(2, [0, 1]),
  ],
  'a big graph': [
    [
      'import networkx as nx\nG = nx.path_graph(5000)',
      'pass',
      'print(G.degree[777], G.number_of_edges(), list(G[777]))',
    ],
    ...writes(1, 'G.add_edge(777, N)'),
    rerun(2, [0, 1]),
  ],
  'lists in a big frame': [
    [
      'import pandas as pd\ndf = pd.DataFrame({"l": [[] for _ in range(10_500)]})',
      'pass',
      'print(df.l.map(sum).sum())',
    ],
    ...writes(1, 'df.l[777:778].apply(lambda l: l.append(N));'),
    edit(1, 'wider = df.dropna()\nwider["n"] = wider.l.apply(lambda l: len(l))'),
    rerun(1, [0, 2]),
  ],
};
