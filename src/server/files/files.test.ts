import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { notebookText, savedCells, tempFolder } from '../../../test/support/folder.ts';
import { PYTHON } from '../../../test/support/sayso.ts';
import { edit, openWorkspace, printed, run } from '../../../test/support/workspace.ts';

const NOTEBOOK = notebookText({ a: 'x = 1', b: 'print(x)' });
const QUERY = { directory: '', filter: '', sort: 'name', reverse: false, hidden: false, limit: 100 };

async function open(files) {
  const world = await openWorkspace({ files });
  const page = world.connect();
  const request = ({ url }, init) => world.fileService.routes.request(url, { duplex: 'half', ...init });
  return {
    ...world,
    ...page,
    request,
    names: async (query) => (await page.call('files.list', { ...QUERY, ...query })).entries.map(({ name }) => name),
    upload: async (path, body, clash = 'ask') =>
      (await request(await page.call('files.upload', { path, clash }), { method: 'PUT', body })).text(),
    download: async (...paths) => request(await page.call('files.download', { paths })),
  };
}

test('a directory is sorted and filtered as a whole, however little of it is sent', async () => {
  const { names, call, folder } = await open({ 'z/a': '', f10: '1', f9: '333', 'Cafe\u0301': '22', '.env': '' });
  utimesSync(join(folder, 'f10'), 2e9, 2e9);
  expect(await names({})).toEqual(['z', 'Cafe\u0301', 'f9', 'f10']);
  expect(await names({ reverse: true, limit: 2 })).toEqual(['z', 'f10']);
  expect(await names({ sort: 'size', limit: 2 })).toEqual(['z', 'f9']);
  expect(await names({ sort: 'modified', limit: 2 })).toEqual(['z', 'f10']);
  expect(await names({ filter: 'CAFÉ' })).toEqual(['Cafe\u0301']);
  expect(await call('files.list', { ...QUERY, hidden: true, limit: 2 })).toMatchObject({
    total: 5,
    entries: [{ name: 'z' }, { name: '.env' }],
  });
});

test('no file operation leaves the folder, by dots, an absolute name or a link', async () => {
  const outside = tempFolder({ 'secret.txt': 'secret' });
  const { call, folder, names, download } = await open({ 'd/own.txt': 'own' });
  symlinkSync(outside, join(folder, 'link'));
  symlinkSync(join(outside, 'secret.txt'), join(folder, 'd/leak.txt'));
  symlinkSync(join(outside, 'new'), join(folder, 'dangling'));
  for (const directory of [`../${outside.split('/').at(-1)}`, outside, 'link', 'd/../link', 'dangling']) {
    const path = `${directory}/secret.txt`;
    const calls = [
      ['files.list', { ...QUERY, directory }],
      ['page.follow', { directories: [directory], variables: [] }],
      ['files.create', { directory }],
      ['files.createEmpty', { path: `${directory}/new`, type: 'directory' }],
      ['files.rename', { path: 'd/own.txt', to: `${directory}/new` }],
      ['files.rename', { path, to: 'taken' }],
      ['files.copy', { path: 'd/own.txt', directory }],
      ['files.copy', { path, directory: '' }],
      ['files.delete', { path }],
      ['files.upload', { path, clash: 'replace' }],
      ['files.download', { paths: ['d', path] }],
      ['files.stamp', { path }],
      ['files.read', { path }],
      ['files.write', { path, text: '', stamp: null }],
      ['export.contents', { path: `${directory}/n.ipynb`, outputs: true }],
    ];
    for (const [method, params] of calls) await expect(call(method, params), method).rejects.toThrow('leads out');
  }
  await expect(call('files.read', { path: 'd/leak.txt' })).rejects.toThrow('leads out');
  await expect(call('files.purge', { trashIds: ['..'] })).rejects.toThrow('no longer in the trash');
  expect([await names({}), await names({ directory: 'd' })]).toEqual([['d'], ['own.txt']]);
  expect(await (await download('d')).text()).not.toContain('secret');
  expect([readdirSync(outside), readFileSync(join(outside, 'secret.txt'), 'utf8')]).toEqual([['secret.txt'], 'secret']);
});

test('a transfer checks its path again, and its address works once, for its own method', async () => {
  const outside = tempFolder({ 'a.txt': 'secret' });
  const { call, request, folder } = await open({ 'd/a.txt': 'own' });
  const first = await call('files.download', { paths: ['d/a.txt'] });
  const statuses = [];
  for (const method of ['PUT', 'GET', 'GET']) statuses.push((await request(first, { method })).status);
  expect(statuses).toEqual([403, 200, 403]);

  const down = await call('files.download', { paths: ['d/a.txt'] });
  const up = await call('files.upload', { path: 'd/b.txt', clash: 'ask' });
  renameSync(join(folder, 'd'), join(folder, 'e'));
  symlinkSync(outside, join(folder, 'd'));
  expect(await (await request(down)).text()).toContain('leads out');
  expect(await (await request(up, { method: 'PUT', body: 'x' })).text()).toContain('leads out');
  expect(readdirSync(outside)).toEqual(['a.txt']);
});

test('an upload overwrites nothing unasked, and one that breaks off leaves nothing', async () => {
  const { call, upload, request, read, write, folder } = await open({ 'a.tar.gz': 'old', 'd/x': '' });
  await expect(upload('a.tar.gz', 'new')).rejects.toThrow('already exists');
  await expect(upload('d', 'new', 'replace')).rejects.toThrow('is a folder');
  expect(await upload('a.tar.gz', 'beside', 'keep-both')).toBe('a-1.tar.gz');
  expect(await upload('a.tar.gz', 'new', 'replace')).toBe('a.tar.gz');
  const [{ id }] = await call('files.trash', {});
  expect(await call('files.restore', { trashId: id })).toEqual({ path: 'a-restored1.tar.gz' });
  expect(['a.tar.gz', 'a-1.tar.gz', 'a-restored1.tar.gz'].map(read)).toEqual(['new', 'beside', 'old']);

  const late = await call('files.upload', { path: 'late.txt', clash: 'ask' });
  write('late.txt', 'came first');
  expect(await (await request(late, { method: 'PUT', body: 'x' })).text()).toBe('late-1.txt');

  const broken = new ReadableStream({ pull: (controller) => controller.error(new Error('cut off')) });
  expect(await upload('d/x', broken, 'replace')).toContain("d/x can't be uploaded");
  expect([readdirSync(join(folder, 'd')), await call('files.trash', {})]).toEqual([['x'], []]);
});

test('an upload that replaces an open notebook leaves it its tab and its kernel, and says so', async () => {
  const { workspace, watch, upload, sources, eventsOf, notices, call, folder } = await open({ 'n.ipynb': NOTEBOOK });
  await watch('n.ipynb');
  const notebook = await workspace.open('n.ipynb');
  await run(notebook, 'a');
  edit(notebook, 'b', 'unsaved');
  expect(await upload('n.ipynb', notebookText({ c: 'uploaded' }), 'replace')).toBe('n.ipynb');
  await expect.poll(() => sources('n.ipynb')).toEqual(['uploaded']);
  expect([eventsOf('notebook-removed'), notebook.kernel.info.status]).toEqual([[], 'idle']);
  expect(notices).toEqual([expect.stringContaining('n.ipynb was replaced')]);
  const [{ id }] = await call('files.trash', {});
  const { path } = await call('files.restore', { trashId: id });
  expect(savedCells(folder, path).map(({ source }) => source)).toEqual(['x = 1', 'unsaved']);
});

test('a download is an inert attachment with the latest edits, and a folder is a zip', async () => {
  const name = 'é"; x=<b>.html';
  const { download, workspace, folder, write } = await open({ [name]: '<script>', 'd/n.ipynb': NOTEBOOK });
  const { headers } = await download(name);
  expect(Object.fromEntries(headers)).toMatchObject({
    'content-type': 'application/octet-stream',
    'content-disposition': "attachment; filename*=UTF-8''%C3%A9%22%3B%20x%3D%3Cb%3E.html",
    'content-security-policy': expect.stringMatching(/^sandbox;/),
  });
  mkdirSync(join(folder, 'd/empty'));
  write('d/.sayso-unfinished.tmp', '');
  edit(await workspace.open('d/n.ipynb'), 'a', 'just typed');
  write('all.zip', Buffer.from(await (await download('d', name)).arrayBuffer()));
  execFileSync(PYTHON, ['-m', 'zipfile', '-e', 'all.zip', 'out'], { cwd: folder });
  expect(readdirSync(join(folder, 'out'), { recursive: true }).sort()).toEqual(['d', 'd/empty', 'd/n.ipynb', name]);
  expect(savedCells(folder, 'out/d/n.ipynb')[0].source).toBe('just typed');
});

test("an agent's unallowed code stays marked in a copy, a moved folder and what comes back from the trash", async () => {
  const { call, workspace, folder } = await open({ 'd/n.ipynb': NOTEBOOK });
  const notebook = await workspace.open('d/n.ipynb');
  notebook.consent.noteAgentCode('x = 2', notebook.document.get('a'), notebook.document.cells);
  edit(notebook, 'a', 'x = 2');
  const isMarked = async (path) => (await workspace.open(path)).runner.status('a').agentCode;

  expect(await call('files.copy', { path: 'd', directory: '' })).toEqual({ path: 'd-Copy1' });
  await expect(call('files.copy', { path: 'd', directory: 'd' })).rejects.toThrow('is inside d');
  await call('files.rename', { path: 'd-Copy1', to: 'moved' });
  const { trashId } = await call('files.delete', { path: 'd' });
  await call('files.create', { directory: 'd', name: 'n' });
  expect(await call('files.restore', { trashId })).toEqual({ path: 'd-restored1' });
  expect([await isMarked('moved/n.ipynb'), await isMarked('d-restored1/n.ipynb')]).toEqual([true, true]);

  const gone = await call('files.delete', { path: 'moved' });
  await call('files.purge', { trashIds: [gone.trashId] });
  expect([await call('files.trash', {}), existsSync(join(folder, 'moved'))]).toEqual([[], false]);
});

test('a page hears of changes on disk and of kernels, which go along with their folder', async () => {
  const { call, eventsOf, workspace, write } = await open({ 'd/n.ipynb': NOTEBOOK });
  await call('page.follow', { directories: ['d'], variables: [] });
  write('d/new.txt', '');
  await expect.poll(() => eventsOf('directory-changed')).toContainEqual({ directory: 'd' });

  await run(await workspace.open('d/n.ipynb'), 'a');
  await call('files.rename', { path: 'd', to: 'e/f' });
  expect(eventsOf('kernels-running').at(-1)).toEqual(['e/f/n.ipynb']);
  const moved = await workspace.open('e/f/n.ipynb');
  await run(moved, 'b');
  expect(printed(moved.document.get('b').outputs)).toBe('1\n');
  await call('kernel.action', { path: 'e/f/n.ipynb', action: 'shutdown' });
  expect(eventsOf('kernels-running').at(-1)).toEqual([]);
});

test('a text is saved only over the version that was read, unless the person says so, and then the other is kept', async () => {
  const files = { 'a.py': 'one', 'latin.txt': Buffer.from('café', 'latin1'), 'b.bin': '\0', 'n.ipynb': NOTEBOOK };
  const { call, read, write } = await open({ ...files, 'big.csv': Buffer.alloc(17 * 2 ** 20, 'café\n', 'latin1') });
  const { stamp } = await call('files.read', { path: 'a.py' });
  write('a.py', 'theirs');
  expect(await call('files.write', { path: 'a.py', text: 'mine', stamp })).toEqual({ stamp: null });
  expect(read('a.py')).toBe('theirs');
  await call('files.write', { path: 'a.py', text: 'mine', stamp: null });
  const { path } = await call('files.restore', { trashId: (await call('files.trash', {}))[0].id });
  expect([read('a.py'), read(path)]).toEqual(['mine', 'theirs']);

  const latin = await call('files.read', { path: 'latin.txt' });
  expect(latin.readOnly).toContain('not UTF-8');
  await expect(call('files.write', { path: 'latin.txt', ...latin })).rejects.toThrow('not UTF-8');
  expect((await call('files.read', { path: 'b.bin' })).text).toBeNull();
  const big = await call('files.read', { path: 'big.csv' });
  expect([big.cut, big.text.length, big.readOnly]).toEqual([
    true,
    16 * 2 ** 20,
    expect.stringMatching(/16 MB.*not UTF-8/),
  ]);
  await expect(call('files.write', { path: 'n.ipynb', text: '', stamp: null })).rejects.toThrow('is a notebook');
});
