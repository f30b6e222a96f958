import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { SessionStore } from '../../src/server/sessions/session-store.ts';
import { folderHome } from '../../src/server/storage/home.ts';
import { openGate } from '../support/gate.ts';
import { printed, WAITING_CELL } from '../support/workspace.ts';

async function inAuto(cells, options) {
  const world = await openGate(cells, options);
  const agent = world.agent('auto');
  const { document, runner, kernel } = world.notebook;
  const stepOf = (id) => agent.steps().find((step) => step.id === id);
  /** Makes a call, and gives the id of its step. */
  const step = async (tool, input) => {
    await agent.call(tool, { run: true, ...input });
    return agent.steps().at(-1).id;
  };
  const undo = async (id, how) => {
    await world.restore(agent.session, { id }, how);
    return stepOf(id)?.undo;
  };
  return {
    ...world,
    ...agent,
    step,
    undo,
    undoOf: (id) => stepOf(id).undo,
    redo: (id, how) => undo(id, { ...how, redo: true }),
    rewrite: (cellId, source, rest) => step('update_cell', { ...agent.guard(cellId), source, ...rest }),
    runAll: () => world.run({ cells: 'all' }).run.done,
    shown: () => document.cells.map(({ outputs }) => printed(outputs).trim()),
    notFresh: () => world.order().flatMap((id) => (runner.status(id).state === 'fresh' ? [] : id)),
    /** Asks the kernel itself, so that nothing is made again first. */
    held: (expression) => kernel.evaluate(`str((${expression}))`),
  };
}

const ANALYSIS = {
  setup: 'import pandas as pd, matplotlib.pyplot as plt',
  load: 'df = pd.DataFrame({"a": [1, 2, 3, 4]})',
  clean: 'df["b"] = df.a * 2',
  pick: 'big = df[df.a > 1]',
  show: 'print(len(big), df.b.sum())',
  plot: 'fig, ax = plt.subplots(figsize=(1, 1))\nax.plot(big.a);',
};

test('Undo and Redo bring back code, outputs and the very objects, and run nothing', async () => {
  const world = await inAuto(ANALYSIS);
  const { document } = world.notebook;
  const state = async () => [document.cells, await world.held('id(df), id(big), list(df), df.sum().sum()')];
  await world.runAll();
  const first = await state();

  // The cell that loads has to run first for the second of these, and makes the same version of `df` again.
  for (const [cellId, source] of [
    ['load', ANALYSIS.load.replace('3, 4', '3')],
    ['clean', 'df["b"] = df.a * 3'],
    ['pick', 'big = df[df.a > 3]'],
  ]) {
    const step = await world.rewrite(cellId, source);
    const second = await state();
    const count = await world.held('get_ipython().execution_count');
    for (const _ of ['once', 'again']) {
      expect(await world.undo(step)).toEqual({ status: 'undone', canRedo: true, notes: [] });
      expect([await state(), world.notFresh()]).toEqual([first, []]);
      expect(await world.redo(step)).toEqual({ status: 'ready' });
      expect([await state(), world.notFresh()]).toEqual([second, []]);
    }
    await world.undo(step);
    expect(await world.held('get_ipython().execution_count')).toBe(count);
  }
  expect((await world.call('get_context')).notices).toEqual([expect.stringMatching(/undid one of your steps.*pick/)]);

  // What is back serves the next run, which is compared with it.
  const { results, effects } = await world.call('run_cells', { cellIds: ['pick'] });
  expect([results[0].cellId, effects.warnings ?? []]).toEqual(['pick', []]);

  // A change in place can't be taken back.
  const before = document.cells.map(({ outputs }) => outputs);
  const inPlace = await world.step('insert_cell', { source: 'df["b"] += 1', referenceCellId: 'pick' });
  expect((await world.undo(inPlace)).notes).toEqual(['The kernel has to make “df” again, so some cells are stale.']);
  expect([document.cells.map(({ outputs }) => outputs), world.notFresh()]).toEqual([before, ['clean', 'show']]);
  await world.redo(inPlace);
  expect([world.notFresh(), await world.held('df.b.sum()')]).toEqual([[], '24']);
  await world.undo(inPlace);
  await world.run({ cells: 'stale' }).run.done;
  expect([world.notFresh(), world.shown()[4]]).toEqual([[], '3 20']);
});

test('an early step is undone without the later ones, and Restore takes back what is left', async () => {
  const world = await inAuto({ a: 'a = 1', show: 'print(a)', gone: 'g = [7]', use: 'print(g)' });
  await world.runAll();
  const start = world.notebook.document.cells;
  const bad = await world.rewrite('a', 'a = 2');
  const good = await world.step('insert_cell', { source: 'z = 5\nprint(z)', referenceCellId: 'use' });
  const built = await world.step('insert_cell', { source: 'print(a + 10)', referenceCellId: 'use' });
  const deletion = await world.step('delete_cell', { ...world.guard('gone'), run: undefined });
  await world.undo(deletion);
  expect([await world.held('g'), world.notFresh()]).toEqual(['[7]', []]);

  await world.undo(bad);
  expect(world.shown()).toEqual(['', '1', '', '[7]', '12', '5']);
  expect([world.notFresh(), await world.held('a')]).toEqual([[world.order()[4]], '1']);
  const [turn] = world.turns();
  expect(turn.cells.map(({ change }) => change)).toEqual(['added', 'added']);

  const between = world.notebook.document.cells;
  await world.undo(turn.id);
  expect([world.notebook.document.cells, await world.held('"z" in globals()')]).toEqual([start, 'False']);
  expect([bad, good, built].map(world.undoOf)).toMatchObject([
    { status: 'undone', canRedo: false },
    { status: 'restored' },
    { status: 'restored' },
  ]);
  await world.redo(turn.id);
  expect([world.notebook.document.cells, await world.held('z')]).toEqual([between, '5']);
  await world.redo(bad);
  expect([world.shown(), world.notFresh()]).toEqual([['', '2', '', '[7]', '12', '5'], []]);

  // Behind a run, the cells come back at once, and the values before the next run.
  await world.step('insert_cell', { source: WAITING_CELL, waitSeconds: 0 });
  await world.undo(bad);
  expect(world.shown()[1]).toBe('1');
  const { run } = world.run({ cells: ['show'] });
  world.write('go', '');
  await run.done;
  expect([run.ran.map(({ cellId }) => cellId), world.shown()[1]]).toEqual([['show'], '1']);
});

test('a conflict stops an Undo or a Redo, names the cell and its notebook, and offers the rest', async () => {
  const world = await inAuto({ a: 'a = 1', b: 'b = 1', c: 'c = 1' });
  const changes = ['a', 'b', 'c'].map((id) => ({ type: 'update', ...world.guard(id), source: `${id} = 2` }));
  const step = await world.step('apply_changes', { changes, run: false });
  await world.rewrite('a', 'a = 3', { run: false });
  world.type('c', 'c = 1');
  const sources = () => world.order().map(world.source).join();
  expect(await world.undo(step)).toEqual({
    status: 'ready',
    conflict: '“a” has changed since this step, in book.ipynb. Nothing was undone.',
    offersRest: true,
  });
  expect(sources()).toBe('a = 3,b = 2,c = 1');
  await world.undo(step, { rest: true });
  expect(sources()).toBe('a = 3,b = 1,c = 1');
  expect(world.turns()[0].cells).toMatchObject([{ cellId: 'a', before: 'a = 1', after: 'a = 3' }]);

  world.type('b', 'b = "mine"');
  expect((await world.redo(step)).conflict).toBe('“b” has changed since the Undo, in book.ipynb. Nothing was redone.');
  await expect(world.undo('no such step')).rejects.toThrow('no such turn or step');
});

test('files go back and forth with their step, and what stays done is said', async () => {
  const write = (text) => `open("out.txt", "w").write("${text}");`;
  const world = await inAuto({ write: write('old'), read: 'print(open("out.txt").read())' });
  await world.runAll();
  const more = 'import subprocess\nsubprocess.run(["true"])\nopen("new.txt", "w").close()';
  const step = await world.rewrite('write', `${more}\n${write('newer')}`);
  const state = () => [world.read('out.txt'), existsSync(join(world.folder, 'new.txt')), world.shown()[1]];
  for (const _ of ['once', 'again']) {
    expect((await world.undo(step)).notes).toEqual(['It ran a program, which can’t be taken back.']);
    expect([state(), world.notFresh()]).toEqual([['old', false, 'old'], []]);
    expect(world.notebook.runner.status('write').did).toEqual([{ kind: 'wrote', path: 'out.txt' }]);
    await world.redo(step);
    expect([state(), world.notFresh()]).toEqual([['newer', true, 'newer'], []]);
  }
  world.write('out.txt', 'mine');
  expect((await world.undo(step)).notes).toContain('Not put back: out.txt has been changed since.');
  expect([world.read('out.txt'), world.notFresh()]).toEqual(['mine', ['write', 'read']]);
});

test('after a restart of Sayso, a step is undone and another redone, with their outputs and files', async () => {
  const world = await inAuto({ a: 'a = 1', show: 'print(a)', other: 'print("x")' });
  const store = new SessionStore(world.folder, world.sessions);
  world.sessions.add(world.session);
  await world.runAll();
  const standing = await world.rewrite('a', 'a = 2\nopen("made.txt", "w").close()');
  const undone = await world.rewrite('other', 'print("y")');
  await world.undo(undone);
  store.flush();
  await world.close();

  const again = await openGate({}, { again: world });
  new SessionStore(again.folder, again.sessions).load();
  const session = again.sessions.get(world.session.id);
  expect([standing, undone].map((id) => session.stepOf(id).undo)).toEqual([standing, undone].map(world.undoOf));
  await again.restore(session, { id: standing });
  await again.restore(session, { id: undone }, { redo: true });
  const { document, runner } = again.notebook;
  expect(document.cells.map(({ id, source, outputs }) => [source, printed(outputs), runner.status(id).state])).toEqual([
    ['a = 1', '', 'unrun'],
    ['print(a)', '1\n', 'unrun'],
    ['print("y")', 'y\n', 'unrun'],
  ]);
  expect(existsSync(join(again.folder, 'made.txt'))).toBe(false);
});

test('kept values give way to del and to the limit, and hold no file open', async () => {
  const blob = (megabytes) => `x = Blob(${megabytes} << 20)`;
  const world = await inAuto({
    setup: `import weakref
class Blob(bytearray):
    def __init__(self, size):
        super().__init__(size)
        weakref.__dict__.setdefault("made", []).append(weakref.ref(self))`,
    make: blob(2),
    alias: 'holder = [x]',
    log: 'log = [open("log.txt", "w")]\nlog[0].write("flushed");',
  });
  const alive = () => world.held('[len(each()) >> 20 for each in weakref.made if each() is not None]');
  const append = async (source) => {
    await world.step('insert_cell', { source, referenceCellId: world.order().at(-1) });
    await world.step('insert_cell', { source: 'pass' });
  };
  await world.runAll();
  await world.rewrite('log', 'log = []');
  await world.rewrite('alias', 'holder = []');
  expect(world.read('log.txt')).toBe('flushed');

  const steps = [];
  for (const megabytes of [100, 101, 102, 3]) steps.push(await world.rewrite('make', blob(megabytes)));
  await world.rewrite('alias', 'holder = [x]');
  await world.rewrite('alias', 'holder = 0');
  expect(await alive()).toBe('[101, 102, 3]');
  for (const step of steps.toReversed().slice(0, 2)) await world.undo(step);
  expect([await world.held('len(x) >> 20'), world.notFresh()]).toEqual(['101', []]);
  expect((await world.undo(steps[1])).notes).toEqual(['The kernel has to make “x” again, so some cells are stale.']);
  expect(world.notFresh()).toEqual(['make']);
  for (const step of steps.slice(1)) await world.redo(step);
  await append('del x');
  expect(await alive()).toBe('[]');
});

test("a turn's report leaves out a step that is undone, and large earlier outputs are stored once", async () => {
  const first = await openGate({ n: 'n = 1', long: 'print("line", str(n) * 5000)', other: 'print(2)' });
  const store = new SessionStore(first.folder, first.sessions);
  const { session, call, guard, turns } = first.agent('auto');
  const rewrite = (cellId, source) => call('update_cell', { ...guard(cellId), source, run: true });
  await first.run({ cells: 'all' }).run.done;
  await rewrite('other', 'print(1 + 1)');
  await rewrite('n', 'n = 2');
  const { id } = session.entries.findLast(({ kind }) => kind === 'step');
  expect(turns()[0].report.outputs).toEqual({ same: 1, changed: 1 });
  await first.restore(session, { id });
  expect(turns()[0].report.outputs).toEqual({ same: 1 });
  await first.restore(session, { id }, { redo: true });
  expect(turns()[0].report.outputs).toEqual({ same: 1, changed: 1 });

  session.endTurn();
  store.flush();
  await first.workspace.close();
  const stored = join(folderHome(first.folder), 'sessions', session.id);
  expect(readFileSync(`${stored}.jsonl`, 'utf8')).not.toMatch(/1{100}|2{100}/);
  expect(readdirSync(`${stored}.outputs`)).toHaveLength(2);

  const later = await inAuto({}, { again: first });
  new SessionStore(later.folder, later.sessions).load();
  await later.restore(later.sessions.get(session.id), { id });
  expect(later.shown()[1]).toBe(`line ${'1'.repeat(5000)}`);
  expect(later.sessions.get(session.id).entries.find(({ kind }) => kind === 'changes').report).toBeUndefined();
});

test('a step that only runs code can be undone if it changed a file or has a warning', async () => {
  const world = await inAuto({ make: 'x = 1.0', show: 'print(x)' });
  const call = async (tool, input) => {
    await world.call(tool, input);
    return world.steps().at(-1).id;
  };
  world.write('raw.csv', 'mine');
  const plain = await call('run_cells', { cellIds: ['make', 'show'] });
  const look = await call('evaluate', { source: 'open("raw.csv", "w").close()' });
  expect([plain, look].map(world.undoOf)).toEqual([undefined, { status: 'ready' }]);

  const edit = await world.rewrite('make', 'x = float("nan")', { run: false });
  const run = await call('run_cells', { cellIds: ['make'] });
  // The edit goes and comes with its run, and can also come back alone.
  await world.undo(run);
  expect([world.shown()[1], world.notFresh(), await world.held('x')]).toEqual(['1.0', [], '1.0']);
  await world.redo(edit);
  expect([world.shown()[1], world.notFresh()]).toEqual(['1.0', ['make', 'show']]);
  await world.undo(edit);
  await world.redo(run);
  expect([world.shown()[1], world.notFresh(), await world.held('x')]).toEqual(['nan', [], 'nan']);

  // The turn's card no longer warns of code that has gone.
  await world.rewrite('show', 'print( x )', { run: false });
  const warnings = () => world.turns()[0].report.rows.flatMap((row) => row.warnings);
  expect(warnings()).toHaveLength(1);
  await world.undo(edit);
  expect(warnings()).toEqual([]);

  // Restore goes back to the turn's first edit, so a step before that keeps its button.
  await world.undo(world.turns()[0].id);
  expect([world.undoOf(look), world.read('raw.csv')]).toEqual([{ status: 'ready' }, '']);
  await world.undo(look);
  expect(world.read('raw.csv')).toBe('mine');
  await world.redo(look);
  expect(world.read('raw.csv')).toBe('');
});

test('an output of an undone step does not come back when the step after it is taken back', async () => {
  const world = await inAuto({ a: 'a = 1', b: 'b = 10', show: 'print(a + b)' });
  await world.runAll();
  for (const takesBack of [(step) => step, () => world.turns().at(-1).id]) {
    const first = await world.rewrite('a', 'a = 2');
    const second = await world.rewrite('b', 'b = 20');
    await world.undo(first);
    await world.undo(takesBack(second));
    expect([world.shown()[2], world.notFresh()]).toEqual(['11', []]);
  }
});
