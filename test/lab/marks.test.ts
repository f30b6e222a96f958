import { expect, test } from 'vitest';
import { browserAgent } from '../support/webmcp.ts';
import { write } from './jupyter.ts';
import { useLab, whenReady } from './lab.ts';

const lab = useLab();
const expectStates = (states) =>
  expect.poll(async () => (await lab.agent.call('get_cells')).cells.map(({ state }) => state).join(' ')).toBe(states);
const comeBack = () => lab.page.evaluate(() => void window.dispatchEvent(new Event('focus')));

test("a file's readers go stale when the page comes to the front, and a module's when Jupyter's editor saves it", async () => {
  const { page, cell, folder } = lab;
  write(folder, 'data/visits.csv', 'day\n1\n');
  write(folder, 'rates.py', 'rate = 1');
  const path = await lab.open({
    load: 'visits = open("data/visits.csv").read().split()',
    count: 'print(len(visits))',
    rate: 'from rates import rate\nprint(rate)',
  });
  await lab.command('notebook:run-all-cells');
  await expectStates('fresh fresh fresh');
  write(folder, 'data/visits.csv', 'day\n1\n2\n');
  await comeBack();
  await expectStates('stale stale fresh');
  await cell('count').getByRole('button', { name: 'data/visits.csv' }).click();
  await page.getByRole('tab', { name: 'visits.csv' }).waitFor();
  await lab.command('application:close');

  await lab.command('docmanager:open', { path });
  await lab.select('rate');
  const picking = lab.command('sayso:show-cell-files');
  await page.getByRole('dialog').getByRole('combobox').selectOption('Read rates.py');
  await page.getByRole('dialog').getByRole('button', { name: 'Open' }).click();
  await picking;
  await page.locator('.jp-FileEditor .cm-content').click();
  for (const key of ['Control+End', '0', 'Control+s']) await page.keyboard.press(key);
  await expectStates('stale stale stale');
  await lab.command('docmanager:open', { path });
  await cell('rate').getByText('Stale: rates.py changed.').waitFor();
  await cell('rate').getByRole('button', { name: 'Run now' }).click();
  await expect.poll(() => lab.output('rate')).toBe('10');
});

test('marks outlast a reload, and what changed meanwhile is marked too', async () => {
  const { page, cell, folder } = lab;
  for (const name of ['same.csv', 'other.csv', 'in/a.csv']) write(folder, name, '1');
  const path = await lab.open({
    same: 'import os\nprint(open("same.csv").read(), os.listdir("in"))',
    other: 'text = open("other.csv").read()',
    shown: 'print(text)',
    n: 'n = 1',
    twice: 'print(2 * n)',
  });
  await lab.command('notebook:run-all-cells');
  await expectStates('fresh fresh fresh fresh fresh');
  await lab.type('n', 'n = 2');
  await lab.command('docmanager:save');
  await page.goto('about:blank');
  write(folder, 'same.csv', '1');
  write(folder, 'other.csv', '2');
  await page.goto(lab.urlOf(`lab/tree/${path}`));
  await whenReady(page);
  lab.agent = await browserAgent(page);
  await cell('shown').getByText('Stale: other.csv changed.').waitFor();
  await cell('n').getByText('Edited since it ran.').waitFor();
  await expectStates('unrun stale stale edited stale');
  write(folder, 'in/b.csv', '');
  await comeBack();
  await cell('same').getByText('Stale: in/ changed.').waitFor();
});

test("other notebooks' records of runs give way before they fill the browser's storage", async () => {
  await lab.page.evaluate(() => localStorage.setItem(`sayso:runs:${location.origin}/old.ipynb`, 'x'.repeat(2e6)));
  const path = await lab.open({ a: 'a = 1' });
  await lab.run('a');
  const keys = () => lab.page.evaluate(() => Object.keys(localStorage).filter((key) => key.startsWith('sayso:runs:')));
  await expect.poll(keys).toEqual([expect.stringContaining(path)]);
});
