import fc from 'fast-check';
import { expect, test } from 'vitest';
import { notebookText } from '../../../test/support/folder.ts';
import { edit, openWorkspace, sourcesOf } from '../../../test/support/workspace.ts';

const N = 'n.ipynb';
const AGENT = { kind: 'agent', sessionId: 's' };
const files = { [N]: notebookText({ a: 'one', b: { source: 'two', metadata: { tags: ['kept'] } }, c: 'three' }) };

async function twoTabs(ids = ['left', 'right']) {
  const opened = await openWorkspace({ files });
  const [left, right] = ids.map(opened.connect);
  await Promise.all([left.watch(N), right.watch(N)]);
  const notebook = await opened.workspace.open(N);
  const everyoneHas = async (sources) => {
    expect(sourcesOf(notebook)).toEqual(sources);
    await expect.poll(() => [left.sources(N), right.sources(N)]).toEqual([sources, sources]);
  };
  return { ...opened, left, right, notebook, everyoneHas };
}

test('typing takes effect at once, reaches the other tab, and is not echoed', async () => {
  const { left, everyoneHas } = await twoTabs();
  void left.type(N, 'a', 'one!');
  await everyoneHas(['one!', 'two', 'three']);
  expect(left.eventsOf('notebook').filter(({ cells, whole }) => cells && !whole)).toEqual([]);
});

test('calls that are sent before the notebook is open keep their order', async () => {
  const { workspace, connect } = await openWorkspace({ files });
  const page = connect();
  await Promise.all([
    page.watch(N),
    page.change(N, { kind: 'insert', cellId: 'new', after: null, type: 'code', source: '' }),
    page.type(N, 'new', 'x', ''),
    page.type(N, 'new', 'xy', 'x'),
    page.call('notebook.unwatch', { path: N }),
    workspace.open(N).then((notebook) => expect(sourcesOf(notebook)).toEqual(['xy', 'one', 'two', 'three'])),
  ]);
  await page.change(N, { kind: 'delete', cellId: 'a' });
  expect(page.copy(N).order).toContain('a');
});

test("the person's typing wins outright over an agent's edits", async () => {
  const { left, notebook, everyoneHas, notices } = await twoTabs();
  edit(notebook, 'a', 'agent 1', AGENT);
  edit(notebook, 'a', 'agent 2', AGENT);
  await left.type(N, 'a', 'mine', 'one');
  await everyoneHas(['mine', 'two', 'three']);
  expect(notices).toEqual([]);
});

test.each([
  ['two tabs', ['left', 'right']],
  ['a tab and its duplicate', ['same', 'same']],
])('when %s collide, both texts are kept', async (_name, ids) => {
  const { left, right, everyoneHas } = await twoTabs(ids);
  void left.type(N, 'a', 'left', 'one');
  void right.type(N, 'a', 'right', 'one');
  await everyoneHas(['right', 'left', 'two', 'three']);
  expect(left.eventsOf('toast')).toHaveLength(1);
});

test('two tabs that type on in one cell, blind to each other, lose no key and make no cell', async () => {
  const { left, right, everyoneHas, notices } = await twoTabs();
  for (let keys = 0; keys < 5; keys++) {
    void left.type(N, 'a', `${'<'.repeat(keys + 1)}one`, `${'<'.repeat(keys)}one`);
    void right.type(N, 'a', `one${'>'.repeat(keys + 1)}`, `one${'>'.repeat(keys)}`);
  }
  await everyoneHas(['<<<<<one>>>>>', 'two', 'three']);
  expect(notices).toEqual([]);
});

test('two tabs that each rewrite one cell, key by key, make a single cell more', async () => {
  const { left, right, everyoneHas, notices } = await twoTabs();
  const texts = (letter) => ['one', ...[1, 2, 3, 4].map((count) => letter.repeat(count))];
  for (const [key, source] of texts('l').slice(1).entries()) {
    void left.type(N, 'a', source, texts('l')[key]);
    void right.type(N, 'a', texts('r')[key + 1], texts('r')[key]);
  }
  await everyoneHas(['rrrr', 'llll', 'two', 'three']);
  expect(notices).toHaveLength(1);
});

test("another tab's text is kept even if an agent has since edited it", async () => {
  const { left, right, notebook, everyoneHas } = await twoTabs();
  void left.type(N, 'a', 'left', 'one');
  edit(notebook, 'a', 'agent', AGENT);
  void right.type(N, 'a', 'right', 'one');
  await everyoneHas(['right', 'left', 'two', 'three']);
});

test.each(['from disk', 'on'])("typing that crosses the disk's text %j keeps both", async (text) => {
  const { left, notebook, everyoneHas } = await twoTabs();
  edit(notebook, 'a', text, { kind: 'disk' });
  await left.type(N, 'a', 'one!', 'one');
  await everyoneHas(['one!', text, 'two', 'three']);
});

test('a deleted cell comes back in its place, with its metadata', async () => {
  const { left, right, notebook, everyoneHas } = await twoTabs();
  await right.change(N, { kind: 'delete', cellId: 'b' });
  await right.change(N, { kind: 'delete', cellId: 'a' });
  await left.type(N, 'b', 'two!', 'two');
  await everyoneHas(['two!', 'three']);
  expect(notebook.document.get('b').metadata).toEqual({ tags: ['kept'] });
});

test('typing that is sent again on a new connection doubles nothing', async () => {
  const { left, right, connect, notebook } = await twoTabs();
  await left.type(N, 'a', 'typo', 'one');
  await left.type(N, 'b', 'two!', 'two');
  left.disconnect();
  await right.type(N, 'b', 'taken further', 'two!');
  const again = connect('left');
  await again.watch(N);
  await again.type(N, 'a', 'mended offline', 'one');
  await again.type(N, 'b', 'two!', 'two');
  expect(sourcesOf(notebook)).toEqual(['mended offline', 'taken further', 'three']);
  expect(again.sources(N)).toEqual(sourcesOf(notebook));
});

test('after a restart, an old tab loses and doubles nothing, also in a file with no ids', async () => {
  const cells = ['one', 'two', 'three'].map((source) => ({ cell_type: 'code', source }));
  const first = await openWorkspace({ files: { [N]: JSON.stringify({ nbformat: 4, nbformat_minor: 2, cells }) } });
  const before = first.connect('tab');
  await before.watch(N);
  const [a, b, c] = before.copy(N).order;
  await Promise.all([before.type(N, a, 'one, saved'), before.type(N, b, 'two, saved')]);
  await first.close();

  const after = (await openWorkspace(first)).connect('tab');
  await after.watch(N);
  await after.type(N, a, 'one, saved', 'one');
  await after.type(N, b, 'two, saved, and more', 'two');
  await after.type(N, c, 'three, not saved, offline', 'three, not saved');
  await after.type(N, 'never-saved', 'new cell', '');
  expect(after.sources(N)).toEqual(['one, saved', 'two, saved, and more', 'three, not saved, offline', 'new cell']);
});

test('whatever two tabs and an agent do, each tab ends up with what the server has', async () => {
  const { left, right, notebook, everyoneHas } = await twoTabs();
  const kinds = fc.constantFrom('type', 'type', 'insert', 'delete', 'move', 'agent', 'undo', 'redo', 'wait');
  const steps = fc.sample(fc.tuple(fc.constantFrom(left, right), kinds, fc.nat(), fc.nat(3)), {
    numRuns: 600,
    seed: 1,
  });
  for (const [index, [page, kind, at, text]] of steps.entries()) {
    const { order } = page.copy(N);
    const cellId = order[at % Math.min(order.length, 3)];
    const actions = {
      type: () => page.type(N, cellId, `text ${text}`),
      insert: () => page.change(N, { kind, cellId: `c${index}`, after: null, type: 'code', source: '' }),
      delete: () => page.change(N, { kind, cellId }),
      move: () => page.change(N, { kind, cellId, after: order.at(-1) }),
      agent: async () => edit(notebook, cellId, `text ${text}`, AGENT),
      undo: () => page.call('notebook.undo', { path: N, redo: false }),
      redo: () => page.call('notebook.undo', { path: N, redo: true }),
      wait: () => (text === 0 ? everyoneHas(sourcesOf(notebook)) : Promise.resolve()),
    };
    const refusal = kind === 'undo' || kind === 'redo' ? 'STALE_CELL' : 'CELL_NOT_FOUND';
    await actions[cellId ? kind : 'insert']().catch((error) => expect(error.code, error.message).toBe(refusal));
  }
  await everyoneHas(sourcesOf(notebook));
});
