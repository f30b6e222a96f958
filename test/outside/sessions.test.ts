import { randomBytes } from 'node:crypto';
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { connectAgent } from '../support/agent.ts';
import { cellOf } from '../support/browser.ts';
import { notebookText, savedCells } from '../support/folder.ts';
import { startSayso } from '../support/sayso.ts';
import { WAITING_CELL } from '../support/workspace.ts';
import { connectNamed, NEWEST, openBook, overStdio } from './support.ts';

const AUTO = ['--mode', 'auto'];

test('two agents keep their own notebook, mode, cards, notices and Restore', async () => {
  const files = { 'other.ipynb': notebookText({ o: 'o = 1' }) };
  const { sayso, page, button, card, answer, type, showSession } = await openBook({ a: 'a = 1' }, { files });
  const sources = (path) => () => savedCells(sayso.folder, path).map(({ source }) => source);
  const [robin, sam] = [await connectNamed(sayso, 'Robin'), await overStdio(sayso, 'Sam')];
  await robin.call('open_notebook', { path: 'book.ipynb' });
  await sam.call('open_notebook', { path: 'other.ipynb' });

  const waiting = robin.call('insert_cell', { source: 'robin = 1' });
  await card.waitFor();
  await showSession('Sam');
  await button('Propose mode').click();
  await button('Direct mode').waitFor();
  await sam.call('insert_cell', { source: 'sam = 1' });
  await page.getByRole('tab', { name: 'book.ipynb' }).click();
  await answer('Accept');
  expect((await waiting).status).toBe('accepted');
  await expect.poll(sources('book.ipynb')).toEqual(['a = 1', 'robin = 1']);
  await expect.poll(sources('other.ipynb')).toEqual(['o = 1', 'sam = 1']);

  const changed = page.getByRole('group', { name: 'Changed cells' });
  await button('Restore', changed).click();
  await expect.poll(sources('other.ipynb')).toEqual(['o = 1']);
  await type('a', 'a = 5');
  await expect.poll(sources('book.ipynb')).toEqual(['a = 5', 'robin = 1']);
  expect((await sam.call('get_context')).notices).toEqual([expect.stringMatching(/restored/i)]);
  expect((await robin.call('get_context')).notices).toEqual(['The person edited a (a) in book.ipynb.']);
  expect((await robin.call('get_context')).notices).toBeUndefined();
  await showSession('Robin');
  await button('Propose mode').waitFor();
});

test("an agent's cell sees what the person ran, and a run that outlasts the client's time-out runs once", async () => {
  const { sayso, page } = await openBook({ x: 'x = 5', slow: WAITING_CELL }, { args: AUTO });
  const agent = await connectAgent(sayso, 'Tester', NEWEST);
  await cellOf(page, 'x').getByRole('textbox', { name: 'Code' }).press('ControlOrMeta+Enter');
  await expect.poll(async () => (await agent.read('x')).state).toBe('fresh');
  expect((await agent.call('insert_cell', { source: 'x + 1', run: true })).results).toMatchObject([
    { executionCount: 2, outputSummary: '6' },
  ]);

  const cancel = new AbortController();
  const gaveUp = expect(agent.call('run_cells', { cellIds: ['slow'] }, { signal: cancel.signal })).rejects.toThrow();
  await expect.poll(async () => (await agent.read('slow')).state).toBe('running');
  cancel.abort();
  await gaveUp;
  expect(await agent.call('wait', { waitSeconds: 0 })).toMatchObject({ status: 'running', results: [] });
  writeFileSync(join(sayso.folder, 'go'), '');
  expect(await agent.call('wait')).toMatchObject({
    status: 'ok',
    results: [{ executionCount: 3, outputSummary: 'before\nafter\n' }],
  });
});

test('an edit to a cell that changes a list in place starts again from the list as it was', async () => {
  const { sayso } = await openBook({ make: 'l = [1, 2, 3]', take: 'l.pop()', show: 'print(l)' }, { args: AUTO });
  const agent = await connectAgent(sayso);
  await agent.call('run_cells', { cellIds: ['make', 'take', 'show'] });
  const { results } = await agent.edit('take', 'l.pop(0)', { run: true });
  expect(results.at(-1)).toMatchObject({ cellId: 'show', outputSummary: '[2, 3]\n' });
});

test('a 5 MB notebook of 40 plots has a short outline, and one plot can be looked at', async () => {
  const noise = await sharp(randomBytes(200 * 200 * 3), { raw: { width: 200, height: 200, channels: 3 } })
    .png()
    .toBuffer();
  const outputs = [{ output_type: 'display_data', metadata: {}, data: { 'image/png': noise.toString('base64') } }];
  const cells = Array.from({ length: 40 }, (_, index) => [`c${index}`, { source: `plot(${index})`, outputs }]);
  const files = { 'plots.ipynb': notebookText(Object.fromEntries(cells)) };
  const sayso = await startSayso({ files, open: 'plots.ipynb' });
  expect(statSync(join(sayso.folder, 'plots.ipynb')).size).toBeGreaterThan(5_000_000);
  const { client } = await connectAgent(sayso);

  const outline = await client.callTool({ name: 'jupyter_get_outline' });
  expect(outline.structuredContent.cells).toHaveLength(40);
  expect(JSON.stringify(outline.content).length).toBeLessThan(8000);
  const one = await client.callTool({
    name: 'jupyter_get_cells',
    arguments: { cellIds: ['c7'], includeOutputs: true },
  });
  expect(one.content.map(({ type }) => type)).toEqual(['text', 'image']);
  expect(readFileSync(join(sayso.folder, 'plots.ipynb'), 'utf8')).toBe(files['plots.ipynb']);
});

test('an outside agent’s session has Stop for as long as its run goes on', async () => {
  const { sayso, page, button, history, showSession } = await openBook({ slow: WAITING_CELL }, { args: AUTO });
  const agent = await connectNamed(sayso, 'Robin');
  expect((await agent.call('run_cells', { cellIds: ['slow'], waitSeconds: 0 })).status).toBe('running');
  await showSession('Robin');
  await page.locator('[data-cell-id=slow][data-state=running]').waitFor();
  await button('Stop').click();
  await history.getByText('Stopped.').waitFor();
  await button('Stop').waitFor({ state: 'detached' });
  expect(await agent.call('wait')).toMatchObject({ status: 'aborted', notices: [expect.stringContaining('Stop')] });
});
