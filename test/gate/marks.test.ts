import { execFileSync } from 'node:child_process';
import { appendFileSync, readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { openGate, PATH } from '../support/gate.ts';
import { PYTHON } from '../support/sayso.ts';

const FILES = { 'data/visits.csv': '1,2', 'helpers.py': 'def double(x): return 2 * x\n', 'in/a.txt': '' };
const CELLS = {
  load: 'visits = open("data/visits.csv").read().split(",")',
  count: 'count = len(visits)\nprint(count)',
  imports: 'from helpers import double',
  doubled: 'print(double(4))',
  listed: 'import glob\nprint(glob.glob("in/*.txt"))',
  n: 'n = 1',
  save: 'open("out.txt", "w").write(str(n))',
};
const HIDDEN = { jupyterlite_webmcp: { access: 'none' } };

async function runAll(cells = CELLS, files = FILES) {
  const stage = await openGate(cells, { files });
  await runCells(stage, Object.keys(cells));
  return stage;
}

function runCells({ notebook: { runner, document } }, cellIds, only = false) {
  const sources = new Map(cellIds.map((id) => [id, document.get(id).source]));
  return runner.start({ cellIds, only }, { sessionId: null, sources, alsoRuns: () => false }).done;
}

async function restart(stage, meanwhile = () => {}) {
  await stage.close();
  meanwhile();
  const again = await openGate({}, { again: stage });
  await again.notebook.runner.recall();
  return again;
}

/** The cells that are neither fresh nor unrun, each with the file or else the cell that is the cause. */
function marks({ notebook: { runner, document } }) {
  const marked = document.cells.flatMap(({ id }) => {
    const { state, cause } = runner.status(id);
    return ['fresh', 'unrun'].includes(state) ? [] : [[id, cause?.file ?? cause?.cellId ?? state]];
  });
  return Object.fromEntries(marked);
}

test('what changed while Sayso was off marks its readers and their dependents, with no kernel', async () => {
  const first = await runAll();
  const { write, folder } = first;
  const saved = first.notebook.runner.status('save');
  let stage = await restart(first, () => {
    for (const [path, text] of Object.entries({ ...FILES, 'in/other.csv': '' })) write(path, text);
  });
  expect(marks(stage)).toEqual({});
  expect(stage.notebook.runner.status('save')).toMatchObject({ state: 'unrun', lastMs: saved.lastMs });
  expect(stage.notebook.runner.plan({ cellIds: ['save'] }).cells.at(-1).did).toEqual([
    { kind: 'wrote', path: 'out.txt' },
  ]);
  expect(stage.notebook.runner.links('load').files).toEqual({ read: ['data/visits.csv'], written: [] });

  stage = await restart(stage, () => {
    write('data/visits.csv', '1;2');
    rmSync(join(folder, 'helpers.py'));
    write('in/b.txt', '');
    write(PATH, stage.read(PATH).replace('n = 1', 'n = 2'));
  });
  const others = { imports: 'helpers.py', doubled: 'helpers.py', listed: 'in/', n: 'edited', save: 'n' };
  expect(marks(stage)).toEqual({ load: 'data/visits.csv', count: 'data/visits.csv', ...others });
  expect(stage.notebook.kernel.info.status).toBe('off');
  await stage.notebook.runner.checkDisk();
  expect(stage.notebook.kernel.info.status).toBe('off');

  // The reader's next run doesn't bring the old output of its dependent up to date.
  await runCells(stage, ['load']);
  expect(marks(stage)).toEqual({ count: 'load', ...others });
  stage = await restart(stage);
  expect(marks(stage)).toEqual({ count: 'load', ...others });
  expect(stage.read(PATH)).not.toContain('sayso');
});

test('marks outlast a restart of the kernel, follow changes after it, and go with what caused them', async () => {
  const stage = await runAll();
  const { runner } = stage.notebook;
  stage.type('n', 'n = 2');
  await runner.restart();
  expect(marks(stage)).toEqual({ n: 'edited', save: 'n' });
  stage.type('n', 'n = 1');
  expect(marks(stage)).toEqual({});

  await runner.recall();
  stage.write('data/visits.csv', '1,2,3');
  await expect.poll(() => marks(stage)).toEqual({ load: 'data/visits.csv', count: 'data/visits.csv' });
  stage.write('data/visits.csv', '1,2');
  await expect.poll(() => marks(stage)).toEqual({});

  // The same code on the same bytes leaves its dependents as they are.
  await runCells(stage, ['load']);
  expect(marks(stage)).toEqual({});

  const cell = { ...stage.notebook.document.get('n'), id: 'new', source: 'visits.append(3)', executionCount: null };
  stage.change({ kind: 'insert', after: 'load', cell }, { kind: 'delete', cellId: 'imports' });
  expect(marks(stage)).toEqual({ count: 'new', doubled: 'stale' });
});

test('an output that another program has made anew is unmarked, though its count came out the same', async () => {
  const first = await runAll({ ran: 'print("old")', unrun: 'print("kept")' }, {});
  const stage = await restart(first, () =>
    first.write(PATH, first.read(PATH).replaceAll('old', 'new').replace('print(\\"kept', 'print(\\"other')),
  );
  expect(marks(stage)).toEqual({ unrun: 'edited' });
});

test('a restart in mid-run marks nothing for the cells that were still to run', async () => {
  const waits = 'import os, time\nwhile os.environ.get("WAIT"): time.sleep(0.01)';
  const stage = await runAll({ waits, a: 'a = [1]', b: 'print(a)' }, {});
  await stage.notebook.kernel.evaluate('__import__("os").environ.setdefault("WAIT", "1")');
  const done = runCells(stage, ['waits', 'a']);
  await expect.poll(() => stage.notebook.runner.status('waits').state).toBe('running');
  await Promise.all([stage.notebook.runner.restart(), done]);
  expect(marks(stage)).toEqual({});
});

test('of very many files that a cell read, one that changes is noticed', async () => {
  const files = Object.fromEntries(Array.from({ length: 260 }, (_, n) => [`in/${n}.txt`, 'x']));
  let stage = await runAll({ read: 'print(sum(len(open(f"in/{n}.txt").read()) for n in range(260)))' }, files);
  await expect.poll(() => JSON.stringify(stage.notebook.record.get('runs'))).toContain('until');
  stage = await restart(stage);
  expect(marks(stage)).toEqual({});
  stage = await restart(stage, () => stage.write('in/259.txt', 'y'));
  expect(marks(stage)).toEqual({ read: 'in/' });
});

test('a run of many quick cells is stored in few writes, and a damaged record only loses its marks', async () => {
  const cells = Object.fromEntries(Array.from({ length: 100 }, (_, n) => [`c${n}`, `v${n} = ${n}`]));
  const stage = await openGate(cells);
  const update = vi.spyOn(stage.notebook.record, 'update');
  await runCells(stage, Object.keys(cells));
  stage.type('c0', 'v0 = -1');
  await stage.close();
  expect(update.mock.calls.filter(([field]) => field === 'runs').length).toBeLessThan(50);

  const name = readdirSync(stage.home, { recursive: true }).find((each) => each.endsWith('.runs.jsonl'));
  const file = join(stage.home, name);
  expect(statSync(file).size).toBeGreaterThan(0);
  const logged = vi.spyOn(console, 'error').mockImplementation(() => {});
  const again = await restart(stage, () => writeFileSync(file, `${readFileSync(file)}\n{"cells":7}`));
  expect(marks(again)).toEqual({});
  expect(logged).toHaveBeenCalledWith(expect.stringContaining('record of runs'));
});

test('an agent is told the file behind a mark, what a cell did, and which exported outputs are out of date', async () => {
  const stage = await openGate(CELLS, { files: FILES });
  const agent = stage.agent('auto');
  const { results } = await agent.call('run_cells', { cellIds: Object.keys(CELLS) });
  expect(results.flatMap(({ did }) => did ?? [])).toEqual(['wrote out.txt']);
  const again = await restart(stage, () => stage.write('data/visits.csv', '1,2,3'));
  const { call } = again.agent('auto');
  const { cells } = await call('get_cells');
  expect(cells[1]).toMatchObject({ state: 'stale', causedBy: 'load', file: 'data/visits.csv' });
  expect(cells.at(-1)).toMatchObject({ state: 'unrun', did: 'wrote out.txt' });
  const { document } = await call('export_notebook');
  expect(document.match(/> Out of date.*\n\n```text\n.*/g)).toEqual([
    '> Out of date: data/visits.csv changed after it ran.\n\n```text\n2',
  ]);
});

test('a path that only hidden code knows is withheld, also after a restart', async () => {
  const cells = {
    secret: {
      source:
        'pay = open("salaries.csv").read()\nopen("payroll.txt", "w").close()\ndef dump(): open("ledger.txt", "w").close()',
      metadata: HIDDEN,
    },
    uses: 'print(len(pay))',
    calls: 'dump()',
    own: 'print(open("public.csv").read())',
  };
  const first = await runAll(cells, { 'salaries.csv': '1', 'public.csv': '1' });
  for (const path of ['salaries.csv', 'public.csv']) first.write(path, '22');
  await expect.poll(() => marks(first)).toMatchObject({ uses: 'salaries.csv', own: 'public.csv' });
  const expectWithheld = async (stage) => {
    const { call } = stage.agent('auto');
    const told = [await call('get_cells'), await call('get_outline'), await call('export_notebook')];
    expect(told[0].cells).toMatchObject([{ state: 'stale' }, { did: 'wrote a file' }, { file: 'public.csv' }]);
    expect(JSON.stringify(told)).not.toMatch(/salaries|payroll|ledger/);
  };
  await expectWithheld(first);
  const again = await restart(first);
  await expectWithheld(again);
  const ran = await again.agent('auto').call('run_cells', { cellIds: ['calls'] });
  expect(ran.results).toMatchObject([{ cellId: 'calls', did: 'wrote a file' }]);
  expect(JSON.stringify(ran)).not.toMatch(/salaries|payroll|ledger/);
});

test('a notebook that moves away from its files is stale at once', async () => {
  const stage = await runAll({ load: CELLS.load, count: CELLS.count });
  // The look that follows each run is over by then.
  for (const _ of [1, 2]) await stage.notebook.kernel.evaluate('__import__("time").sleep(0.2) or ""');
  await stage.workspace.files.rename(PATH, `in/${PATH}`);
  await expect.poll(() => marks(stage)).toMatchObject({ load: 'data/visits.csv', count: 'data/visits.csv' });
});

test('a database that takes in its log as the kernel ends has not changed, and one that is written later has', async () => {
  const make = 'import duckdb\ncon = duckdb.connect("d.duckdb")\ncon.execute("create table t as select 1");';
  const stage = await runAll({ make, read: 'print(con.sql("from t").fetchall())' }, {});
  const [{ runner }, file, ending] = [stage.notebook, join(stage.folder, 'd.duckdb'), Date.now() / 1000];
  await runner.restart();
  const marksIfWrittenAt = (seconds) => {
    appendFileSync(file, 'log');
    utimesSync(file, seconds, seconds);
    return runner.checkDisk().then(() => marks(stage));
  };
  expect(await marksIfWrittenAt(ending)).toEqual({});
  expect(await marksIfWrittenAt(ending + 3600)).toEqual({ read: 'd.duckdb' });
});

test("a change that is only in a database's log is noticed with no kernel, and a read is no change", async () => {
  const connect = 'import os, sqlite3\ncon = sqlite3.connect("d.db")';
  const read = `${connect}\nprint(con.execute("select * from t").fetchall())\ncon.close()`;
  const stage = await openGate({ read });
  // It ends as a kill does, so the database never takes in its log.
  const inOtherProgram = (sql) =>
    execFileSync(PYTHON, ['-c', `${connect}\ncon.executescript("${sql}")\nos._exit(0)`], { cwd: stage.folder });
  inOtherProgram('pragma journal_mode=wal; create table t(n); pragma wal_checkpoint(truncate)');
  await runCells(stage, ['read']);
  const again = await restart(stage, () => inOtherProgram('select * from t'));
  expect(marks(again)).toEqual({});
  inOtherProgram('insert into t values (1)');
  await expect.poll(() => marks(again)).toEqual({ read: 'd.db' });
  expect(marks(await restart(again))).toEqual({ read: 'd.db' });
});

test("after a restart, a cell's file that another program has changed is made again for its reader", async () => {
  const stage = await runAll({ save: 'open("n.txt", "w").write("1");', read: 'print(open("n.txt").read())' }, {});
  const { runner } = stage.notebook;
  await runner.restart();
  expect(runner.plan({ cellIds: ['read'] }).cells).toMatchObject([{ cellId: 'read' }]);
  stage.write('n.txt', '99');
  await runner.checkDisk();
  expect(runner.plan({ cellIds: ['read'] }).cells).toMatchObject([
    { cellId: 'save', role: 'first' },
    { cellId: 'read' },
  ]);
});
