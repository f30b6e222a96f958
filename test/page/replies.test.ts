import { expect, test } from 'vitest';
import { CELLS, edit, startChat } from '../support/chat.ts';

test('a reply’s links open files and folders, and Restore keeps the keyboard', async () => {
  const files = { 'data/my rows.csv': 'a,b\n1,2', 'docs/notes.md': '[the tool](../tool.py)', 'tool.py': 'x = 1' };
  const chat = await startChat({ mode: 'auto', files });
  const { page, history, folder, button } = chat;
  const follow = (name) => page.getByRole('link', { name, exact: true }).click();
  chat.model.script(
    edit('data', CELLS.data, 'data = [3]'),
    `See [rows](<data/my rows.csv>), [notes](${folder}/docs/notes.md:1), [data](data/) and [outside](../tool.py).`,
  );
  await chat.type('Look around');
  await history.getByRole('link', { name: 'outside' }).waitFor();
  await chat.idle();

  await follow('outside');
  await page.getByText('../tool.py is not in this folder.').waitFor();
  await follow('rows');
  await page.getByRole('region', { name: 'Table of my rows.csv' }).waitFor();
  await follow('notes');
  await button('Preview').click();
  await follow('the tool');
  await page.getByRole('textbox', { name: 'Text of tool.py' }).waitFor();

  await button('Restore').press('Enter');
  await history.getByText('Restored', { exact: true }).waitFor();
  expect(await page.evaluate(() => document.activeElement.ariaLabel)).toBe('Changed cells');

  await follow('data');
  await page.getByRole('option', { name: 'my rows.csv' }).waitFor();
});
