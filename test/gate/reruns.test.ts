import { expect, test } from 'vitest';
import { openGate } from '../support/gate.ts';
import { printed } from '../support/workspace.ts';

const CHAIN = { a: 'a = 1', b: 'b = a + 1', c: 'c = b * 2\nprint(c)', other: 'other = 0' };

async function afterRunAll(cells = CHAIN) {
  const world = await openGate(cells);
  await world.run({ cells: 'all' }).run.done;
  return world;
}

const planOf = (card) => card.subject.plan.cells.map(({ role, cellId }) => `${role} ${cellId}`);
const ranIn = (payload) => payload.results.map(({ cellId }) => cellId);
const textOf = (world, cellId) => printed(world.notebook.document.get(cellId).outputs);
const stateOf = (world, cellId) => world.notebook.runner.status(cellId).state;

test('a card lists what else will run, and the result has a row for each', async () => {
  const world = await afterRunAll();
  const { card, result } = await world.agent().edit('a', 'a = 10', { run: true });
  expect(planOf(card)).toEqual(['named a', 'after b', 'after c']);
  world.answer(card);
  expect(ranIn(await result)).toEqual(['a', 'b', 'c']);
  expect(textOf(world, 'c')).toBe('22\n');
});

test('a card follows the notebook, and a yes to what it showed before is not taken', async () => {
  const world = await afterRunAll();
  const { card } = await world.agent().edit('a', 'a = 10', { run: true });
  world.change({ kind: 'delete', cellId: 'c' });
  expect(world.answer(card)).toBe(false);
  expect(planOf(world.gate.cards.all[0])).toEqual(['named a', 'after b']);
});

test('a yes covers each cell only with the source that the card showed', async () => {
  const world = await openGate(CHAIN);
  const { card, result } = await world.agent().send('run_cells', { cellIds: ['b'] });
  expect(planOf(card)).toEqual(['first a', 'named b']);
  world.page.unsent.push(() => world.type('a', 'a = "half typed'));
  world.answer(card);
  expect(await result).toMatchObject({ status: 'aborted', results: [] });
});

test("an agent's delete runs the cells that used the deleted one, and needs leave for both", async () => {
  const world = await afterRunAll();
  const agent = world.agent();
  agent.session.grant(['delete']);
  expect((await agent.send('delete_cell', agent.guard('other'))).card).toBeUndefined();
  const { card, result } = await agent.send('delete_cell', agent.guard('b'));
  expect([card.question, planOf(card)]).toEqual(['Delete b?', ['after c']]);
  world.answer(card);
  expect(await result).toMatchObject({ deletedCellId: 'b', results: [{ cellId: 'c', ename: 'NameError' }] });
});

test('a rename across three cells is one card, and dependents run once', async () => {
  const world = await afterRunAll({ a: 'x = 1', b: 'y = x + 1', c: 'z = x + y', d: 'print(z)' });
  const agent = world.agent();
  const rename = (cellId, rest = []) => ({
    type: 'update',
    ...agent.guard(cellId),
    edits: [{ find: 'x', replace: 'start' }, ...rest],
  });
  const changes = [rename('a', [{ find: '1', replace: '5' }]), rename('b'), rename('c')];
  const { card, result } = await agent.send('apply_changes', { changes, run: true });
  expect(card.question).toBe('Edit 3 cells and run them?');
  world.answer(card);
  expect(ranIn(await result)).toEqual(['a', 'b', 'c', 'd']);
  expect(textOf(world, 'd')).toBe('11\n');
});

test('in Auto, a run leaves alone a dependent that another card waits on, and does not run one first', async () => {
  const world = await afterRunAll();
  await world.agent().edit('b', 'b = 0');
  const free = world.agent('auto');
  expect(ranIn(await (await free.edit('a', 'a = 10', { run: true })).result)).toEqual(['a']);
  expect([stateOf(world, 'b'), stateOf(world, 'c')]).toEqual(['stale', 'stale']);
  expect(await free.call('run_cells', { cellIds: ['c'] })).toMatchObject({
    error: 'PROPOSAL_ALREADY_PENDING',
    cellId: 'b',
  });
});

test.for(['a', 'b'])('a cell that runs only by hand takes a card in Auto too: running %s', async (cellId) => {
  const world = await openGate({ ...CHAIN, a: { source: 'a = 1', metadata: { sayso: { run_only_by_hand: true } } } });
  const { card } = await world.agent('auto').send('run_cells', { cellIds: [cellId] });
  expect(planOf(card)[0]).toMatch(/ a$/);
});

test.for(['manual', 'ask'])(
  "in %s, the person's run stops at a waiting cell; Run anyway says yes and runs it once",
  async (mode) => {
    const world = await afterRunAll();
    const { result } = await world.agent(mode).edit('b', 'b = a + 100', { run: true });
    world.type('a', 'a = 2');
    const { prompt } = world.run({ cells: ['a'] });
    expect(prompt.waiting).toEqual([{ cellId: 'b', name: 'b', agentName: 'Robin' }]);
    expect(world.count('a')).toBe(1);

    const { run } = world.run({ cells: ['a'], confirm: prompt.token });
    expect(await result).toMatchObject({ status: 'accepted', cell: { state: 'fresh' } });
    await run.done;
    expect([['a', 'b', 'c'].map(world.count), textOf(world, 'c')]).toEqual([[5, 6, 7], '204\n']);
  },
);

test("an agent's code that no one allowed runs only after a yes that shows it", async () => {
  const world = await openGate(CHAIN);
  await world.agent('ask').edit('a', 'a = 50');
  for (const cells of [['c'], 'all']) {
    expect(world.run({ cells }).prompt.held).toMatchObject([{ cellId: 'a', needs: ['agent-code'], replaced: 'a = 1' }]);
  }
  const { prompt } = world.run({ cells: ['c'] });
  await world.agent('ask').edit('a', 'a = 60');
  const again = world.run({ cells: ['c'], confirm: prompt.token });
  await world.run({ cells: ['c'], confirm: again.prompt.token }).run.done;
  expect(textOf(world, 'c')).toBe('122\n');
});

test('a yes to a costly cell that must run first can be remembered', async () => {
  const world = await openGate({ save: 'size = open("out.txt", "w").write("abc")', show: 'print(size)' });
  const { prompt } = world.run({ cells: ['show'] });
  expect(prompt.held).toMatchObject([{ cellId: 'save', needs: ['costly'] }]);
  await world.run({ cells: ['show'], confirm: prompt.token, rememberCostly: true }).run.done;
  await world.notebook.runner.restart();
  await world.run({ cells: ['show'] }).run.done;
  expect(textOf(world, 'show')).toBe('3\n');
});

test("an agent's cell sees what the person ran, and its variables can be listed", async () => {
  const world = await afterRunAll({ x: 'x = [5, 6]' });
  const agent = world.agent('auto');
  expect(await agent.call('insert_cell', { source: 'print(x)', run: true })).toMatchObject({
    results: [{ outputSummary: '[5, 6]\n' }],
  });
  expect(await agent.call('get_variables', { names: ['x', 'x.pop()'] })).toMatchObject({
    variables: [{ name: 'x', type: 'list', length: 2 }],
    notFound: ['x.pop()'],
  });
});

test("to sweep over cells is not to pick them: a cell that runs only by hand, or holds an agent's code, asks", async () => {
  const world = await openGate({ ...CHAIN, other: { source: '0', metadata: { sayso: { run_only_by_hand: true } } } });
  await world.agent('ask').edit('a', 'a = 50');
  const { prompt } = world.run({ cells: ['a', 'other'], sweep: true });
  expect(prompt.held.map(({ needs }) => needs)).toEqual([['agent-code'], ['by-hand']]);
  await world.run({ cells: ['a', 'other'] }).run.done;
  expect([world.count('a'), world.count('other')]).toEqual([1, 2]);
});

test.for([
  ['from shutil import copy as duplicate', 'if a == 9: duplicate("f", "g")'],
  ['URL = "https://example.org/a.csv"', 'if a == 9: read_csv(URL)'],
])('a dependent is costly by what another cell imported or named: %s', async ([top, use]) => {
  const world = await afterRunAll({ top, a: 'a = 1', use });
  const { card } = await world.agent().edit('a', 'a = 2', { run: true });
  expect(card.subject.plan.left).toMatchObject([{ cellId: 'use', hold: 'costly' }]);
});

test("a cell of the person's is not held because an agent wrote the same text elsewhere", async () => {
  const world = await afterRunAll({ a: 'a = 1', mine: 'print(a)', theirs: '' });
  await world.agent('ask').edit('theirs', 'print(a)');
  world.type('a', 'a = 2');
  await world.run({ cells: ['a'] }).run.done;
  expect([textOf(world, 'mine'), world.notebook.runner.status('theirs').agentCode]).toEqual(['2\n', true]);
});

test('a waiting edit stops a run that would take its cell along, and not a run of that very cell', async () => {
  const world = await afterRunAll();
  const { result } = await world.agent().edit('b', 'b = a + 100');
  await world.run({ cells: ['b'] }).run.done;
  expect([textOf(world, 'c'), world.gate.cards.all.length]).toEqual(['4\n', 1]);

  world.type('a', 'a = 2');
  const { prompt } = world.run({ cells: ['a'] });
  expect(prompt.waiting).toMatchObject([{ cellId: 'b' }]);
  await world.run({ cells: ['a'], confirm: prompt.token }).run.done;
  expect(await result).toMatchObject({ status: 'accepted' });
  expect([textOf(world, 'c'), stateOf(world, 'b')]).toEqual(['204\n', 'fresh']);
});

test("what a card promises runs, also where it needs an agent's edit that has not run", async () => {
  const world = await afterRunAll({ first: 'x = 1', second: 'x = 100', use: 'y = x + 1; print(y)' });
  const agent = world.agent();
  const edit = await agent.edit('first', 'x = 3');
  world.answer(edit.card);
  await edit.result;
  const { card, result } = await agent.send('delete_cell', agent.guard('second'));
  expect(planOf(card)).toEqual(['first first', 'after use']);
  world.answer(card);
  expect([ranIn(await result), textOf(world, 'use')]).toEqual([['first', 'use'], '4\n']);
});

test('a card counts every cell that it leaves stale, also those behind a held one', async () => {
  const held = { source: 'b = a + 1', metadata: { sayso: { run_only_by_hand: true } } };
  const world = await openGate({ a: 'a = 1', held, c: 'c = b * 2', d: 'print(c)', free: 'print(a)' });
  await world.run({ cells: world.order() }).run.done;
  const agent = world.agent();
  const { card, result } = await agent.edit('a', 'a = 10', { run: true });
  expect(card.subject.plan.left).toMatchObject([{ cellId: 'held', hold: 'by-hand' }, { cellId: 'c' }, { cellId: 'd' }]);
  world.answer(card);
  await result;
  expect(world.order().filter((cellId) => stateOf(world, cellId) === 'stale')).toEqual(['held', 'c', 'd']);
});

test('a card does not promise the dependents of a cell that another card waits on', async () => {
  const world = await afterRunAll();
  await world.agent().edit('b', 'b = 0');
  const { card } = await world.agent().edit('a', 'a = 10', { run: true });
  expect(planOf(card)).toEqual(['named a']);
  expect(card.subject.plan.left).toMatchObject([{ cellId: 'b', hold: 'waiting' }, { cellId: 'c' }]);
});

test('a delete that runs nothing still says what it leaves stale, and needs no leave to run', async () => {
  const world = await afterRunAll({ a: 'a = 1', save: 'open("out.txt", "w").write(str(a));' });
  const agent = world.agent();
  const { card } = await agent.send('delete_cell', agent.guard('a'));
  expect(card.subject.plan).toMatchObject({ cells: [], left: [{ cellId: 'save', hold: 'costly' }] });
  world.always(card);
  expect(agent.session.state.grants).toEqual(['delete']);
});

test('the agent and the step say which of the promised cells did not run', async () => {
  const world = await afterRunAll();
  const agent = world.agent();
  const { card, result } = await agent.edit('a', 'a = 10', { run: true });
  world.page.unsent.push(() => world.type('b', 'b = a +'));
  world.answer(card);
  expect((await result).notRun).toEqual([
    { cellId: 'b', state: 'edited' },
    { cellId: 'c', state: 'stale' },
  ]);
  expect(agent.steps().at(-1).note).toBe('Did not run: “cell 2” and “c”.');
});

test('a cell that is meant to raise does not stop the run', async () => {
  const raises = { source: '1 / 0', metadata: { tags: ['raises-exception'] } };
  const world = await afterRunAll({ raises, next: 'print(1)' });
  expect([stateOf(world, 'raises'), textOf(world, 'next')]).toEqual(['error', '1\n']);
});
