import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { join, relative } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { python } from '../../scripts/tools.js';
import { isolateMachine, sharedFolder } from '../kernels/support.ts';
import { undoInLaterSayso } from '../support/file-undo.ts';
import { openCase } from './outside-cases.ts';
import { edit, insert, rerun, sharedKernel } from './support.ts';

const home = isolateMachine();
const store = join(home, 'earlier-files');
const PRELUDE = 'import os, pathlib, shutil, sqlite3, tempfile\nP = pathlib.Path';
/** Too large to wait in memory. */
const LARGE = 'b"x" * 600_000';

const changesIn = ({ files }) => files.map((each) => `${each.change} ${each.path}${each.losesWork ? '!' : ''}`);
const leftIn = ({ left }) => left.map(({ path, why }) => `${path}: ${why}`);
const recordsOf = (...runs) => runs.flatMap(({ ran }) => ran.flatMap(({ fileRecord }) => fileRecord ?? []));

function contentsOf(folder) {
  const describe = (path, stats = fs.lstatSync(path)) => {
    if (stats.isSymbolicLink()) return `-> ${fs.readlinkSync(path)}`;
    return stats.isDirectory() ? 'folder' : `${stats.mode} ${fs.readFileSync(path, 'latin1')}`;
  };
  const paths = fs.readdirSync(folder, { recursive: true, withFileTypes: true }).map((e) => join(e.parentPath, e.name));
  return Object.fromEntries(paths.map((path) => [relative(folder, path), describe(path)]));
}

async function openWith(open, setup, ...cells) {
  fs.rmSync(store, { recursive: true, force: true });
  const notebook = await openCase(open, { setup: `${PRELUDE}\n${setup}`, cells: [PRELUDE, ...cells] });
  const path = (name) => join(notebook.folder, name);
  return Object.assign(notebook, {
    path,
    read: (name) => fs.readFileSync(path(name), 'utf8'),
    add: (source) => notebook.act(insert(notebook.ids.length, source)),
    undo: (...runs) => notebook.runner.putBackFiles(recordsOf(...runs)),
  });
}

/** The run is reported as `expected`, and can be taken back, and that in turn. */
async function play(open, [, setup, source, expected]) {
  const notebook = await openWith(open, setup);
  const before = contentsOf(notebook.folder);
  const run = await notebook.add(source);
  expect([run.status, changesIn(run.ran.at(-1))]).toEqual(['ok', expected]);
  const after = contentsOf(notebook.folder);
  const undone = await notebook.undo(run);
  expect([leftIn(undone), contentsOf(notebook.folder)]).toEqual([[], before]);
  const redone = await notebook.runner.putBackFiles(undone.fileRecord ? [undone.fileRecord] : []);
  expect([leftIn(redone), contentsOf(notebook.folder)]).toEqual([[], after]);
}

const A = 'P("a.csv").write_text("n\\n1\\n"); os.chmod("a.csv", 0o640)';
const BIG = `P("a.csv").write_bytes(${LARGE})`;
const TREE = `os.makedirs("d/e/empty"); P("d/1").write_text("1"); P("d/e/2").write_bytes(${LARGE}); os.symlink("1", "d/l")`;
const REPLACED = ['changed a.csv!'];

const PLAIN = [
  ['a new file in a new folder', '', 'os.makedirs("o/p"); P("o/p/b").write_text("1")', ['created o/p/b']],
  ['equal bytes', A, 'P("a.csv").write_text("n\\n1\\n")', []],
  ['equal bytes, in a large file', BIG, BIG, []],
  ['other bytes of the same length', A, 'P("a.csv").write_text("n\\n2\\n")', REPLACED],
  ['a large file, written twice', BIG, 'for n in "12": P("a.csv").write_text(n)', REPLACED],
  ['appending', A, 'with open("a.csv", "a") as f: f.write("2")', ['changed a.csv']],
  ['appending to a large file', BIG, 'with open("a.csv", "a") as f: f.write("2")', ['changed a.csv']],
  [
    'appending, then deleting',
    BIG,
    'with open("a.csv", "a") as f: f.write("2")\nos.remove("a.csv")',
    ['deleted a.csv!'],
  ],
  [
    'emptying through an appending handle',
    A,
    'with open("a.csv", "a") as f: f.truncate(0); f.write("123456")',
    REPLACED,
  ],
  ['writing in place', BIG, 'with open("a.csv", "r+") as f: f.write("y")', REPLACED],
  [
    'the same, then appending',
    BIG,
    'for mode in ["r+", "a"]:\n    with open("a.csv", mode) as f: f.write("y")',
    REPLACED,
  ],
  [
    'removing folders up to one that is in use',
    `${BIG}; os.makedirs("d/e")`,
    'os.removedirs(os.path.abspath("d/e"))',
    [],
  ],
  ['write, then rename', BIG, 'P("a.tmp").write_text("2"); os.replace("a.tmp", "a.csv")', REPLACED],
  [
    'the same through tempfile',
    A,
    'with tempfile.NamedTemporaryFile("w", dir=".", delete=False) as f: f.write("2")\nos.replace(f.name, "a.csv")',
    REPLACED,
  ],
  [
    'files that come and go',
    '',
    'P("t").touch(); os.remove("t")\nwith tempfile.TemporaryDirectory() as d: P(d, "x").touch()',
    [],
  ],
  ['a move', BIG, 'os.rename("a.csv", "b.csv")', ['deleted a.csv', 'created b.csv']],
  [
    'a move, then a write',
    BIG,
    'os.rename("a.csv", "b.csv"); P("b.csv").write_text("2")',
    ['deleted a.csv!', 'created b.csv'],
  ],
  ['a copy over another', `${A}; P("b").write_text("2")`, 'shutil.copy("b", "a.csv")', REPLACED],
  ['a write through a link', `${A}; os.symlink("a.csv", "l")`, 'P("l").write_text("2")', ['changed l!']],
  ['a tree that is deleted', TREE, 'shutil.rmtree("d")', ['deleted d/1!', 'deleted d/e/2!', 'deleted d/l']],
  [
    'a tree that is moved',
    TREE,
    'os.rename("d", "m")',
    ['deleted d/1', 'deleted d/e/2', 'deleted d/l', 'created m/1', 'created m/e/2', 'created m/l'],
  ],
  [
    'a folder in the place of a file',
    A,
    'os.remove("a.csv"); os.mkdir("a.csv"); P("a.csv/1").touch()',
    ['deleted a.csv!', 'created a.csv/1'],
  ],
  ['%%writefile', A, '%%writefile a.csv\n2', REPLACED],
];

const PARQUET = 'P("a.parquet").write_text("old")';
const WITH_LIBRARIES = [
  [
    'pandas, appending',
    BIG,
    'import pandas as pd; pd.DataFrame({"n": [2]}).to_csv("a.csv", mode="a")',
    ['changed a.csv'],
  ],
  ['pandas', BIG, 'import pandas as pd; pd.DataFrame({"n": [2]}).to_csv("a.csv")', REPLACED],
  ...[
    ['pandas, to Parquet', 'import pandas as pd; pd.DataFrame({"n": [2]}).to_parquet("a.parquet")'],
    ['pyarrow', 'import pyarrow as pa, pyarrow.parquet as pq; pq.write_table(pa.table({"n": [2]}), "a.parquet")'],
    ['polars', 'import polars as pl; pl.DataFrame({"n": [2]}).write_parquet("a.parquet")'],
    ["polars' sink", 'import polars as pl; pl.LazyFrame({"n": [2]}).sink_parquet(P("a.parquet"))'],
    ["DuckDB's COPY", `import duckdb; duckdb.sql("copy (select 2) to 'a.parquet'")`],
    ["DuckDB's relation", 'import duckdb; duckdb.sql("select 2").write_parquet("a.parquet")'],
    ['a redirection', '!echo 2 > a.parquet'],
    ['a command', 'import subprocess; subprocess.run(["cp", os.devnull, "a.parquet"])'],
  ].map(([name, source]) => [name, 'P("a.parquet").write_bytes(b"x" * 2_000_000)', source, ['changed a.parquet!']]),
  [
    'partitions',
    '',
    `import duckdb; duckdb.sql("copy (select 1 k, 2 n) to './parts' (format csv, partition_by k)")`,
    ['created parts/k=1/data_0.csv'],
  ],
  [
    'matplotlib, whose cache is no change',
    'P("a.png").write_text("old")',
    'import matplotlib.figure as mf; mf.Figure().savefig("a.png")',
    ['changed a.png!'],
  ],
  ['rm', `${TREE}; ${A}`, '!rm -r d/e && cat a.csv', ['deleted d/e/2!']],
  ['a script', `${PARQUET}; P("s.sh").write_text("echo 2 > $1")`, '!sh s.sh a.parquet', ['changed a.parquet!']],
  [
    'threads',
    A,
    'from concurrent.futures import ThreadPoolExecutor as T\nwith T() as t: t.map(P("a.csv").write_text, "2" * 20)',
    REPLACED,
  ],
  ['a new database', '', 'c = sqlite3.connect("a.db"); c.execute("create table t (n)"); c.close()', ['created a.db']],
];

async function survivesRestart(open) {
  const notebook = await openWith(open, A);
  const first = await notebook.add('import random; P("a.csv").write_text(str(random.random()))');
  expect(changesIn(first.ran[0])).toEqual(REPLACED);
  await notebook.runner.restart();
  const second = await notebook.act(rerun(1));
  expect(changesIn(second.ran.at(-1))).toEqual(['changed a.csv']);
  await notebook.kernel.shutdown();
  expect(changesIn(await notebook.undo(first, second))).toEqual(['changed a.csv']);
  expect(notebook.read('a.csv')).toBe('n\n1\n');
}

describe('what a run did to files, on ipykernel', () => {
  const open = sharedKernel();
  const elsewhere = sharedFolder();
  test.each([...PLAIN, ...WITH_LIBRARIES])('%s', (...each) => play(open, each));

  test("only a file that isn't the cell's own earlier work is lost, and that is a warning", async () => {
    const notebook = await openWith(open, '', 'P("a").write_text("1")');
    const write = async (text) => (await notebook.act(edit(1, `P("a").write_text("${text}")`))).ran;
    const ran = await write('2');
    expect(changesIn(ran[0])).toEqual(['changed a']);
    fs.writeFileSync(notebook.path('a'), '2');
    await notebook.undo({ ran: await write('3') });
    expect(changesIn((await write('4'))[0])).toEqual(['changed a']);
    fs.writeFileSync(notebook.path('a'), '5');
    expect(notebook.runner.reportOn(await write('6'))[0].warnings).toMatchObject([
      { kind: 'file-replaced', name: 'a' },
    ]);
    expect(changesIn((await notebook.add('os.remove("a")')).ran[0])).toEqual(['deleted a!']);
  });

  test('several runs go back as one, but never past what someone else has done', async () => {
    const notebook = await openWith(open, `${BIG}\nfor n in "bcd": P(n).write_text("0")`);
    const first = await notebook.add(
      'with open("a.csv", "a") as f: f.write("1")\nfor n in "bcd": P(n).write_text("1")',
    );
    fs.writeFileSync(notebook.path('b'), 'mine');
    const second = await notebook.add('for n in ["a.csv", *"bcd"]: P(n).write_text("2")');
    fs.writeFileSync(notebook.path('c'), '3');
    fs.writeFileSync(notebook.path('d'), '0');
    const undone = await notebook.undo(first, second);
    expect([changesIn(undone), leftIn(undone)]).toEqual([['changed a.csv', 'changed b'], ['c: changed-since']]);
    expect([notebook.read('a.csv').length, ...[...'bcd'].map(notebook.read)]).toEqual([600_000, 'mine', '3', '0']);
  });

  test('nothing outside the folder is kept or touched, by whatever way it is reached', async () => {
    const setup = `os.symlink("${elsewhere}", "out"); os.mkdir("d")\nfor n in ["out/a", "d/b"]: P(n).write_text("0")`;
    const notebook = await openWith(open, setup);
    const run = await notebook.add('for n in ["out/a", "d/b"]: P(n).write_text("1")');
    expect(fs.readFileSync(join(store, recordsOf(run)[0].id, 'small'), 'utf8')).toBe('0');
    fs.renameSync(notebook.path('d'), join(elsewhere, 'd'));
    fs.symlinkSync(join(elsewhere, 'd'), notebook.path('d'));
    expect(leftIn(await notebook.undo(run))).toEqual([`${elsewhere}/a: outside`, 'd/b: outside']);
    expect(['out/a', 'd/b'].map(notebook.read)).toEqual(['1', '1']);
  });

  test('a file that is open stays, and so does a database that was changed or that another program has open', async () => {
    const notebook = await openWith(open, 'sqlite3.connect("old.db").execute("create table t (n)")');
    const run = await notebook.add(`log = open("log", "w")
for name in ["old.db", "new.db"]:
    c = sqlite3.connect(name); c.execute("create table u (n)"); c.close()`);
    expect(changesIn(run.ran[0])).toEqual(['created log', 'created new.db', 'changed old.db']);
    const holding = 'import sqlite3; c = sqlite3.connect("new.db"); print(flush=True); input()';
    const other = spawn(python, ['-c', holding], { cwd: notebook.folder });
    onTestFinished(() => void other.kill());
    await once(other.stdout, 'data');
    expect(leftIn(await notebook.undo(run))).toEqual(['log: open', 'new.db: open', 'old.db: database']);
    await notebook.add('log.close()');
  });

  test('a reader of the earlier bytes is up to date again, and one of the later bytes is not', async () => {
    const notebook = await openWith(open, A, 'print(P("a.csv").read_text())');
    const run = await notebook.add('P("a.csv").write_text("2");');
    notebook.document.apply([{ kind: 'delete', cellId: run.ran[0].cellId }], { kind: 'person' });
    await notebook.add('print(P("a.csv").read_text())');
    expect(notebook.states).toEqual(['fresh', 'stale', 'fresh']);
    await notebook.undo(run);
    expect(notebook.states).toEqual(['fresh', 'fresh', 'stale']);
  });

  test("a reader of a cell's file stays up to date when a later cell's write is undone", async () => {
    const notebook = await openWith(open, '', 'P("a").write_text("1");', 'print(P("a").read_text())');
    await notebook.undo(await notebook.add('P("a").write_text("2");'));
    expect(notebook.states.slice(0, 3)).toEqual(['fresh', 'fresh', 'fresh']);
  });

  test("a reader of a database is stale once a write to it is undone that can't be put back", async () => {
    const connect = 'with contextlib.closing(sqlite3.connect("a.db", isolation_level=None)) as c:';
    const notebook = await openWith(open, 'sqlite3.connect("a.db").execute("create table t (n)")', 'import contextlib');
    const run = await notebook.add(`${connect} c.execute("insert into t values (1)")`);
    await notebook.add(`${connect} print(c.execute("select * from t").fetchall())`);
    expect(notebook.states.at(-1)).toBe('fresh');
    expect([leftIn(await notebook.undo(run)), notebook.states.at(-1)]).toEqual([['a.db: database'], 'stale']);
  });

  test('past the limit for a copy only a link keeps a file, and the oldest bytes give way', async () => {
    const huge = (name) => `open("${name}", "w").truncate(1200 << 20)`;
    const notebook = await openWith(open, ['a', 'b', 'c'].map(huge).join('\n'));
    const runs = [];
    for (const source of ['P("a").write_text("1")', 'os.remove("b")', 'os.remove("c")'])
      runs.push(await notebook.add(source));
    expect(leftIn(await notebook.undo(runs[0], runs[1]))).toEqual(['a: not-kept', 'b: not-kept']);
    expect(fs.statSync(join(store, recordsOf(runs[2])[0].id, '1')).size).toBe(1200 << 20);
    expect(execFileSync('/usr/bin/find', [store, '-type', 'd', '!', '-perm', '700'], { encoding: 'utf8' })).toBe('');
  });

  test('a cell that only reads keeps nothing, and one that writes many files names the first', async () => {
    const notebook = await openWith(open, A, 'import pandas as pd; pd.read_csv("a.csv")\n!cat a.csv');
    expect(fs.existsSync(store)).toBe(false);
    const run = await notebook.add('for n in range(300): P(f"{n}").touch()\nos.remove("a.csv")');
    expect([changesIn(run.ran[0])[0], run.ran[0].moreFiles]).toEqual(['deleted a.csv!', 101]);
    await notebook.undo(run);
    expect(fs.readdirSync(notebook.folder)).toEqual(['a.csv']);
    fs.rmSync(store, { recursive: true });
    expect(leftIn(await notebook.undo(run))).toContain('a.csv: not-kept');
  });

  test('both outlast the kernel', () => survivesRestart(open));
});

test("the earlier bytes are in Sayso's own folder, and outlast Sayso", async () => {
  expect(fs.readdirSync(join(await undoInLaterSayso(), 'earlier-files'))).not.toEqual([]);
});

describe('the same on the embedded kernel', () => {
  const open = sharedKernel('embedded');
  test.each(PLAIN)('%s', (...each) => play(open, each));
  test('both outlast the kernel', () => survivesRestart(open));
});
