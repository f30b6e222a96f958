import { existsSync, readdirSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { notebookText, savedCells, tempFolder } from '../../../test/support/folder.ts';
import { edit, openWorkspace } from '../../../test/support/workspace.ts';

const TEXT = notebookText({ a: 'one' });
const ALL = { recursive: true, limit: 100 };
const pathsOf = ({ entries }) => entries.map(({ path }) => path);
const codeOf = (promise) =>
  promise.then(
    () => 'no error',
    ({ code }) => code,
  );

test("no call reaches out of the folder, or into Sayso's own", async () => {
  const outside = tempFolder({ 'n.ipynb': TEXT });
  const folder = tempFolder({ 'n.ipynb': TEXT, 'own/n.ipynb': TEXT });
  symlinkSync(outside, join(folder, 'out'));
  symlinkSync('own', join(folder, 'in'));
  symlinkSync(join(outside, 'n.ipynb'), join(folder, 'link.ipynb'));
  symlinkSync(join(outside, 'new.ipynb'), join(folder, 'broken.ipynb'));
  const { workspace } = await openWorkspace({ folder, home: join(folder, 'own') });
  for (const directory of ['..', outside, 'out', 'own', 'in', 'a\0']) {
    const calls = [
      workspace.open(`${directory}/n.ipynb`),
      workspace.list(directory, ALL),
      workspace.create(`${directory}/new`),
      workspace.files.rename('n.ipynb', `${directory}/new`),
      workspace.files.rename(`${directory}/n.ipynb`, 'new'),
      workspace.files.delete(`${directory}/n.ipynb`),
    ];
    expect(await Promise.all(calls.map(codeOf))).toEqual(calls.map(() => 'INVALID_PATH'));
  }
  expect(await codeOf(workspace.open('link.ipynb'))).toBe('INVALID_PATH');
  expect(await codeOf(workspace.create('broken'))).toBe('PATH_EXISTS');
  expect(await codeOf(workspace.files.delete('.'))).toBe('INVALID_PATH');
  expect(pathsOf(await workspace.list('', ALL))).toEqual(['n.ipynb']);
  expect(readdirSync(outside)).toEqual(['n.ipynb']);
});

test('a listing has directories first, leaves out hidden files and packages, and says when it is cut', async () => {
  const names = [
    'n10.ipynb',
    'n2.ipynb',
    'z/a.csv',
    '.git/x',
    'node_modules/p/n.ipynb',
    'env/pyvenv.cfg',
    'env/n.ipynb',
  ];
  const { workspace, connect, folder } = await openWorkspace({
    files: Object.fromEntries(names.map((name) => [name, TEXT])),
  });
  symlinkSync('.', join(folder, 'z/loop'));
  const top = ['env', 'node_modules', 'z', 'n2.ipynb', 'n10.ipynb'];
  expect(pathsOf(await workspace.list('.', ALL))).toEqual([...top, 'z/a.csv', 'z/loop']);
  expect(await workspace.list('', { ...ALL, limit: 4 })).toMatchObject({ entries: { length: 4 }, truncated: true });
  expect(await codeOf(workspace.list('missing', ALL))).toBe('NOTEBOOK_NOT_FOUND');

  const page = connect();
  expect(
    pathsOf(
      await page.call('files.list', {
        directory: '',
        filter: '',
        sort: 'name',
        reverse: false,
        hidden: false,
        limit: 9,
      }),
    ),
  ).toEqual(top);
  utimesSync(join(folder, 'n2.ipynb'), 0, 0);
  expect(pathsOf(await page.call('files.notebooks', {}))).toEqual(['n10.ipynb', 'n2.ipynb']);
});

test("an agent's listing leaves out hidden notebooks, also one hidden a moment ago", async () => {
  const metadata = { jupyterlite_webmcp: { notebookAccess: 'none' } };
  const hidden = notebookText({}, metadata);
  const files = {
    'hidden.ipynb': hidden,
    'damaged.ipynb': hidden.slice(0, -5),
    'open.ipynb': TEXT,
    'plain.ipynb': TEXT,
  };
  const { workspace, connect } = await openWorkspace({ files });
  (await workspace.open('open.ipynb')).document.apply([{ kind: 'metadata', metadata }], { kind: 'person' });
  expect(pathsOf(await workspace.list('', ALL))).toEqual(['plain.ipynb']);
  expect((await connect().call('files.notebooks', {})).entries).toHaveLength(4);
});

test('creating adds the extension, and refuses a path that is taken', async () => {
  const { workspace, folder, read } = await openWorkspace({ files: { 'taken.ipynb': TEXT } });
  expect(await workspace.checkNew('sub/new')).toBe('sub/new.ipynb');
  expect(existsSync(join(folder, 'sub'))).toBe(false);
  expect((await workspace.create('sub/new')).path).toBe('sub/new.ipynb');
  expect(JSON.parse(read('sub/new.ipynb'))).toMatchObject({ cells: [], metadata: { kernelspec: { name: 'python3' } } });
  const refused = ['taken', '', 'sub/', 'taken.ipynb/x', 'a\nb'].map((path) => codeOf(workspace.checkNew(path)));
  expect(await Promise.all(refused)).toEqual(['PATH_EXISTS', ...Array(4).fill('INVALID_PATH')]);
  expect(await codeOf(workspace.create('other', 'no-such-kernel'))).toBe('INVALID_ARGUMENT');
});

test("a page's new notebooks get the first free name and one empty code cell", async () => {
  const { connect, folder } = await openWorkspace();
  const page = connect();
  const made = await Promise.all([1, 2].map(() => page.call('files.create', { directory: '' })));
  expect(made.map(({ path }) => path).sort()).toEqual(['Untitled.ipynb', 'Untitled1.ipynb']);
  expect(savedCells(folder, 'Untitled.ipynb')).toMatchObject([{ cell_type: 'code', source: '' }]);
});

test('a rename takes open notebooks along, with typing that is still on its way, and overwrites nothing', async () => {
  const { workspace, connect, folder } = await openWorkspace({ files: { 'old/n.ipynb': TEXT, 'older/n.ipynb': TEXT } });
  const page = connect();
  await Promise.all([page.watch('old/n.ipynb'), page.watch('older/n.ipynb')]);
  expect(await codeOf(workspace.files.rename('old/n.ipynb', 'older/n'))).toBe('PATH_EXISTS');
  expect(await codeOf(workspace.files.rename('old', 'old/deeper/still'))).toBe('INVALID_PATH');
  await workspace.files.rename('old', 'new');
  await page.type('old/n.ipynb', 'a', 'late');
  await (await workspace.open('new/n.ipynb')).save();
  expect(page.eventsOf('notebook-removed')).toEqual([{ path: 'old/n.ipynb', to: 'new/n.ipynb' }]);
  expect(savedCells(folder, 'new/n.ipynb')[0].source).toBe('late');
  expect([readdirSync(folder), readdirSync(join(folder, 'new'))]).toEqual([['new', 'older'], ['n.ipynb']]);
});

test('a notebook is one object over a rename, and has one identity also after it was let go of', async () => {
  const { workspace } = await openWorkspace({ files: { 'n.ipynb': TEXT } });
  const opened = [];
  workspace.opened.on(({ path }) => opened.push(path));
  const notebook = await workspace.open('n.ipynb');
  await workspace.files.rename('n.ipynb', 'm');
  expect(await workspace.open('m.ipynb')).toBe(notebook);
  for (let round = 0; round < 2; round++) await workspace.releaseUnused([]);
  await workspace.files.rename('m.ipynb', 'last');
  expect((await workspace.open('last.ipynb')).identity).toBe(notebook.identity);
  expect(opened).toEqual(['n.ipynb', 'last.ipynb']);
});

test('a deleted notebook can be got back, with its last edit', async () => {
  const { workspace, connect, folder } = await openWorkspace({ files: { 'n.ipynb': TEXT } });
  const page = connect();
  edit(await workspace.open('n.ipynb'), 'a', 'last edit');
  const { trashId } = await page.call('files.delete', { path: 'n.ipynb' });
  expect([readdirSync(folder), page.eventsOf('notebook-removed')]).toEqual([[], [{ path: 'n.ipynb' }]]);
  await page.call('files.restore', { trashId });
  expect(savedCells(folder, 'n.ipynb')[0].source).toBe('last edit');
});
