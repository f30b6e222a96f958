import { chmodSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { notebookText } from '../../../test/support/folder.ts';
import { collectGarbage } from '../../../test/support/garbage.ts';
import { openGate, PATH } from '../../../test/support/gate.ts';
import { edit, openWorkspace, run, sourcesOf } from '../../../test/support/workspace.ts';

const N = 'n.ipynb';
const TEXT = notebookText({ a: 'one', b: 'two' });
const pathsOpen = ({ allOpen }) => allOpen.map(({ path }) => path);

async function leaveAlone(workspace, wanted = []) {
  await Promise.allSettled(workspace.allOpen.map((notebook) => notebook.save()));
  for (let round = 0; round < 2; round++) await workspace.releaseUnused(wanted);
}

test('only a notebook that nothing uses is let go of, and a late change to it fails', async () => {
  const names = ['shown', 'running', 'wanted', 'unsaved', 'asked-for', 'unused'].map((name) => `${name}.ipynb`);
  const { workspace, connect, folder } = await openWorkspace({
    files: Object.fromEntries(names.map((name) => [name, notebookText({ a: '1' })])),
  });
  const [shown, running, wanted, unsaved, askedFor, unused] = await Promise.all(names.map((n) => workspace.open(n)));
  await connect().watch(shown.path);
  await run(running, 'a');
  chmodSync(join(folder, unsaved.path), 0o444);
  edit(unsaved, 'a', 'typed');
  await workspace.releaseUnused([wanted.path]);
  await workspace.open(askedFor.path);
  await workspace.releaseUnused([wanted.path]);
  expect(pathsOpen(workspace).sort()).toEqual(names.slice(0, -1).sort());
  expect(() => edit(unused, 'a', 'late')).toThrow('was closed');
  chmodSync(join(folder, unsaved.path), 0o644);
});

test('nothing holds on to a notebook that an agent and a page have used', async () => {
  const { workspace, agent, connect } = await openGate({}, { files: { [N]: TEXT } });
  const [robin, page] = [agent('auto'), connect()];
  await robin.call('insert_cell', { notebookPath: N, source: 'three' });
  await page.watch(N);
  await page.change(N, { kind: 'delete', cellId: 'a' });
  await page.call('notebook.unwatch', { path: N });
  const document = new WeakRef(workspace.findOpen(N).document);
  await leaveAlone(workspace, [PATH]);
  // A session keeps its latest request.
  await robin.call('insert_cell', { notebookPath: PATH });
  await expect.poll(() => collectGarbage() ?? document.deref() === undefined).toBe(true);
});

test.each([
  ['where it was', N, () => {}],
  ['after a rename', 'm.ipynb', ({ workspace }) => workspace.files.rename(N, 'm')],
  [
    'after a move on disk',
    'm.ipynb',
    ({ workspace, folder }) => {
      renameSync(join(folder, N), join(folder, 'm.ipynb'));
      return workspace.releaseUnused([]);
    },
  ],
])('Restore finds a notebook with no ids that was let go of, %s', async (_, path, move) => {
  const cells = [{ cell_type: 'code', source: 'one' }];
  const opened = await openGate({}, { files: { [N]: JSON.stringify({ cells, nbformat: 4, nbformat_minor: 4 }) } });
  const { workspace, agent, restore } = opened;
  const robin = agent('auto');
  await robin.call('insert_cell', { notebookPath: N, source: 'added' });
  await leaveAlone(workspace);
  expect(pathsOpen(workspace)).toEqual([]);
  await move(opened);
  await restore(robin.session, robin.turns()[0]);
  expect([robin.turns()[0].status, sourcesOf(await workspace.open(path))]).toEqual(['restored', ['one']]);
});

test('an agent hears where a closed notebook went, unless it is hidden', async () => {
  const { workspace, agent, connect } = await openGate({}, { files: { [N]: TEXT, 'h.ipynb': TEXT } });
  const robin = agent();
  for (const notebookPath of [N, 'h.ipynb']) await robin.call('get_cells', { notebookPath });
  await connect().change('h.ipynb', { kind: 'notebook-access', access: 'none' });
  await leaveAlone(workspace);
  await workspace.files.rename(N, 'm');
  await workspace.files.rename('h.ipynb', 'secret');
  expect(robin.session.takeNotices()).toEqual(['n.ipynb is now m.ipynb.']);
});

test('undo, and a paste of what was cut, outlast the notebook', async () => {
  const outputs = [{ output_type: 'stream', name: 'stdout', text: 'kept' }];
  const files = { [N]: notebookText({ a: { source: 'one', outputs }, b: 'two' }), 'm.ipynb': notebookText({}) };
  const { workspace, connect } = await openWorkspace({ files });
  const page = connect();
  await page.watch('m.ipynb');
  await page.change(N, { kind: 'delete', cellId: 'a' });
  await leaveAlone(workspace);
  expect(pathsOpen(workspace)).toEqual(['m.ipynb']);

  const pasted = { kind: 'insert', cellId: 'p', type: 'code', source: 'one', after: null };
  await Promise.all([
    page.change('m.ipynb', { ...pasted, copyOf: { path: N, cellId: 'a' } }),
    page.type('m.ipynb', 'p', 'one!', 'one'),
  ]);
  expect(workspace.findOpen('m.ipynb').document.cells).toMatchObject([{ source: 'one!', outputs }]);
  await page.call('notebook.undo', { path: N, redo: false });
  expect(sourcesOf(await workspace.open(N))).toEqual(['one', 'two']);
});
