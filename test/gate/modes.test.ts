import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { openGate, PATH, untilAsked } from '../support/gate.ts';
import { WAITING_CELL } from '../support/workspace.ts';

const CELLS = { a: 'a = 1', b: 'b = 2', slow: WAITING_CELL };
const MODES = ['manual', 'ask', 'auto', 'plan'];

const READS = ['yes', 'yes', 'yes', 'yes'];
const CHANGES = ['asks', 'yes', 'yes', 'refused'];
const RUNS = ['asks', 'asks', 'yes', 'refused'];

const startPersonsRun = async (world) => {
  world.run({ cells: ['slow'] });
  await expect.poll(() => world.notebook.document.get('slow').outputs).not.toEqual([]);
};

/** Each row: the verdicts by mode, the call, what shows that it happened, and what has to come first. */
const TABLE = {
  'read a notebook': [READS, () => ['get_cells', {}], (_, result) => result.cells.length === 3],
  'list the folder': [READS, () => ['list_workspace', {}], (_, result) => result.entries[0].path === PATH],
  'point at a cell': [READS, () => ['focus_cell', { cellId: 'b' }], ({ pages }) => pages.focusIn(PATH)?.cellId === 'b'],
  'add a cell': [CHANGES, () => ['insert_cell', { source: 'c = 3' }], ({ order }) => order().length === 4],
  'edit a cell': [
    CHANGES,
    ({ guard }) => ['update_cell', { ...guard('a'), source: 'a = 5' }],
    ({ source }) => source('a') === 'a = 5',
  ],
  'move a cell': [
    CHANGES,
    () => ['move_cell', { cellId: 'a', referenceCellId: 'b' }],
    ({ order }) => order()[0] === 'b',
  ],
  'fold a cell': [
    CHANGES,
    () => ['fold_cell', { cellId: 'a' }],
    ({ notebook }) => 'jupyter' in notebook.document.get('a').metadata,
  ],
  'create a notebook': [
    CHANGES,
    () => ['create_notebook', { name: 'new' }],
    ({ folder }) => existsSync(join(folder, 'new.ipynb')),
  ],
  'delete a cell': [RUNS, ({ guard }) => ['delete_cell', guard('a')], ({ order }) => order().length === 2],
  'run cells': [RUNS, () => ['run_cells', { cellIds: ['a'] }], ({ count }) => count('a') !== null],
  'edit and run': [
    RUNS,
    ({ guard }) => ['update_cell', { ...guard('a'), source: 'a = 5', run: true }],
    ({ count }) => count('a') !== null,
  ],
  'add and run': [
    RUNS,
    () => ['insert_cell', { source: '1', run: true }],
    ({ order, count }) => count(order().at(-1)) !== null,
  ],
  'restart the kernel': [
    RUNS,
    () => ['kernel_action', { action: 'restart' }],
    ({ notebook }) => notebook.runner.status('a').state === 'unrun',
    (world) => world.run({ cells: ['a'] }).run.done,
  ],
  "interrupt the person's run": [
    RUNS,
    () => ['kernel_action', { action: 'interrupt' }],
    ({ notebook }) => notebook.runner.status('slow').state !== 'running',
    startPersonsRun,
  ],
};

describe.for(Object.entries(TABLE).map(([name, row]) => [name, ...row]))(
  'to %s',
  ([, verdicts, request, happened, prepare]) => {
    test.for(MODES.map((mode, index) => [mode, verdicts[index]]))('in %s: %s', async ([mode, verdict]) => {
      const world = await openGate(CELLS);
      await prepare?.(world);
      const agent = world.agent(mode);
      const { card, result } = await agent.send(...request(agent));

      expect(card !== undefined).toBe(verdict === 'asks');
      if (card) {
        expect(happened(world)).toBe(false);
        world.answer(card);
        expect(await result).toMatchObject({ proposalId: card.id });
      }
      const payload = await result;
      expect(payload.error).toBe(verdict === 'refused' ? 'PLAN_MODE' : undefined);
      await expect.poll(() => happened(world, payload)).toBe(verdict !== 'refused');
    });
  },
);

describe.for([
  [{ kind: 'file', path: 'notes.txt', before: null, after: 'x' }, 'refused'],
  [{ kind: 'command', command: 'ls' }, 'refused'],
  [{ kind: 'other', title: 'Use a tool', detail: '' }, 'refused'],
  [{ kind: 'web', url: 'https://example.org/' }, 'asks'],
  [{ kind: 'read', path: '/elsewhere' }, 'asks'],
])('a request about the machine: %j', ([subject, inPlan]) => {
  test.for(MODES)('in %s', async (mode) => {
    const { gate, agent, answer } = await openGate(CELLS);
    const { session } = agent(mode);
    const { card, result } = await untilAsked(gate, session, () =>
      gate.ask(session, { subject, offer: null, coveredBy: () => undefined }),
    );
    const asks = mode !== 'plan' || inPlan === 'asks';
    expect(card !== undefined).toBe(asks);
    if (card) answer(card);
    expect(await result).toEqual(
      asks ? { allowed: true } : { allowed: false, message: expect.stringContaining('PLAN_MODE') },
    );
  });
});

test('in Manual, Deny on an edit and run changes nothing', async () => {
  const world = await openGate(CELLS);
  const { card, result } = await world.agent().edit('a', 'a = 5', { run: true });
  world.deny(card);
  expect(await result).toEqual({
    status: 'denied',
    code: 'PROPOSAL_DENIED',
    proposalId: card.id,
    cellId: 'a',
    reason: null,
  });
  expect([world.source('a'), world.count('a')]).toEqual(['a = 1', null]);
});

test('in Ask to run, the edit lands at once, and Deny keeps it unrun', async () => {
  const world = await openGate(CELLS);
  const { card, result } = await world.agent('ask').edit('a', 'a = 5', { run: true });
  expect([card.question, world.source('a')]).toEqual(['Edit a and run it?', 'a = 5']);
  world.deny(card);
  expect(await result).toMatchObject({ status: 'denied', editApplied: true, cell: { id: 'a', source: 'a = 5' } });
  expect(world.count('a')).toBeNull();
  expect(world.notebook.runner.status('a').agentCode).toBe(true);
});

test('in Ask to run, a batch that holds a delete waits as a whole', async () => {
  const world = await openGate(CELLS);
  const agent = world.agent('ask');
  const changes = [
    { type: 'update', ...agent.guard('a'), source: 'a = 5' },
    { type: 'delete', ...agent.guard('b') },
  ];
  const { card, result } = await agent.send('apply_changes', { changes });
  world.deny(card);
  expect((await result).editApplied).toBeUndefined();
  expect([world.source('a'), world.source('b')]).toEqual(['a = 1', 'b = 2']);
});

test('an agent stops its own run with no card', async () => {
  const world = await openGate(CELLS);
  const agent = world.agent();
  const running = await agent.send('run_cells', { cellIds: ['slow'], waitSeconds: 0 });
  world.answer(running.card);
  expect(await running.result).toMatchObject({ status: 'running' });
  await expect.poll(() => world.notebook.document.get('slow').outputs).not.toEqual([]);
  expect((await agent.send('kernel_action', { action: 'interrupt' })).card).toBeUndefined();
  expect(await agent.call('wait')).toMatchObject({ results: [{ cellId: 'slow', ename: 'KeyboardInterrupt' }] });
});

test('a plan ends in Keep planning, or in the mode that the person starts it in', async () => {
  const world = await openGate(CELLS);
  const agent = world.agent('plan');
  const first = await agent.send('propose_plan', { plan: '1. Edit a' });
  expect(world.answer(first.card)).toBe(false);
  world.deny(first.card, 'smaller steps');
  expect(await first.result).toMatchObject({ status: 'denied', answer: 'keep_planning', reason: 'smaller steps' });
  expect(agent.session.state.mode).toBe('plan');

  const second = await agent.send('propose_plan', { plan: '1. Edit a, gently' });
  world.answer(second.card, { kind: 'start', mode: 'ask' });
  expect(await second.result).toMatchObject({ status: 'accepted', answer: 'start' });
  expect(agent.session.state.mode).toBe('ask');
});
