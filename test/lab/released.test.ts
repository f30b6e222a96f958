import { expect, test } from 'vitest';
import { storedText } from '../released/unpack.ts';
import { write } from './jupyter.ts';
import { useLab } from './lab.ts';

const lab = useLab();

test('what the released extension kept in the browser holds', async () => {
  const { page, agent } = lab;
  const path = 'notebook-1.ipynb';
  write(lab.folder, path, storedText(`lab/${path}`));
  await page.evaluate((text) => {
    const stored = JSON.parse(text.replaceAll('ORIGIN', location.origin));
    for (const [key, value] of Object.entries(stored)) localStorage.setItem(key, value);
  }, storedText('lab/browser.json'));
  await lab.command('docmanager:open', { path });
  await lab.kernelIsThere();
  const { cells } = await agent.call('get_cells', { notebookPath: path });
  expect(cells.map(({ id }) => id)).toEqual(['save', 'show', 'held', 'fixed']);
  expect(await agent.edit('fixed', 'b = 3')).toMatchObject({ error: 'CELL_ACCESS_DENIED' });

  await lab.run('show');
  await expect.poll(async () => (await agent.read('save')).state).toBe('fresh');
  const runAll = lab.command('notebook:run-all-cells');
  await page.getByRole('dialog', { name: 'Run held?' }).getByRole('button', { name: 'Cancel' }).click();
  await runAll;
});
