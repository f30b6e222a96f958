import { afterEach, expect, test, vi } from 'vitest';
import { connectAgent } from '../support/agent.ts';
import { openPage } from '../support/browser.ts';
import { notebookText, savedCells } from '../support/folder.ts';
import { openGate } from '../support/gate.ts';
import { startSayso } from '../support/sayso.ts';
import { printed, WAITING_CELL } from '../support/workspace.ts';

const OUTPUTS = [{ output_type: 'stream', name: 'stdout', text: '2\n' }];
const CELLS = {
  a: 'a = 1',
  b: { source: 'print(2)', metadata: { tags: ['keep'] }, outputs: OUTPUTS, execution_count: 4 },
  c: 'c = 3',
  d: 'd = 4',
};

afterEach(() => vi.useRealTimers());

async function inAuto(cells = CELLS, options = {}) {
  const world = await openGate(cells, options);
  const agent = world.agent('auto');
  const restoreTurn = (index, how) => world.restore(agent.session, agent.turns().at(index), how);
  return { ...world, ...agent, restoreTurn };
}

test('Restore undoes edits, adds, deletes, moves and folds, and runs nothing', async () => {
  const world = await inAuto();
  const before = world.notebook.document.cells;
  await world.edit('a', 'a = 5');
  await world.edit('a', 'a = 6');
  await world.call('insert_cell', { source: 'e = 5', referenceCellId: 'a' });
  await world.call('move_cell', { cellId: 'd', referenceCellId: 'a', position: 'above' });
  await world.call('delete_cell', world.guard('b'));
  await world.call('fold_cell', { cellId: 'c' });
  expect(world.turns()).toHaveLength(1);
  expect(world.turns()[0].cells.map(({ change }) => change)).toEqual(['edited', 'added', 'moved', 'deleted', 'folded']);
  expect(world.session.entries.at(-1).kind).toBe('changes');

  await world.restoreTurn(0);
  expect(world.notebook.document.cells).toEqual(before);
  expect([world.turns()[0].status, world.notebook.kernel.info.status]).toEqual(['restored', 'off']);
  expect((await world.call('get_context')).notices).toEqual([expect.stringContaining('restored')]);
  expect((await world.call('get_context')).notices).toBeUndefined();
});

test('only net changes are listed', async () => {
  const world = await inAuto();
  await world.edit('a', 'a = 5');
  await world.edit('a', 'a = 1');
  const { cell } = await world.call('insert_cell', { source: 'scratch = 1' });
  await world.call('delete_cell', world.guard(cell.id));
  await world.call('move_cell', { cellId: 'a', referenceCellId: 'c' });
  await world.call('move_cell', { cellId: 'a', referenceCellId: 'b', position: 'above' });
  expect(world.turns()[0].cells).toEqual([]);
});

test('a cell that has changed since stops it all, and is named', async () => {
  const world = await inAuto();
  await world.edit('a', 'a = 5');
  await world.edit('c', 'c = 6');
  world.page.unsent.push(() => world.type('c', 'c = 7'));
  await world.restoreTurn(0);
  expect([world.source('a'), world.source('c')]).toEqual(['a = 5', 'c = 7']);
  expect(world.turns()[0]).toMatchObject({ status: 'ready', conflict: expect.stringMatching(/^“c” has changed/) });
});

test('what the person typed in the middle of a turn comes back', async () => {
  const world = await inAuto();
  await world.edit('a', 'a = 5');
  world.type('a', 'a = "mine"');
  await world.edit('a', 'a = 6');
  await world.restoreTurn(0);
  expect(world.source('a')).toBe('a = "mine"');
});

test('an added cell goes, though the person moved it, and no other cell changes', async () => {
  const world = await inAuto();
  const before = world.notebook.document.cells;
  const { cell } = await world.call('insert_cell', { source: 'e = 5' });
  world.change({ kind: 'move', cellId: cell.id, after: 'a' });
  await world.edit(cell.id, 'e = 6');
  await world.restoreTurn(0);
  expect(world.notebook.document.cells).toEqual(before);
});

test("an outside agent's turn ends after 30 quiet seconds, and an older turn waits for a newer one", async () => {
  const world = await inAuto();
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  for (const [source, quietMs] of [
    ['a = 5', 29_000],
    ['a = 6', 30_000],
    ['a = 7', 30_000],
  ]) {
    await world.edit('a', source);
    vi.advanceTimersByTime(quietMs);
  }
  vi.useRealTimers();
  expect(world.turns().map(({ status }) => status)).toEqual(['waits', 'ready']);
  await world.restoreTurn(0);
  expect(world.source('a')).toBe('a = 7');
  await world.restoreTurn(1);
  expect([world.source('a'), world.turns()[0].status]).toEqual(['a = 6', 'ready']);
  await world.restoreTurn(0);
  expect(world.source('a')).toBe('a = 1');
});

test('it covers several notebooks, all or nothing, also after a rename', async () => {
  const world = await inAuto(CELLS, { files: { 'other.ipynb': notebookText({ z: 'z = 0' }) } });
  await world.edit('a', 'a = 5');
  const { cell } = await world.call('insert_cell', { source: 'y = 1', notebookPath: 'other.ipynb' });
  await world.workspace.files.rename('other.ipynb', 'renamed.ipynb');
  const { document } = await world.workspace.open('renamed.ipynb');
  const type = (source) =>
    document.apply([{ kind: 'update', cellId: cell.id, fields: { source } }], { kind: 'person' });
  type('y = 2');
  await world.restoreTurn(0);
  expect(world.source('a')).toBe('a = 5');
  type('y = 1');
  await world.restoreTurn(0);
  expect([world.source('a'), document.cells.length]).toEqual(['a = 1', 1]);
});

test('after a column that was dropped in place is restored, the cells that read the frame are stale', async () => {
  const world = await inAuto({ data: 'import pandas\ndf = pandas.DataFrame({"a": [1], "b": [2]})', show: 'print(df)' });
  await world.run({ cells: 'all' }).run.done;
  await world.call('insert_cell', { source: 'df.drop(columns="b", inplace=True)', referenceCellId: 'data', run: true });
  expect(world.notebook.document.get('show').outputs).toMatchObject([{ text: '   a\n0  1\n' }]);
  await world.restoreTurn(0);
  expect(world.notebook.runner.status('show').state).toBe('stale');
});

test('it still works after a kill, in a file with no cell ids', async () => {
  const old = JSON.parse(notebookText(CELLS));
  for (const cell of old.cells) delete cell.id;
  const files = { 'old.ipynb': JSON.stringify({ ...old, nbformat_minor: 2 }, null, 1) };
  const first = await startSayso({ files, open: 'old.ipynb', args: ['--mode', 'auto'] });
  const before = savedCells(first.folder, 'old.ipynb');
  const agent = await connectAgent(first);
  const { cells } = await agent.call('get_cells');
  await agent.edit(cells[0].id, 'a = 5');
  await agent.call('delete_cell', { cellId: cells[1].id, expectedSourceHash: cells[1].sourceHash });
  await agent.call('save_notebook');
  await first.stop('SIGKILL');

  const page = await openPage((await startSayso({ folder: first.folder, home: first.home, open: 'old.ipynb' })).url);
  await page.getByRole('button', { name: /Tester Outside agent/ }).click();
  await page.getByRole('button', { name: 'Restore' }).click();
  await expect.poll(() => savedCells(first.folder, 'old.ipynb')).toEqual(before);
});

test("neither a restored fold nor a restart after a run marks a cell as an agent's edit", async () => {
  const world = await openGate({ a: 'a = 1', b: 'b = 1' });
  const { runner } = world.notebook;
  const agent = world.agent('auto');
  await agent.call('fold_cell', { cellId: 'a' });
  await world.restore(agent.session, agent.turns()[0]);
  await agent.call('update_cell', { ...agent.guard('b'), source: 'b = 2', run: true });
  await runner.restart();
  expect(['a', 'b'].map((id) => runner.status(id))).toMatchObject(
    Array(2).fill({ state: 'unrun', byAgent: undefined }),
  );
});

const PRICES = { total: 'price = 3330\ntotal = price * 2\nprint("total", total)', half: 'print(total // 2)' };
const shown = (world) => world.notebook.document.cells.map(({ outputs }) => printed(outputs));
const states = (world) => world.order().map((cellId) => world.notebook.runner.status(cellId).state);

test('the old outputs come back with the old code, also those of the cells that re-ran, and all are up to date', async () => {
  const world = await inAuto(PRICES);
  await world.run({ cells: 'all' }).run.done;
  const before = world.notebook.document.cells;
  await world.edit('total', PRICES.total.replace('* 2', '* 3'), { run: true });
  await world.edit('half', 'print(total / 2)', { run: true });
  await world.call('delete_cell', world.guard('half'));
  await world.restoreTurn(0);
  expect(world.notebook.document.cells).toEqual(before);
  expect(states(world)).toEqual(['fresh', 'fresh']);

  await world.run({ cells: 'all' }).run.done;
  await world.edit('total', PRICES.total.replace('* 2', '* 4'), { run: true });
  await world.restoreTurn(1);
  expect([shown(world), states(world)]).toEqual([
    ['total 6660\n', '3330\n'],
    ['fresh', 'fresh'],
  ]);
});

test('an output that the person has made since stays, unless its code is taken back', async () => {
  const world = await inAuto(PRICES);
  await world.run({ cells: 'all' }).run.done;
  await world.edit('total', PRICES.total.replace('* 2', '* 3'), { run: true });
  await world.run({ cells: 'all' }).run.done;
  await world.restoreTurn(0);
  expect(shown(world)).toEqual(['total 6660\n', '4995\n']);
});

test("it first stops the turn's run, so that no output of the undone code lands afterwards", async () => {
  const world = await inAuto();
  await world.edit('b', WAITING_CELL, { run: true, waitSeconds: 0 });
  await expect.poll(() => shown(world)[1]).toBe('before\n');
  await world.restoreTurn(0);
  expect([world.source('b'), shown(world)[1], world.notebook.runner.runs]).toEqual(['print(2)', '2\n', []]);
});

test("the person's later move is a conflict, and the rest can be restored without it", async () => {
  const world = await inAuto();
  await world.edit('c', 'c = 30');
  await world.call('move_cell', { cellId: 'a', referenceCellId: 'b' });
  world.change({ kind: 'move', cellId: 'a', after: 'd' });
  await world.restoreTurn(0);
  expect([world.order(), world.source('c')]).toEqual([['b', 'c', 'd', 'a'], 'c = 30']);
  expect(world.turns()[0]).toMatchObject({
    conflict: '“a” has been moved since this turn, in book.ipynb. Nothing was restored.',
    offersRest: true,
  });
  await world.restoreTurn(0, { rest: true });
  expect([world.order(), world.source('c')]).toEqual([['b', 'c', 'd', 'a'], 'c = 3']);
  expect(world.turns()[0]).toMatchObject({ status: 'restored', cells: [{ name: 'c' }, { name: 'a', kept: true }] });
});

test('several cells that were moved past one go back', async () => {
  const world = await inAuto();
  for (const cellId of ['b', 'c', 'd'])
    await world.call('move_cell', { cellId, referenceCellId: 'a', position: 'above' });
  await world.restoreTurn(0);
  expect(world.order()).toEqual(['a', 'b', 'c', 'd']);
});

test('a deleted cell comes back to its place, and does not follow a neighbour that the person has moved', async () => {
  const world = await inAuto({ ...CELLS, e: 'e = 5' });
  await world.call('delete_cell', world.guard('c'));
  world.change({ kind: 'move', cellId: 'b', after: 'e' });
  await world.restoreTurn(0);
  expect(world.order()).toEqual(['a', 'c', 'd', 'e', 'b']);
});

test('what the person has already undone by hand is no conflict', async () => {
  const world = await inAuto();
  const before = world.notebook.document.cells;
  const { cell } = await world.call('insert_cell', { source: 'e = 5' });
  await world.edit('a', 'a = 5');
  await world.edit('c', 'c = 30');
  await world.call('delete_cell', world.guard('b'));
  await world.call('move_cell', { cellId: 'd', referenceCellId: 'a', position: 'above' });
  await world.call('create_notebook', { name: 'scratch' });
  await world.call('insert_cell', { source: 'z = 1' });
  await world.workspace.files.delete('scratch.ipynb');
  world.type('a', 'a = 1');
  world.change(
    { kind: 'delete', cellId: cell.id },
    { kind: 'move', cellId: 'd', after: 'c' },
    { kind: 'insert', cell: before[1], after: 'a' },
  );
  await world.restoreTurn(0);
  expect([world.turns()[0].status, world.notebook.document.cells]).toEqual(['restored', before]);
});

test('a card that waits to run the undone change is denied, and other sessions hear of the Restore', async () => {
  const world = await openGate(CELLS);
  const [agent, other] = [world.agent('ask'), world.agent()];
  await other.call('get_cells');
  const { result } = await agent.edit('a', 'a = 5', { run: true });
  await world.restore(agent.session, agent.turns()[0]);
  const payload = await result;
  expect(payload).toMatchObject({ status: 'denied', reason: expect.stringContaining('restored') });
  expect([payload.editApplied, world.gate.cards.all]).toEqual([undefined, []]);
  expect((await other.call('get_context')).notices).toEqual(['The person edited a (a) in book.ipynb.']);
});
