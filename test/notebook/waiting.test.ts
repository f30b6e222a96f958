import { expect, test } from 'vitest';
import { connectAgent } from '../support/agent.ts';
import { bannerOf, cardOf } from '../support/browser.ts';
import { inView, manyCells, openNotebook, scrollTo } from './support.ts';

test('a run that reaches a waiting cell asks first, and Run anyway answers the card', async () => {
  const nb = await openNotebook({ a: 'a = 1', b: 'b = a + 1', c: 'print("c is", b)' });
  const { sayso, page, cell, press, retype, select, button, expectActive, expectState } = nb;
  await button('Run all').click();
  await cell('c').getByText('c is 2').waitFor();
  const agent = await connectAgent(sayso, 'Claude');
  const asked = agent.call('run_cells', { cellIds: ['b'] });
  await cell('b').getByText('Claude asks to run this.').waitFor();
  await cell('c').getByText('Would re-run after.').waitFor();

  await retype('a', 'a = 5');
  await press('Mod+Enter');
  await page.getByText('Claude is waiting for your answer on b. Running your changes now also runs it.').waitFor();
  await button('Show b').click();
  await expectActive('b');
  await expectState('a', 'edited');

  await select('a');
  await press('Mod+Enter');
  await button('Run anyway').click();
  expect(await asked).toMatchObject({ status: 'ok' });
  await cell('c').getByText('c is 6').waitFor();
});

test('a banner comes into view, a pointer leads back to it, and Return answers only from the background', async () => {
  const { sayso, page, cell, press, select, saved } = await openNotebook(manyCells(200));
  const agent = await connectAgent(sayso, 'Claude');
  const banner = bannerOf(page);
  const asked = agent.edit('c150', 'changed = True');
  await expect.poll(() => inView(banner)).toBe(true);
  await scrollTo(page, 0);
  await page.getByRole('button', { name: 'Claude is waiting below' }).click();
  await expect.poll(() => inView(banner)).toBe(true);
  const ready = () => cardOf(page).getByRole('button', { name: 'Deny', disabled: false }).waitFor();
  await ready();

  // Neither a cell that loses the keyboard, nor one that is deleted with it, makes Return an answer.
  await select('c149');
  await press('Enter', 'Escape', 'd', 'd', 'Enter');
  await page.evaluate(() => document.activeElement.blur());
  await press('Enter');
  await expect.poll(() => saved().length).toBe(199);
  expect(saved()[149].source).toBe('v150 = 150');

  await ready();
  const { x, y, width } = await cell('c150').boundingBox();
  await page.mouse.click(x + width + 8, y + 10);
  await press('Enter');
  expect(await asked).toMatchObject({ status: 'accepted' });
});

test('an agent’s unrun edit has its orange bar, and a run of many cells shows its diff first', async () => {
  const { sayso, page, cell, button, select, press } = await openNotebook(
    { a: 'print("mine")', b: 'pass' },
    { args: ['--mode', 'ask'] },
  );
  const agent = await connectAgent(sayso, 'Claude');
  await agent.edit('a', 'print("theirs")');
  const source = cell('a').locator('.nb-source');
  const bar = () => source.evaluate((element) => getComputedStyle(element, '::before').borderLeftColor);
  await expect.poll(bar).toBe('rgb(201, 79, 10)');

  const dialog = page.getByRole('dialog');
  await select('b');
  await press('Mod+a', 'Mod+Enter');
  await dialog.getByRole('button', { name: 'Cancel' }).click();
  await button('Run all').click();
  expect(await dialog.locator('del').innerText()).toContain('mine');
  expect(await dialog.locator('ins').innerText()).toContain('theirs');
  await dialog.getByRole('button', { name: 'Run', exact: true }).click();
  await expect.poll(bar).toBe('rgba(0, 0, 0, 0)');

  const restart = agent.call('kernel_action', { action: 'restart' });
  await bannerOf(page).getByRole('button', { name: 'Deny' }).click();
  expect(await restart).toMatchObject({ status: 'denied' });
});

test('of several banners the oldest shows first, the next follows its answer, and none pulls the view from typing', async () => {
  const { sayso, page, cell, edit } = await openNotebook(manyCells(200));
  const agent = await connectAgent(sayso, 'Claude');
  const banner = (text) => bannerOf(page).filter({ hasText: text });
  const insert = (source, referenceCellId) => agent.call('insert_cell', { source, referenceCellId, position: 'below' });
  const asked = [insert('older', 'c100')];
  await banner('older').waitFor();
  asked.push(insert('newer', 'c180'));
  await banner('newer').waitFor();
  await expect.poll(() => inView(banner('older'))).toBe(true);
  await banner('older').getByRole('button', { name: 'Deny' }).click();
  await expect.poll(() => inView(banner('newer'))).toBe(true);
  await banner('newer').getByRole('button', { name: 'Deny' }).click();
  await Promise.all(asked);

  await edit('c181');
  await page.keyboard.type('1');
  const last = insert('meanwhile', 'c5');
  const pointer = page.getByRole('button', { name: 'Claude is waiting above' });
  await expect.poll(() => page.keyboard.type('1').then(() => pointer.isVisible())).toBe(true);
  expect(await inView(cell('c181'))).toBe(true);
  await pointer.click();
  await banner('meanwhile').getByRole('button', { name: 'Accept' }).click();
  expect(await last).toMatchObject({ status: 'accepted' });
});
