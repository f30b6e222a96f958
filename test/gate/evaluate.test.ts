import { expect, test, vi } from 'vitest';
import { Scratch } from '../../src/core/running/scratch.ts';
import { openGate, PATH } from '../support/gate.ts';

const CELLS = {
  make: 'xs = [1, 2, 3]\nn = 5',
  use: 'print(sum(xs) + n)',
  write: 'open("made.txt", "w").close()',
  read: 'print(open("given.txt").read(), repr(open("made.txt").read()))',
};
const textOf = ({ outputs }) => outputs.map(({ text }) => text).join('');
const idsOf = ({ results }) => results.map(({ cellId }) => cellId);

test('evaluated code asks like a run, and leaves the notebook and the kernel as they were', async () => {
  const world = await openGate(CELLS, { files: { 'given.txt': 'one' } });
  const { runner, document } = world.notebook;
  const states = () => world.order().map((id) => runner.status(id).state);
  const asking = world.agent();
  const { card, result } = await asking.send('evaluate', { source: 'len(xs)' });
  expect(card.question).toContain('len(xs)');
  expect(card.subject.plan.cells).toMatchObject([
    { cellId: 'make', role: 'first' },
    { source: 'len(xs)', role: 'named', isScratch: true },
  ]);
  world.answer(card);
  expect(await result).toMatchObject({ status: 'ok', outputs: [{ text: '3' }], results: [{ cellId: 'make' }] });
  expect(asking.steps().at(-1)).toMatchObject({ status: 'done', output: '3' });
  const denied = await asking.send('evaluate', { source: 'open("never.txt", "w")' });
  world.deny(denied.card);
  expect(await denied.result).toMatchObject({ status: 'denied', cellId: null });
  expect(() => world.read('never.txt')).toThrow();

  const agent = world.agent('auto');
  const evaluate = (source, rest) => agent.call('evaluate', { source, ...rest });
  await agent.call('run_cells', { startIndex: 1 });
  await world.notebook.save();
  const [before, file] = [document.notebook, world.read(PATH)];

  expect(textOf(await evaluate('n = 100\nfresh = 1\nprint(n)'))).toBe('100\n');
  const { variables } = await agent.call('get_variables');
  expect(variables.map(({ name }) => name).sort()).toEqual(['n', 'xs']);
  expect(await evaluate('n')).toMatchObject({ outputs: [{ text: '5' }], results: [] });
  const failed = await evaluate('xs.append(10)\nfresh');
  expect(failed).toMatchObject({ status: 'error', outputs: [{ ename: 'NameError' }] });
  expect(failed.reason).toBeUndefined();
  expect(agent.steps().at(-1)).toMatchObject({ status: 'failed', note: expect.stringContaining('The code failed.') });
  expect([document.notebook === before, world.notebook.dirty, world.read(PATH)]).toEqual([true, false, file]);
  expect([states(), agent.turns()]).toEqual([['fresh', 'fresh', 'fresh', 'fresh'], []]);

  expect(idsOf(await agent.call('run_cells', { cellIds: ['use'] }))).toEqual(['make', 'use']);
  expect(document.get('use').outputs).toMatchObject([{ text: '11\n' }]);

  for (const name of ['given.txt', 'made.txt']) {
    await evaluate(`with open("${name}", "w") as f: f.write("two")`);
    expect(runner.status('read')).toMatchObject({ state: 'stale', cause: { file: name } });
    await agent.call('run_cells', { startIndex: 2 });
  }

  expect(await evaluate('input("Name?")')).toMatchObject({
    status: 'aborted',
    reason: expect.stringContaining('asked for input'),
  });
  const waits = 'import os, time\nprint("begun", flush=True)\nwhile not os.path.exists("go"): time.sleep(0.01)\n7';
  expect(await evaluate(waits, { waitSeconds: 0 })).toMatchObject({ status: 'running' });
  const begun = () =>
    vi.waitFor(async () => expect(textOf(await agent.call('wait', { waitSeconds: 0 }))).toBe('begun\n'), 60_000);
  await begun();
  await world.gate.stop(agent.session);
  expect(await agent.call('wait')).toMatchObject({ status: 'aborted' });
  await evaluate(waits, { waitSeconds: 0 });
  await begun();
  world.write('go', '');
  expect(textOf(await agent.call('wait'))).toBe('begun\n7');
  expect((await agent.call('get_variables')).variables).toHaveLength(2);
});

test('a name that scratch code rebinds or deletes comes back with no run, whatever its size and its cell’s state', async () => {
  const world = await openGate({ big: 'import numpy as np\nbig = np.zeros(40_000_000)', xs: 'xs = [1]' });
  await world.run({ cells: 'all' }).run.done;
  const agent = world.agent('auto');
  for (const source of ['big = big[:5]', 'big = None', 'del big, xs']) {
    await agent.call('evaluate', { source });
    const after = await agent.call('evaluate', { source: 'len(big), xs' });
    expect(after, source).toMatchObject({ outputs: [{ text: '(40000000, [1])' }], results: [] });
  }

  // The person's look answers no card, and runs none of the code that one waits on.
  const { card } = await world.agent('ask').edit('xs', 'xs = [2]', { run: true });
  for (const round of [1, 2]) {
    const scratch = new Scratch('print(xs)\nxs = 0');
    await world.run({ cells: [], scratch }).run.done;
    expect(textOf(scratch.flush()), `round ${round}`).toBe('[1]\n');
  }
  expect(world.gate.cards.all.map(({ id }) => id)).toEqual([card.id]);
});

test('evaluated code is refused in Plan and in a read-only notebook, and must be code of a size', async () => {
  const world = await openGate(CELLS);
  const source = 'n';
  expect(await world.agent('plan').call('evaluate', { source })).toMatchObject({ error: 'PLAN_MODE' });
  const agent = world.agent('auto');
  for (const bad of [' \n', '#'.repeat(300_000)])
    expect(await agent.call('evaluate', { source: bad })).toMatchObject({ error: 'INVALID_ARGUMENT' });
  world.change({ kind: 'metadata', metadata: { jupyterlite_webmcp: { notebookAccess: 'read' } } });
  expect(await agent.call('evaluate', { source })).toMatchObject({ error: 'NOTEBOOK_ACCESS_DENIED' });
  expect(world.count('make')).toBeNull();
});

test('a traceback of evaluated code quotes that code, and no hidden cell', async () => {
  const world = await openGate({ secret: 'def f():\n    return {}["hunter2"]', plain: 'm = 1' });
  world.change({ kind: 'update', cellId: 'secret', fields: { metadata: { jupyterlite_webmcp: { access: 'none' } } } });
  const result = await world.agent('auto').call('evaluate', { source: 'looked = f()' });
  expect(result).toMatchObject({ status: 'error', outputs: [{ traceback: expect.stringContaining('looked = f()') }] });
  expect(JSON.stringify(result)).not.toMatch(/hunter2|secret/);
});

test('restart and run all is one card, with the cells that a new kernel needs', async () => {
  const world = await openGate({ a: 'a = 1', b: 'print(a)', c: 'c = 3' });
  world.change({ kind: 'update', cellId: 'a', fields: { metadata: { jupyterlite_webmcp: { access: 'read' } } } });
  await world.run({ cells: 'all' }).run.done;
  const agent = world.agent();
  const { card, result } = await agent.send('run_cells', { restart: true });
  expect(card.question).toMatch(/^Restart the kernel and run/);
  expect(card.subject.plan.cells.map(({ role }) => role)).toEqual(['first', 'named', 'named']);
  await world.run({ cells: ['c'] }).run.done;
  expect([world.count('c'), world.gate.cards.all.length]).toEqual([4, 1]);

  world.answer(world.gate.cards.all[0]);
  expect(await result).toMatchObject({ status: 'ok' });
  expect(world.order().map(world.count)).toEqual([1, 2, 3]);
});
