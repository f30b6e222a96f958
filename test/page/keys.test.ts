import { expect, test } from 'vitest';
import { cellOf } from '../support/browser.ts';
import { buttonOf, historyOf, setStage, stopClock, untilAsked } from './stage.ts';

// To show that a key gave no answer, these tests deny afterwards: a yes would have reached the server first.

test('in the empty message box, Return allows once, Esc denies and Ctrl-Return allows for the session', async () => {
  const { page, agent, card, box } = await setStage();
  for (const [key, source, status, word] of [
    ['Enter', 'a = 10', 'accepted', 'allowed'],
    ['Escape', 'a = 20', 'denied', 'denied'],
    ['ControlOrMeta+Enter', 'a = 30', 'accepted', 'allowed for this session'],
  ]) {
    const result = agent.edit('a', source);
    await untilAsked(card, 'Edit a?');
    await box.press(key);
    expect((await result).status).toBe(status);
    await historyOf(page).getByText(word, { exact: true }).waitFor();
    await card.waitFor({ state: 'detached' });
  }
  expect((await agent.edit('b', 'b = 40')).cell.source).toBe('b = 40');
});

test('no key answers while there is text in the box, a key is held, or an input method is composing', async () => {
  const { page, agent, card, box } = await setStage();
  await box.focus();
  await page.keyboard.down('Enter');
  const result = agent.edit('a', 'a = 10');
  await untilAsked(card, 'Edit a?');
  await page.keyboard.down('Enter');
  await page.keyboard.up('Enter');

  for (const key of ['Enter', 'Escape']) {
    await box.dispatchEvent('keydown', { key, isComposing: true });
    await box.dispatchEvent('keydown', { key, keyCode: 229 });
    await box.dispatchEvent('keydown', { key, repeat: true });
  }
  const oneLine = (await box.boundingBox()).height;
  await box.fill('two\nlines');
  await expect.poll(async () => (await box.boundingBox()).height).toBe(oneLine + 20);
  await box.fill('wait');
  for (const key of ['Enter', 'ControlOrMeta+Enter', 'Escape']) await box.press(key);
  expect(await box.inputValue()).toBe('wait');
  await page.getByText('An outside agent takes messages in its own app.').waitFor();

  const reason = card.getByRole('textbox', { name: 'Reason' });
  await reason.press('Enter');
  await reason.fill('use the median');
  await reason.press('Enter');
  expect(await result).toMatchObject({ status: 'denied', reason: 'use the median' });
  await historyOf(page).getByText('use the median').waitFor();
});

test('Return counts only once a card has been in front for 300 ms', async () => {
  const { page, agent, card, box } = await setStage();
  await stopClock(page);
  const first = agent.edit('a', 'a = 10');
  await card.waitFor();
  const second = agent.edit('b', 'b = 20');
  await card.getByText('1 of 2').waitFor();
  await page.clock.runFor(300);
  await box.press('Enter');
  expect((await first).status).toBe('accepted');

  await card.getByText('2 of 2').waitFor();
  await page.clock.runFor(299);
  expect(await buttonOf(card, 'Accept').isDisabled()).toBe(true);
  await box.press('Enter');
  await box.press('ControlOrMeta+Enter');
  await box.press('Escape');
  expect((await second).status).toBe('denied');
});

test('a card that changes is guarded again', async () => {
  const { page, agent, card, box } = await setStage({ a: 'a = 1', b: 'b = 2', c: 'c = b + 1' });
  const result = agent.call('run_cells', { cellIds: ['c'] });
  await untilAsked(card, 'Run c?');
  await stopClock(page);
  await card.getByText('First runs 1 cell that it needs.').waitFor();
  await page.clock.runFor(1000);

  const otherTab = await page.context().newPage();
  await otherTab.goto(page.url());
  await cellOf(otherTab, 'b').getByText('2').click();
  await otherTab.keyboard.press('End');
  await otherTab.keyboard.type(' + a');
  await otherTab.keyboard.press('ControlOrMeta+s');
  await card.getByText('First runs 2 cells that it needs.').waitFor();
  await box.press('Enter');
  await box.press('Escape');
  expect((await result).status).toBe('denied');
});

test('from the notebook, Return answers only after a click on the background', async () => {
  const { page, agent, card, box } = await setStage();
  const first = agent.edit('a', 'a = 10');
  await untilAsked(card, 'Edit a?');
  await cellOf(page, 'c').getByText('3', { exact: true }).last().click();
  await page.keyboard.press('Escape');
  await page.evaluate(() => document.activeElement.blur());
  await page.keyboard.press('Enter');
  const clickBackground = () => page.mouse.click(1100, 860);
  await clickBackground();
  await page.keyboard.press('ControlOrMeta+Enter');
  await box.press('Escape');
  expect((await first).status).toBe('denied');

  const second = agent.edit('b', 'b = 20');
  await untilAsked(card, 'Edit b?');
  await clickBackground();
  await page.keyboard.press('Enter');
  expect((await second).status).toBe('accepted');
});

test('the second half of a double click never answers the next card, however slow it is', async () => {
  const { page, agent, card, box } = await setStage();
  const first = agent.edit('a', 'a = 10');
  await untilAsked(card, 'Edit a?');
  const second = agent.edit('b', 'b = 20');
  await card.getByText('1 of 2').waitFor();
  await buttonOf(card, 'Accept').click();
  expect((await first).status).toBe('accepted');

  await untilAsked(card, 'Edit b?');
  await buttonOf(card, 'Accept').hover();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await box.press('Escape');
  expect((await second).status).toBe('denied');
});

test('the keyboard can leave the message box both ways, and reach the card', async () => {
  const { page, agent, card, box } = await setStage();
  const result = agent.edit('a', 'a = 10');
  await untilAsked(card, 'Edit a?');
  await box.press('Tab');
  await buttonOf(page, 'Stop').and(page.locator(':focus')).press('Tab');
  await buttonOf(page, 'Manual').and(page.locator(':focus')).waitFor();
  await box.press('ArrowUp');
  await page.keyboard.type('not now');
  await page.keyboard.press('Tab');
  await page.keyboard.press('Enter');
  expect(await result).toMatchObject({ status: 'denied', reason: 'not now' });
  await box.and(page.locator(':focus')).waitFor();
});
