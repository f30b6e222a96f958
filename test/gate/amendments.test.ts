import { expect, test } from 'vitest';
import { openGate } from '../support/gate.ts';

async function open(cells = { a: 'a = 1', b: 'b = 2', useA: 'print(a)', useB: 'print(b)' }) {
  const world = await openGate(cells);
  const { cards } = world.gate;
  /** Gives the card as it is afterwards. */
  const amend = ({ id }, index, amendment) => {
    cards.amend(id, index, amendment);
    return cards.all.find((card) => card.id === id);
  };
  return { ...world, amend, sources: () => world.order().map(world.source) };
}

const planOf = ({ subject }) => subject.plan?.cells.map(({ source }) => source);
const update = (agent, cellId, rest) => ({ type: 'update', ...agent.guard(cellId), ...rest });

test('the plan is redrawn for the person’s text, and only a yes to that card is taken', async () => {
  const world = await open();
  await world.run({ cells: 'all' }).run.done;
  const agent = world.agent();
  const { card, result } = await agent.edit('a', 'a = 5', { run: true });
  expect(planOf(card)).toEqual(['a = 5', 'print(a)']);
  const edited = world.amend(card, 0, { source: 'a = b = 7' });
  expect(edited.subject.changes).toMatchObject([{ before: 'a = 1', after: 'a = b = 7' }]);
  expect(planOf(edited)).toEqual(['a = b = 7', 'print(a)']);
  expect(world.amend(card, 0, { source: 'a = b = 7' }).version).toBe(edited.version);
  expect([world.answer(card), world.source('a')]).toEqual([false, 'a = 1']);

  world.answer(edited);
  expect(await result).toMatchObject({ status: 'accepted', editedByPerson: true, cell: { source: 'a = b = 7' } });
  expect(world.notebook.document.get('useA').outputs).toMatchObject([{ text: '7\n' }]);
  expect(agent.steps()[0].subject.offered).toMatchObject([{ proposed: { after: 'a = 5' }, source: 'a = b = 7' }]);
  await world.restore(agent.session, agent.turns()[0]);
  expect(world.source('a')).toBe('a = 1');
});

test('a denial lands none of the person’s text, and text that is put back is no edit', async () => {
  const world = await open();
  const agent = world.agent();
  const denied = await agent.edit('a', 'a = 5');
  world.deny(world.amend(denied.card, 0, { source: 'a = "mine"' }));
  expect(JSON.stringify([await denied.result, agent.steps(), world.sources()])).not.toMatch(/mine|editedByPerson/);

  const { card, result } = await agent.edit('a', 'a = 5');
  world.amend(card, 0, { source: 'a = 6' });
  world.answer(world.amend(card, 0, { source: 'a = 5' }));
  expect(await result).not.toHaveProperty('editedByPerson');
});

test('edited text that lands without a run is held like the agent’s own', async () => {
  const world = await open();
  const { card, result } = await world.agent().edit('a', 'a = 5');
  world.answer(world.amend(card, 0, { source: 'a = 6' }));
  await result;
  expect(world.run({ cells: ['useA'] }).prompt.held).toMatchObject([{ source: 'a = 6', needs: ['agent-code'] }]);
});

test('in Ask to run the person’s text waits with the run, and a denial keeps the agent’s', async () => {
  const world = await open();
  const agent = world.agent('ask');
  const denied = await agent.edit('a', 'a = 5', { run: true });
  world.deny(world.amend(denied.card, 0, { source: 'a = 6' }));
  expect(await denied.result).toMatchObject({ editApplied: true, cell: { source: 'a = 5' } });

  const { card, result } = await agent.send('insert_cell', { source: 'c = 1', run: true });
  expect(() => world.amend(card, 0, { leftOut: true })).toThrow('no such change');
  const edited = world.amend(card, 0, { source: 'c = 2' });
  expect([edited.acceptLabel, planOf(edited), world.sources().at(-1)]).toEqual(['Add and run', ['c = 2'], 'c = 1']);
  expect(edited.subject.changes).toMatchObject([{ kind: 'add', after: 'c = 2' }]);
  world.answer(edited);
  expect(await result).toMatchObject({ editedByPerson: true, cell: { source: 'c = 2', state: 'fresh' } });
});

test('Run anyway shows and covers the request as amended', async () => {
  const world = await open();
  const agent = world.agent();
  const changes = [update(agent, 'a', { source: 'a = 5' }), update(agent, 'b', { source: 'b = 5' })];
  const { card, result } = await agent.send('apply_changes', { changes, run: true });
  const early = world.run({ cells: ['useA'] }).prompt;
  world.amend(card, 0, { source: 'a = 6' });
  world.amend(card, 1, { leftOut: true });
  const { prompt } = world.run({ cells: ['useA'], confirm: early.token });
  expect(prompt.covers.changes).toMatchObject([{ after: 'a = 6' }]);
  await world.run({ cells: ['useA'], confirm: prompt.token }).run.done;
  expect(await result).toMatchObject({ editedByPerson: true, changesLeftOut: [1], cells: [{ source: 'a = 6' }] });
  expect(world.sources()).toEqual(['a = 6', 'b = 2', 'print(a)', 'print(b)']);
});

test('of a batch only the ticked changes land and run, and the agent is told which', async () => {
  const world = await open();
  await world.run({ cells: 'all' }).run.done;
  const agent = world.agent();
  const changes = [
    { type: 'insert', source: 'x = 1', referenceCellId: 'a' },
    { type: 'insert', source: 'y = 1', referenceCellId: 'a' },
    update(agent, 'b', { edits: [{ find: '2', replace: '3' }] }),
    update(agent, 'b', { edits: [{ find: '3', replace: '4' }] }),
    { type: 'delete', ...agent.guard('useA') },
  ];
  const { card, result } = await agent.send('apply_changes', { changes, run: true });
  expect(card.subject.changes.map(({ after }) => after)).toEqual(['x = 1', 'y = 1', 'b = 4', '']);

  const none = [0, 1, 2, 3].map((index) => world.amend(card, index, { leftOut: true })).at(-1);
  expect([planOf(none), world.answer(none)]).toEqual([undefined, false]);
  const part = world.amend(card, 1, {});
  expect([part.question, planOf(part)]).toEqual([expect.stringMatching(/^Add .?y.? and run it\?$/), ['y = 1']]);
  world.answer(part);
  expect(await result).toMatchObject({ changesLanded: [1], changesLeftOut: [0, 2, 3, 4], deletedCellIds: [] });
  expect(await result).not.toHaveProperty('editedByPerson');
  expect(world.sources()).toEqual(['a = 1', 'y = 1', 'b = 2', 'print(a)', 'print(b)']);
  expect(world.count('b')).toBe(2);
});

test('a cell that is moved twice is moved twice or not at all, and the card says where to', async () => {
  const world = await open();
  const changes = [
    { type: 'insert', source: 'x = 1', referenceCellId: 'useB', position: 'above' },
    { type: 'move', cellId: 'a', referenceCellId: 'b' },
    { type: 'move', cellId: 'a', referenceCellId: 'useB', position: 'above' },
  ];
  const { card } = await world.agent().send('apply_changes', { changes });
  expect(world.amend(card, 2, { leftOut: true }).subject.changes).toMatchObject([{ kind: 'add' }]);
  world.amend(card, 1, {});
  expect(world.amend(card, 0, { leftOut: true }).subject.changes.at(-1).place.text).toBe('below cell 3');
});

test('the card says where an amendment leaves a variable undefined', async () => {
  const world = await open();
  const agent = world.agent();
  const changes = [update(agent, 'a', { source: 'alpha = 1' }), update(agent, 'useA', { source: 'print(alpha)' })];
  const { card } = await agent.send('apply_changes', { changes });
  const unboundAfter = (index, amendment) => world.amend(card, index, amendment).subject.unbound;
  expect(unboundAfter(0, { leftOut: true })).toEqual([{ cellId: 'useA', name: 'cell 3', variable: 'alpha' }]);
  expect(unboundAfter(1, { leftOut: true })).toEqual([]);
  expect(unboundAfter(0, {})).toMatchObject([{ cellId: 'useA', variable: 'a' }]);
  expect(unboundAfter(0, { source: 'a = alpha = (1, .b c)' })).toEqual([]);
  expect(unboundAfter(0, { source: 'a = alpha = 1' })).toEqual([]);
});

test('the card says of code that does not parse that it appears to have a syntax error', async () => {
  const world = await open();
  const agent = world.agent();
  const { card } = await agent.send('apply_changes', {
    changes: [update(agent, 'a', { source: 'a = (1,' })],
    run: true,
  });
  expect(card.subject.plan.cells[0]).toMatchObject({ cellId: 'a', isMalformed: true });
  expect(
    world.amend(card, 0, { source: 'a = !ls\n%time b = 1\na?' }).subject.plan.cells[0].isMalformed,
  ).toBeUndefined();
});

test('leaving out the change to a cell that the person has since edited saves the rest', async () => {
  const world = await open();
  const agent = world.agent();
  const changes = [update(agent, 'a', { source: 'a = 5' }), update(agent, 'b', { source: 'b = 5' })];
  const { card, result } = await agent.send('apply_changes', { changes });
  world.type('a', 'a = "mine"');
  await expect.poll(() => world.gate.cards.all[0].outdated).toBe(true);
  const rest = world.amend(card, 0, { leftOut: true });
  expect(rest.outdated).toBeUndefined();
  expect(() => world.amend(card, 0, {})).toThrow('it stands');
  world.answer(rest);
  await result;
  expect(world.sources().slice(0, 2)).toEqual(['a = "mine"', 'b = 5']);
});

test('an amendment that can’t be made says why, and leaves the card as it was', async () => {
  const world = await open();
  const agent = world.agent();
  const { card } = await agent.edit('a', 'a = 5');
  const deletion = await agent.send('delete_cell', agent.guard('useB'));
  expect(() => world.amend(card, 0, { source: 'x'.repeat(300_000) })).toThrow('256 KiB');
  expect(() => world.amend(card, 1, { source: '' })).toThrow('no such change');
  expect(() => world.amend(deletion.card, 0, { source: 'x' })).toThrow('no such change');
  expect(world.gate.cards.all).toEqual([card, deletion.card]);
  world.deny(card);
  expect(world.gate.cards.amend(card.id, 0, { source: 'late' })).toBeNull();
});
