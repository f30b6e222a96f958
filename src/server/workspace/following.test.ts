import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { notebookText, savedCells, tempFolder } from '../../../test/support/folder.ts';
import { edit, openWorkspace, sourcesOf } from '../../../test/support/workspace.ts';
import { stampOf } from './disk.ts';

const N = 'n.ipynb';
const files = { [N]: notebookText({ a: 'one', b: 'two' }) };
const savedSources = (folder, path = N) => savedCells(folder, path).map(({ source }) => source);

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
  const git = (...args) => execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@t', ...args], { cwd: folder });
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

test('a notebook that is deleted on disk stays deleted, and its unsaved work goes in a copy', async () => {
  const { page, workspace, notebook, folder, notices } = await watched();
  notebook.consent.noteAgentCode('unsaved', { id: 'a', source: 'one' }, []);
  edit(notebook, 'a', 'unsaved');
  rmSync(join(folder, N));
  await expect.poll(() => notices).toEqual([expect.stringContaining('They are in n-unsaved.ipynb.')]);
  expect(page.eventsOf('notebook-removed')).toEqual([{ path: N }]);
  expect(readdirSync(folder)).toEqual(['n-unsaved.ipynb']);
  const copy = await workspace.open('n-unsaved.ipynb');
  expect([sourcesOf(copy), copy.consent.replacedBy({ id: 'a', source: 'unsaved' })]).toEqual([
    ['unsaved', 'two'],
    'one',
  ]);
  await expect(workspace.open(N)).rejects.toMatchObject({ code: 'NOTEBOOK_NOT_FOUND' });
});

test('a deleted directory is not made again for the sake of unsaved work', async () => {
  const { notebook, folder, notices } = await watched({ files: { 'sub/n.ipynb': files[N] } }, 'sub/n.ipynb');
  edit(notebook, 'a', 'unsaved');
  rmSync(join(folder, 'sub'), { recursive: true });
  await expect.poll(() => notices).toHaveLength(1);
  expect(savedSources('/', /They are in (.*)\.$/.exec(notices[0])[1])).toEqual(['unsaved', 'two']);
  expect(readdirSync(folder)).toEqual([]);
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
