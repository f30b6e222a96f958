import { hash } from 'node:crypto';
import { readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { root as project, python } from '../../scripts/tools.js';
import { type NotebookKernel, openKernels } from '../../src/kernels/index.ts';
import { beginAndWait, isolateMachine, openKernel, run, sharedFolder, textOf } from './support.ts';

const home = isolateMachine();
const root = sharedFolder();
let kernel: NotebookKernel;
let ipykernel: NotebookKernel;

beforeAll(async () => {
  const open = async (python) => (await openKernels({ root, python })).forNotebook({ directory: root, metadata: {} });
  [kernel, ipykernel] = await Promise.all([open('embedded'), open(python)]);
});
afterAll(() => Promise.all([kernel.shutdown(), ipykernel.shutdown()]));

test('puts nothing of its own in __main__, and is the Python that its label names', async () => {
  const names = 'print(__name__, [name for name in dir() if name[:2] != "__"])';
  expect(await textOf(kernel, names)).toBe(await textOf(ipykernel, names));
  expect(kernel.info.label).toContain(await kernel.evaluate('"%d.%d" % __import__("sys").version_info[:2]'));
});

const PNG = 'b"\\x89PNG\\r\\n\\x1a\\n"';
const RICH = `class Rich:
    def __repr__(self): return "rich"
    def _repr_html_(self): return "<i>h</i>"
    def _repr_markdown_(self): return None
    def _repr_latex_(self): raise NotImplementedError
    def _repr_png_(self): return ${PNG}, {"width": 3}
    def _repr_json_(self): return {"a": [1]}
    def _repr_mimebundle_(self, include=None, exclude=None): return {"application/x.y+json": {"b": 2}}
`;

test.each([
  'x = 1\nx + 1;  # quiet',
  '"a;"',
  '    indented = 1\n    indented',
  'None',
  'import sys; print(1, end=""); sys.stdout.writelines(["2", "3"])',
  '20\n21',
  '_ + 1',
  'list(range(40))',
  '{"long key %d" % i: list(range(i * 9)) for i in range(4)}',
  '[{3, 1, 2}, frozenset({"b", "a"}), set(), (1,), (), int, len, 1e-7]',
  'loop = [1]; loop.append(loop); loop',
  'list(range(1005))',
  'from collections import *\nCounter("abbccc"), defaultdict(list, a=[1]), deque([1])',
  'def f(a, b=2): pass\nf',
  `${RICH}Rich()`,
  'display(Rich, Rich(), include=["text/plain", "text/html"])',
  'class Self:\n    def _ipython_display_(self): print("mine")\nSelf()',
  'class Any:\n    def __getattr__(self, name): return lambda: "x"\n    def __repr__(self): return "any"\nAny()',
  'from IPython.display import *\ndisplay(Markdown("# a"), Math("x"), Latex("$y$"), JSON({"a": 1}))',
  `Image(${PNG}, width=20)`,
  'import IPython\nIPython.display.display_html("<p>", raw=True)',
  'import asyncio\nawait asyncio.sleep(0, "awaited")',
  'import pickle\nclass Point: pass\ntype(pickle.loads(pickle.dumps(Point())))',
  'import inspect\ndef g():\n    return 1\nprint(inspect.getsource(g))',
  'text = """\n%time\n!ls\n"""\n(7\n%x, text)',
  'import decimal\ndecimal.getcontext().prec = 3',
  'decimal.Decimal(1) / 3',
  '%precision 2',
  '[1 / 3]',
  '%precision',
  'name = "ab"\n%env COLOUR=$name',
  'value = %env COLOUR\nvalue',
  '%%html\n<b>bold</b>',
  '%%capture caught\nprint("hidden")\ndisplay(HTML("<hr>"))',
  'caught.show()',
  'class Broken:\n    def _repr_html_(self): 1 / 0\n    def __repr__(self): return "b"\ndisplay(Broken())',
])('shows what ipykernel shows for %j', async (code) => {
  const shown = async (each) => {
    const { outputs, status } = await run(each, code);
    const streams = outputs.map((output) => output.text ?? '').join('');
    return { status, streams, rich: outputs.filter(({ data }) => data).map(({ execution_count, ...rest }) => rest) };
  };
  const expected = await shown(ipykernel);
  expect(expected.status).toBe('ok');
  expect(await shown(kernel)).toEqual(expected);
});

test("shows none of the kernel's frames in a traceback", async () => {
  const { text } = await run(
    kernel,
    'import time\ntry:\n    time.sleep(-1)\nexcept ValueError as error:\n    raise ValueError("v") from error',
  );
  expect(text).toMatch(
    /ValueError: sleep length[\s\S]*Cell In\[\d+\], line 5\n[\s\S]*> 5 +raise ValueError[\s\S]*ValueError: v$/,
  );
  expect(text).not.toMatch(/sayso_kernel|File /);
});

test.each([
  ['1 +* 2', 'SyntaxError', /line 1\n {4}1 \+\* 2\n +\^/],
  ['raise SystemExit(2)', 'SystemExit', /SystemExit: 2/],
  ['exit()', 'SystemExit', /SystemExit/],
  ['def deep(n): return sum(map(deep, [n]))\ndeep(0)', 'RecursionError', /maximum recursion|Stack overflow/],
  ['class Bad:\n    def __repr__(self): return 1 / 0\nBad()', 'ZeroDivisionError', /return 1 \/ 0/],
  ['!ls', 'UsageError', /can't run shell commands/],
  ['!pip install x', 'UsageError', /Use %pip install/],
  ['%nothing', 'UsageError', /`%nothing` not found/],
  ['files = !ls', 'UsageError', /can't run shell commands/],
  ['%%capture\n%pip list', 'UsageError', /has only `%pip install/],
  ['raise ExceptionGroup("many", [KeyError(1)])', 'ExceptionGroup', /KeyError: 1/],
  ['%%bash\nls', 'UsageError', /can't run shell commands/],
  ['x = 1\n%%time', 'UsageError', /`%%time` not found/],
  ['import no_such_thing', 'ModuleNotFoundError', /%pip install/],
])('survives %j with a clear error', async (code, ename, text) => {
  expect(await run(kernel, code)).toMatchObject({ ename, text: expect.stringMatching(text) });
  expect(kernel.info.status).toBe('idle');
});

test('reloads a module that has changed, after the usual autoreload lines', async () => {
  writeFileSync(join(root, 'changing.py'), 'n = 1');
  await run(kernel, '%load_ext autoreload\n%autoreload 2\nimport changing');
  writeFileSync(join(root, 'changing.py'), 'n = 42');
  utimesSync(join(root, 'changing.py'), new Date(), new Date(Date.now() + 5000));
  expect(await textOf(kernel, '%autoreload 0\nchanging.n')).toBe('42');
});

test('has the very wheels of IPython that are pinned', () => {
  const folder = join(project, 'vendor/ipython');
  const pinned = readFileSync(join(folder, 'requirements.txt'), 'utf8').match(/(?<=sha256:)\w+/g);
  const wheels = readdirSync(folder).filter((name) => name.endsWith('.whl'));
  expect(wheels.map((name) => hash('sha256', readFileSync(join(folder, name))))).toEqual(pinned);
});

test('fails a cell whose %run fails', async () => {
  writeFileSync(join(root, 'failing.py'), 'raise KeyError(1)');
  expect(await run(kernel, '%run failing.py')).toMatchObject({ status: 'error', ename: 'KeyError' });
});

test('times code', async () => {
  expect(await textOf(kernel, 'def local(n):\n    m = %time n + 1\n    return m\nlocal(1)')).toMatch(
    /^CPU times: .*\nWall time: .*s\n2$/,
  );
  expect(await textOf(kernel, '%%time\ntimed = 5\ntimed')).toMatch(/^CPU times: .*\nWall time: .*s\n5$/);
  expect(await textOf(kernel, '%timeit -n 10 -r2 timed + 1')).toMatch(/per loop .* 2 runs, 10 loops each/);
  expect(await textOf(kernel, '%%timeit -n1 -r1 a = 1\nprint(a)')).toMatch(/^1\n.* 1 run, 1 loop each/);
});

test('writes, runs and moves among files', async () => {
  await run(kernel, 'import os; os.mkdir("sub dir")\n%cd "sub dir"');
  await run(kernel, '%%writefile script.py\nimport sys');
  await run(kernel, '%%writefile -a script.py\ngiven = sys.argv[1]');
  expect(readFileSync(join(root, 'sub dir/script.py'), 'utf8')).toBe('import sys\ngiven = sys.argv[1]\n');
  expect(await textOf(kernel, '%run script.py é\n%ls\n%cd -q -\ngiven')).toBe("script.py\n'é'");
  expect(await textOf(kernel, 'pwd')).toBe(`'${root}'`);
});

test.each([
  ['os.path.joi', 'join'],
  ['table["he', 'height'],
  ['import colorsy', 'colorsys'],
  ['from os import getcwdb', 'getcwdb'],
  ['sorted([], rever', 'reverse='],
  ['open("notes.', 'notes.txt'],
  ['%%writef', '%%writefile'],
])('completes %s', async (code, text) => {
  writeFileSync(join(root, 'notes.txt'), '');
  await run(kernel, 'import os; table = {"height": 1}');
  expect((await kernel.complete(code, code.length)).matches.map((match) => match.text)).toContain(text);
});

test('explains the function whose arguments are being typed', async () => {
  expect(await kernel.inspect('sorted(len([]), ', 16)).toContain('sorted(iterable');
});

test('is killed, and says so, when compiled code ignores an interrupt', async () => {
  const running = await beginAndWait(kernel, 'import collections, itertools\ncollections.deque(itertools.count(), 0)');
  await kernel.interrupt();
  expect(await running.done).toMatchObject({ status: 'aborted', reason: expect.stringMatching(/variables are gone/) });
  expect(await textOf(kernel, '1 + 1')).toBe('2');
});

test('writes a file that was left open when it shuts down', async () => {
  await run(kernel, 'log = open("log.txt", "w"); log.write("kept")');
  await kernel.shutdown();
  expect(readFileSync(join(root, 'log.txt'), 'utf8')).toBe('kept');
});

test('carries neither random numbers nor the time zone over from an earlier start', async () => {
  const code = 'import random, time; print(random.random(), time.timezone)';
  const [first, second] = [
    await textOf(kernel, code),
    await textOf((await openKernel({ python: 'embedded' })).kernel, code),
  ];
  expect(first).not.toBe(second);
  vi.stubEnv('TZ', 'Asia/Kathmandu');
  expect(await textOf((await openKernel({ python: 'embedded' })).kernel, code)).toMatch(/ -20700\n/);
});

test('starts when its snapshot is damaged', async () => {
  vi.stubEnv('TZ', 'Asia/Kathmandu');
  const snapshots = readdirSync(join(home, 'cache')).filter((name) => name.endsWith('.snapshot'));
  expect(snapshots).toHaveLength(1);
  writeFileSync(join(home, 'cache', snapshots[0]), 'damaged');
  expect(await textOf((await openKernel({ python: 'embedded' })).kernel, '1 + 1')).toBe('2');
});
