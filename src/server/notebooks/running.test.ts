import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { notebookText, savedCells } from '../../../test/support/folder.ts';
import { openWorkspace, printed, run, WAITING_CELL } from '../../../test/support/workspace.ts';

const N = 'n.ipynb';

test('a cell goes on with no page open, its output is saved as it comes, and a later page gets all of it', async () => {
  const { workspace, connect, folder, write } = await openWorkspace({
    files: { [N]: notebookText({ a: WAITING_CELL }) },
  });
  const first = connect();
  await first.watch(N);
  const done = run(await workspace.open(N), 'a');
  first.disconnect();
  await expect.poll(() => savedCells(folder, N)[0].text).toBe('before\n');

  const second = connect();
  await second.watch(N);
  expect(second.copy(N).statuses.a.state).toBe('running');
  write('go', '');
  await done;
  await expect.poll(() => printed(second.copy(N).outputs.a)).toBe('before\nafter\n');
  await expect.poll(() => second.copy(N).statuses.a.state).toBe('fresh');
  await expect.poll(() => savedCells(folder, N)[0].text).toBe('before\nafter\n');
  expect(first.eventsOf('notebook')).toHaveLength(1);
});

test.each([
  ['keeps the cell', { a: WAITING_CELL, b: 'from disk' }],
  ['gives the cell another id', { renamed: WAITING_CELL, b: 'from disk' }],
  ['deletes the cell', { b: 'from disk' }],
])('the output of a running cell lands when a change on disk %s', async (_what, cells) => {
  const files = { [N]: notebookText({ a: WAITING_CELL, b: 'old' }) };
  const { workspace, connect, folder, write } = await openWorkspace({ files });
  const page = connect();
  await page.watch(N);
  const done = run(await workspace.open(N), 'a');
  await expect.poll(() => savedCells(folder, N)[0].text).toBe('before\n');
  write(N, notebookText(cells));
  await expect.poll(() => page.sources(N)).toEqual([WAITING_CELL, 'from disk']);
  write('go', '');
  await done;
  await expect
    .poll(() => savedCells(folder, N).map(({ source, text }) => text || source))
    .toEqual(['before\nafter\n', 'from disk']);
});

test('a run goes on when its notebook is deleted on disk, and a quit keeps its output in a copy', async () => {
  const { workspace, folder, write, notices, close } = await openWorkspace({
    files: { [N]: notebookText({ a: WAITING_CELL }) },
  });
  vi.spyOn(console, 'error').mockImplementationOnce(() => {});
  const done = run(await workspace.open(N), 'a');
  await expect.poll(() => savedCells(folder, N)[0].text).toBe('before\n');
  rmSync(join(folder, N));
  await expect.poll(() => notices).toHaveLength(1);
  write('go', '');
  await done;
  await close();
  expect(savedCells(folder, 'n-unsaved.ipynb')[0].text).toBe('before\nafter\n');
});

test('a renamed notebook keeps its kernel, and the run in progress is saved under the new name', async () => {
  const files = { [N]: notebookText({ a: `x = 41\n${WAITING_CELL}`, b: 'print(x + 1)' }) };
  const { workspace, connect, folder, write } = await openWorkspace({ files });
  const page = connect();
  await page.watch(N);
  const done = run(await workspace.open(N), 'a');
  await expect.poll(() => printed(page.copy(N).outputs.a)).toBe('before\n');
  expect(await page.call('files.rename', { path: N, to: 'better' })).toEqual({ path: 'better.ipynb' });
  expect(page.eventsOf('notebook-removed')).toEqual([{ path: N, to: 'better.ipynb' }]);
  write('go', '');
  await done;
  await run(await workspace.open('better.ipynb'), 'b');
  await expect
    .poll(() => savedCells(folder, 'better.ipynb').map(({ text }) => text))
    .toEqual(['before\nafter\n', '42\n']);
});

test('a kernel that no page watches ends, unless it has run something', async () => {
  const files = { 'idle.ipynb': notebookText({ a: '1' }), 'used.ipynb': notebookText({ a: '1' }) };
  const { workspace, connect } = await openWorkspace({ files, warm: true });
  const page = connect();
  await Promise.all([page.watch('idle.ipynb'), page.watch('used.ipynb')]);
  const [idle, used] = await Promise.all([workspace.open('idle.ipynb'), workspace.open('used.ipynb')]);
  await run(used, 'a');
  await expect.poll(() => page.copy('idle.ipynb').info.kernel.status).toBe('idle');

  vi.useFakeTimers({ toFake: ['setTimeout'] });
  page.disconnect();
  vi.runOnlyPendingTimers();
  vi.useRealTimers();
  expect([idle.kernel.info.status, used.kernel.info.status]).toEqual(['off', 'idle']);
});

test('of many notebooks that are only opened, the latest two have a kernel waiting', async () => {
  const paths = ['used', 'first', 'second', 'third'].map((name) => `${name}.ipynb`);
  const files = Object.fromEntries(paths.map((path) => [path, notebookText({ a: '1' })]));
  const { workspace, connect } = await openWorkspace({ files, warm: true });
  const page = connect();
  for (const path of paths) {
    await page.watch(path);
    await expect.poll(() => page.copy(path).info.kernel.status).not.toBe('off');
    if (path === 'used.ipynb') await run(await workspace.open(path), 'a');
  }
  expect(paths.filter((path) => workspace.findOpen(path).kernel.info.status === 'off')).toEqual(['first.ipynb']);
});

test('a page can complete, answer input() and shut the kernel down', async () => {
  const { workspace, connect } = await openWorkspace({
    files: { [N]: notebookText({ a: 'answer = input("Name? ")' }) },
  });
  const page = connect();
  await page.watch(N);
  const done = run(await workspace.open(N), 'a');
  await expect.poll(() => page.copy(N).statuses.a.input?.prompt).toBe('Name? ');
  await page.call('kernel.input', { path: N, text: 'Ada' });
  await done;
  const { matches } = await page.call('kernel.complete', { path: N, code: 'answ', cursor: 4 });
  expect(matches.map(({ text }) => text)).toContain('answer');
  expect(await page.call('kernel.inspect', { path: N, code: 'answer', cursor: 6 })).toContain('Ada');
  await page.call('kernel.action', { path: N, action: 'shutdown' });
  await expect.poll(() => page.copy(N).info.kernel.status).toBe('off');
});
