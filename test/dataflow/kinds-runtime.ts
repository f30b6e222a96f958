import { edit, insert, move, remove, rerun } from './support.ts';

/** Kinds like those in kinds-python.ts, mostly about state that the standard library and the interpreter keep. */
export const RUNTIME_KINDS = {
  'the random module': [
    [
      'import random\nrandom.seed(1)',
      'print(random.random())',
      'print(random.random())',
      'random.seed(2)\nprint(random.random())',
      'print("free")',
    ],
    rerun(2, [3, 4]),
    edit(1, 'print(random.random(), random.random())', [3, 4]),
    edit(0, 'import random\nimport math\nrandom.seed(1)', [1, 2, 3, 4]),
    edit(0, 'import random\nrandom.seed(5)', [3, 4]),
  ],
  'a function that seeds, called twice': [
    [
      'from random import seed, random\ndef trial(n):\n    seed(0)\n    return [random() for _ in range(n)]',
      'trial(1);',
      'trial(1);',
      'print(random())',
    ],
    edit(1, 'trial(2);'),
  ],
  'a generator object': [
    ['import random\nr = random.Random(1)', 'print(r.random())', 'print(r.random())'],
    edit(1, 'print(r.random(), r.random())'),
  ],
  'a patched module': [
    [
      'import math',
      'math.tau = 6',
      'print(math.tau)',
      'import math as m\nm.extra = 1',
      'print(hasattr(math, "extra"))',
    ],
    edit(1, 'math.tau = 7'),
    remove(1),
    remove(2),
  ],
  'a patched function': [
    [
      'import string',
      'plain = string.capwords\nstring.capwords = lambda x: tag + plain(x)',
      'tag = "a"',
      'print(string.capwords("b"))',
    ],
    rerun(1),
    edit(2, 'tag = "b"'),
  ],
  "decimal's precision and the environment": [
    [
      'import os\nfrom decimal import Decimal, getcontext',
      'getcontext().prec = 3',
      'os.environ["MODE_OF_TEST"] = "a"',
      'print(Decimal(1) / 3)',
      'print(os.getenv("MODE_OF_TEST"))',
    ],
    edit(1, 'getcontext().prec = 5', [4]),
    remove(2, [2]),
    remove(1),
  ],
  'an import is removed, and another is made twice': [
    ['import json', 'import math', 'import json', 'print(json.dumps(1))', 'print(math.e)'],
    remove(2, [2, 3]),
    edit(1, 'import cmath', [2]),
  ],
  'names that look different and are the same': [['µ = 1\ngröße = 2', 'print(μ, größe)'], edit(0, 'µ = 5\ngröße = 2')],
  'objects whose methods raise or count': [
    [
      'calls = []\nclass Meta(type):\n    def __eq__(c, o): raise SystemExit\n    def __hash__(c): return 1\nclass Touchy(metaclass=Meta):\n    def __eq__(s, o): calls.append("eq"); raise ValueError\n    def __hash__(s): calls.append("hash"); return 1\n    def __repr__(s): calls.append("repr"); raise ValueError\n    def __len__(s): calls.append("len"); return 1\n    def __iter__(s): calls.append("iter"); raise ValueError\n    def __getattribute__(s, n): calls.append(n); raise ValueError\n    @property\n    def __dict__(s): calls.append("dict")\nclass Odd(list):\n    __iter__, __len__, __eq__ = Touchy.__iter__, Touchy.__len__, Touchy.__eq__',
      't = Touchy()\nbox = [t, {"k": t}, Odd([t])]',
      'box.append(1)',
      'print(len(box), calls)',
    ],
    edit(2, 'box.extend([t, t])'),
    rerun(3, [0, 1, 2]),
  ],
  'an object that notes each look at it': [
    [
      'looks = []\nclass Spy:\n    def __getattribute__(s, n):\n        looks.append(n)\n        return object.__getattribute__(s, n)',
      'spy = Spy()\nbox = [spy]',
      'same = box[0]',
      'print(looks)',
    ],
    // IPython itself looks at the first name of a one-line cell.
    edit(2, 'other = 1\nsame = spy'),
  ],
  'an iterator that a method advances': [
    [
      'class Deck:\n    def __init__(s): s.cards = map(str, range(9))\n    def take(s): return next(s.cards)\ndeck = Deck()',
      'print(deck.take())',
      'print(deck.take())',
    ],
    rerun(2),
  ],
  'a buffer that is printed and written to': [
    [
      'import io, csv\nout = io.StringIO()\nrows = csv.writer(out)',
      'print("a", file=out)',
      'rows.writerow([1]);',
      'print(repr(out.getvalue()))',
    ],
    edit(1, 'print("b", file=out)'),
    edit(2, 'rows.writerow([2]);'),
    rerun(3, [0, 1, 2]),
  ],
  'things that using does not change': [
    [
      'import datetime, fractions, functools, operator, pathlib, re, struct, typing, uuid, abc\nT = typing.TypeVar("T")\nclass Shape(abc.ABC, typing.Generic[T]):\n    @property\n    def sides(self): return 3',
      'first = operator.itemgetter(0)\nword = re.compile("a")\npath = pathlib.PurePath("a/b")\nday = datetime.datetime(2020, 1, 1, tzinfo=datetime.timezone.utc)\nhalf = fractions.Fraction(1, 2)\nadd = functools.partial(operator.add, 1)\nshape = Shape()\nkeys = {"a": 1}.keys()\nname = uuid.UUID(int=1)',
      'print(sorted(["b"], key=first), word.findall("a"), path.parts, hash(path) != 0, day.isoformat(), half * 2, add(1), shape.sides, list(keys), name.hex)',
      'print(first("a"), word, path, day, half, add(2), isinstance(shape, Shape), keys, name)',
    ],
    rerun(2, [0, 1, 3]),
    rerun(3, [0, 1, 2]),
  ],
  'something registered with a library': [
    ['import csv', 'csv.register_dialect("mine", delimiter=";")', 'print(list(csv.reader(["a;b|c"], "mine")))'],
    edit(1, 'csv.register_dialect("mine", delimiter="|")'),
  ],
  'an element tree': [
    [
      'import xml.etree.ElementTree as ET\nroot = ET.fromstring("<r><a/></r>")',
      'a = root.find("a")',
      'a.text = "x"',
      'print(ET.tostring(root))',
    ],
    edit(2, 'a.text = "y"'),
    edit(2, 'ET.SubElement(root, "b");'),
  ],
  'objects of the standard library with attributes of their own': [
    [
      'import logging, threading, types, weakref\nclass A: pass\nkey = A()',
      'options = types.SimpleNamespace(use_cache=0)\nlocal = threading.local()\nweak = weakref.WeakKeyDictionary()\nlog = logging.getLogger("kinds")',
      'options.use_cache = 1',
      'local.v = 1',
      'weak[key] = 1',
      'log.setLevel(10)',
      'print(options, local.v, list(weak.values()), log.level)',
    ],
    edit(2, 'options.use_cache = 2'),
    edit(3, 'local.v = 2'),
    edit(4, 'weak[key] = 2'),
    edit(5, 'log.setLevel(20)'),
  ],
  'containers that live in a library, and builtins': [
    [
      'import builtins, html.entities\nfrom calendar import mdays',
      'mdays.append(1)',
      'html.entities.html5["zz"] = "a"',
      'builtins.LIMIT = 1',
      'print(mdays[-2:], html.entities.html5.get("zz"))',
      'print(LIMIT)',
    ],
    edit(1, 'mdays.append(2)', [5]),
    edit(3, 'builtins.LIMIT = 2'),
    remove(2),
  ],
  'a class that unpickling finds by name': [
    ['import pickle\nclass A: pass\nblob = pickle.dumps(A())', 'class A:\n    v = 1', 'print(pickle.loads(blob).v)'],
    edit(1, 'class A:\n    v = 2'),
  ],
  'values that hold themselves': [
    ['a = []\na.append(a)\ndeep = []\nfor _ in range(5000): deep = [deep]', 'a.append(1)', 'print(a, len(deep))'],
    edit(1, 'a.append(2)'),
  ],
  "a logger's level and handlers": [
    [
      'import logging, sys',
      'log = logging.getLogger("steps")\nlog.addHandler(logging.StreamHandler(sys.stdout))',
      'log.setLevel(logging.INFO)',
      'print(log.getEffectiveLevel(), len(log.handlers))',
    ],
    rerun(1),
    remove(2),
    edit(0, 'import logging, sys\nlogging.basicConfig(level=10)'),
    edit(0, 'import logging, sys\nlogging.basicConfig(level=40)'),
  ],
  'a logger that writes to a buffer': [
    [
      'import io, logging\nkept = io.StringIO()\nlog = logging.Logger("x")\nlog.addHandler(logging.StreamHandler(kept))',
      'log.error("a")',
      'print(kept.getvalue())',
    ],
    edit(1, 'log.error("b")'),
  ],
  '%precision': [['%precision 2', '1 / 3'], edit(0, '%precision 4'), remove(0)],
  'a filter that makes warnings errors': [
    ['import warnings', 'warnings.simplefilter("ignore")', 'warnings.warn("x")\nprint(1)'],
    edit(1, 'warnings.simplefilter("error")', [0]),
    edit(1, 'warnings.simplefilter("error")\nwarnings.filterwarnings("ignore", "x")', [0]),
    edit(1, 'warnings.simplefilter("error", UserWarning)', [0]),
    remove(1, [0]),
  ],
  'the last results': [
    ['n = 2', 'n + 1', 'print("no result")', 'n * 10', 'print(_, __)', '"below"', 'for _ in range(2): pass'],
    rerun(4, [0, 1, 2, 3]),
    edit(3, 'n * 100', [0, 1, 2]),
    edit(1, 'n + 5', [0, 2, 3]),
    edit(0, 'n = 3', [2]),
    insert(4, '"between"', [0, 1, 2, 3]),
    edit(4, '"between";', [0, 1, 2, 3]),
    move(1, 3),
  ],
  'a result that is a value too': [['xs = [1]', 'xs', 'ys = _', 'ys.append(2)', 'print(xs)'], edit(3, 'ys.append(3)')],
  'an underscore that a cell binds': [
    ['first, _ = 1, 2', '"a result"', 'print(_)', '_ = 9'],
    rerun(2, [1]),
    edit(0, 'first, _ = 1, 3', [1]),
  ],
};

export const MAGIC_KINDS = {
  "names of IPython's that a cell takes over": [
    ['Out = [1]\n_99999 = 5', 'print(Out)', 'print(_99999)'],
    edit(0, 'Out = [2]\n_99999 = 5', [2]),
    edit(0, 'Out = [2]\n_99999 = 6'),
  ],
  'a statement under %time, and a captured output': [
    ['n = 2', '%%capture shown\n%time total = sum(range(n))\nprint(total)', 'print(total, shown.stdout.split()[-1])'],
    edit(0, 'n = 5'),
  ],
  "an option that is set on IPython's shell": [
    ['from IPython import InteractiveShell', 'InteractiveShell.ast_node_interactivity = "all"', '1\n2'],
    remove(1),
  ],
  'top-level await': [['async def get(): return k', 'k = 1', 'v = await get()', 'print(v)'], edit(1, 'k = 2', [0])],
};
