import { expect, test } from 'vitest';
import { connectAgent } from '../support/agent.ts';
import { cellOf } from '../support/browser.ts';
import { startSayso } from '../support/sayso.ts';
import { inView, manyCells, markdown, openNotebook, scrollTo } from './support.ts';

test('Jupyter’s keys add, move, copy, split, merge and undo, and no keystroke after them is lost', async () => {
  const { page, press, select, saved, expectSaved, cell } = await openNotebook({ a: 'a', b: 'b' });
  await select('a');
  // Safari would send a key that is no command to a caret that was left in the editor.
  await expect.poll(() => page.evaluate(() => getSelection().type)).toBe('None');
  await press('b', 'Enter');
  await page.keyboard.type('new');
  await press('Escape', 'Mod+Shift+ArrowDown');
  await expectSaved(['a', 'b', 'new']);

  await press('Shift+k', 'x', 'Shift+V');
  await expectSaved(['b', 'new', 'a']);
  await press('Shift+M');
  await expectSaved(['b\n\nnew', 'a']);
  await press('Enter', 'Mod+Home', 'ArrowRight', 'Mod+Shift+Minus');
  await page.keyboard.type('re');
  await press('Escape', 'j', 'd', 'd');
  await expectSaved(['b', 'renew']);

  await press('z');
  await cell('a').waitFor();
  await select('a');
  await press('2');
  await page.getByRole('heading', { level: 2, name: 'a', exact: true }).waitFor();
  await press('Shift+Enter');
  await page.keyboard.type('last');
  await expectSaved(['b', 'renew', '## a', 'last']);
  expect(saved().map((each) => each.cell_type)).toEqual(['code', 'code', 'markdown', 'code']);

  await cell('a')
    .locator('.nb-gutter')
    .dragTo(page.getByRole('article').first(), { targetPosition: { x: 200, y: 3 } });
  await press('Shift+O');
  await expectSaved(['## a', 'b', 'renew', 'last']);
  await expect.poll(() => saved()[0].metadata).toEqual({ jupyter: { source_hidden: true } });
});

test('Ctrl-Z takes back the last thing done, and neither it nor Z loses typed text', async () => {
  const { page, cell, press, select, edit, expectSaved } = await openNotebook({ a: 'a', m: markdown('m'), b: 'b' });
  await select('b');
  await press('b', 'Enter');
  await page.keyboard.type('typed');
  await edit('a');
  await page.keyboard.type('1');
  await expectSaved(['a1', 'm', 'b', 'typed']);
  await press('Escape', 'Mod+z');
  await expectSaved(['a', 'm', 'b', 'typed']);
  await press('Mod+Shift+z', 'z');
  await page.getByText("That can't be undone").waitFor();
  await expectSaved(['a1', 'm', 'b', 'typed']);

  // A rendered cell has no editor on the page.
  await press('j', 'Enter', 'End');
  await page.keyboard.type('ore');
  await press('Mod+Enter');
  await cell('m').getByRole('paragraph').getByText('more').waitFor();
  await press('Mod+z');
  await expectSaved(['a1', 'm', 'b', 'typed']);
  await press('d', 'd');
  await expectSaved(['a1', 'b', 'typed']);
  await press('Mod+z');
  await expectSaved(['a1', 'm', 'b', 'typed']);

  // The text that a merge brought in is nowhere else.
  await edit('b');
  await page.keyboard.type('2');
  await press('Escape', 'Shift+M');
  await expectSaved(['a1', 'm', 'b2\n\ntyped']);
  await press('Enter', 'Mod+z');
  await expectSaved(['a1', 'm', 'b\n\ntyped']);
});

test('in 1,000 cells, few are on the page, and focus, undo and the view all hold still', async () => {
  const { sayso, page, cell, press, edit, saved } = await openNotebook(manyCells(1000), { args: ['--mode', 'auto'] });
  expect(await page.getByRole('article').count()).toBeLessThan(60);
  await edit('c1');
  await page.keyboard.type('11');
  await edit('c2');
  await scrollTo(page, 30_000);
  await cell('c1').waitFor({ state: 'detached' });
  await page.keyboard.type('22');
  await expect.poll(() => inView(cell('c2'))).toBe(true);
  await edit('c1');
  await press('Mod+z');
  await expect.poll(() => saved().slice(1, 3)).toMatchObject([{ source: 'v1 = 1' }, { source: 'v2 = 222' }]);

  await press('Escape', 'End');
  await edit('c995');
  const top = async () => Math.round((await cell('c995').boundingBox()).y);
  const before = await top();
  const agent = await connectAgent(sayso);
  await agent.call('insert_cell', { source: 'x = 1\ny = 2\nz = 3', referenceCellId: 'c3', position: 'above' });
  await page.getByText('Cell 997 of 1001').waitFor();
  await expect.poll(top).toBe(before);
  await page.reload();
  await cell('c995').waitFor();
  await expect.poll(top).toBe(before);
});

test('find reaches cells and outputs that are off the page, and replace all is one step of undo', async () => {
  const printed = { source: 'pass', outputs: [{ output_type: 'stream', name: 'stdout', text: 'a needle' }] };
  const cells = { ...manyCells(200), c90: markdown('## The needle'), c150: 'needle = needles', c199: printed };
  const { page, cell, press, select, button, saved, expectActive } = await openNotebook(cells);
  await select('c0');
  await press('f');
  await page.keyboard.type('needle');
  await page.getByText('1 of 4', { exact: true }).waitFor();
  await press('Shift+Enter');
  await expectActive('c199');
  await expect.poll(() => inView(cell('c199'))).toBe(true);

  // Safari's sign that the key only ends an input method's composition.
  await page.getByRole('textbox', { name: 'Find' }).dispatchEvent('keydown', { key: 'Escape', keyCode: 229 });
  await button('Whole word').click();
  await page.getByRole('textbox', { name: 'Replace with' }).fill('pin');
  await button('Replace all').click();
  const found = () => [saved()[90].source, saved()[150].source];
  await expect.poll(found).toEqual(['## The pin', 'pin = needles']);
  await press('Escape', 'z');
  await expect.poll(found).toEqual(['## The needle', 'needle = needles']);

  await press('Home', 'Shift+j', 'f');
  await page.getByRole('textbox', { name: 'Find' }).fill('v\\d+');
  await button('Regular expression').click();
  await button('Only in the 2 selected cells').click();
  await page.getByRole('textbox', { name: 'Replace with' }).fill('w');
  await button('Replace all').click();
  await expect
    .poll(() => saved().slice(0, 3))
    .toMatchObject([{ source: 'w = 0' }, { source: 'w = 1' }, { source: 'v2 = 2' }]);
  await press('Escape');

  await press('Home', 't');
  await page.getByRole('option', { name: 'The needle' }).click();
  await expect.poll(() => inView(cell('c90'))).toBe(true);
});

test('typing survives a killed server, and no cell is lost or doubled', async () => {
  const { sayso, page, press, edit, expectSaved } = await openNotebook({ a: 'a', b: 'b' });
  await edit('a');
  await page.keyboard.type('1');
  await sayso.stop('SIGKILL');
  await page.keyboard.type('2');
  await page.getByText('Not saved').waitFor();
  await press('Escape', 'b', 'Enter');
  await page.keyboard.type('offline');
  await startSayso({ folder: sayso.folder, home: sayso.home, port: sayso.port });
  await expectSaved(['a12', 'offline', 'b']);
  await page.keyboard.type('!');
  await expectSaved(['a12', 'offline!', 'b']);
});

test('a pasted or dropped image is kept in the notebook, and pasted text becomes a cell', async () => {
  const { page, cell, press, select, saved } = await openNotebook({ a: 'a', m: markdown('See ') });
  const png = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==';
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  const image = await page.evaluateHandle(
    (base64) =>
      new File([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))], 'my [plot].png', { type: 'image/png' }),
    png,
  );
  await image.evaluate((file) => navigator.clipboard.write([new ClipboardItem({ 'image/png': file })]));
  await cell('m').getByText('See').dblclick();
  await press('Mod+End', 'Mod+v');
  await expect.poll(() => saved()[1].source).toMatch(/^See !\[image.png]\(attachment:.*image.png\)$/);
  await press('Escape');
  await expect
    .poll(() =>
      cell('m')
        .getByRole('img')
        .evaluate((img) => img.naturalWidth),
    )
    .toBe(1);

  const dataTransfer = await image.evaluateHandle((file) => {
    const data = new DataTransfer();
    data.items.add(file);
    return data;
  });
  for (const type of ['dragover', 'drop']) await cell('a').dispatchEvent(type, { dataTransfer, clientY: 0 });
  await page.getByRole('img', { name: 'my [plot].png' }).waitFor();
  await expect.poll(() => Object.values(saved()[0].attachments ?? {})).toEqual([{ 'image/png': png }]);

  await select('a');
  await press('c');
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe('a');
  await page.evaluate(() => navigator.clipboard.writeText('from\r\nelsewhere'));
  await press('Mod+v');
  await expect.poll(() => saved()[2]).toMatchObject({ cell_type: 'code', source: 'from\nelsewhere' });
});

test.runIf(process.platform === 'linux')('a middle click pastes only into the text that it is on', async () => {
  const { page, cell, edit, press, expectSaved } = await openNotebook({ a: 'picked', b: '' });
  await edit('a');
  await press('Shift+Home');
  const margin = { button: 'middle', position: { x: 4, y: 500 } };
  await page.locator('.nb-list').click(margin);
  await press('Escape');
  await page.locator('.nb-list').click(margin);
  await cell('b').getByRole('textbox').click({ button: 'middle' });
  await expectSaved(['picked', 'picked']);
});

test('two browser tabs that type in one cell at once lose no key and add no cell', async () => {
  const { page, edit, expectSaved } = await openNotebook({ a: '#', b: 'b' });
  const other = await page.context().newPage();
  await other.goto(page.url());
  await cellOf(other, 'a').getByRole('textbox').click();
  await other.keyboard.press('Home');
  await edit('a');
  const [mine, theirs] = ['abcdefghijklmnopqrstuvwxyz', 'ABCDEFGHIJKLMNOPQRSTUVWXYZ'];
  await Promise.all([page.keyboard.type(mine), other.keyboard.type(theirs)]);
  await expectSaved([`${theirs}#${mine}`, 'b']);
  for (const tab of [page, other]) await cellOf(tab, 'a').getByText(`${theirs}#${mine}`).waitFor();
});

test('Tab completes and Shift-Tab explains from the kernel, and keys that follow an undo act on what it left', async () => {
  const source = 'def total_cost(price):\n    "Adds the tax."\ntotal_count = 0';
  const { page, press, edit, expectState, expectSaved } = await openNotebook({ a: source, b: '' });
  await edit('a');
  await press('Shift+Enter', 'Enter');
  await expectState('a', 'fresh');
  await page.keyboard.type('total_co');
  await press('Tab');
  await page.getByRole('option', { name: /total_count/ }).waitFor();
  await press('Escape');
  await page.keyboard.type('s');
  await press('Tab');
  await expectSaved([source, 'total_cost']);
  await page.keyboard.type('(');
  await press('Shift+Tab');
  await page.getByRole('tooltip').getByText('Adds the tax.').waitFor();
  await press('Escape', 'Escape', 'b');

  // All in one task, so that no reply can come between them.
  await page.evaluate(() => {
    for (const key of ['z', 'm'])
      document.activeElement.dispatchEvent(new KeyboardEvent('keydown', { key, bubbles: true }));
  });
  await page.locator('[data-cell-id=b][data-type=markdown]').waitFor();
  await expectSaved([source, 'total_cost()']);
});

test('a right click opens the menu of the cell under it, and leaves selected text to the browser', async () => {
  const { page, cell, edit, press, expectSaved, expectActive } = await openNotebook({ a: 'a = 1', b: 'b = 2' });
  const editor = (id) => cell(id).getByRole('textbox');
  await editor('b').click({ button: 'right' });
  await page.getByRole('menuitem', { name: /^Duplicate/ }).click();
  await expectSaved(['a = 1', 'b = 2', 'b = 2']);

  await editor('a').click({ button: 'right' });
  await page.getByRole('menu').waitFor();
  await press('Escape');
  await page.getByRole('menu').waitFor({ state: 'detached' });
  await expectActive('a');
  await cell('a').and(page.locator(':focus-within')).waitFor();

  await edit('a');
  await press('Mod+a');
  const rightClick = (element) =>
    element.dispatchEvent(new MouseEvent('contextmenu', { bubbles: true, cancelable: true }));
  expect(await editor('a').evaluate(rightClick)).toBe(true);
});
