import { expect, test } from 'vitest';
import { loadPythonParser } from '../../../server/python-parser.ts';
import { detailsOf } from '../traits.ts';
import { analyse } from './analyse.ts';

const parse = await loadPythonParser();
const BUILTINS = /^(print|range|len|eval|int|open|Exception)$/;
const listed = (names) =>
  [...names]
    .filter((name) => !BUILTINS.test(name))
    .sort()
    .join(' ');

// A name that may stay unbound has a question mark.
test.each([
  ['x = x + y', 'x y', 'x'],
  ['x = 1\nprint(x)', '', 'x'],
  ['a, (b, *c) = d.e = f[g] = h', 'd f g h', 'a b c'],
  ['x: T\ny: U = 1', 'T U', 'y'],
  ['if a:\n    x = 1\nelse:\n    x = y = 2\nprint(x, y)', 'a y', 'x y?'],
  ['for i in xs:\n    last = i', 'xs', 'i? last?'],
  ['for i in range(3):\n    pass', '', 'i'],
  ['try:\n    import fast as lib\nexcept E as error:\n    lib = None', 'E error', 'error? lib'],
  ['with a as b, c as (d, e):\n    f = b', 'a c', 'b d e f'],
  ['[x + y for x in x if x > z]', 'x y z', ''],
  ['[(n := i) for i in xs]\na or (b := 1)\n(c := 2)', 'a xs', 'b? c n?'],
  ['def f(a, b=c, *d: T, **e) -> R:\n    return a + late', 'R T c', 'f'],
  ['def f():\n    return late + local\n    local = 1\nf()', 'late', 'f'],
  ['def f():\n    x = 1\n    def g():\n        global x\n        return x\nf()', 'x', 'f'],
  ['def f():\n    x = 1\n    def g():\n        nonlocal x\n        x += y\nf()', 'y', 'f'],
  ['class A(B, metaclass=M):\n    x = y\n    z = x\n    w = [z for _ in x]', 'B M y z', 'A'],
  ['class A:\n    x = 1\n    def m(self): return x\nA()', 'x', 'A'],
  ['f = lambda a: a + late\nsorted(xs, key=lambda v: v * k)', 'k sorted xs', 'f'],
  ['match p:\n    case P(x=a, y=[*b]) | {K.k: a, **b} as c if d: pass', 'K P d p', 'a? b? c?'],
  ['f"{a!r:>{w}} {b=} c"', 'a b w', ''],
  ['import a.b, c.d as e\nfrom f import g as h', '', 'a e h'],
  ['type Pair = tuple[T, T]', 'T tuple', 'Pair'],
  ['del a, b[i]', 'a b i', 'a?'],
  ['df.query("col > @low")\nsmf.ols("y ~ f(x)")\nprint("not ~/a name")', 'df f low smf x y', ''],
  ['files = !ls {folder} $pattern\n%time total = f(n)\n%timeit -n 3 kept = g()', 'f folder g n pattern', 'files total'],
  ['if a:\n    !echo $b\nc?\nd = (e\n% f)\ns = """\n!g $h\n"""', 'a b c e f', 'd s'],
  ['%%capture out\n%%time\nx = y', 'y', 'out x'],
  ['%%timeit a = b\nc = a', 'b', 'a? c?'],
  ['%%bash --out result\necho $HOME x', '', 'result'],
  ['>>> x = y\n>>> x', 'y', 'x'],
  ['x = y\r\nz = 1\r\n', 'y', 'x z'],
])('%j reads "%s" and binds "%s"', (source, reads, binds) => {
  const facts = analyse(source, parse);
  const bound = [...facts.binds].map(([name, { certainFrom }]) => (certainFrom === undefined ? `${name}?` : name));
  expect([facts.parses, listed(facts.reads.keys()), listed(bound)]).toEqual([true, reads, binds]);
});

test.each(['x = (a +', `x = a${' + a'.repeat(20_000)}`])(
  'a cell that is beyond the parser may read any of its words (%#)',
  (source) => {
    expect(analyse(source, parse).reads.has('a')).toBe(true);
  },
);

test('a cell with megabytes of pasted data is read like any other', () => {
  const data = 'a 10% share\n'.repeat(300_000);
  const { reads, parses } = analyse(
    `${'\n'.repeat(100_000)}text = '''${data}'''\nline = "${'%'.repeat(3_000_000)}"\n!echo $a`,
    parse,
  );
  expect([parses, listed(reads.keys())]).toEqual([true, 'a']);
});

test.each([
  ['df.to_csv("a.csv")', 'write files'],
  ['with open(path, mode="a") as f: pass', 'write files'],
  ['%%writefile a.py\nx = 1', 'write files'],
  ['shutil.rmtree(folder)', 'delete files'],
  ['pd.read_csv("https://example.org/a.csv")', 'use the network'],
  ['requests.get(url)', 'use the network'],
  ['!ls', 'run a shell command'],
  ['subprocess.run(["make"])', 'run a shell command'],
  ['!python -m pip install a', 'install packages'],
  ['pip install a', 'install packages'],
  ['print(df.to_csv(), open("a.txt").read(), xs.remove(1), "https://example.org")', undefined],
  ['import subprocess as sp\nsp.run(["make"])', 'run a shell command'],
  ['get_ipython().system("ls")', 'run a shell command'],
  ['from os import remove\nremove(path)', 'delete files'],
  ['from requests import get\nget(url)', 'use the network'],
  ['Path("a").open("w")', 'write files'],
  ['gzip.open(name, "wt")', 'write files'],
  ['out_path.rename("b")', 'write files'],
  ['joblib.dump(model, "m.pkl")', 'write files'],
  ['buffer = io.StringIO()\ndf.to_csv("real.csv")', 'write files'],
  ['from os import remove', undefined],
  ['yaml.dump(xs), df.to_csv(float_format="%.1f"), Image.open("x"), open("a"), s.rename("b")', undefined],
  ['buffer = io.BytesIO()\nfig.savefig(buffer)', undefined],
  ['# !rm a\nnote = "os.system(x)"', undefined],
])('%j appears to %s', (source, effect) => {
  expect(detailsOf(analyse(source, parse).traits, 'effect')).toEqual(effect ? [effect] : []);
});

test.each([
  ['X = df[cols]\nfit = model(X)\nprint(fit)', 'fit'],
  ['# Helpers\nk = 1\ndef clean(x): pass', 'clean'],
  ['fig, ax = plt.subplots()', 'fig'],
  ['## --- Look at the data ---\ndf.head()', 'Look at the data'],
  ['import pandas as pd', 'import pandas'],
  ['%matplotlib inline\nimport numpy as np\nfrom os.path import join', 'imports'],
  ['import a\nimport b\nimport c\nSEED = 1', 'imports'],
  ['import pandas as pd\ndf = pd.read_csv(path)', 'df'],
  ['import this\nthis.c.upper()', 'this.c.upper()'],
  ['with open(path) as f:\n    text = f.read()', 'text'],
  ['for col in cols:\n    df[col] = 0', 'df[col]'],
  ['df["age"] = 1\ndf["site"] = 2', 'df: age, site'],
  ['df["age"] = 1\ndf[key] = 2', 'df[…]'],
  ['%matplotlib inline', '%matplotlib inline'],
  ['plt.plot(x)\nplt.title("Visits by age")', 'Visits by age'],
  ['df["units"] = df.units.fillna(0)\ndf.head()', 'df["units"]'],
  ['if late:\n    order.total += fee', 'order.total'],
  ['df.loc[(df.region == "North") & df.units.isna(), "units"] = 0', 'df: units'],
  ['df.dropna(inplace=True)', 'df.dropna'],
  ['print(model.fit(X, y).score(X, y))', 'model.fit'],
  ['del df["id"]', 'df["id"]'],
  ['print("First rows:", df.head())', 'df.head()'],
  ['sns.histplot(data=orders, x="units", hue="region")\nplt.show()', 'sns.histplot'],
  ['pd.DataFrame({"slope": [slope], "at": [at]}).to_csv("fit.csv")', 'pd.DataFrame(…).to_csv'],
  ['orders[orders.region == "North"].units.plot(kind="hist")', 'orders[…].plot'],
  ['print(total)', undefined],
])('%j is called %s', (source, name) => {
  expect(analyse(source, parse).names[0]).toBe(name);
});
