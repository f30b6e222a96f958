import { expect, test } from 'vitest';
import { openGate } from '../support/gate.ts';
import { printed } from '../support/workspace.ts';

const CELLS = { x: 'x = 1', y: 'y = x + 1', show: 'print(y)', precious: 'precious = 42' };

async function afterRunAll(cells = CELLS) {
  const world = await openGate(cells);
  await world.run({ cells: 'all' }).run.done;
  const { document, runner } = world.notebook;
  const ranIn = async ({ run }) => run.done.then(() => run.ran.map(({ cellId }) => cellId));
  const states = () => world.order().map((cellId) => runner.status(cellId).state);
  return { ...world, ranIn, states, text: (cellId) => printed(document.get(cellId).outputs) };
}

function sendBatch(agent) {
  const changes = [
    { type: 'update', ...agent.guard('y'), source: 'y = x + 100' },
    { type: 'delete', ...agent.guard('precious') },
    { type: 'insert', source: 'open("made.txt", "w").close()' },
  ];
  return agent.send('apply_changes', { changes, run: true });
}

test('the question is short where the card asks for nothing but that run', async () => {
  const world = await afterRunAll();
  await world.agent().send('run_cells', { cellIds: ['y'] });
  world.type('x', 'x = 2');
  expect(world.run({ cells: ['x'] }).prompt).toMatchObject({ waiting: [{ cellId: 'y' }], covers: undefined });
});

test('otherwise it shows every change and every cell that Run anyway would run, and no more happens', async () => {
  const world = await afterRunAll();
  const { result } = await sendBatch(world.agent());
  world.type('x', 'x = 2');
  const { token, covers } = world.run({ cells: ['x'] }).prompt;
  expect(covers.changes.map(({ kind }) => kind)).toEqual(['edit', 'delete', 'add']);
  expect(covers.plan.cells.at(-1).effects).toEqual(['write files']);
  const ran = await world.ranIn(world.run({ cells: ['x'], confirm: token }));
  expect(ran).toEqual(covers.plan.cells.map(({ cellId }) => cellId));
  expect([(await result).status, world.text('show')]).toEqual(['accepted', '102\n']);
});

test('a card that would run other cells too is shown whole', async () => {
  const world = await afterRunAll();
  await world.agent().send('run_cells', { cellIds: ['y', 'precious'] });
  const { covers } = world.run({ cells: ['x'] }).prompt;
  expect(covers.plan.cells.map(({ cellId }) => cellId)).toEqual(['x', 'y', 'show', 'precious']);
});

test('Run only mine leaves the request waiting, and its cells and their dependents stale', async () => {
  const world = await afterRunAll();
  await sendBatch(world.agent());
  world.type('x', 'x = 2');
  expect(await world.ranIn(world.run({ cells: ['x'], onlyMine: true }))).toEqual(['x']);
  expect([world.states(), world.source('y')]).toEqual([['fresh', 'stale', 'stale', 'fresh'], CELLS.y]);
  expect(world.gate.cards.all).toHaveLength(1);
});

test("Run only mine runs the person's text of a cell that they picked, and never an agent's", async () => {
  const world = await afterRunAll();
  await world.agent().edit('y', 'y = 100', { run: true });
  expect(world.run({ cells: ['y'] }).prompt.covers.changes).toMatchObject([{ before: CELLS.y, after: 'y = 100' }]);
  expect(await world.ranIn(world.run({ cells: ['y'], onlyMine: true }))).toEqual(['y', 'show']);
  expect(world.text('show')).toBe('2\n');

  world.deny(world.gate.cards.all[0]);
  await world.agent('ask').edit('y', 'y = 100', { run: true });
  expect(await world.ranIn(world.run({ cells: ['show'], onlyMine: true }))).toEqual(['show']);
  expect(await world.ranIn(world.run({ cells: 'all', onlyMine: true }))).toEqual(['x', 'show', 'precious']);
  expect([world.text('show'), world.states()[2], world.gate.cards.all.length]).toEqual(['2\n', 'stale', 1]);
});

test('a card whose cell the person has edited since asks nothing of their run', async () => {
  const world = await afterRunAll();
  await world.agent().edit('y', 'y = 100', { run: true });
  world.type('y', 'y = 7');
  expect(await world.ranIn(world.run({ cells: ['y'] }))).toEqual(['y', 'show']);
  expect([world.source('y'), world.text('show')]).toEqual(['y = 7', '7\n']);
});

test('a yes is for the question that was shown: if what would run has changed, it is asked again', async () => {
  const world = await afterRunAll();
  await sendBatch(world.agent());
  const { token } = world.run({ cells: ['x'] }).prompt;
  world.type('show', 'print("mine")');
  expect(world.run({ cells: ['x'], confirm: token }).prompt).toBeDefined();
  expect(world.source('precious')).toBe(CELLS.precious);
});

test("Restore of the agent's turn leaves what the person's own part of the run gave", async () => {
  const world = await afterRunAll({ x: 'x = 1', mine: 'print(x)', y: 'print(x + 1)' });
  const agent = world.agent();
  await agent.edit('y', 'print(x + 100)', { run: true });
  world.type('x', 'x = 2');
  const { token } = world.run({ cells: ['x'] }).prompt;
  await world.run({ cells: ['x'], confirm: token }).run.done;
  await world.restore(agent.session, agent.turns()[0]);
  expect([world.text('mine'), world.text('y')]).toEqual(['2\n', '2\n']);
  expect(world.states()).toEqual(['fresh', 'fresh', 'stale']);
});

test('once Restore has taken back a cell that failed, its dependents are no longer blocked', async () => {
  const world = await afterRunAll();
  const agent = world.agent('auto');
  await (await agent.edit('x', 'x = 1 / 0', { run: true })).result;
  expect(world.states()).toEqual(['error', 'blocked', 'blocked', 'fresh']);
  await world.restore(agent.session, agent.turns()[0]);
  expect(world.states()).toEqual(['fresh', 'fresh', 'fresh', 'fresh']);
});
