import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cellOf } from '../support/browser.ts';
import { CELLS, edit, remove, run, startChat } from '../support/chat.ts';
import { use } from '../support/scripted-model.ts';

const addAndRun = use('jupyter_insert_cell', { source: 'extra = open("made", "w").close()', run: true });

test('a card stands above the message box and the mode under it, with three answers of which the yes is orange', async () => {
  const chat = await startChat();
  const { page, box, card } = chat;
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
});

test('Deny on an add and run adds nothing in Manual, and in Ask to run keeps the cell for the person to run', async () => {
  const chat = await startChat();
  const { model, page, folder } = chat;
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

test('a reopened session keeps its Auto, and can restore cells that it read before, a deleted one too', async () => {
  const chat = await startChat({ mode: 'ask' });
  await chat.send('Look', use('jupyter_get_cells'), run('data'));
  await chat.answer('Run data?', 'Always this session');
  await chat.ended();
  await chat.sessionMenu('Close');
  await chat.button('Reopen').click();
  await chat.isInMode('Auto');

  await chat.turn('Change it', edit('fit', CELLS.fit, 'fit = 0'), remove('report', CELLS.report));
  await expect.poll(chat.sources).toEqual({ data: CELLS.data, fit: 'fit = 0' });
  await chat.button('Restore').click();
  await expect.poll(() => Object.entries(chat.sources())).toEqual(Object.entries(CELLS));

  // The chat still has each change, with its old lines.
  await chat.step('Edit fit').getByRole('button').first().click();
  expect(await chat.step('Edit fit').locator('del').textContent()).toBe(`${CELLS.fit}\n`);
});

test('Plan reads the notebook and files unasked, and its card numbers the steps', async () => {
  const chat = await startChat({ mode: 'plan', files: { 'notes.txt': 'use the median' } });
  const plan = use('jupyter_propose_plan', { plan: '1. Use the median\n2. Run it' });
  await chat.send('Plan it', [use('jupyter_get_cells'), use('read_file', { file_path: 'notes.txt' })], plan);
  await expect.poll(() => chat.card.locator('ol > li').allTextContents()).toEqual(['Use the median', 'Run it']);
  expect(chat.model.results().map(({ text }) => text)).toEqual([
    expect.stringContaining(CELLS.fit),
    expect.stringContaining('use the median'),
  ]);
});
