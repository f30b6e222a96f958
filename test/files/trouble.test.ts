import { once } from 'node:events';
import { chmodSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PAGE_MESSAGE_BYTES } from '../../src/core/limits.ts';
import { openNotebook } from '../notebook/support.ts';
import { connectAgent } from '../support/agent.ts';
import { cellOf, openPage } from '../support/browser.ts';
import { notebookText, savedCells, tempFolder } from '../support/folder.ts';
import { startSayso } from '../support/sayso.ts';
import { connectSocketPage } from '../support/socket-page.ts';

const N = 'n.ipynb';
const GOOD = notebookText({ a: 'one' });
const readIn = ({ folder }, path = N) => readFileSync(join(folder, path), 'utf8');
const alertOf = (page, text) => page.getByRole('alert').filter({ hasText: text });

const BAD = {
  'empty.ipynb': ['', 'it is empty'],
  'cut.ipynb': [GOOD.slice(0, 60), 'cut short at line 5, column 4'],
  'invalid.ipynb': [GOOD.replace('"a",', '"a"'), 'not valid JSON at line 8, column 4 (comma expected)'],
  'conflict.ipynb': [GOOD.replace('   "source"', '<<<<<<< HEAD\n$&'), 'merge-conflict markers, from line 9, column 1'],
};

test('a bad file gets its cause and place, in the page and for agents, and is never overwritten', async () => {
  const files = Object.fromEntries(Object.entries(BAD).map(([path, [text]]) => [path, text]));
  const { sayso, page, edit, expectSaved } = await openNotebook({ a: 'one' }, { files, args: ['--mode', 'auto'] });
  const agent = await connectAgent(sayso);
  await edit('a');
  for (const [notebookPath, [text, cause]] of Object.entries(BAD)) {
    const refusal = { error: 'INVALID_NOTEBOOK', message: expect.stringContaining(cause) };
    expect(await agent.call('get_cells', { notebookPath })).toMatchObject(refusal);
    expect(await agent.call('create_notebook', { name: notebookPath })).toMatchObject({ error: 'PATH_EXISTS' });

    writeFileSync(join(sayso.folder, N), text);
    await alertOf(page, cause).waitFor();
    await page.keyboard.type('x');
    expect(await agent.call('insert_cell', { notebookPath: N })).toMatchObject(refusal);
    expect(await agent.call('save_notebook', { notebookPath: N })).toMatchObject(refusal);
    expect((await agent.call('get_cells', { notebookPath: N })).notebook.problem).toContain(cause);
    expect(readIn(sayso)).toBe(text);
  }
  writeFileSync(join(sayso.folder, N), GOOD);
  await expectSaved(['onexxxx']);

  await page.goto(new URL('/?notebook=invalid.ipynb', sayso.url).href);
  await alertOf(page, BAD['invalid.ipynb'][1]).waitFor();
  await sayso.stop();
  for (const [path, text] of Object.entries(files)) expect(readIn(sayso, path)).toBe(text);
});

test('nbformat 3 is upgraded only when the person agrees, and their changes wait for that, also over a quit', async () => {
  const old = JSON.stringify({
    nbformat: 3,
    metadata: {},
    worksheets: [{ cells: [{ cell_type: 'code', input: 'old' }] }],
  });
  const first = await startSayso({ files: { [N]: old }, open: N, args: ['--mode', 'auto'] });
  const page = await openPage(first.url);
  const question = page.getByRole('region', { name: 'Old file format' });
  await question.getByText('Upgrade this file from nbformat 3 to 4?').waitFor();
  const agent = await connectAgent(first);
  expect((await agent.call('get_cells')).cells).toMatchObject([{ source: 'old' }]);
  const refusal = { error: 'INVALID_NOTEBOOK', message: expect.stringMatching(/nbformat 3.*Upgrade/) };
  expect(await agent.call('insert_cell')).toMatchObject(refusal);

  await page.locator('[data-cell-id]').getByRole('textbox').click();
  await page.keyboard.insertText('_typed');
  await page.getByText('Not saved', { exact: true }).waitFor();
  expect(await agent.call('save_notebook')).toMatchObject(refusal);
  await page.close();
  await first.stop();
  expect([readdirSync(first.folder), readIn(first)]).toEqual([[N], old]);

  const second = await startSayso({ folder: first.folder, home: first.home, open: N });
  const again = await openPage(second.url);
  await again.getByRole('button', { name: 'Upgrade', exact: true }).click();
  await again.getByText('Saved', { exact: true }).waitFor();
  expect(await again.getByRole('region', { name: 'Old file format' }).count()).toBe(0);
  expect(savedCells(first.folder, N)).toMatchObject([{ source: 'old_typed' }]);
  const kept = readdirSync(first.home, { recursive: true }).find((name) => /trash.*n\.ipynb$/.test(name));
  expect(readFileSync(join(first.home, kept), 'utf8')).toBe(old);
});

test('a read-only file is shown until it is mended, and the text can also go into a copy', async () => {
  const { sayso, page, edit, button, expectSaved } = await openNotebook({ a: 'one' });
  const typeWhileReadOnly = async (text) => {
    chmodSync(join(sayso.folder, N), 0o444);
    await edit('a');
    await page.keyboard.insertText(text);
    await alertOf(page, "n.ipynb can't be saved: it is read-only.").waitFor();
    await page.getByText('Not saved', { exact: true }).waitFor();
  };
  await typeWhileReadOnly('_typed');
  expect(readIn(sayso)).toBe(GOOD);
  chmodSync(join(sayso.folder, N), 0o644);
  await alertOf(page, "can't be saved").waitFor({ state: 'detached' });
  await expectSaved(['one_typed']);

  await typeWhileReadOnly('_more');
  await button('Save a copy').click();
  await page.getByRole('tab', { name: 'n-copy.ipynb', selected: true }).waitFor();
  expect([N, 'n-copy.ipynb'].map((path) => savedCells(sayso.folder, path)[0].source)).toEqual([
    'one_typed',
    'one_typed_more',
  ]);
});

test('where a write fails half way, as on a full disk, the file stays whole and the text outlasts a kill and a quit', async () => {
  const text = notebookText({ a: 'one' }, { ballast: 'x'.repeat(2e6) });
  // No file may grow past 1,000 blocks. Unlike a small file system, that takes no root.
  const through = ['/bin/sh', '-c', 'ulimit -f 1000 && exec "$@"', 'sh'];
  const { sayso, page, edit } = await openNotebook({ a: 'one' }, { files: { [N]: text }, through });
  const { folder, home } = sayso;
  await edit('a');
  await page.keyboard.insertText('_typed');
  await alertOf(page, "n.ipynb can't be saved: file too large.").waitFor();
  await page.close();
  await sayso.stop('SIGKILL');

  const stillFull = await startSayso({ folder, home, through, open: N });
  const again = await openPage(stillFull.url);
  await cellOf(again, 'a').getByText('one_typed').waitFor();
  await alertOf(again, "can't be saved").waitFor();
  await again.close();
  await stillFull.stop();
  expect(stillFull.log()).toContain('They come back when Sayso starts again.');
  expect([readdirSync(folder), readIn(sayso) === text]).toEqual([[N], true]);

  await startSayso({ folder, home });
  await expect.poll(() => savedCells(folder, N)[0].source).toBe('one_typed');
});

test('Saysos on a folder and on its child, with different homes, keep all that each other saves', async () => {
  const path = `child/${N}`;
  const outer = await startSayso({ files: { [path]: notebookText({ a: 'a0', b: 'b0' }) } });
  const inner = await startSayso({ folder: join(outer.folder, 'child') });
  const work = async (sayso, at, own) => {
    const page = await connectSocketPage(sayso.url);
    for (let step = 1; step <= 25; step++) {
      await page.type(at, own, own + step, own + (step - 1));
      const insert = { kind: 'insert', cellId: `${own}-${step}`, after: own, type: 'raw', source: '' };
      await page.call('notebook.change', { path: at, changes: [insert] });
      await page.call('notebook.save', { path: at });
    }
  };
  await Promise.all([work(outer, path, 'a'), work(inner, N, 'b')]);
  await Promise.all([outer.stop(), inner.stop()]);
  const added = (own) => Array.from({ length: 25 }, (_, index) => `${own}-${25 - index}`);
  expect(savedCells(outer.folder, path).map(({ id, source }) => source || id)).toEqual([
    'a25',
    ...added('a'),
    'b25',
    ...added('b'),
  ]);
  expect(readdirSync(join(outer.folder, 'child'))).toEqual([N]);
});

test('opening and closing writes nothing, and a message past the limit ends only its own connection', async () => {
  const sayso = await startSayso({ files: { [N]: GOOD } });
  const times = () => [sayso.folder, join(sayso.folder, N)].map((path) => statSync(path).mtimeMs);
  const before = times();
  const [page, other] = [await connectSocketPage(sayso.url), await connectSocketPage(sayso.url)];
  page.socket.send(Buffer.alloc(PAGE_MESSAGE_BYTES + 1));
  await once(page.socket, 'close');
  expect(await other.cellsOf(N)).toMatchObject([{ source: 'one' }]);
  await other.call('notebook.save', { path: N });
  await sayso.stop();
  expect(times()).toEqual(before);
});

test('an exception in a timer is reported, and costs no kernel its values', async () => {
  const fault = "process.on('SIGUSR2', () => setTimeout(() => { throw new Error('by the test'); }));";
  const env = { NODE_OPTIONS: `--require ${join(tempFolder({ 'fault.cjs': fault }), 'fault.cjs')}` };
  const files = { [N]: notebookText({ a: 'import os; print(os.getpid())' }) };
  const sayso = await startSayso({ files, env, args: ['--mode', 'auto'], faults: true });
  const [page, agent] = [await connectSocketPage(sayso.url), await connectAgent(sayso)];
  const kernelId = async () => {
    await agent.call('run_cells', { notebookPath: N, cellIds: ['a'] });
    return (await page.cellsOf(N))[0].text;
  };
  const before = await kernelId();
  process.kill(sayso.pid, 'SIGUSR2');
  await expect.poll(() => page.latest.toast?.text).toContain('by the test');
  expect([before, await kernelId()]).toEqual([expect.stringMatching(/^\d+/), before]);
  await expect.poll(sayso.log).toContain('fault.cjs');
});

test('a frozen page is sent little of what it misses, and is up to date once it wakes', async () => {
  const sayso = await startSayso({ files: { [N]: GOOD } });
  const [frozen, typist] = [await connectSocketPage(sayso.url), await connectSocketPage(sayso.url)];
  await frozen.cellsOf(N);
  const heard = [];
  frozen.events.on('notebook', ({ cells = [] }) => heard.push(...cells.map(({ source }) => source.trim())));
  frozen.socket.pause();
  // Far more than the system's own buffers take.
  const textAt = (step) => (step === 0 ? 'one' : String(step).padEnd(2e6));
  for (let step = 1; step <= 30; step++) {
    await typist.type(N, 'a', textAt(step), textAt(step - 1));
    await typist.call('notebook.save', { path: N });
  }
  frozen.socket.resume();
  await expect.poll(() => heard.at(-1)).toBe('30');
  expect(heard.length).toBeLessThan(12);
});

test('what a kill leaves of an upload is removed at the next start', async () => {
  const sayso = await startSayso({ files: { 'd/old.csv': '' } });
  const { url } = await (await connectSocketPage(sayso.url)).call('files.upload', { path: 'd/new.csv', clash: 'ask' });
  const address = new URL(url, sayso.url);
  const body = new ReadableStream({ start: (controller) => controller.enqueue(Buffer.from('a,b')) });
  const sending = fetch(address, { method: 'PUT', body, duplex: 'half', headers: { Origin: address.origin } });
  const names = () => readdirSync(join(sayso.folder, 'd'));
  await expect.poll(names).toHaveLength(2);
  await Promise.all([expect(sending).rejects.toThrow(), sayso.stop('SIGKILL')]);
  await startSayso({ folder: sayso.folder, home: sayso.home });
  await expect.poll(names).toEqual(['old.csv']);
});

test('a notebook whose file goes stays in its tab, still runs, and can be saved again', async () => {
  const { sayso, page, cell, button, select, press, expectSaved } = await openNotebook({
    a: 'x = 7',
    b: 'print(x * 6)',
  });
  await select('a');
  await press('Shift+Enter');
  await expect.poll(() => savedCells(sayso.folder, N)[0].execution_count).toBe(1);
  rmSync(join(sayso.folder, N));
  const notice = page.getByRole('region', { name: 'Missing file' });
  await notice.waitFor();
  await page.reload();
  await notice.waitFor();
  await select('b');
  await press('Mod+Enter');
  await cell('b').getByText('42').waitFor();
  await button('Save it again').click();
  await notice.waitFor({ state: 'detached' });
  await expectSaved(['x = 7', 'print(x * 6)']);
});
