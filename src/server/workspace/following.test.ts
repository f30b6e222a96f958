import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { notebookText, savedCells, tempFolder } from '../../../test/support/folder.ts';
import { edit, openWorkspace, printed, run, sourcesOf } from '../../../test/support/workspace.ts';
import { stampOf } from './disk.ts';

const N = 'n.ipynb';
const files = { [N]: notebookText({ a: 'one', b: 'two' }) };
const savedSources = (folder, path = N) => savedCells(folder, path).map(({ source }) => source);

const gitIn =
  (cwd) =>
  (...args) =>
    execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@t', ...args], { cwd });

async function watched(options = { files }, path = N) {
  const log = vi.spyOn(console, 'error').mockImplementation(() => {});
  onTestFinished(() => log.mockRestore());
  const opened = await openWorkspace(options);
  const page = opened.connect();
  await page.watch(path);
  return { ...opened, page, notebook: await opened.workspace.open(path) };
}

test('the page follows git checkout, time after time, and the file is not written back', async () => {
  const { page, notebook, folder, write } = await watched();
  const git = gitIn(folder);
  git('init', '--quiet', '--initial-branch=main');
  git('add', N);
  git('commit', '--quiet', '--message=main');
  git('checkout', '--quiet', '-b', 'other');
  write(N, notebookText({ b: 'two, changed', c: 'three' }));
  git('commit', '--quiet', '--all', '--message=other');
  const authors = new Set();
  notebook.document.changed.on(({ author }) => authors.add(author.kind));

  for (const [branch, sources] of [
    ['other', ['two, changed', 'three']],
    ['main', ['one', 'two']],
    ['other', ['two, changed', 'three']],
  ]) {
    git('checkout', '--quiet', branch);
    const stamp = stampOf(join(folder, N));
    await expect.poll(() => page.sources(N)).toEqual(sources);
    expect(notebook.dirty).toBe(false);
    await notebook.save();
    expect(stampOf(join(folder, N))).toBe(stamp);
  }
  expect([...authors]).toEqual(['disk']);
});

test("unsaved typing and the disk's text both survive, on the page and in the file", async () => {
  const { page, folder, write } = await watched();
  void page.type(N, 'a', 'typed');
  write(N, notebookText({ a: 'from disk', b: 'also from disk' }));
  await expect.poll(() => savedSources(folder)).toEqual(['typed', 'from disk', 'also from disk']);
  expect(page.sources(N)).toEqual(['typed', 'from disk', 'also from disk']);
  expect(page.eventsOf('toast')).toEqual([{ text: expect.stringContaining('Both versions are kept') }]);
});

test('a program that saves over text which Sayso had saved leaves a copy of that in the trash', async () => {
  const { page, notebook, write, notices, close } = await watched();
  const saveThenWrite = async (typed, cells) => {
    await page.type(N, 'a', typed);
    await notebook.save();
    write(N, notebookText(cells));
    await expect.poll(() => page.sources(N)).toEqual(Object.values(cells));
  };
  await saveThenWrite('kept', { a: 'kept', b: 'by one that had loaded it' });
  await saveThenWrite('kept\ndropped', { a: 'kept', b: 'by one that had not' });
  await close();
  expect(notices).toEqual([expect.stringContaining('lacks text that Sayso had saved')]);
  const [, copy] = /is in (.*)\.$/.exec(notices[0]);
  expect(savedSources('', copy)).toEqual(['kept\ndropped', 'by one that had loaded it']);
});

test('opening gives what is on disk at that moment', async () => {
  const { workspace, folder, write } = await watched();
  write(N, notebookText({ a: 'just written' }));
  expect(sourcesOf(await workspace.open(N))).toEqual(['just written']);
  rmSync(join(folder, N));
  await expect(workspace.open(N)).rejects.toMatchObject({ code: 'NOTEBOOK_NOT_FOUND' });
});

test('a save merges a change on disk that no event has told of yet', async () => {
  const { notebook, folder, write } = await watched();
  edit(notebook, 'a', 'typed');
  write(N, notebookText({ a: 'one', b: 'from disk' }));
  await notebook.save();
  expect(savedSources(folder)).toEqual(['typed', 'from disk']);
});

test.each([
  ['half written', files[N].slice(0, 90), 'cut short'],
  ['emptied', '', 'empty'],
  ['in conflict', `<<<<<<< HEAD\n${files[N]}=======\n>>>>>>> other\n`, 'merge-conflict markers'],
])('a file that is %s is neither followed nor overwritten until it is whole', async (_name, text, cause) => {
  const { page, notebook, folder, read, write } = await watched();
  write(N, text);
  await expect.poll(() => page.copy(N).info.problem).toContain(cause);
  await page.type(N, 'a', 'typed');
  await expect(notebook.save()).rejects.toThrow(cause);
  expect([read(N), page.sources(N)]).toEqual([text, ['typed', 'two']]);

  write(N, notebookText({ a: 'one', b: 'mended' }));
  await expect.poll(() => savedSources(folder)).toEqual(['typed', 'mended']);
  await expect.poll(() => page.copy(N).info).toMatchObject({ problem: null, dirty: false });
});

test('closing while the file is unreadable puts the unsaved work in a copy', async () => {
  const { notebook, folder, read, write, close } = await watched();
  edit(notebook, 'a', 'typed');
  write(N, '{');
  await close();
  expect([read(N), savedSources(folder, 'n-unsaved.ipynb')]).toEqual(['{', ['typed', 'two']]);
});

test('a branch that lacks the notebook costs neither its tab, nor its kernel, nor what is typed meanwhile', async () => {
  const [path, cells] = ['sub/n.ipynb', { a: 'kept = 7', b: 'print(kept, open("data.txt").read())' }];
  const opened = await watched({ files: { [path]: notebookText(cells), 'sub/data.txt': 'data' } }, path);
  const { page, workspace, notebook, folder, connect, notices } = opened;
  await run(notebook, 'a');
  await notebook.save();
  const git = gitIn(folder);
  git('init', '--quiet', '--initial-branch=main');
  git('commit', '--quiet', '--allow-empty', '--message=main');
  git('checkout', '--quiet', '-b', 'other');
  git('add', '.');
  git('commit', '--quiet', '--message=other');

  git('checkout', '--quiet', 'main');
  await expect.poll(() => page.copy(path).info.missing).toBe(true);
  expect(notices).toEqual([expect.stringContaining('sub/n.ipynb is no longer on disk')]);
  await expect(workspace.open(path)).rejects.toMatchObject({ code: 'NOTEBOOK_NOT_FOUND' });
  const reloaded = connect();
  await reloaded.watch(path);
  await reloaded.type(path, 'b', `${cells.b} # typed`);
  await expect(notebook.save()).rejects.toMatchObject({ code: 'NOTEBOOK_NOT_FOUND' });
  expect(readdirSync(folder)).toEqual(['.git']);

  git('checkout', '--quiet', 'other');
  await expect.poll(() => savedSources(folder, path)[1]).toContain('# typed');
  await run(await workspace.open(path), 'b');
  expect(printed(notebook.document.get('b').outputs)).toBe('7 data\n');
  expect([page.copy(path).info.missing, page.eventsOf('notebook-removed')]).toEqual([false, []]);
});

test('a notebook that is deleted on disk stays deleted, and at a quit its unsaved work goes in a copy', async () => {
  const { page, notebook, folder, home, close } = await watched();
  notebook.consent.noteAgentCode('unsaved', { id: 'a', source: 'one' }, []);
  edit(notebook, 'a', 'unsaved');
  rmSync(join(folder, N));
  await expect.poll(() => page.copy(N).info.missing).toBe(true);
  await close();
  expect(readdirSync(folder)).toEqual(['n-unsaved.ipynb']);
  const copy = await (await openWorkspace({ folder, home })).workspace.open('n-unsaved.ipynb');
  expect([sourcesOf(copy), copy.consent.replacedBy({ id: 'a', source: 'unsaved' })]).toEqual([
    ['unsaved', 'two'],
    'one',
  ]);
});

test('a deleted directory is made again only when the person saves', async () => {
  const path = 'sub/n.ipynb';
  const { page, notebook, folder, notices, close } = await watched({ files: { [path]: files[N] } }, path);
  rmSync(join(folder, 'sub'), { recursive: true });
  await expect.poll(() => page.copy(path).info.missing).toBe(true);
  await page.call('notebook.save', { path });
  expect(savedSources(folder, path)).toEqual(['one', 'two']);
  await expect.poll(() => page.copy(path).info.missing).toBe(false);

  edit(notebook, 'a', 'unsaved');
  rmSync(join(folder, 'sub'), { recursive: true });
  await close();
  expect(savedSources('/', /They are in (.*)\.$/.exec(notices.at(-1))[1])).toEqual(['unsaved', 'two']);
  expect(readdirSync(folder)).toEqual([]);
});

test('a notebook with no file gives up its name only to one that is given that very name', async () => {
  const U = 'Untitled.ipynb';
  const { page, workspace, notebook, folder, notices } = await watched({ files: { [U]: files[N] } }, U);
  edit(notebook, 'a', 'unsaved');
  rmSync(join(folder, U));
  await expect.poll(() => page.copy(U).info.missing).toBe(true);
  expect(await page.call('files.create', { directory: '' })).toEqual({ path: 'Untitled1.ipynb' });
  await workspace.files.rename('Untitled1.ipynb', U);
  expect(sourcesOf(await workspace.open(U))).toEqual(['']);
  expect(savedSources('/', /They are in (.*)\.$/.exec(notices.at(-1))[1])).toEqual(['unsaved', 'two']);
});

test("a moved notebook's cells write to its new folder, also when a change of directory is taken back", async () => {
  const cells = { a: 'import os; os.chdir("data")', b: 'open("out", "w").close()' };
  const given = { 'old/n.ipynb': notebookText(cells), 'old/data/.keep': '', 'new/data/.keep': '' };
  const { workspace, notebook, folder } = await watched({ files: given }, 'old/n.ipynb');
  await run(notebook, 'a');
  await workspace.files.rename('old/n.ipynb', 'new/n.ipynb');
  await run(notebook, 'b');
  edit(notebook, 'a', 'import os');
  for (const cellId of 'ab') await run(notebook, cellId);
  const written = readdirSync(folder, { recursive: true }).filter((path) => path.endsWith('out'));
  expect(written.sort()).toEqual(['new/data/out', 'new/out']);
});

test('a kernel leaves a folder that is put in the trash', async () => {
  const cells = { a: 'import os; os.chdir("data")' };
  const { workspace, notebook, folder } = await watched({ files: { [N]: notebookText(cells), 'data/.keep': '' } });
  await run(notebook, 'a');
  await workspace.files.delete('data');
  expect(await notebook.kernel.evaluate('os.getcwd()')).toBe(folder);
});

test.each([
  ['it', 'sub/n.ipynb', 'm.ipynb', 'm.ipynb'],
  ['its directory', 'sub', 'moved', 'moved/n.ipynb'],
])(
  'a notebook is followed, with its unsaved work and kernel, when %s is moved on disk',
  async (_name, from, to, path) => {
    const { page, workspace, notebook, folder } = await watched({ files: { 'sub/n.ipynb': files[N] } }, 'sub/n.ipynb');
    edit(notebook, 'a', 'unsaved');
    renameSync(join(folder, from), join(folder, to));
    await expect.poll(() => page.eventsOf('notebook-removed')).toEqual([{ path: 'sub/n.ipynb', to: path }]);
    await expect.poll(() => savedSources(folder, path)).toEqual(['unsaved', 'two']);
    expect((await workspace.open(path)).kernel).toBe(notebook.kernel);
    expect(existsSync(join(folder, 'sub/n.ipynb'))).toBe(false);
  },
);

test('a link out of the folder, put in the place of an open notebook, is neither read nor written', async () => {
  const outside = tempFolder({ [N]: notebookText({ a: 'outside' }) });
  const { notebook, folder } = await watched();
  edit(notebook, 'a', 'typed');
  rmSync(join(folder, N));
  symlinkSync(join(outside, N), join(folder, N));
  await expect(notebook.save()).rejects.toMatchObject({ code: 'NOTEBOOK_NOT_FOUND' });
  expect([sourcesOf(notebook), savedSources(outside)]).toEqual([['typed', 'two'], ['outside']]);
});
