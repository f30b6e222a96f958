import { expect, test, vi } from 'vitest';
import { withSetting } from '../../src/core/notebook/cell.ts';
import { openGate, PATH, untilAsked } from '../support/gate.ts';
import { printed } from '../support/workspace.ts';

const CELLS = {
  load: 'import os, time, pandas as pd\nraw = pd.DataFrame({"site": pd.Categorical(["Georgetown", "Leeds", "Leeds"])})',
  pick: 'df = raw.copy()',
  show: 'print(len(df))',
};
const LOSSY = 'df = raw[raw.site != "Georgetown"]';
const slowly = (name) => `while not os.path.exists("${name}"): time.sleep(0.01)\n${LOSSY}`;

// One test, as they share a kernel. Each part leaves the notebook as it found it.
test('with Stop me if data is lost, a warning holds the agent until the person keeps the step or undoes it', async () => {
  const world = await openGate(CELLS);
  const agent = world.agent('auto');
  const { session } = agent;
  const { gate, notebook } = world;
  await world.run({ cells: 'all' }).run.done;
  const start = notebook.document.cells;
  const lose = (rest, options) =>
    agent.send('update_cell', { ...agent.guard('pick'), source: LOSSY, run: true, ...rest }, options);
  const lastStep = () => agent.steps().findLast(({ undo }) => undo);
  const undo = () => world.restore(session, lastStep());
  const expectAsAtFirst = async () =>
    expect([notebook.document.cells, await notebook.kernel.evaluate('str(len(df))'), gate.cards.all]).toEqual([
      start,
      '3',
      [],
    ]);
  const nextCard = async (cause) => (await untilAsked(gate, session, () => new Promise(cause))).card;

  // It is off at first.
  expect((await lose()).card).toBeUndefined();
  await undo();
  session.update({ stopsOnLoss: true });
  expect((await lose({ source: 'df = raw.copy() # harmless' })).card).toBeUndefined();
  await undo();

  // Undo is a denial. A read passes meanwhile, and a change that was sent with it waits.
  const asking = lose();
  const sending = agent.send('insert_cell', { source: 'print(len(df))', run: true });
  const { card, result } = await asking;
  expect(card).toMatchObject({
    question: 'Keep this?',
    acceptLabel: 'Keep',
    always: null,
    subject: { warnings: expect.arrayContaining([expect.objectContaining({ kind: 'rows-lost', cellId: 'pick' })]) },
  });
  expect((await agent.call('get_cells')).cells).toHaveLength(3);
  world.deny(card, 'Keep all sites.');
  const denial = await result;
  expect(denial).toMatchObject({ status: 'denied', code: 'PROPOSAL_DENIED', cellId: 'pick', undone: true });
  expect(denial.reason).toMatch(/df.* 3 → 2 rows.*Keep all sites\.$/);
  expect(denial.reason).not.toContain('Georgetown');
  expect((await (await sending).result).results).toMatchObject([{ outputSummary: '3\n' }]);
  await undo();
  await expectAsAtFirst();

  // Keep gives the call its result.
  const kept = await lose();
  world.answer(kept.card);
  expect(await kept.result).toMatchObject({ proposalId: kept.card.id, effects: { warnings: expect.anything() } });
  expect([printed(notebook.document.get('show').outputs), lastStep().answer]).toEqual(['2\n', { kind: 'kept' }]);
  await undo();

  // A run that outlasts its call is asked about all the same, and jupyter_wait gets the answer.
  expect(await (await lose({ source: slowly('one'), waitSeconds: 0 })).result).toMatchObject({ runStatus: 'running' });
  const late = await nextCard(() => world.write('one', ''));
  const waiting = agent.call('wait');
  world.deny(late);
  expect(await waiting).toMatchObject({ status: 'denied', undone: true });
  await expectAsAtFirst();

  // An agent can't get past the card by cancelling its call, and hears the answer with its next result.
  const cancel = new AbortController();
  const cancelled = await lose({}, { signal: cancel.signal });
  cancel.abort();
  await cancelled.result;
  const after = agent.call('run_cells', { cellIds: ['load'], waitSeconds: 0 });
  world.deny(cancelled.card);
  expect((await after).notices.join()).toMatch(/denied after it ran.*3 → 2 rows/);
  await agent.call('wait');

  // A step that only runs.
  world.type('pick', LOSSY);
  const ran = await agent.send('run_cells', { cellIds: ['pick'] });
  world.deny(ran.card);
  await ran.result;
  expect([notebook.runner.status('pick').state, printed(notebook.document.get('show').outputs)]).toEqual([
    'edited',
    '3\n',
  ]);
  expect(lastStep().undo).toMatchObject({ status: 'undone', canRedo: true });
  world.type('pick', CELLS.pick);

  // The step's own button answers the card. Stop only withdraws it.
  const pressed = await lose();
  await undo();
  expect(await pressed.result).toMatchObject({ status: 'denied', undone: true });
  const stopped = await lose();
  await gate.stop(session);
  await stopped.result;
  expect([gate.cards.all, world.source('pick')]).toEqual([[], LOSSY]);
  await undo();

  // The person's text stands.
  const overtaken = await lose();
  world.type('pick', 'df = raw');
  world.deny(overtaken.card);
  expect(await overtaken.result).toMatchObject({ status: 'denied', editApplied: true });
  world.type('pick', LOSSY);
  await undo();

  // A run that had its card is not asked about twice.
  session.setMode('manual');
  const allowed = await lose();
  world.answer(allowed.card);
  await allowed.result;
  await undo();
  session.setMode('auto');

  // The agent is told nothing of a hidden cell.
  const metadata = withSetting({}, 'jupyterlite_webmcp', 'access', 'none');
  world.change({ kind: 'update', cellId: 'pick', fields: { metadata } });
  world.type('pick', 'secret = df = raw.head(limit)');
  world.type('load', `${CELLS.load}\nlimit = 3`);
  await world.run({ cells: 'all' }).run.done;
  const shorten = () => agent.edit('load', `${CELLS.load}\nlimit = 1`, { run: true, notebookPath: PATH });
  const hidden = await shorten();
  world.deny(hidden.card);
  expect((await hidden.result).reason).toBe('The run had a warning.');

  // With no one to ask, nothing is kept.
  vi.useFakeTimers();
  world.page.leave(true);
  vi.advanceTimersByTime(10_000);
  vi.useRealTimers();
  expect(await (await shorten()).result).toMatchObject({
    undone: true,
    reason: expect.stringContaining('No Sayso page'),
  });
});
