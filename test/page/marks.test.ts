import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sharedFolder, sharedJupyterServer } from '../kernels/support.ts';
import { connectAgent } from '../support/agent.ts';
import { cardOf, cellOf, openPage } from '../support/browser.ts';
import { notebookText, savedCells, tempFolder } from '../support/folder.ts';
import { startSayso } from '../support/sayso.ts';
import { openWorkspacePage } from '../workspace/support.ts';

const server = sharedJupyterServer(sharedFolder());

test('a stale cell names its file and opens it, says what it did, and is marked in an export and after a restart', async () => {
  const far = join(tempFolder({ 'far.txt': 'far' }), 'far.txt');
  const cells = {
    load: 'visits = open("data/visits.csv").read().split()',
    count: 'count = len(visits)\nprint("rows:", count)',
    save: 'saved = open("clean.txt", "w").write(str(count))',
    listed: 'import os\nprint(os.listdir("in"))',
    outside: `print(open(${JSON.stringify(far)}).read())`,
  };
  const files = { 'data/visits.csv': 'day\n1\n', 'in/a.txt': '' };
  const { page, sayso, cell, button, select, press, row, choose, downloadBy, expectState } = await openWorkspacePage(
    cells,
    { files },
  );
  await button('Run all').click();
  await expectState('outside', 'fresh');
  for (const path of [far, join(sayso.folder, 'data/visits.csv'), join(sayso.folder, 'in/b.txt')])
    writeFileSync(path, 'day\n1\n2\n');
  for (const id of ['load', 'count']) await cell(id).getByText('Stale: data/visits.csv changed.').waitFor();
  await cell('save').getByText('It wrote clean.txt, so it waits for you.').waitFor();
  await cell('outside').getByText(`Stale: ${far} changed.`).waitFor();
  expect(await cell('outside').getByRole('button', { name: far }).count()).toBe(0);

  const agent = await connectAgent(sayso);
  const denied = agent.call('run_cells', { cellIds: ['save'] });
  await cardOf(page).getByText('saved wrote clean.txt.').waitFor();
  await cardOf(page).getByText('data/visits.csv changed since the last run.').waitFor();
  await select('save');
  const bar = page.getByRole('navigation', { name: 'Linked cells' });
  await bar.filter({ hasText: 'Wrote' }).getByRole('button', { name: 'clean.txt' }).waitFor();
  await cardOf(page).getByRole('button', { name: 'Deny' }).click();
  await denied;

  await select('load');
  await press('g');
  await page.getByRole('option', { name: 'Read data/visits.csv' }).waitFor();
  await press('Escape');
  await cell('listed').getByRole('button', { name: 'in/' }).click();
  await row('b.txt').waitFor();
  await cell('count').getByRole('button', { name: 'data/visits.csv' }).click();
  await page.getByRole('button', { name: 'Menu of day' }).waitFor({ state: 'attached' });

  await button('Notebook menu').click();
  await choose('Export');
  const download = await downloadBy(() => choose('As HTML'));
  expect(readFileSync(await download.path(), 'utf8').match(/(?<=class="outdated">)[^<]*/g)).toEqual([
    '3 outputs below are out of date.',
    ...['data/visits.csv', 'in/', far].map((file) => `Out of date: ${file} changed after it ran.`),
  ]);

  await sayso.stop();
  const again = await startSayso({ folder: sayso.folder, home: sayso.home, open: 'n.ipynb' });
  const later = await openPage(again.url);
  await cellOf(later, 'count').getByText('Stale: data/visits.csv changed.').waitFor();
  await cellOf(later, 'count').getByRole('button', { name: 'Run now' }).click();
  await cellOf(later, 'count').getByText('rows: 3').waitFor();
  await cellOf(later, 'save').getByText('Stale: data/visits.csv changed.').waitFor();
});

test("a module that is edited in Sayso's editor makes its users stale, and their next run has the new code", async () => {
  const cells = { imports: 'from helpers import rate', use: 'print("rate", rate())', n: 'n = 1', last: 'print(n)' };
  const { page, cell, button, row, press, expectFocus, expectState } = await openWorkspacePage(cells, {
    files: { 'helpers.py': 'def rate(): return 1' },
  });
  await button('Run all').click();
  await expectState('last', 'fresh');
  await button('Files').click();
  await row('helpers.py').dblclick();
  await expectFocus(page.getByRole('textbox', { name: 'Text of helpers.py' }));
  await press('Mod+End', '0', 'Mod+s');
  await cell('use').getByText('Stale: helpers.py changed.').waitFor();
  await cell('use').getByRole('button', { name: 'Run now' }).click();
  await cell('use').getByText('rate 10').waitFor();
  await expectState('last', 'fresh');
});

test("a change to a Jupyter server's files shows when the page comes to the front, and after a restart with no kernel", async () => {
  const cells = { load: 'print(open("visits.csv").read())', rate: 'from rates import rate\nprint(rate)' };
  const put = (name, text) => writeFileSync(join(server.root, name), text);
  put('visits.csv', '1');
  put('rates.py', 'rate = 1');
  const options = {
    open: 'a.ipynb',
    kernel: '',
    args: ['--jupyter-url', server.url],
    env: { JUPYTER_TOKEN: server.token },
  };
  const first = await startSayso({ files: { 'a.ipynb': notebookText(cells) }, ...options });
  let page = await openPage(first.url);
  const comeBack = () => page.evaluate(() => void window.dispatchEvent(new Event('focus')));
  await page.getByRole('button', { name: 'Run all', exact: true }).click();
  await cellOf(page, 'rate').and(page.locator('[data-state=fresh]')).waitFor();
  put('visits.csv', '2');
  put('rates.py', 'rate = 7');
  await comeBack();
  await cellOf(page, 'load').getByText('Stale: visits.csv changed.').waitFor();
  await cellOf(page, 'rate').getByText('Stale: rates.py changed.').waitFor();
  await page.getByRole('button', { name: 'Run 2 stale' }).click();
  await expect.poll(() => savedCells(first.folder, 'a.ipynb').map(({ text }) => text)).toEqual(['2\n', '7\n']);

  await first.stop();
  put('visits.csv', '2');
  put('rates.py', 'rate = 8');
  page = await openPage((await startSayso({ folder: first.folder, home: first.home, ...options })).url);
  await cellOf(page, 'rate').getByText('Stale: rates.py changed.').waitFor();
  expect(await cellOf(page, 'load').getAttribute('data-state')).toBe('unrun');
  put('visits.csv', '3');
  await comeBack();
  await cellOf(page, 'load').getByText('Stale: visits.csv changed.').waitFor();
  expect(await (await fetch(`${server.url}/api/kernels?token=${server.token}`)).json()).toEqual([]);
});
