import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openNotebook } from '../notebook/support.ts';
import { connectAgent } from '../support/agent.ts';
import { cardOf } from '../support/browser.ts';
import { notebookText, savedCells, tempFolder } from '../support/folder.ts';
import { startSayso } from '../support/sayso.ts';
import { connectSocketPage } from '../support/socket-page.ts';
import { buttonOf } from './stage.ts';

const path = 'n.ipynb';
/** Each run gives another value, so the same value shows a load. */
const slow = (value) => `import os, time\ntime.sleep(2.05)\n${value}`;
const filesIn = (home) => readdirSync(join(home, 'sayso/values'));

/** Runs cells as a page does, and gives all cells once that is over. */
async function run(page, cells) {
  const isOver = ({ status }) => !['queued', 'running'].includes(status.state);
  expect(await page.call('notebook.run', { path, cells })).toBeNull();
  await expect.poll(async () => (await page.cellsOf(path)).every(isOver)).toBe(true);
  return page.cellsOf(path);
}

test('after a restart the person picks up from the store, repeats no write, and can empty the store', async () => {
  const cells = {
    fit: slow('model = os.urandom(8).hex()'),
    show: 'print(model)',
    log: 'written = open("log.txt", "a").write("once")',
    token: { source: 'token = 1', metadata: { sayso: { run_only_by_hand: true } } },
    use: 'print(token)',
    never: 'print("never")',
  };
  const { page, sayso, cell, button, expectState, select, press, saved } = await openNotebook(cells);
  const offer = button('Pick up where you left off');
  const restart = async () => {
    await button('Restart the kernel').click();
    await button('Restart').click();
    await offer.waitFor();
  };
  for (const id of ['show', 'log', 'token', 'use']) {
    await select(id);
    await press('Mod+Enter');
    await expectState(id, 'fresh');
  }
  const model = await cell('show').locator('.nb-outputs').innerText();
  await restart();
  await offer.hover();
  await page.getByRole('tooltip').getByText('Loads model, stored just now, if it still fits. Runs 3 cells.').waitFor();

  const agent = await connectAgent(sayso);
  const asked = agent.call('run_cells', { cellIds: ['show'] });
  await cardOf(page).getByText('Loads model, stored just now, if it still fits.').waitFor();
  await buttonOf(cardOf(page), 'Run').click();
  expect((await asked).results).toMatchObject([{ cellId: 'fit', loaded: true }, { cellId: 'show' }]);
  await page.getByText('Loaded from the store: “model”.').waitFor();
  await offer.waitFor({ state: 'detached' });

  await restart();
  await offer.click();
  await page.getByRole('dialog', { name: 'Run token first?' }).waitFor();
  await button('Go on without it').click();
  await expectState('show', 'fresh');
  await cell('fit').getByText('Loaded, stored just now').waitFor();
  expect(await cell('show').locator('.nb-outputs').innerText()).toBe(model);
  for (const id of ['log', 'token', 'use', 'never']) await expectState(id, 'unrun');
  expect(readFileSync(join(sayso.folder, 'log.txt'), 'utf8')).toBe('once');

  await cell('fit').getByRole('button', { name: 'Compute' }).click();
  await expect.poll(() => saved()[1].text.trim()).toMatch(new RegExp(`^(?!${model.trim()})\\w{16}$`));
  await restart();
  await button('Dismiss the offer').click();
  await offer.waitFor({ state: 'detached' });

  for (const name of ['cut.values', 'half.part']) writeFileSync(join(sayso.home, 'sayso/values', name), 'x');
  await button('Settings').click();
  await button('Show values').click();
  const dialog = page.getByRole('dialog', { name: 'Stored values' });
  await dialog.locator('section', { hasText: sayso.folder }).getByText('model').waitFor();
  await expect.poll(() => dialog.getByText('Half written, or unreadable').count()).toBe(2);
  await dialog.getByLabel('Limit in GB').fill('2');
  await button('Set limit').click();
  await button('Empty the store').click();
  await dialog.getByText('0 B of 2.0 GB used.').waitFor();
  expect(filesIn(sayso.home)).toEqual([]);
});

test('Run all stale loads what a switch of branches has brought back, unless the store is off', async () => {
  const cellsWith = (n) => ({ n: `n = ${n}`, fit: slow('model = (n, os.urandom(8).hex())'), show: 'print(model)' });
  const sayso = await startSayso({ files: { [path]: notebookText(cellsWith(1)) } });
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=T', '-c', 'user.email=t@example.org', ...args], { cwd: sayso.folder });
  git('init', '-qb', 'one');
  git('add', '.');
  git('commit', '-qm', 'One');
  git('checkout', '-qb', 'two');
  writeFileSync(join(sayso.folder, path), notebookText(cellsWith(2)));
  git('commit', '-qam', 'Two');
  const page = await connectSocketPage(sayso.url);
  const runOn = async (branch, cells) => {
    git('checkout', '-qf', branch);
    await expect.poll(async () => (await page.cellsOf(path))[0].source).toBe(branch === 'one' ? 'n = 1' : 'n = 2');
    const [, fit, show] = await run(page, cells);
    await page.call('notebook.save', { path });
    return { text: show.text, isLoaded: fit.status.loaded !== undefined };
  };
  const [one, two] = [await runOn('one', 'all'), await runOn('two', 'stale')];
  expect([one.text[1], two.text[1], two.isLoaded]).toEqual(['1', '2', false]);
  expect(await runOn('one', 'stale')).toEqual({ ...one, isLoaded: true });

  await page.call('values.configure', { isOn: false });
  expect((await runOn('two', 'stale')).isLoaded).toBe(false);
  await expect(page.call('values.configure', { maxBytes: -1 })).rejects.toThrow('maxBytes');
});

const DIES_WHILE_STORING = `import os, sys
sys.addaudithook(lambda event, args: event == "os.rename" and str(args[0]).endswith(".part") and os._exit(1))`;

test('of three Saysos on one store, a full disk and a kill while storing only mean that their cells run', async () => {
  const cells = { fit: slow('model = os.urandom(2_000_000)'), show: 'print(model[:8].hex())' };
  const home = tempFolder();
  const troubles = [
    {},
    { through: ['sh', '-c', 'ulimit -f 1000; exec "$@"', 'sh'] },
    { env: { PYTHONPATH: tempFolder({ 'sitecustomize.py': DIES_WHILE_STORING }) } },
  ];
  const folders = await Promise.all(
    troubles.map(async (trouble) => {
      const sayso = await startSayso({ files: { [path]: notebookText(cells) }, home, ...trouble });
      await run(await connectSocketPage(sayso.url), 'all');
      await sayso.stop();
      return sayso.folder;
    }),
  );
  expect(
    filesIn(home)
      .map((name) => name.split('.')[1])
      .sort(),
  ).toEqual(['part', 'values']);
  expect(folders.map((folder) => savedCells(folder, path)[1].text.length)).toEqual([17, 17, 0]);

  const outcomes = await Promise.all(
    folders.map(async (folder) => {
      const before = savedCells(folder, path)[1].text;
      const [fit, show] = await run(await connectSocketPage((await startSayso({ folder, home })).url), ['show']);
      return [fit.status.loaded !== undefined, show.text === before, show.status.state];
    }),
  );
  expect(outcomes).toEqual([
    [true, true, 'fresh'],
    [false, false, 'fresh'],
    [false, false, 'fresh'],
  ]);
});
