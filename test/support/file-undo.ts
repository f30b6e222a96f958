import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { notebookText } from './folder.ts';
import { openWorkspace, run } from './workspace.ts';

/** A notebook in a subfolder overwrites a file above it, and a later Sayso puts that back. Gives Sayso's own folder. */
export async function undoInLaterSayso(options) {
  const first = await openWorkspace(options);
  const { folder, home } = first;
  mkdirSync(join(folder, 'analysis'));
  writeFileSync(join(folder, 'analysis/a.ipynb'), notebookText({ save: 'open("../raw.csv", "w").write("new")' }));
  writeFileSync(join(folder, 'raw.csv'), 'old');
  const notebook = await first.workspace.open('analysis/a.ipynb');
  const done = run(notebook, 'save');
  const [{ ran }] = notebook.runner.runs;
  await done;
  expect(ran[0].files).toEqual([{ path: join(folder, 'raw.csv'), change: 'changed', losesWork: true }]);
  await first.close();

  const second = await openWorkspace({ ...options, folder, home });
  const { runner } = await second.workspace.open('analysis/a.ipynb');
  expect((await runner.putBackFiles(JSON.parse(JSON.stringify([ran[0].fileRecord])))).left).toEqual([]);
  expect(readFileSync(join(folder, 'raw.csv'), 'utf8')).toBe('old');
  await second.close();
  return home;
}
