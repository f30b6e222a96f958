import { mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { notebookText, savedCells } from '../../../test/support/folder.ts';
import { edit, openWorkspace } from '../../../test/support/workspace.ts';
import { cellAccess, notebookAccess } from '../../core/notebook/access.ts';

const N = 'n.ipynb';
const CELLS = { a: 'import os', b: 'key = "secret"', c: 'print(len(key))' };
const PLAIN = notebookText(CELLS);
const HIDDEN = notebookText(CELLS, { jupyterlite_webmcp: { notebookAccess: 'none' } });
const marked = (source, access = 'none') => ({ source, metadata: { jupyterlite_webmcp: { access } } });
const withoutIds = (text) => text.replace(/ {3}"id": .*\n/g, '').replace('_minor": 5', '_minor": 4');

/** Sayso on `text`, which it has seen once. `later` is Sayso after a restart. */
async function seen(text) {
  const opened = await openWorkspace({ files: { [N]: text } });
  const page = opened.connect();
  await page.watch(N);
  const later = async () => {
    await opened.close();
    return (await openWorkspace({ folder: opened.folder, home: opened.home })).workspace;
  };
  return { ...opened, page, later };
}

const levels = async (workspace, path = N) => (await workspace.open(path)).document.cells.map(cellAccess).join(' ');
const level = async (workspace, path = N) => notebookAccess((await workspace.open(path)).document.metadata);
const listed = async (workspace) =>
  (await workspace.list('', { recursive: true, limit: 9 })).entries.map(({ path }) => path);

test('a level outlasts a checkout, with nothing written, until the person lifts it', async () => {
  const { workspace, page, read, write, later } = await seen(PLAIN);
  await page.change(N, { kind: 'access', cellId: 'b', access: 'none' }, { kind: 'notebook-access', access: 'read' });
  const notebook = await workspace.open(N);
  await notebook.save();
  write(N, PLAIN);
  expect([await level(workspace), await levels(workspace)]).toEqual(['read', 'write none write']);
  await notebook.save();
  expect([notebook.dirty, read(N)]).toEqual([false, PLAIN]);

  await page.change(N, { kind: 'access', cellId: 'b', access: 'write' });
  const next = await later();
  expect([await level(next), await levels(next)]).toEqual(['read', 'write write write']);
});

test('opening leaves a file that has lost a mark alone, and the next edit puts the mark back', async () => {
  const { folder, read, write, later } = await seen(notebookText({ ...CELLS, b: marked(CELLS.b) }));
  const workspace = await later();
  write(N, PLAIN);
  const notebook = await workspace.open(N);
  await notebook.save();
  expect([await levels(workspace), notebook.dirty, read(N)]).toEqual(['write none write', false, PLAIN]);
  edit(notebook, 'a', 'typed');
  await notebook.save();
  expect(savedCells(folder, N)[1]).toMatchObject(marked(CELLS.b));
});

test.each([
  ['has other text', (text) => text, [{ ...CELLS, b: 'older()' }]],
  ['has another id', (text) => text, [{ x: CELLS.a, y: CELLS.b, z: CELLS.c }]],
  ['was away for a while', (text) => text, [{ a: CELLS.a }, { ...CELLS, b: 'older()' }]],
  ['has no id and other text', withoutIds, [{ ...CELLS, b: 'older()' }]],
  ['has no id and was away', withoutIds, [{ a: CELLS.a }, CELLS]],
])('a cell that %s stays hidden, whether or not its notebook is open', async (_, spell, versions) => {
  for (const closed of [false, true]) {
    const first = await seen(spell(notebookText({ ...CELLS, b: marked(CELLS.b) })));
    let { workspace } = first;
    for (const cells of versions) {
      if (closed) {
        await workspace.close();
        workspace = await first.later();
      }
      first.write(N, spell(notebookText(cells)));
      await workspace.open(N);
    }
    expect(await levels(workspace)).toBe('write none write');
  }
});

test('the stricter of the file and the memory counts', async () => {
  const { workspace, write } = await seen(notebookText({ a: marked('one', 'read'), b: marked('two') }));
  write(N, notebookText({ a: 'one', b: marked('two', 'read') }));
  expect(await levels(workspace)).toBe('read none');
  write(N, notebookText({ a: marked('one'), b: 'two' }));
  expect(await levels(workspace)).toBe('none none');
});

test('a visible cell with the same text stays visible, and so does one that was lifted under a new id', async () => {
  const { workspace, page, write, later } = await seen(notebookText({ a: marked('df'), b: 'df', c: marked('key') }));
  write(N, notebookText({ a: 'df', b: 'df', x: 'key' }));
  expect(await levels(workspace)).toBe('none write none');
  await page.change(N, { kind: 'access', cellId: 'x', access: 'write' });
  const next = await later();
  write(N, notebookText({ a: 'df', b: 'df', y: 'key' }));
  expect(await levels(next)).toBe('none write write');
});

test('a notebook that only a listing has seen stays hidden, also after a move on disk, but its like does not', async () => {
  const { workspace, folder, write } = await openWorkspace({ files: { 'like.ipynb': PLAIN } });
  const made = Date.now();
  await expect.poll(() => Date.now() - made).toBeGreaterThan(100);
  write(N, HIDDEN);
  expect(await listed(workspace)).toEqual(['like.ipynb']);
  write(N, PLAIN);
  expect(await listed(workspace)).toEqual(['like.ipynb']);
  renameSync(join(folder, N), join(folder, 'moved.ipynb'));
  write('other.ipynb', notebookText({ a: CELLS.a, b: 'other()' }));
  expect(await listed(workspace)).toEqual(['like.ipynb', 'other.ipynb']);
  expect([await level(workspace, 'moved.ipynb'), await level(workspace, 'like.ipynb')]).toEqual(['none', 'write']);
});

test('a level follows a closed notebook through a rename, a copy and the trash, and frees its path', async () => {
  const { write, later } = await seen(HIDDEN);
  const workspace = await later();
  write(N, notebookText({ x: 'nothing alike' }));
  await workspace.files.rename(N, 'm');
  await workspace.files.copy('m.ipynb', '');
  const trashId = await workspace.files.delete('m.ipynb');
  await Promise.all([workspace.create(N), workspace.create('m')]);
  expect(await level(workspace, await workspace.files.restore(trashId))).toBe('none');
  expect(await listed(workspace)).toEqual(['m.ipynb', N]);
});

test('a notebook that has gone keeps its level, though one with levels of its own takes its name', async () => {
  const { workspace, folder, write } = await openWorkspace({ files: { [N]: HIDDEN } });
  await listed(workspace);
  rmSync(join(folder, N));
  write('m.ipynb', notebookText({ x: marked('nothing alike') }));
  await workspace.open('m.ipynb');
  await workspace.files.rename('m.ipynb', N);
  write('back.ipynb', PLAIN);
  expect([await level(workspace), await level(workspace, 'back.ipynb')]).toEqual(['write', 'none']);
});

test("another program's notebook at the same path shows the level, which the person can lift", async () => {
  const { folder, home, write, close } = await seen(HIDDEN);
  await close();
  rmSync(join(folder, N));
  write(N, notebookText({ x: 'unrelated' }));
  const next = await openWorkspace({ folder, home });
  const page = next.connect();
  await page.watch(N);
  expect(page.copy(N).info.access).toBe('none');
  await page.change(N, { kind: 'notebook-access', access: 'write' });
  await next.close();
  expect(await listed((await openWorkspace({ folder, home })).workspace)).toEqual([N]);
});

test("a level holds whichever folder is served, and for Jupyter's checkpoint of the notebook", async () => {
  const { workspace, folder, home, write, close } = await openWorkspace({ files: { 'sub/n.ipynb': HIDDEN } });
  await workspace.open('sub/n.ipynb');
  await close();
  write('sub/n.ipynb', PLAIN);
  mkdirSync(join(folder, 'sub/.ipynb_checkpoints'));
  writeFileSync(join(folder, 'sub/.ipynb_checkpoints/n-checkpoint.ipynb'), PLAIN);
  const inner = (await openWorkspace({ folder: join(folder, 'sub'), home })).workspace;
  expect([await level(inner), await level(inner, '.ipynb_checkpoints/n-checkpoint.ipynb')]).toEqual(['none', 'none']);
});
