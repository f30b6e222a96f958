// Reports on runs, Undo, marks on outputs, and what the browser keeps of them.

import { expect, test } from 'vitest';
import { storedText } from '../released/unpack.ts';
import { cardOf } from '../support/browser.ts';
import { browserAgent } from '../support/webmcp.ts';
import { write } from './jupyter.ts';
import { useLab, whenReady } from './lab.ts';

const lab = useLab();
const expectStates = (states) =>
  expect.poll(async () => (await lab.agent.call('get_cells')).cells.map(({ state }) => state).join(' ')).toBe(states);
const comeBack = () => lab.page.evaluate(() => void window.dispatchEvent(new Event('focus')));

// First, since it looks at the session's only turn.
test("a run's report is on the step, the turn and the cell, whoever asked for the run", async () => {
  const { cell, panel } = lab;
  await lab.open(
    { rate: 'rate = 0.5', show: 'print("rate", rate)', same: 'print(type(rate).__name__)' },
    { sayso: { rerun_dependents: true } },
  );
  await lab.pickMode('Auto');
  await lab.command('notebook:run-all-cells');
  await expect.poll(() => lab.output('same')).toBe('float');

  await lab.agent.edit('rate', 'rate = float("nan")', { run: true });
  for (const place of [panel.locator('.step'), cell('rate')])
    await place.getByRole('list', { name: 'Warnings' }).getByText('nan').waitFor();
  await panel.locator('.changed').getByText('1 warning above').waitFor();
  await panel.getByRole('button', { name: '1 output changed, 1 the same', exact: true }).click();
  await expect
    .poll(() => panel.locator('.report-details :is(del, ins)').allInnerTexts())
    .toEqual(['rate 0.5\n', 'rate nan\n']);

  await cell('show').getByRole('button', { name: 'Output changed' }).click();
  await cell('show').getByText('rate 0.5').waitFor();
  await cell('show').getByText('rate nan').waitFor({ state: 'hidden' });

  await lab.type('rate', 'rate = 2.5');
  await lab.run('rate');
  await cell('rate').getByText('rate nan → 2.5').waitFor();
  await expect.poll(() => lab.output('show')).toBe('rate 2.5');
});

test("Undo brings back the outputs and values of the person's own runs, from its button and from Keep this?", async () => {
  const { agent, panel } = lab;
  await lab.open({
    load: 'rows = [{"site": site} for site in "ABCD" * 4]',
    grow: 'rows.append({"site": "E"})',
    show: 'print(len(rows))',
    look: 'len(rows)',
  });
  await lab.pickMode('Auto');
  await lab.command('notebook:run-all-cells');
  const expectRows = async (count) => {
    await expect.poll(() => lab.output('show')).toBe(count);
    await expectStates('fresh fresh fresh fresh');
  };
  await expectRows('17');
  const rerunning = panel.getByRole('checkbox', { name: 'Re-run dependent cells' });
  await rerunning.check();
  const stopsOnLoss = panel.getByRole('switch', { name: 'Stop me if data is lost' });
  await stopsOnLoss.click();

  const editing = agent.edit('load', 'rows = [{"site": site} for site in "ABCD" * 3]', { run: true });
  await cardOf(panel).getByText('16 → 12').waitFor();
  await cardOf(panel).getByRole('button', { name: 'Undo', exact: true }).click();
  expect(await editing).toMatchObject({ status: 'denied', undone: true });
  await expectRows('17');
  await panel.getByRole('button', { name: 'Redo this step' }).click();
  await expectRows('13');
  await panel.getByRole('button', { name: 'Undo this step' }).last().click();
  await expectRows('17');
  await expect.poll(() => lab.cell('load').evaluate((cell) => cell.matches('.jp-mod-dirty'))).toBe(false);
  await stopsOnLoss.click();

  // JupyterLab's own run makes nothing again first.
  await rerunning.uncheck();
  await lab.type('look', 'len(rows) + 100');
  await lab.run('look');
  await expect.poll(() => lab.output('look')).toContain('117');
  await expectRows('17');
});

test("a file's readers are stale by the time that an agent looks, and a module's when Jupyter's editor saves it", async () => {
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
  // An agent may have changed it with its own tools, while the person is elsewhere.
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
  await lab.command('docmanager:open', { path });
  await cell('rate').getByText('Stale: rates.py changed.').waitFor();
  await expectStates('stale stale stale');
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

  // The kernel has outlasted the page.
  expect((await lab.agent.call('get_variables')).message).toContain('knows none of its variables');
});

test('outputs from before Sayso was there are marked when what they were made from changes', async () => {
  const { cell, folder } = lab;
  for (const name of ['kept.csv', 'replaced.csv']) write(folder, name, '1');
  const sources = {
    kept: 'kept = open("kept.csv").read()',
    showKept: 'print(kept)',
    replaced: 'replaced = open("replaced.csv").read()',
    showReplaced: 'print(replaced)',
    n: 'n = 1',
    twice: 'twice = 2 * n',
    showTwice: 'print(twice)',
  };
  const ran = Object.entries(sources).map(([id, source], index) => [id, { source, execution_count: 11 + index }]);
  await lab.open(Object.fromEntries(ran));
  await expectStates('unrun unrun unrun unrun unrun unrun unrun');
  write(folder, 'replaced.csv', '2');
  for (const cellId of ['kept', 'replaced']) await lab.run(cellId);
  await cell('showReplaced').getByText('Stale: replaced changed.').waitFor();
  await expectStates('fresh unrun fresh stale unrun unrun unrun');
  await lab.type('n', 'n = 2');
  await expectStates('fresh unrun fresh stale edited stale stale');

  // As from a run that the page never saw.
  await lab.type('n', 'n = 1');
  await lab.page.evaluate(async () => {
    await window.jupyterapp.shell.currentWidget.sessionContext.session.kernel.requestExecute({ code: 'n = 1' }).done;
  });
  await lab.run('twice');
  await cell('twice').getByText('Stale: n has to run first.').waitFor();
});

test("other notebooks' records of runs give way before they fill the browser's storage", async () => {
  await lab.page.evaluate(() => localStorage.setItem(`sayso:runs:${location.origin}/old.ipynb`, 'x'.repeat(2e6)));
  const path = await lab.open({ a: 'a = 1' });
  await lab.run('a');
  const keys = () => lab.page.evaluate(() => Object.keys(localStorage).filter((key) => key.startsWith('sayso:runs:')));
  await expect.poll(keys).toEqual([expect.stringContaining(path)]);
});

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
  await agent.call('open_notebook', { path });
  const { cells } = await agent.call('get_cells');
  expect(cells.map(({ id }) => id)).toEqual(['save', 'show', 'held', 'fixed']);
  expect(await agent.edit('fixed', 'b = 3')).toMatchObject({ error: 'CELL_ACCESS_DENIED' });

  await lab.run('show');
  await expect.poll(async () => (await agent.read('save')).state).toBe('fresh');
  const runAll = lab.command('notebook:run-all-cells');
  await page.getByRole('dialog', { name: 'Run held?' }).getByRole('button', { name: 'Cancel' }).click();
  await runAll;
});
