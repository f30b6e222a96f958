import { fstatSync, readdirSync, statSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { notebookText } from '../../../test/support/folder.ts';
import { edit, openWorkspace } from '../../../test/support/workspace.ts';
import { folderHome } from './home.ts';

/** Calls `flushed` with the inode of each file or directory that has reached the device. */
async function onFlush(flushed) {
  const handle = await open(import.meta.filename);
  const prototype = Object.getPrototypeOf(handle);
  await handle.close();
  const { sync } = prototype;
  const spy = vi.spyOn(prototype, 'sync').mockImplementation(async function () {
    await sync.call(this);
    flushed(fstatSync(this.fd).ino);
  });
  onTestFinished(() => spy.mockRestore());
}

test('the journal reaches the device with no save, and goes only once a save and its name have', async () => {
  const { workspace, folder } = await openWorkspace({ files: { 'n.ipynb': notebookText({ a: 'one' }) } });
  const notebook = await workspace.open('n.ipynb');
  const journals = join(folderHome(folder), 'journals');
  const inodeOf = (...path) => statSync(join(...path)).ino;
  const resume = await notebook.file.pause();
  edit(notebook, 'a', 'typed');
  const whileJournalled = [];
  await onFlush((inode) => readdirSync(journals).length > 0 && whileJournalled.push(inode));
  edit(notebook, 'a', 'typed more');
  await expect.poll(() => whileJournalled).toContain(inodeOf(journals, readdirSync(journals)[0]));

  resume();
  await notebook.save();
  expect(whileJournalled).toEqual(expect.arrayContaining([inodeOf(folder, 'n.ipynb'), inodeOf(folder)]));
  expect(readdirSync(journals)).toEqual([]);
});
