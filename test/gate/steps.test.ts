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
    { status: 'done', note: "Then b failed. NameError: name 'a' is not defined" },
    { status: 'failed', note: "b failed. NameError: name 'a' is not defined" },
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
