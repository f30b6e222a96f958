import { execFileSync } from 'node:child_process';
import {
  chmodSync,
  linkSync,
  lstatSync,
  readdirSync,
  rmSync,
  statSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { notebookText, savedCells } from '../../../test/support/folder.ts';
import { edit, openWorkspace } from '../../../test/support/workspace.ts';
import { folderHome } from '../storage/home.ts';
import { stampOf } from './disk.ts';

const N = 'n.ipynb';
const files = { [N]: notebookText({ a: 'x = 1' }) };

test('a notebook that did not change, or changed back, is never written', async () => {
  const { workspace, folder, close } = await openWorkspace({ files });
  const before = stampOf(join(folder, N));
  const notebook = await workspace.open(N);
  await notebook.save();
  edit(notebook, 'a', 'x = 2');
  edit(notebook, 'a', 'x = 1');
  await notebook.save();
  expect(notebook.dirty).toBe(false);
  await close();
  expect(stampOf(join(folder, N))).toBe(before);
});

test('one edited line of a Colab file is one line in git diff, with no call to save', async () => {
  const cells = [
    { cell_type: 'code', source: ['a = 1\n', 'b = 2'], metadata: { id: 'x' }, execution_count: 1, outputs: [] },
  ];
  const text = JSON.stringify({ nbformat: 4, nbformat_minor: 0, metadata: { zoom: 1 }, cells }, null, 2);
  const { connect, folder } = await openWorkspace({ files: { [N]: text.replace('"zoom": 1', '"zoom": 1.0') } });
  const git = (...args) => execFileSync('git', args, { cwd: folder, encoding: 'utf8' });
  git('init', '--quiet');
  git('add', N);
  const page = connect();
  await page.watch(N);
  await page.type(N, 'x', 'a = 5\nb = 2');
  await expect.poll(() => git('diff', '--numstat')).toBe(`1\t1\t${N}\n`);
  await expect.poll(() => page.copy(N).info.dirty).toBe(false);
  expect(page.eventsOf('notebook').flatMap(({ info }) => info?.dirty ?? [])).toEqual([false, true, false]);
});

test('a save keeps the mode and both kinds of link, and leaves no other file', async () => {
  const { workspace, folder } = await openWorkspace({ files });
  chmodSync(join(folder, N), 0o640);
  linkSync(join(folder, N), join(folder, 'hard.ipynb'));
  symlinkSync(N, join(folder, 'link.ipynb'));
  const notebook = await workspace.open('link.ipynb');
  expect(await workspace.open(`./sub/../${N}`)).toBe(notebook);
  edit(notebook, 'a', 'x = 2');
  await notebook.save();
  expect(savedCells(folder, N)[0].source).toBe('x = 2');
  expect(statSync(join(folder, N)).mode & 0o777).toBe(0o640);
  expect(lstatSync(join(folder, 'link.ipynb')).isSymbolicLink()).toBe(true);
  expect(readdirSync(folder)).toEqual(['hard.ipynb', 'link.ipynb', N]);
  expect(statSync(join(folder, 'hard.ipynb')).ino).toBe(statSync(join(folder, N)).ino);
});

test('saves come while typing goes on without a pause', async () => {
  const { workspace, folder } = await openWorkspace({ files });
  const notebook = await workspace.open(N);
  const saved = new Set();
  let keys = 0;
  const typeAndLook = () => {
    edit(notebook, 'a', `x = ${++keys}`);
    return saved.add(savedCells(folder, N)[0].source).size;
  };
  await expect.poll(typeAndLook).toBe(3);
});

test('edits made during a save are saved by closing', async () => {
  const { workspace, folder, close } = await openWorkspace({ files });
  const notebook = await workspace.open(N);
  edit(notebook, 'a', 'x = 2');
  const saving = notebook.save();
  await new Promise(setImmediate);
  edit(notebook, 'a', 'x = 3');
  await saving;
  expect(notebook.dirty).toBe(true);
  await close();
  expect(savedCells(folder, N)[0].source).toBe('x = 3');
});

test("an agent's code waits for its record: the failure shows, and the save is tried again", async () => {
  const { workspace, connect, folder } = await openWorkspace({ files });
  const page = connect();
  await page.watch(N);
  const notebook = await workspace.open(N);
  const obstacle = join(folderHome(folder), '..');
  writeFileSync(obstacle, '');
  notebook.consent.noteAgentCode('x = 2', { id: 'a', source: 'x = 1' }, []);
  edit(notebook, 'a', 'x = 2');
  await expect.poll(() => page.copy(N).info.problem).toMatch(/^n\.ipynb can't be saved: .*not a directory/);
  expect(savedCells(folder, N)[0].source).toBe('x = 1');
  rmSync(obstacle);
  await expect.poll(() => page.copy(N).info).toMatchObject({ problem: null, dirty: false });
  expect(savedCells(folder, N)[0].source).toBe('x = 2');
});

test('what no one has allowed to run is remembered over a rename and a restart', async () => {
  const first = await openWorkspace({ files: { [`old/${N}`]: files[N] } });
  (await first.workspace.open(`old/${N}`)).consent.noteAgentCode('x = 1', { id: 'a', source: 'mine' }, []);
  await first.close();
  const second = await openWorkspace(first);
  await second.workspace.files.rename('old', 'new');
  expect((await second.workspace.open(`new/${N}`)).consent.replacedBy({ id: 'a', source: 'x = 1' })).toBe('mine');
});

test('made-up ids hold over a restart and an outside edit, and stay out of the file', async () => {
  const withoutIds = (...sources) =>
    JSON.stringify({ nbformat: 4, nbformat_minor: 2, cells: sources.map((source) => ({ cell_type: 'raw', source })) });
  const idsIn = async ({ workspace }) => (await workspace.open(N)).document.cells.map(({ id }) => id);
  const first = await openWorkspace({ files: { [N]: withoutIds('first cell', 'second cell') } });
  const ids = await idsIn(first);
  edit(await first.workspace.open(N), ids[0], 'rewritten');
  await first.close();
  expect(first.read(N)).toBe(withoutIds('rewritten', 'second cell'));
  first.write(N, withoutIds('# Added', 'rewritten', 'second cell, edited'));
  expect((await idsIn(await openWorkspace(first))).slice(1)).toEqual(ids);
});

test('a file that cannot be opened gets one line with its name and the cause', async () => {
  const latin = Buffer.from(notebookText({ a: 'café' }), 'latin1');
  const { workspace, folder, write } = await openWorkspace({
    files: { 'latin.ipynb': latin, 'huge.ipynb': '', 'bad.ipynb': '{"cells": [}', 'script.py': '' },
  });
  truncateSync(join(folder, 'huge.ipynb'), 300 * 2 ** 20);
  const failureOf = (path) => workspace.open(path).catch(({ code, message }) => `${code} ${message}`);
  expect(await Promise.all(['latin.ipynb', 'huge.ipynb', 'bad.ipynb', 'script.py', 'no.ipynb'].map(failureOf))).toEqual(
    [
      "INVALID_NOTEBOOK latin.ipynb can't be read: it is not UTF-8 text at line 9, column 18. Save it again as UTF-8.",
      "INVALID_NOTEBOOK huge.ipynb can't be read: it is too large: 300 MB, and the limit is 256 MB.",
      "INVALID_NOTEBOOK bad.ipynb can't be read: it is not valid JSON at line 1, column 12 (value expected).",
      "NOTEBOOK_NOT_FOUND script.py is not a notebook: its name doesn't end in .ipynb.",
      'NOTEBOOK_NOT_FOUND There is no notebook at no.ipynb.',
    ],
  );
  write('bad.ipynb', notebookText({}));
  expect((await workspace.open('bad.ipynb')).document.cells).toEqual([]);
});
