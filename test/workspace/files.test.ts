import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { connectAgent } from '../support/agent.ts';
import { seriousFindings } from '../support/axe.ts';
import { cardOf } from '../support/browser.ts';
import { notebookText } from '../support/folder.ts';
import { openWorkspacePage, PIXEL } from './support.ts';

const HOSTILE = '<img src=x onerror=alert(1)>.txt';

test('files are made, renamed, moved, duplicated, deleted and restored by keyboard, and the list follows the disk', async () => {
  const files = { 'a.txt': 'a', 'b.txt': 'b', [HOSTILE]: '' };
  const world = await openWorkspacePage({ c: '1' }, { files });
  const { page, sayso, list, row, press, button, choose, expectNames, expectFocus } = world;
  await page.setViewportSize({ width: 1000, height: 700 });
  await press('Mod+Shift+F');
  await expectNames([HOSTILE, 'a.txt', 'b.txt', 'n.ipynb']);
  rmSync(join(sayso.folder, HOSTILE));
  await expectNames(['a.txt', 'b.txt', 'n.ipynb']);

  await press('Shift+F10');
  await choose('New folder…');
  await page.getByRole('textbox', { name: 'Name' }).fill('data');
  await press('Enter');
  await row('data').waitFor();
  await expectFocus(list);
  await press('b', 'F2');
  await page.getByRole('dialog').waitFor();
  await press('a', 'Enter');
  await page.getByText('a.txt already exists.').waitFor();
  await press('2', 'Enter');
  await expectNames(['data', 'a.txt', 'a2.txt', 'n.ipynb']);
  await expectFocus(list);
  await press('Shift+ArrowUp', 'Mod+x', 'Home', 'Enter');
  await expectNames([]);
  await press('Mod+v');
  await expectNames(['a.txt', 'a2.txt']);
  await page.getByText('Moved 2 items to data.').waitFor();
  await press('Home', 'Mod+d');
  await expectNames(['a-Copy1.txt', 'a.txt', 'a2.txt']);
  expect(await seriousFindings(page, '.side-panel')).toEqual([]);

  await press('Mod+a', 'Delete');
  await expectNames([]);
  await page.locator('.toast', { hasText: '3 items to the trash' }).getByRole('button', { name: 'Undo' }).click();
  await page.getByText('Restored 3 items.').waitFor();
  await row('a2.txt').click();
  await press('Delete');
  await expectNames(['a-Copy1.txt', 'a.txt']);

  await page.reload();
  await button('Files menu').click();
  await choose('Trash…');
  await button('Restore data/a2.txt').waitFor();
  expect(await seriousFindings(page, '[role=dialog]')).toEqual([]);
  await button('Restore data/a2.txt').click();
  await button('Close').click();
  await page.getByRole('searchbox', { name: 'Filter the files' }).fill('2');
  await expectNames(['a2.txt']);
  expect(readFileSync(join(sayso.folder, 'data/a2.txt'), 'utf8')).toBe('b');

  await button('New').click();
  await choose('New text file…');
  await page.getByRole('textbox', { name: 'Name' }).fill('notes.md');
  await press('Enter');
  await expectFocus(page.getByRole('textbox', { name: 'Text of notes.md' }));
});

test('a notebook that is dragged away keeps its tab and its kernel, and a card brings the session back and is denied', async () => {
  const world = await openWorkspacePage({ a: 'x = 41', b: 'x + 1' }, { files: { 'old/keep': '' } });
  const { page, sayso, row, press, button, choose, cell, edit, expectState, expectNames } = world;
  await edit('a');
  await press('Mod+Enter');
  await expectState('a', 'fresh');
  await button('Files').click();
  await row('n.ipynb').dragTo(row('old'));
  await expectNames(['old']);
  await button('Shut down the kernel of old/n.ipynb').waitFor();

  await button('Hide the session').click();
  await page.locator('.message-text').waitFor({ state: 'detached' });
  const answer = (await connectAgent(sayso)).edit('a', 'x = 0');
  await cardOf(page).waitFor();
  await row('old').click({ button: 'right' });
  await choose('Move to…');
  await page.getByRole('textbox', { name: 'To the folder' }).fill('done');
  await press('Enter');
  expect(JSON.stringify(await answer)).toContain('moved to done/old/n.ipynb');
  await button('Shut down the kernel of done/old/n.ipynb').waitFor();
  await edit('b');
  await press('Mod+Enter');
  await cell('b').getByText('42').waitFor();

  await button('Shut down the kernel of done/old/n.ipynb').click();
  await page.getByRole('region', { name: 'Running kernels' }).waitFor({ state: 'detached' });
});

test('files go up by button and by drop, a clash is asked about, and only the page gets an address', async () => {
  const world = await openWorkspacePage({ a: '1' }, { files: { 'a.csv': 'old' } });
  const { page, sayso, list, row, button, choose, expectNames, downloadBy } = world;
  const large = Buffer.alloc(3_000_000, 'é');
  await button('Files').click();
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), button('Upload files').click()]);
  await chooser.setFiles([
    { name: 'a.csv', mimeType: 'text/csv', buffer: Buffer.from('new') },
    { name: 'large.html', mimeType: 'text/html', buffer: large },
  ]);
  await page.getByRole('dialog', { name: 'a.csv already exists' }).waitFor();
  await button('Keep both').click();
  await page.getByText('Uploaded 2 files.').waitFor();
  expect(readFileSync(join(sayso.folder, 'a.csv'), 'utf8')).toBe('old');

  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([], 'dropped.txt'));
    return transfer;
  });
  await list.dispatchEvent('drop', { dataTransfer });
  await expectNames(['a-1.csv', 'a.csv', 'dropped.txt', 'large.html', 'n.ipynb']);
  await page.getByText('Uploaded dropped.txt.').waitFor();

  await row('large.html').click({ button: 'right' });
  const download = await downloadBy(() => choose('Download'));
  expect([download.suggestedFilename(), readFileSync(await download.path()).equals(large)]).toEqual([
    'large.html',
    true,
  ]);
  const headers = { Authorization: `Bearer ${sayso.agentToken}` };
  for (const method of ['GET', 'PUT']) expect((await fetch(download.url(), { method, headers })).status).toBe(403);
});

test('a text file is edited and follows the disk, a CSV is a paged table, and an SVG runs no script', async () => {
  const files = {
    'tool.py': '\uFEFFa = 1\r\n',
    'rows.csv': `n,name\n${Array.from({ length: 250 }, (_, n) => `${n},<b>${n}</b>`).join('\n')}`,
    'dot.png': Buffer.from(PIXEL, 'base64'),
    'evil.svg': '<svg xmlns="http://www.w3.org/2000/svg" width="7" height="7" onload="top.hacked = true"/>',
  };
  const world = await openWorkspacePage({ a: '1' }, { files });
  const { page, sayso, row, press, button, firstRow, expectFocus } = world;
  const tool = join(sayso.folder, 'tool.py');
  const editor = page.getByRole('textbox', { name: 'Text of tool.py' });
  await button('Files').click();
  await row('tool.py').dblclick();
  await expectFocus(editor);
  await press('Mod+End', 'b', 'Enter');
  await expect.poll(() => readFileSync(tool, 'utf8')).toBe('\uFEFFa = 1\r\nb\r\n');
  await page.locator('.viewer-foot').getByText('Saved', { exact: true }).waitFor();
  writeFileSync(tool, 'from disk');
  await editor.getByText('disk').waitFor();

  // With the file away, typing can't be saved, so it is still unsaved when another text is there.
  rmSync(tool);
  await press('Mod+End', '!');
  await page.locator('.viewer-foot').getByText('Not saved').waitFor();
  expect(existsSync(tool)).toBe(false);
  writeFileSync(tool, 'theirs');
  await press('Mod+s');
  await button('Keep my text').click();
  await expect.poll(() => readFileSync(tool, 'utf8')).toBe('from disk!');

  await row('rows.csv').dblclick();
  await button('n whole number').click();
  await button('n whole number').click();
  await button('Next rows').click();
  await expect.poll(firstRow).toEqual(['150', '149', '<b>149</b>', '']);
  const jump = page.getByRole('textbox', { name: 'Go to row' });
  await jump.fill('250');
  await press('Enter');
  await expect.poll(firstRow).toEqual(['1', '0', '<b>0</b>', '']);
  await expectFocus(jump);

  await row('dot.png').dblclick();
  await page.getByText('1 × 1').waitFor();
  await row('evil.svg').dblclick();
  await page.getByText('7 × 7').waitFor();
  expect(await page.evaluate('window.hacked')).toBeUndefined();

  // A row at the list's edge stays under the pointer between the two clicks, and takes them while the list scrolls.
  for (let n = 10; n < 70; n++) writeFileSync(join(sayso.folder, `z${n}.txt`), '');
  await row('z10.txt').waitFor();
  const box = await world.list.boundingBox();
  const at = [box.x + 60, box.y + box.height - 4];
  const rowAtEdge = (scrollBy) =>
    world.list.evaluate(
      async (list, [x, y, scrollBy]) => {
        list.scrollTop += scrollBy;
        for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
        return document.elementFromPoint(x, y).closest('[role=option]')?.ariaLabel;
      },
      [...at, scrollBy],
    );
  await expect.poll(() => rowAtEdge(0)).toMatch(/^z/);
  const name = await rowAtEdge(1);
  await page.mouse.click(...at);
  expect([name, await rowAtEdge(0)]).toEqual([expect.stringMatching(/^z/), name]);
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await page.getByRole('textbox', { name: `Text of ${name}` }).waitFor();
});

test('a CSV file opens in the encoding that it states or that is chosen, and is never saved back', async () => {
  const text = 'town;price\r\nZürich;1,5\r\n';
  const files = { 'ansi.csv': Buffer.from(text, 'latin1'), 'wide.csv': Buffer.from(`\uFEFF${text}`, 'utf16le') };
  const { page, sayso, row, press, button, firstRow } = await openWorkspacePage({ a: '1' }, { files });
  await button('Files').click();
  await row('wide.csv').dblclick();
  await expect.poll(firstRow).toEqual(['1', 'Zürich', '1,5', '']);
  await row('ansi.csv').dblclick();
  await button('Read it as Windows-1252').click();
  await expect.poll(firstRow).toEqual(['1', 'Zürich', '1,5', '']);

  await button('Show as text').click();
  await page.getByRole('textbox', { name: 'Text of ansi.csv' }).click();
  await press('x', 'Enter', 'Backspace', 'Tab', 'Mod+z', 'Mod+s');
  // Closing waits for any save.
  await button('Close ansi.csv').click();
  await button('Close ansi.csv').waitFor({ state: 'detached' });
  expect(readFileSync(join(sayso.folder, 'ansi.csv'))).toEqual(files['ansi.csv']);
});

test('Undo of a delete opens again the tabs and viewers that it closed, each at its place', async () => {
  const files = { 'z.ipynb': notebookText({ z: 'z = 1' }), 'a.txt': 'notes' };
  const { page, press, row, cell, button } = await openWorkspacePage({ a: 'a = 1' }, { files });
  const tabs = () => page.locator('.tab-label').allTextContents();
  await press('Mod+Shift+f');
  for (const name of ['z.ipynb', 'n.ipynb', 'a.txt']) await row(name).dblclick();
  await expect.poll(tabs).toHaveLength(3);
  const before = await tabs();
  await row('n.ipynb').click({ modifiers: ['ControlOrMeta'] });
  await row('n.ipynb').locator('.dot').waitFor();
  await press('Delete');
  await button('Move to the trash').click();
  await expect.poll(tabs).toHaveLength(1);
  await button('Undo').click();
  await expect.poll(tabs).toEqual(before);
  await cell('a').waitFor();
});
