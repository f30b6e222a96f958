import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cellOf } from '../support/browser.ts';
import { CELLS, remove, startChat } from '../support/chat.ts';
import { use } from '../support/scripted-model.ts';

const addAndRun = use('jupyter_insert_cell', { source: 'extra = open("made", "w").close()', run: true });

test('a card stands above the message box with an orange yes, and Deny on an add and run keeps the cell only in Ask to run', async () => {
  const chat = await startChat();
  const { model, page, folder, box, card } = chat;
  await chat.send('Tidy up', remove('fit', CELLS.fit));
  await chat.asks('Delete fit?');
  expect(await card.locator('pre').textContent()).toContain(CELLS.fit);

  const tops = () =>
    Promise.all([card, box, page.locator('.mode-button')].map(async (part) => (await part.boundingBox()).y));
  await expect.poll(async () => ((y) => y[0] < y[1] && y[1] < y[2])(await tops())).toBe(true);
  for (const answer of ['Deny', 'Always this session', 'Delete'])
    await chat.button(answer, card).click({ trial: true });
  // A rule for the folder is on offer only for requests about the machine.
  expect(await chat.button('More ways to allow', card).count()).toBe(0);
  await box.hover();
  const colourOf = (name) => chat.button(name, card).evaluate((button) => getComputedStyle(button).backgroundColor);
  await expect.poll(() => colourOf('Delete')).toBe('rgb(201, 79, 10)');
  expect(await colourOf('Deny')).not.toBe('rgb(201, 79, 10)');

  // Return in a field of the notebook is that field's.
  await cellOf(page, 'data').locator('.cm-content').click();
  await page.keyboard.press('ControlOrMeta+f');
  await page.getByRole('textbox', { name: 'Find' }).press('Enter');
  await box.press('Escape');
  await chat.ended();
  await chat.step('Delete fit').getByText('denied').waitFor();
  expect(await page.getByRole('group', { name: 'Changed cells' }).count()).toBe(0);

  await chat.send('Add it', addAndRun);
  await chat.answer('Add extra and run it?', 'Deny');
  await chat.ended();
  expect(await page.locator('[data-cell-id]').count()).toBe(3);

  await chat.pickMode('Ask to run');
  await chat.send('Add it after all', addAndRun);
  await chat.answer('Add extra and run it?', 'Deny');
  await chat.ended();
  const { cell, note } = JSON.parse(model.results().at(-1).text);
  expect(note).toContain('chose not to run it yet');
  const orangeBar = cellOf(page, cell.id).and(page.locator('[data-by-agent]'));
  await orangeBar.waitFor();
  expect(existsSync(join(folder, 'made'))).toBe(false);

  await cellOf(page, cell.id).locator('.cm-content').press('ControlOrMeta+Enter');
  await chat.inState(cell.id, 'fresh');
  await orangeBar.waitFor({ state: 'detached' });

  // Restore takes the code back, and not what it did.
  await chat.button('Restore').click();
  await cellOf(page, cell.id).waitFor({ state: 'detached' });
  expect(existsSync(join(folder, 'made'))).toBe(true);
});
