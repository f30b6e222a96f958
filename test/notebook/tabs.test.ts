import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { notebookText, savedCells } from '../support/folder.ts';
import { openNotebook } from './support.ts';

test('notebooks are found, created, renamed and deleted, and their tabs come back after a reload', async () => {
  const files = { 'deep/other.ipynb': notebookText({ o: 'other' }), 'broken.ipynb': '{"cells": [' };
  const { sayso, page, cell, press, button } = await openNotebook({ a: 'a' }, { files });
  const expectTabs = (names) => expect.poll(() => page.getByRole('tab').allInnerTexts()).toEqual(names);
  const pick = async (search, option) => {
    await press('Mod+o');
    await page.getByRole('combobox', { name: 'Open or create' }).fill(search);
    await page.getByRole('option', { name: option, selected: true }).waitFor();
    await press('Enter');
  };

  await pick('broken', 'broken.ipynb');
  await page.getByRole('heading', { name: 'broken.ipynb can’t be opened' }).waitFor();
  await button('Close broken.ipynb').click();
  await pick('oth', 'deep/other.ipynb');
  await cell('o').waitFor();
  await page.reload();
  await cell('o').waitFor();
  await expectTabs(['n.ipynb', 'other.ipynb']);

  await pick('fresh', 'Create fresh.ipynb');
  await page.locator('.cm-focused').waitFor();
  await page.keyboard.type('first');
  await page.getByRole('tab', { name: 'fresh.ipynb' }).dblclick();
  await page.keyboard.type('n');
  await press('Enter');
  await page
    .getByRole('dialog')
    .getByText(/already/)
    .waitFor();
  await page.keyboard.type('amed');
  await press('Enter');
  await expectTabs(['n.ipynb', 'other.ipynb', 'named.ipynb']);
  await expect.poll(() => savedCells(sayso.folder, 'named.ipynb')[0].source).toBe('first');

  await button('Notebook menu').click();
  await page.getByRole('menuitem', { name: 'Delete notebook…' }).click();
  await button('Delete').click();
  await expectTabs(['n.ipynb', 'other.ipynb']);
  expect(readdirSync(sayso.folder)).not.toContain('named.ipynb');

  await button('Close other.ipynb').click();
  await button('Close n.ipynb').click();
  await page.getByRole('button', { name: /^n\.ipynb/ }).click();
  await cell('a').waitFor();
});
