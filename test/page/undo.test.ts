import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cellOf } from '../support/browser.ts';
import { buttonOf, historyOf, setStage, showAgent } from './stage.ts';

const CELLS = {
  load: 'visits = [{"site": site} for site in "ABCD" * 4]',
  pick: 'rows = list(visits)',
  show: 'print(len(rows), "rows")',
};

test('Keep this? undoes a step, whose buttons then redo it and undo it again', async () => {
  const stage = await setStage(CELLS, { args: ['--mode', 'auto'] });
  const { page, agent, card } = stage;
  const history = historyOf(page);
  const shows = (text) => cellOf(page, 'show').getByText(text, { exact: true }).waitFor();
  await showAgent(stage);
  await agent.call('run_cells', { cellIds: Object.keys(CELLS) });
  const stopMe = page.getByRole('switch', { name: 'Stop me if data is lost' });
  expect(await stopMe.isChecked()).toBe(false);
  await stopMe.click();
  await page.getByText('Stops if data is lost').waitFor();

  const editing = agent.edit('pick', 'rows = visits[4:]', { run: true });
  await card.getByRole('heading', { name: 'Keep this?' }).waitFor();
  await card.getByText('16 → 12').waitFor();
  await buttonOf(card, 'Undo').click();
  expect(await editing).toMatchObject({ status: 'denied', undone: true });
  await shows('16 rows');

  await buttonOf(history, 'Redo this step').click();
  await shows('12 rows');
  await page.reload();
  await buttonOf(history, 'Undo this step').press('Enter');
  await shows('16 rows');
  expect((await agent.call('get_cells')).cells.map(({ state }) => state)).toEqual(['fresh', 'fresh', 'fresh']);

  // Evaluated code has no cell to go to, but its step can be undone.
  await stopMe.click();
  await page.getByText('Stops if data is lost').waitFor({ state: 'detached' });
  const raw = join(stage.sayso.folder, 'raw.csv');
  writeFileSync(raw, 'mine');
  await agent.call('evaluate', { source: 'open("raw.csv", "w").close()' });
  const step = history.locator('.step', { hasText: 'Replaced raw.csv' });
  await buttonOf(step, 'Undo this step').click();
  await expect.poll(() => readFileSync(raw, 'utf8')).toBe('mine');
  expect(await step.getByRole('button', { name: /^Go to/ }).count()).toBe(0);
});
