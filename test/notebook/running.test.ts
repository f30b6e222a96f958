import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { inView, manyCells, markdown, openNotebook } from './support.ts';

test('cells say why they are not up to date, and lead to the cause', async () => {
  const nb = await openNotebook({ a: 'a = 1', b: 'b = 6 // a', c: 'print("c is", b)' });
  const { page, cell, press, retype, select, button, expectState, expectActive } = nb;
  await expectState('c', 'unrun');
  await button('Run all').click();
  await cell('c').getByText('c is 6').waitFor();

  await retype('a', 'a = 0');
  await expectState('a', 'edited');
  await press('Mod+Enter');
  await expectState('b', 'error');
  await expectState('c', 'blocked');
  await cell('b').getByRole('button', { name: 'Fix with Claude' }).waitFor();
  await cell('c').getByRole('button', { name: 'b', exact: true }).click();
  await expectActive('b');
  const links = page.getByRole('navigation', { name: 'Linked cells' });
  await links.getByRole('button', { name: 'a', exact: true }).click();
  await expectActive('a');
  await links.getByText('Used by').getByRole('button', { name: 'b', exact: true }).waitFor();

  await retype('a', 'a = 2');
  await press('Mod+Enter');
  await cell('c').getByText('c is 3').waitFor();

  await retype('a', 'a = 3');
  await press('Mod+Shift+Enter');
  await expectState('a', 'fresh');
  await cell('b').getByText('Stale: a changed.').waitFor();
  await button('Run 2 stale').click();
  await cell('c').getByText('c is 2').waitFor();

  await button('Notebook menu').click();
  await page.getByRole('menuitemcheckbox', { name: 'Re-run dependent cells' }).click();
  await retype('a', 'a = 6');
  await press('Mod+Enter');
  await expectState('a', 'fresh');
  await expectState('b', 'stale');

  await retype('c', 'import time; print("asleep"); time.sleep(600)');
  await press('Mod+Enter');
  await cell('c').locator('pre', { hasText: 'asleep' }).waitFor();
  await cell('c').getByRole('timer').waitFor();
  await press('i', 'i');
  await expectState('c', 'error');
  await select('a');
  await press('0', '0', 'Enter');
  await expectState('a', 'unrun');
});

test('a held cell waits for one click, and asks before it runs first', async () => {
  const nb = await openNotebook({
    n: 'n = 1',
    write: 'size = open("out.txt", "w").write("x" * n)',
    show: 'print("size", size)',
  });
  const { page, cell, press, retype, select, expectState } = nb;
  const dialog = page.getByRole('dialog');
  await select('show');
  await press('Mod+Enter');
  await dialog.getByText(/It appears to write/).waitFor();
  await press('Enter');
  await dialog.waitFor({ state: 'detached' });
  await expectState('write', 'unrun');

  await select('show');
  await press('Mod+Enter');
  await dialog.getByRole('button', { name: 'Run', exact: true }).click();
  await cell('show').getByText('size 1').waitFor();

  await retype('n', 'n = 2');
  await press('Mod+Enter');
  await cell('write').getByText('It wrote out.txt, so it waits for you.').waitFor();
  await cell('write').getByRole('button', { name: 'Run now' }).click();
  await cell('show').getByText('size 2').waitFor();
});

test('an output that comes after Shift-Return is brought into view with the next cell, until the person scrolls', async () => {
  const printing = (gate) =>
    `import os, time\nwhile not os.path.exists("${gate}"): time.sleep(0.01)\nprint("line\\n" * 20)`;
  const { sayso, page, cell, press, select, expectState } = await openNotebook({
    ...manyCells(8),
    a: printing('first'),
    b: printing('second'),
    c: 'c = 1',
  });
  const finish = async (cellId, gate) => {
    writeFileSync(join(sayso.folder, gate), '');
    await expectState(cellId, 'fresh');
  };
  await select('a');
  await press('Shift+Enter');
  await finish('a', 'first');
  await expect.poll(() => inView(cell('b'))).toBe(true);
  expect(await inView(cell('a'))).toBe(true);

  await press('Shift+Enter');
  await expect.poll(() => inView(cell('c'))).toBe(true);
  await cell('b').hover();
  await page.mouse.wheel(0, -5000);
  await expect.poll(() => inView(cell('c0'))).toBe(true);
  await finish('b', 'second');
  expect(await inView(cell('c0'))).toBe(true);
});

test('Shift-Return works on a page that has just opened, and keeps its cell in view past markdown', async () => {
  const { sayso, cell, press, expectActive, expectState } = await openNotebook({
    ...manyCells(4),
    a: 'import os, time\nwhile not os.path.exists("gate"): time.sleep(0.01)\nprint("line\\n" * 32)',
    note: markdown('A note'),
    b: 'b = 1',
  });
  await press(...Array(6).fill('Shift+Enter'));
  await expectActive('b');
  writeFileSync(join(sayso.folder, 'gate'), '');
  await expectState('a', 'fresh');
  await cell('a').getByText('line\nline').waitFor();
  await expect.poll(() => inView(cell('b'))).toBe(true);
});

test('after input() the keyboard goes back to where it was, so Shift-Return goes on', async () => {
  const { page, cell, press, edit, expectState, expectActive } = await openNotebook({
    a: 'name = input("Who?") + input("Else?")',
    b: 'print("Hello", name)',
    c: '',
  });
  await edit('a');
  await press('Shift+Enter');
  for (const prompt of ['Who?', 'Else?']) {
    await page.getByRole('textbox', { name: prompt }).and(page.locator(':focus')).waitFor();
    await press('x', 'Enter');
  }
  await expectState('a', 'fresh');
  await expectActive('b');
  await press('Shift+Enter');
  await cell('b').getByText('Hello xx').waitFor();
});
