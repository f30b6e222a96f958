import { expect, test } from 'vitest';
import { notebookText } from '../../../test/support/folder.ts';
import { edit, openWorkspace, printed, sourcesOf } from '../../../test/support/workspace.ts';
import { cellAccess } from '../../core/notebook/access.ts';

const N = 'n.ipynb';
const outputs = [{ output_type: 'stream', name: 'stdout', text: 'out' }];
const TEXT = notebookText({
  a: 'one',
  b: { source: 'two', outputs, execution_count: 1, metadata: { tags: ['t'] } },
  c: 'three',
});

async function editing() {
  const opened = await openWorkspace({ files: { [N]: TEXT, 'other.ipynb': notebookText({}) } });
  const page = opened.connect('page');
  await page.watch(N);
  const undo = async (redo = false, by = page) => (await by.call('notebook.undo', { path: N, redo })).cellId;
  return { ...opened, page, undo, notebook: await opened.workspace.open(N) };
}

test("a change's patch comes before its reply, and holds only what changed", async () => {
  const { page } = await editing();
  const patchAfter = (change) => {
    void page.change(N, change);
    const { path, info, statuses, ...patch } = page.eventsOf('notebook').at(-1);
    return patch;
  };
  expect(patchAfter({ kind: 'move', cellId: 'c', after: null })).toEqual({ order: ['c', 'a', 'b'] });
  expect(patchAfter({ kind: 'fold', cellId: 'b', part: 'output', folded: true })).toEqual({
    cells: [expect.objectContaining({ id: 'b', outputFolded: true })],
  });
  expect(patchAfter({ kind: 'clear-output', cellId: 'b' })).toEqual({
    results: { b: { executionCount: null, from: 0, outputs: [] } },
  });
});

test('every kind of change can be undone, back to the same bytes, and redone', async () => {
  const { page, undo, notebook, read } = await editing();
  const changes = [
    { kind: 'insert', cellId: 'd', after: 'a', type: 'markdown', source: 'new' },
    { kind: 'source', cellId: 'a', source: 'o', base: 'one' },
    { kind: 'fold', cellId: 'b', part: 'source', folded: true },
    { kind: 'by-hand', cellId: 'b', byHand: true },
    { kind: 'type', cellId: 'b', type: 'raw' },
    { kind: 'move', cellId: 'a', after: 'c' },
    { kind: 'delete', cellId: 'b' },
    { kind: 'rerun-dependents', rerun: false },
    { kind: 'notebook-access', access: 'read' },
    { kind: 'access', cellId: 'c', access: 'none' },
    { kind: 'tags', cellId: 'c', tags: ['parameters'] },
    { kind: 'fold', cellId: 'd', part: 'section', folded: true },
    { kind: 'attach', cellId: 'd', name: 'a.png', mime: 'image/png', base64: 'AAAA' },
  ];
  for (const change of changes) await page.change(N, change);
  const changed = notebook.document.notebook;
  expect([page.sources(N), page.copy(N).info.rerunDependents]).toEqual([['new', 'three', 'o'], false]);
  await notebook.save();

  const selected = [];
  for (const _change of changes) selected.push(await undo());
  expect(selected).toEqual(['d', 'd', 'c', 'c', null, null, 'b', 'a', 'b', 'b', 'b', 'a', 'a']);
  expect(printed(page.copy(N).outputs.b)).toBe('out');
  await notebook.save();
  expect(read(N)).toBe(TEXT);
  for (const _change of changes) await undo(true);
  expect(notebook.document.notebook).toEqual(changed);
});

test('a split of text that has changed since does nothing at all', async () => {
  const { page, notebook } = await editing();
  const insert = { kind: 'insert', cellId: 'd', after: 'a', type: 'code', source: 'ld' };
  const split = page.change(N, insert, { kind: 'source', cellId: 'a', source: 'o', base: 'old' });
  await expect(split).rejects.toMatchObject({ code: 'STALE_CELL' });
  expect(sourcesOf(notebook)).toEqual(['one', 'two', 'three']);
});

test("undo is the page's own, lasts over a reload, and leaves others' changes", async () => {
  const { page, undo, connect, notebook } = await editing();
  const other = connect();
  await page.change(N, { kind: 'fold', cellId: 'c', part: 'source', folded: true });
  await page.change(N, { kind: 'delete', cellId: 'b' });
  await other.change(N, { kind: 'delete', cellId: 'a' }, { kind: 'by-hand', cellId: 'c', byHand: true });
  page.disconnect();
  const reloaded = connect('page');
  expect([await undo(false, reloaded), await undo(false, reloaded), await undo(false, reloaded)]).toEqual([
    'b',
    'c',
    null,
  ]);
  expect(sourcesOf(notebook)).toEqual(['two', 'three']);
  expect(notebook.document.get('c').metadata).toEqual({ sayso: { run_only_by_hand: true } });
});

test('undo never wipes out later typing', async () => {
  const { page, undo, notebook } = await editing();
  await page.change(
    N,
    { kind: 'source', cellId: 'a', source: 'one\ntwo', base: 'one' },
    { kind: 'delete', cellId: 'b' },
  );
  await page.type(N, 'a', 'typed');
  await expect(undo()).rejects.toThrow("can't be undone");
  expect(sourcesOf(notebook)).toEqual(['typed', 'three']);
});

test('no undo or redo takes away a cell that has been typed in, and the next one goes on past it', async () => {
  const { page, undo, notebook } = await editing();
  const insert = (cellId, source) => ({ kind: 'insert', cellId, after: 'c', type: 'code', source });
  await page.change(N, { kind: 'delete', cellId: 'b' });
  await page.change(N, insert('added', ''));
  await page.change(N, { kind: 'source', cellId: 'c', source: 'th', base: 'three' }, insert('part', 'ree'));
  await page.type(N, 'added', 'typed');
  await page.type(N, 'part', 'read');
  await expect(undo()).rejects.toThrow("can't be undone");
  await expect(undo()).rejects.toThrow("can't be undone");
  expect(await undo()).toBe('b');
  await page.type(N, 'b', 'two more');
  await expect(undo(true)).rejects.toThrow("can't be redone");
  expect(sourcesOf(notebook)).toEqual(['one', 'two more', 'th', 'read', 'typed']);
});

test('what an undo took away can be redone after other changes, which an undone delete cannot', async () => {
  const { page, undo, notebook } = await editing();
  await page.change(N, { kind: 'insert', cellId: 'd', after: 'a', type: 'code', source: 'pasted' });
  await page.change(N, { kind: 'attach', cellId: 'c', name: 'a.png', mime: 'image/png', base64: 'AAAA' });
  await page.change(N, { kind: 'delete', cellId: 'b' });
  for (let i = 0; i < 3; i++) await undo();
  await page.change(N, { kind: 'move', cellId: 'c', after: null });
  expect([await undo(true), await undo(true), await undo(true)]).toEqual(['d', 'c', null]);
  expect(sourcesOf(notebook)).toEqual(['three', 'one', 'pasted', 'two']);
  expect(notebook.document.get('c').attachments).toHaveProperty(['a.png']);
});

test("a cut cell is pasted with its outputs and metadata, and an agent's code stays unallowed", async () => {
  const { page, notebook, workspace } = await editing();
  notebook.consent.noteAgentCode('agent', { id: 'a', source: 'two' }, []);
  edit(notebook, 'b', 'agent');
  await page.change(N, { kind: 'delete', cellId: 'b' });
  const paste = (cellId, copyOf) => ({ kind: 'insert', cellId, after: null, type: 'code', source: 'agent', copyOf });
  await page.change(
    'other.ipynb',
    paste('x', { path: N, cellId: 'b' }),
    paste('y', { path: 'gone.ipynb', cellId: 'b' }),
  );
  const { document, consent } = await workspace.open('other.ipynb');
  expect([document.get('x'), document.get('y')]).toMatchObject([
    { outputs, metadata: { tags: ['t'] } },
    { outputs: [] },
  ]);
  expect(consent.replacedBy({ id: 'a', source: 'agent' })).toBe('');
});

test('a split, a merge and a paste keep the strictest access level of their text', async () => {
  const { page, undo, notebook } = await editing();
  const levels = () => notebook.document.cells.map(cellAccess);
  const insert = (cellId, more) => ({ kind: 'insert', cellId, after: 'b', type: 'code', source: 'wo', ...more });
  await page.change(N, { kind: 'access', cellId: 'b', access: 'none' });
  expect(notebook.document.get('b').metadata.jupyterlite_webmcp).toEqual({ access: 'none' });
  await page.change(
    N,
    insert('split', { partOf: 'b' }),
    insert('copy', { copyOf: { path: N, cellId: 'b' }, access: 'read' }),
    insert('from-closed', { copyOf: { path: 'closed.ipynb', cellId: 'b' }, access: 'none' }),
  );
  expect(levels()).toEqual(['write', 'none', 'none', 'none', 'none', 'write']);
  await undo();
  await page.change(N, { kind: 'merge', cellId: 'a', cellIds: ['a', 'b'] });
  expect([sourcesOf(notebook), levels()]).toEqual([
    ['one\n\ntwo', 'three'],
    ['none', 'write'],
  ]);
  await undo();
  expect(levels()).toEqual(['write', 'none', 'write']);
});

test('code that runs only by hand still does after a merge and a split', async () => {
  const { page, undo } = await editing();
  const byHand = () => page.copy(N).order.filter((id) => page.copy(N).cells[id].byHand);
  await page.change(N, { kind: 'by-hand', cellId: 'b', byHand: true });
  await page.change(N, { kind: 'insert', cellId: 'part', after: 'b', type: 'code', source: 'wo', partOf: 'b' });
  expect(byHand()).toEqual(['b', 'part']);
  await page.change(N, { kind: 'merge', cellId: 'a', cellIds: ['a', 'b'] });
  expect(byHand()).toEqual(['a', 'part']);
  await undo();
  expect(byHand()).toEqual(['b', 'part']);
});

test('images stay with their text over a merge and a split, also where two have one name', async () => {
  const { page, notebook } = await editing();
  const withImage = (cellId, base64) => [
    { kind: 'insert', cellId, after: null, type: 'markdown', source: '![](attachment:image.png)' },
    { kind: 'attach', cellId, name: 'image.png', mime: 'image/png', base64 },
  ];
  await page.change(N, ...withImage('y', 'BBBB'), ...withImage('x', 'AAAA'));
  await page.change(N, { kind: 'merge', cellId: 'x', cellIds: ['x', 'y'] });
  const source = '![](attachment:2-image.png)';
  expect(notebook.document.get('x').source).toBe(`![](attachment:image.png)\n\n${source}`);
  await page.change(N, { kind: 'insert', cellId: 'z', after: 'x', type: 'markdown', source, partOf: 'x' });
  expect(notebook.document.get('z').attachments).toEqual({ '2-image.png': { 'image/png': 'BBBB' } });
});

test('a change that crosses the deletion of its cell does what is left of it, and loses no text', async () => {
  const { page, connect, notebook } = await editing();
  await connect().change(N, { kind: 'delete', cellId: 'b' });
  await page.change(N, { kind: 'insert', cellId: 'd', after: 'b', type: 'code', source: 'new' });
  await page.change(N, { kind: 'move', cellId: 'c', after: 'b' }, { kind: 'delete', cellId: 'b' });
  await expect(page.change(N, { kind: 'merge', cellId: 'b', cellIds: ['a', 'b'] })).rejects.toThrow(
    'just been deleted',
  );
  expect(sourcesOf(notebook)).toEqual(['one', 'three', 'new']);
});
