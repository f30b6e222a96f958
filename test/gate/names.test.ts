import { expect, test } from 'vitest';
import { withCellAccess } from '../../src/core/notebook/access.ts';
import { openGate } from '../support/gate.ts';

const namesIn = ({ notebook, order }) => order().map((cellId) => notebook.runner.name(cellId));

test('no two cells share a name, whatever is edited, deleted or hidden', async () => {
  const world = await openGate({
    load: 'df = load()',
    join: 'df = df.merge(sites, on="site_id", how="left", validate="m:1")',
    noted: '# Drop the pilots\ndf = df[~df.pilot]',
    again: 'df = load()',
    thrice: 'df = load()',
    posing: '# cell 7\nprint(1)',
    last: 'print(2)',
  });
  const rest = ['df = df.merge(…)', 'Drop the pilots', 'df = load()', 'df (cell 5)', 'cell 6', 'cell 7'];
  expect(namesIn(world)).toEqual(['df', ...rest]);
  world.type('load', 'raw = load()');
  expect(namesIn(world)).toEqual(['raw', 'df', ...rest.slice(1)]);
  world.change({ kind: 'update', cellId: 'join', fields: { metadata: withCellAccess({}, 'none') } });
  expect(namesIn(world).slice(0, 3)).toEqual(['raw', 'df (hidden cell 1)', 'df']);
  world.change({ kind: 'delete', cellId: 'noted' });
  expect(namesIn(world).slice(2)).toEqual(['df', 'df = load()', 'cell 4', 'cell 5']);
});

test('on a card a new cell is told from those that are there, and has one name in the change and the plan', async () => {
  const world = await openGate({ title: { type: 'markdown', source: '# Why?' }, load: 'df = 1', show: 'print(df)' });
  const agent = world.agent();
  const changes = [
    { type: 'insert', source: 'df = 0', referenceCellId: 'title' },
    { type: 'insert', source: 'print(0)', referenceCellId: 'title' },
    { type: 'update', ...agent.guard('load'), source: 'df = other = 2' },
  ];
  const { card } = await agent.send('apply_changes', { changes, run: true });
  const names = ['df = 0', 'new cell 3', 'df'];
  expect(card.subject.changes.map(({ name }) => name)).toEqual(names);
  expect(card.subject.plan.cells.map(({ name }) => name).slice(0, 3)).toEqual(names);
});
