import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { WAITING_LIMIT } from '../../src/core/approval/queue.ts';
import { pageRequest } from '../../src/core/rules/requests.ts';
import { byteLength, hashSource } from '../../src/core/text.ts';
import { connectPage, openGate, PATH, untilAsked } from '../support/gate.ts';

const CELLS = { a: 'a = 1', b: 'b = 2', c: 'c = 3' };
const deniedBecause = (words) => ({
  status: 'denied',
  code: 'PROPOSAL_DENIED',
  reason: expect.stringContaining(words),
});

afterEach(() => vi.useRealTimers());

describe('a doomed request never becomes a card', () => {
  test.for([
    ['STALE_CELL', 'update_cell', { cellId: 'a', expectedSourceHash: 'old', source: 'a = 5' }],
    ['STALE_CELL', 'delete_cell', { cellId: 'a', expectedSourceHash: 'old' }],
    ['CELL_NOT_FOUND', 'run_cells', { cellIds: ['nowhere'] }],
    ['CELL_NOT_FOUND', 'insert_cell', { source: '', referenceCellId: 'nowhere' }],
    ['INVALID_ARGUMENT', 'insert_cell', { source: 'é'.repeat(128 * 1024 + 1) }],
    ['INVALID_ARGUMENT', 'update_cell', { cellId: 'a', source: 'a = 5' }],
    ['INVALID_ARGUMENT', 'update_cell', { cellId: 'a', expectedSourceHash: hashSource('a = 1') }],
    [
      'INVALID_ARGUMENT',
      'update_cell',
      { cellId: 'a', expectedSourceHash: hashSource('a = 1'), edits: [{ find: ' ', replace: '' }] },
    ],
    ['INVALID_ARGUMENT', 'move_cell', { cellId: 'a', referenceCellId: 'a' }],
    ['INVALID_ARGUMENT', 'set_mode', { mode: 'auto' }],
    ['INVALID_CELL_TYPE', 'insert_cell', { source: '', cellType: 'sql' }],
    ['INVALID_PATH', 'create_notebook', { name: 'out', directory: '..' }],
    ['PATH_EXISTS', 'create_notebook', { name: PATH }],
    ['NOTEBOOK_NOT_FOUND', 'insert_cell', { source: '', notebookPath: 'other.ipynb' }],
  ])('%s from %s', async ([error, tool, input]) => {
    const { card, result } = await (await openGate(CELLS)).agent().send(tool, input);
    expect(card).toBeUndefined();
    expect(await result).toMatchObject({ error, message: expect.any(String) });
  });
});

test('a cell has one waiting request, whatever the session and its mode', async () => {
  const world = await openGate(CELLS);
  const { card } = await world.agent().edit('a', 'a = 5');
  for (const mode of ['manual', 'auto', 'plan']) {
    const other = world.agent(mode);
    for (const [tool, input] of [
      ['update_cell', { ...other.guard('a'), source: '' }],
      ['delete_cell', other.guard('a')],
      ['run_cells', { cellIds: ['a'] }],
    ]) {
      expect(await other.call(tool, input)).toMatchObject({
        error: 'PROPOSAL_ALREADY_PENDING',
        existingProposalId: card.id,
      });
    }
  }
});

describe('the person wins', () => {
  const stale = { error: 'STALE_CELL', currentSourceHash: hashSource('a = 7'), currentSourcePreview: 'a = 7' };

  test.for([
    ['an edit', 'manual', (agent) => agent.edit('a', 'a = 5')],
    ['a delete', 'manual', (agent) => agent.send('delete_cell', agent.guard('a'))],
    ['a run', 'manual', (agent) => agent.send('run_cells', { cellIds: ['a'] })],
    ['the run of an edit that has landed', 'ask', (agent) => agent.edit('a', 'a = 5', { run: true })],
  ])('over %s that they approve after typing in its cell', async ([, mode, ask]) => {
    const world = await openGate(CELLS);
    const { card, result } = await ask(world.agent(mode));
    world.type('a', 'a = 7');
    expect(world.answer(card)).toBe(true);
    expect(await result).toMatchObject(stale);
    expect([world.source('a'), world.count('a')]).toEqual(['a = 7', null]);
  });

  test.for(['manual', 'auto'])('with keystrokes that have not reached the server, in %s', async (mode) => {
    const world = await openGate(CELLS);
    const keystroke = () => world.page.unsent.push(() => world.type('a', 'a = 7'));
    if (mode === 'auto') keystroke();
    const { card, result } = await world.agent(mode).edit('a', 'a = 5');
    if (card) keystroke();
    if (card) world.answer(card);
    expect(await result).toMatchObject(stale);
    expect(world.source('a')).toBe('a = 7');
  });
});

test('a reason is cut at 2 KiB, between characters', async () => {
  const world = await openGate(CELLS);
  const { card, result } = await world.agent().edit('a', 'a = 5');
  world.deny(card, `x${'😀'.repeat(600)}`);
  const { reason } = await result;
  expect(reason).toBe(`x${'😀'.repeat(511)}`);
  expect(byteLength(reason)).toBeLessThanOrEqual(2048);
});

test('a card takes one answer, and its step records it', async () => {
  const world = await openGate(CELLS);
  const agent = world.agent();
  const { card, result } = await agent.edit('a', 'a = 5');
  expect(agent.steps()).toMatchObject([{ title: 'Edit a', status: 'waiting' }]);
  expect([world.deny(card, 'no'), world.answer(card)]).toEqual([true, false]);
  await result;
  expect(agent.steps()).toMatchObject([{ status: 'done', answer: { kind: 'denied', reason: 'no', by: 'person' } }]);
});

test('a cancelled call withdraws its card', async () => {
  const world = await openGate(CELLS);
  const agent = world.agent();
  const cancel = new AbortController();
  const { card, result } = await agent.send('insert_cell', { source: 'd = 4' }, { signal: cancel.signal });
  cancel.abort();
  expect(await result).toMatchObject({ error: 'ABORTED' });
  expect([world.gate.cards.all, world.answer(card), world.order()]).toEqual([[], false, ['a', 'b', 'c']]);
  expect(agent.steps()[0].answer).toEqual({ kind: 'withdrawn' });
});

test('inserts at the end keep the order that they were asked in, however they are answered', async () => {
  const world = await openGate(CELLS);
  const agent = world.agent();
  const asked = [];
  for (const source of ['one', 'two', 'three']) asked.push(await agent.send('insert_cell', { source }));
  for (const index of [2, 0, 1]) {
    world.answer(world.gate.cards.all.find(({ id }) => id === asked[index].card.id));
    await asked[index].result;
  }
  expect(world.order().slice(3).map(world.source)).toEqual(['one', 'two', 'three']);
});

test('a request for a notebook with no view opens one', async () => {
  const world = await openGate(CELLS);
  world.page.view();
  await world.agent().send('insert_cell', { source: '', notebookPath: PATH });
  expect(world.page.shown).toEqual([PATH]);
});

describe('Sayso denies by itself, with a reason', () => {
  test.for([
    ['the cell is deleted', 'was deleted', (world) => world.change({ kind: 'delete', cellId: 'a' })],
    ['the notebook is renamed', 'other.ipynb', (world) => world.workspace.files.rename(PATH, 'other.ipynb')],
    ['the notebook is deleted on disk', 'deleted', (world) => rmSync(join(world.folder, PATH))],
    ['the last view is closed', 'last view', (world) => world.page.view()],
    ['the session is switched to Plan', 'Plan', (_, session) => session.setMode('plan')],
    ['the session is closed', 'closed this session', (world, session) => world.sessions.close(session)],
  ])('when %s', async ([, words, happen]) => {
    const world = await openGate(CELLS);
    const agent = world.agent();
    const { result } = await agent.edit('a', 'a = 5');
    await happen(world, agent.session);
    expect(await result).toMatchObject(deniedBecause(words));
    expect(world.source('a')).not.toBe('a = 5');
  });

  test('when the page is closed and not back in 10 s, and from then on', async () => {
    const world = await openGate(CELLS);
    const agent = world.agent();
    const { result } = await agent.edit('a', 'a = 5');
    vi.useFakeTimers();
    world.page.leave(true);
    vi.advanceTimersByTime(9999);
    expect(world.gate.cards.all).toHaveLength(1);
    vi.advanceTimersByTime(1);
    vi.useRealTimers();
    expect(await result).toMatchObject(deniedBecause('last view'));
    expect(await agent.call('insert_cell', { source: '', notebookPath: PATH })).toMatchObject(
      deniedBecause('No Sayso page is open'),
    );
  });
});

describe('a request goes on waiting', () => {
  test.for([
    ['its cell is moved', (world) => world.change({ kind: 'move', cellId: 'a', after: 'c' })],
    ['one of two views is closed', (world) => [connectPage(world.pages, 'second'), world.page.view()]],
    ['the page is reloaded', (world) => [world.page.leave(true), connectPage(world.pages)]],
    ['the connection is lost', (world) => world.page.leave(false)],
    ['the mode becomes freer', (_, session) => session.setMode('auto')],
  ])('when %s', async ([, happen]) => {
    const world = await openGate(CELLS);
    const agent = world.agent();
    const { result } = await agent.edit('a', 'a = 5');
    vi.useFakeTimers();
    happen(world, agent.session);
    vi.advanceTimersByTime(120_000);
    vi.useRealTimers();
    expect(world.source('a')).toBe('a = 1');
    world.answer(world.gate.cards.all[0]);
    expect(await result).toMatchObject({ status: 'accepted', cell: { source: 'a = 5' } });
  });
});

describe('Always this session', () => {
  test('grants all that its card needed, and nothing else', async () => {
    const world = await openGate(CELLS);
    const agent = world.agent();
    const first = await agent.edit('a', 'a = 5', { run: true });
    world.always(first.card);
    await first.result;
    expect((await agent.edit('b', 'b = 6')).card).toBeUndefined();
    for (let run = 0; run < 10; run++) expect((await agent.send('run_cells', { cellIds: ['c'] })).card).toBeUndefined();
    expect(agent.steps().at(-1).answer).toEqual({ kind: 'rule', rule: 'running code, in this session' });
    expect((await agent.send('insert_cell', { source: '' })).card).toBeDefined();
    expect((await world.agent().edit('c', 'c = 7')).card).toBeDefined();
  });

  test('answers no card that already waits, nor one that was announced', async () => {
    const world = await openGate(CELLS);
    const agent = world.agent();
    const first = await agent.edit('a', 'a = 5');
    await agent.edit('b', 'b = 6');
    const later = { ...agent.guard('c'), source: 'c = 7' };
    await world.gate.announce(agent.session, 'later', 'jupyter_update_cell', later);
    world.always(first.card);
    await first.result;
    expect(agent.session.summary).toMatchObject({ answered: 1, upcoming: ['Edit c?'] });
    await agent.send('update_cell', later, { callId: 'later' });
    expect(world.gate.cards.all.map(({ question }) => question)).toEqual(['Edit b?', 'Edit c?']);
  });

  test('switches Ask to run to Auto, and says so first', async () => {
    const world = await openGate(CELLS);
    const agent = world.agent('ask');
    const { card } = await agent.send('delete_cell', agent.guard('a'));
    expect(card.always.covers).toContain('Auto');
    world.always(card);
    expect(agent.session.state.mode).toBe('auto');
  });

  test('loses its runs when a mode is picked, and all else when the session closes', async () => {
    const world = await openGate(CELLS);
    const [picked, closed] = [world.agent().session, world.agent().session];
    for (const session of [picked, closed]) session.grant(['edit', 'run']);
    picked.setMode('manual');
    world.sessions.close(closed);
    expect([picked.state.grants, closed.state.grants]).toEqual([['edit'], ['run']]);
  });
});

test('with runs that do not ask, an edit and run still asks, and Deny changes nothing', async () => {
  const world = await openGate(CELLS, { runWithoutAsking: true });
  const agent = world.agent();
  expect((await agent.send('run_cells', { cellIds: ['b'] })).card).toBeUndefined();
  const { card, result } = await agent.edit('a', 'a = 5', { run: true });
  world.deny(card);
  await result;
  expect(world.source('a')).toBe('a = 1');
});

test('a request that would change and run nothing needs no card, but Plan still refuses it', async () => {
  const world = await openGate({ ...CELLS, note: { cell_type: 'markdown', source: 'Hello' } });
  for (const [mode, error] of [
    ['manual', undefined],
    ['plan', 'PLAN_MODE'],
  ]) {
    const agent = world.agent(mode);
    const calls = [
      ['update_cell', { ...agent.guard('a'), source: 'a = 1' }],
      ['fold_cell', { cellId: 'a', folded: false }],
      ['run_cells', { cellIds: ['note'] }],
    ];
    for (const [tool, input] of calls) {
      const { card, result } = await agent.send(tool, input);
      expect([card, (await result).error]).toEqual([undefined, error]);
    }
  }
});

test("a card is marked as outdated for as long as the person's edit to its cell stands", async () => {
  const world = await openGate(CELLS);
  await world.agent().edit('a', 'a = 5');
  for (const [source, outdated] of [
    ['a = 7', true],
    ['a = 1', undefined],
  ]) {
    world.type('a', source);
    await expect.poll(() => world.gate.cards.all[0].outdated).toBe(outdated);
  }
});

test('the newest 20 settled requests are kept, and explain a late answer; waiting ones are never trimmed', async () => {
  const world = await openGate({ a: '' });
  const { send } = world.agent();
  const asked = [];
  for (let count = 0; count < 60; count++) asked.push((await send('insert_cell', { source: `n${count} = 1` })).card);
  for (const card of asked.slice(0, 30)) world.deny(card);

  const { cards } = world.gate;
  expect(cards.queue.settled.map(({ card }) => card.id)).toEqual(asked.slice(10, 30).map(({ id }) => id));
  expect(cards.all.map(({ id }) => id)).toEqual(asked.slice(30).map(({ id }) => id));
  expect(world.answer(asked[29])).toBe(false);
  expect(cards.explainRefusal(asked[29].id)).toMatch(/n29.*had been denied already/);
  expect(cards.explainRefusal(asked[0].id)).toContain('no longer waiting');
  expect(world.order()).toEqual(['a']);
});

test('past the limit on waiting requests a new one is refused, and none of the others is dropped', async () => {
  const world = await openGate({ a: '' });
  const { call } = world.agent();
  for (let count = 0; count < WAITING_LIMIT; count++) void call('propose_plan', { plan: 'Wait.' });
  expect(await call('insert_cell')).toMatchObject({ error: 'ABORTED', message: expect.stringContaining('limit') });
  expect(world.gate.cards.all).toHaveLength(WAITING_LIMIT);
});

test('a run can still be waited for once its notebook is renamed', async () => {
  const world = await openGate({ a: 'print(input())' });
  const agent = world.agent('auto');
  await agent.call('run_cells', { cellIds: ['a'], waitSeconds: 0 });
  await expect.poll(() => world.notebook.runner.status('a').input).toBeDefined();
  await world.workspace.files.rename(PATH, 'other.ipynb');
  world.notebook.runner.answerInput('done');
  expect(await agent.call('wait')).toMatchObject({ status: 'ok', notebook: { path: 'other.ipynb' } });
});

test('a yes whose rule cannot be stored tells the person, clears the card, and answers the agent', async () => {
  const { gate, agent, answer, workspace } = await openGate(CELLS);
  const { session } = agent();
  const { card, result } = await untilAsked(gate, session, () => gate.ask(session, pageRequest('http://127.0.0.1/')));
  const changed = [];
  gate.cards.changed.on((cardId) => changed.push(cardId));
  const rules = join(workspace.folder.home, 'rules.json');
  mkdirSync(rules, { recursive: true });
  expect(() => answer(card, { kind: 'allow', scope: 'folder' })).toThrow('rules.json');
  rmSync(rules, { recursive: true });
  expect(changed).toEqual([card.id]);
  expect(await result).toEqual({ allowed: true });
});

test('a name from a heading is quoted on the card, and one that a cell defines is not', async () => {
  const { send } = (await openGate(CELLS)).agent();
  const heading = await send('insert_cell', { cellType: 'markdown', source: '## How close is it?' });
  const code = await send('insert_cell', { source: 'fit = 1' });
  expect([heading.card.question, code.card.question]).toEqual(['Add “How close is it?”?', 'Add fit?']);
});
