import { expect, test, vi } from 'vitest';
import { Connection } from '../../src/server/mcp/connection.ts';
import { notebookText } from '../support/folder.ts';
import { openGate, PATH } from '../support/gate.ts';

const SLOW = 'import time\nprint("begun", flush=True)\nfor _ in range(6000): time.sleep(0.1)\nslow = 1';
const CELLS = { slow: SLOW, after: 'after = slow + 1', other: 'other = 2' };

const begun = ({ document }) =>
  vi.waitFor(() => expect(JSON.stringify(document.get('slow').outputs)).toContain('begun'), { timeout: 60_000 });

test('Stop ends every run that the session started, in every notebook, and no one else’s', async () => {
  const world = await openGate(CELLS, { files: { 'second.ipynb': notebookText(CELLS) } });
  const second = await world.workspace.open('second.ipynb');
  const agent = world.agent('auto');
  await agent.call('run_cells', { cellIds: ['after'], waitSeconds: 0, notebookPath: PATH });
  const waited = agent.call('run_cells', { cellIds: ['after'], notebookPath: 'second.ipynb' });
  await Promise.all([begun(world.notebook), begun(second)]);
  const persons = world.run({ cells: ['other'] }).run;
  const [first] = world.notebook.runner.runs;
  expect(agent.session.summary.running).toBe(true);

  await world.gate.stop(agent.session);
  expect(await waited).toMatchObject({ status: 'aborted', notices: [expect.stringContaining('pressed Stop')] });
  await persons.done;
  expect([first.status, persons.status]).toEqual(['aborted', 'ok']);
  expect([world.count('after'), second.document.get('after').executionCount]).toEqual([null, null]);
  expect(agent.session.summary).toMatchObject({ running: false, activity: 'idle' });
});

test('Stop withdraws the session’s cards, and its calls that are still on their way', async () => {
  const world = await openGate({ a: 'a = 1', b: 'b = 2', c: 'c = 3', d: 'd = 4' });
  const [agent, other] = [world.agent(), world.agent()];
  const [waiting, allowed, others] = [
    await agent.edit('a', 'a = 5'),
    await agent.edit('b', 'b = 5'),
    await other.edit('c', 'c = 5'),
  ];
  const coming = agent.call('update_cell', { ...agent.guard('d'), source: 'd = 5' });
  world.answer(allowed.card);
  await world.gate.stop(agent.session);

  for (const result of [waiting.result, allowed.result, coming])
    expect(await result).toMatchObject({ error: 'ABORTED' });
  expect(world.gate.cards.all).toEqual([others.card]);
  expect(['a', 'b', 'd'].map(world.source)).toEqual(['a = 1', 'b = 2', 'd = 4']);
  expect((await agent.edit('a', 'a = 6')).card).toBeDefined();
});

test('a chat agent’s call that comes over MCP after its turn was stopped does nothing', async () => {
  const world = await openGate({ a: 'a = 1' });
  const chat = { session: world.agent('auto').session, turnSignal: () => AbortSignal.abort() };
  const connection = new Connection({ kind: 'temporary', chat }, world.gate, world.sessions);
  const { structuredContent } = await connection.call('jupyter_insert_cell', { source: 'b = 2', run: true }, {});
  expect([structuredContent.error, world.order()]).toEqual(['ABORTED', ['a']]);
});
