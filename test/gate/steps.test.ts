import { expect, test } from 'vitest';
import { openGate } from '../support/gate.ts';
import { WAITING_CELL } from '../support/workspace.ts';

test('a step that did what it asked has not failed because a dependent raised, and names that cell', async () => {
  const world = await openGate({ a: 'a = 1', b: 'b = a + 1' });
  await world.run({ cells: 'all' }).run.done;
  const agent = world.agent('auto');
  await agent.call('delete_cell', agent.guard('a'));
  await agent.call('run_cells', { cellIds: ['b'] });
  expect(agent.steps()).toMatchObject([
    { status: 'done', note: "Then “b” failed. NameError: name 'a' is not defined" },
    { status: 'failed', note: "“b” failed. NameError: name 'a' is not defined" },
  ]);
});

test.for([undefined, 0])(
  'a step lasts as long as its run, and says that it was stopped: wait %s',
  async (waitSeconds) => {
    const world = await openGate({ slow: WAITING_CELL });
    const agent = world.agent('auto');
    const call = agent.call('run_cells', { cellIds: ['slow'], waitSeconds });
    await expect.poll(() => world.notebook.document.get('slow').outputs.length).toBe(1);
    if (waitSeconds === 0) await call;
    expect(agent.steps()).toMatchObject([{ status: 'running' }]);
    await world.gate.stop(agent.session);
    await expect.poll(agent.steps).toMatchObject([{ status: 'stopped', output: expect.stringContaining('before') }]);
  },
);

test('the agent hears why its run failed when the cell that failed is hidden from it', async () => {
  const hidden = { source: 'key = 1 / 0', metadata: { jupyterlite_webmcp: { access: 'none' } } };
  const world = await openGate({ hidden, use: 'print(key)' });
  const payload = await world.agent('auto').call('run_cells', { cellIds: ['use'] });
  expect(payload).toMatchObject({ status: 'error', results: [], reason: 'Another cell had to run first, and failed.' });
});

test('a card to run a cell that the person turns into markdown is denied, with the reason', async () => {
  const world = await openGate({ a: 'a = 1' });
  const agent = world.agent();
  const { result } = await agent.send('run_cells', { cellIds: ['a'] });
  world.change({ kind: 'update', cellId: 'a', fields: { type: 'markdown' } });
  expect(await result).toMatchObject({ status: 'denied', reason: expect.stringContaining('no longer code') });
  expect(agent.steps()).toMatchObject([{ title: 'Run a' }]);
});

test("a denial by Sayso tells the agent what to do next, and the person's step only what happened", async () => {
  const world = await openGate({ a: 'a = 1' });
  const agent = world.agent();
  const { result } = await agent.edit('a', 'a = 2');
  agent.session.setMode('plan');
  expect((await result).reason).toContain('jupyter_propose_plan');
  expect(agent.steps()[0].answer).toEqual({ kind: 'denied', by: 'sayso', reason: 'The session was switched to Plan.' });
});

test("a step's report stays short whatever the run, and a turn's is net", async () => {
  const many = Object.fromEntries(Array.from({ length: 45 }, (_, index) => [`c${index}`, `print(n + ${index})`]));
  const world = await openGate({ n: 'n = 1', ...many, last: 'ratio = 1 / n if n else float("nan")' });
  await world.run({ cells: 'all' }).run.done;
  const agent = world.agent('auto');
  const edit = (source, run) => agent.call('update_cell', { ...agent.guard('n'), source, run });
  await edit('n = 0', true);
  const [{ report }] = agent.steps();
  expect(report).toMatchObject({ outputs: { changed: 45 }, more: 7, rows: { length: 40 } });
  expect(report.rows.at(-1).warnings).toMatchObject([{ kind: 'not-finite', cellId: 'last' }]);
  const { before, after } = report.rows[0].kept;
  expect([before, after].map((key) => agent.session.shelf.read(key)[0].text)).toEqual(['1\n', '0\n']);

  await edit('n = 2 - 1', true);
  expect(agent.turns()[0].report).toMatchObject({ rows: [], outputs: { same: 45 }, outdated: 0 });
  await edit('n = 3', false);
  expect(agent.turns()[0].report.outdated).toBeGreaterThan(0);
});

test('an old warning above does not account for a new loss after an undo', async () => {
  const load = 'import pandas as pd\ndf = pd.DataFrame({"n": range(10)})';
  const world = await openGate({
    load,
    low: 'low = df[df.n >= 0]',
    least: 'least = 0',
    kept: 'kept = low[low.n >= least]',
  });
  await world.run({ cells: 'all' }).run.done;
  const agent = world.agent('auto');
  const edit = (id, source) => agent.call('update_cell', { ...agent.guard(id), source, run: true });
  await edit('low', 'low = df[df.n >= 1]');
  await edit('least', 'least = 1');
  await world.restore(agent.session, agent.steps().at(-1));
  expect(world.notebook.document.get('least').source).toBe('least = 0');
  expect((await edit('least', 'least = 2')).effects.warnings).toMatchObject([{ kind: 'rows-lost', cellId: 'kept' }]);
});

test('the first edit of a notebook that last ran elsewhere is warned of, and vouches for no output below', async () => {
  const saved = (source, text, execution_count) => {
    const result = { output_type: 'execute_result', execution_count, data: { 'text/plain': text }, metadata: {} };
    return { source, execution_count, outputs: text ? [result] : [] };
  };
  const world = await openGate({
    load: saved('rows = [{"n": n} for n in range(20)]\nlen(rows)', '20', 7),
    pick: saved('rows = rows[:]', '', 8),
    count: saved('len(rows)', '20', 9),
  });
  const agent = world.agent('auto');
  const { effects } = await agent.call('update_cell', { ...agent.guard('pick'), source: 'rows = rows[5:]', run: true });
  expect(effects.warnings).toMatchObject([{ kind: 'rows-lost', before: 20, after: 15, mayBeOld: true }]);
  for (const { report } of [...agent.steps(), ...agent.turns()])
    expect(report).toMatchObject({ outputs: { same: 1 }, outdated: 1 });

  // What ran first shows just what it showed before, so it is none the worse for an Undo.
  await world.restore(agent.session, agent.steps()[0]);
  expect(world.notebook.runner.status('load').state).toBe('fresh');
});
