import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bannerOf, cardOf, cellOf } from '../support/browser.ts';
import { notebookText } from '../support/folder.ts';
import { descendantsOf, isRunning } from '../support/processes.ts';
import { buttonOf, historyOf, setStage, showAgent } from './stage.ts';

const CELLS = {
  load: "import os, time\nfrom IPython.display import HTML\nrows = [{'site': site} for site in 'abc' * 10]",
  pick: 'df = rows[:]',
  count: "print(len(df), 'visits')",
  hidden: {
    source: "vault = df * 7\nprint('hunter2', len(vault))",
    metadata: { jupyterlite_webmcp: { access: 'none' } },
  },
  derived: 'derived = vault[:]',
  save: "open('out.txt', 'w').write(str(len(df)));",
};
/** No source spells what this shows, so wherever that turns up, it came from a try. */
const MARKED = `display(HTML('<script src="/fetched"></script>'), HTML('<img src="/fetched">' + 'deirt-ylno'[::-1]))`;
/** It goes on once the test has made the file `go`. */
const HELD = "while not os.path.exists('go'): time.sleep(0.02)";

/** The steps of the one test share a page, an agent and a kernel. Each leaves no card. */
async function begin() {
  const files = { 'other.ipynb': notebookText({ pick: 'other = 1' }) };
  const stage = await setStage(CELLS, { files });
  const { sayso, page, card, agent } = stage;
  await showAgent(stage);
  await buttonOf(page, 'Run all').click();
  await expect.poll(() => existsSync(join(sayso.folder, 'out.txt')), { timeout: 45_000 }).toBe(true);
  await page.locator('[data-cell-id="save"][data-state="fresh"]').waitFor();
  return {
    ...stage,
    propose: (source) => agent.edit('pick', source, { run: true }),
    press: (name) => buttonOf(card, name).click(),
    says: (text, place = card) => place.getByRole('group', { name: 'Try' }).getByText(text).waitFor(),
    // Each has a reader as its child, with the same command.
    seconds: () =>
      descendantsOf(sayso.pid).filter(
        ({ parent, command }) => parent === sayso.pid && /python.*sayso-try-/.test(command),
      ),
    release: () => writeFileSync(join(sayso.folder, 'go'), ''),
    hold: () => rmSync(join(sayso.folder, 'go')),
  };
}

function textUnder(folder) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return files.map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'latin1')).join('');
}

async function showsOnlyToThePerson({ sayso, page, card, agent, propose, press, says, seconds, release }) {
  const fetched = [];
  page.on('request', (request) => request.url().includes('fetched') && fetched.push(request.url()));
  const asked = propose(`${HELD}\ndf = rows[:20]\n${MARKED}`);
  await buttonOf(card, 'Try it').waitFor();
  expect(seconds()).toEqual([]);
  await buttonOf(card, 'Try it').dblclick();
  await says(/^Trying/);
  await page.reload();
  await says(/^Trying/, bannerOf(page));
  expect(seconds()).toHaveLength(1);
  release();

  for (const place of [card, bannerOf(page)]) await says('df 30 → 20 rows', place);
  for (const text of ['20 visits', 'only-tried', 'hunter2 140']) await says(text, bannerOf(page));
  await cellOf(page, 'count').getByText('30 visits').waitFor();
  expect([fetched, await page.locator('.try :is(script, iframe)').count()]).toEqual([[], 0]);

  await press('Add it');
  await says('It wanted to write to out.txt.');
  expect(readFileSync(join(sayso.folder, 'out.txt'), 'utf8')).toBe('30');
  await press('Deny');
  expect(Object.keys(await asked)).not.toContain('tried');
  const read = await agent.call('get_cells', { cellIds: ['pick', 'count'], includeOutputs: true });
  expect(JSON.stringify(read)).toMatch(/^(?!.*(only-tried|20 visits)).*30 visits/);
}

async function triesThePersonsEditAndSendsItsReport({ page, card, propose, press, says }) {
  const asked = propose('df = rows[:25]');
  await press('Try it');
  await says('df 30 → 25 rows');
  await press('Edit');
  await card.getByRole('textbox', { name: 'Proposed source' }).fill("df = [row for row in rows if row['site'] < 'c']");
  await says('The code has changed since this try.');
  await press('Try again');
  await says('df 30 → 20 rows; site no longer has c');
  await card.getByRole('checkbox', { name: 'If I deny, send the agent this report' }).check();
  await press('Deny');

  const { tried } = await asked;
  expect(tried).toMatchObject({ editedByPerson: true, outputs: { changed: ['count'] } });
  expect(tried.warnings[0]).toEqual({ kind: 'rows-lost', cellId: 'pick', name: 'df', before: 30, after: 20 });
  expect(JSON.stringify(tried)).not.toMatch(/hidden|vault|derived|hunter2|140|has c/);
  await historyOf(page).getByText('You sent the try’s report.').waitFor();
}

async function endsWithCancelOrAnAnswer({ card, propose, press, says, seconds, hold }) {
  hold();
  const asked = propose(HELD);
  for (const button of ['Cancel', 'Deny']) {
    await press('Try it');
    await says(/^Trying/);
    const [{ pid }] = seconds();
    await press(button);
    await expect.poll(() => isRunning(pid)).toBe(false);
  }
  await asked;
  await card.waitFor({ state: 'detached' });
}

async function triesEachCardAndTellsOfAnotherResult({ page, agent, propose, press, says, release }) {
  await page.locator('.mode-button').click();
  await page.getByRole('menuitemcheckbox', { name: /Try each card/, checked: false }).click();
  const first = propose(`${HELD}\ndf = rows[:12]`);
  await says(/^Trying/);
  const second = agent.call('insert_cell', {
    source: "print('process', os.getpid(), len(df))",
    referenceCellId: 'count',
    position: 'below',
    run: true,
  });
  await cardOf(page).getByText('1 of 2').waitFor();
  release();
  await says('df 30 → 12 rows');
  await press('Edit and run');
  await first;

  await says(/process \d+ 12/, bannerOf(page));
  await press('Add and run');
  await second;
  const notes = historyOf(page).getByText('The result differs from the try');
  await historyOf(page).locator('.step', { hasText: 'Add' }).getByText('The result differs from the try').waitFor();
  expect(await notes.count()).toBe(1);
}

async function triesThePersonsCell({ page, agent, says, seconds, hold, release }) {
  const [cell, busy] = [cellOf(page, 'count'), cellOf(page, 'pick')];
  hold();
  await busy.locator('.nb-source').click();
  await page.keyboard.press('Control+Enter');
  await cell.locator('.nb-source').click();
  await page.keyboard.press('End');
  await page.keyboard.insertText(`; ${MARKED}`);
  await page.keyboard.press('Alt+Shift+Enter');
  await says('Waiting for the notebook’s run to end…', cell);
  release();
  await says('only-tried', cell);

  await agent.call('open_notebook', { path: 'other.ipynb' });
  await cellOf(page, 'pick').getByText('other').waitFor();
  expect(await page.getByRole('group', { name: 'Try' }).count()).toBe(0);
  await page.getByRole('tab', { name: /work\.ipynb/ }).click();

  await expect.poll(seconds).toHaveLength(1);
  await page.getByRole('button', { name: 'Restart the kernel' }).click();
  await buttonOf(page.getByRole('dialog'), 'Restart').click();
  await says('The notebook has changed since this try.', cell);
  await expect.poll(seconds).toEqual([]);
}

async function leavesNothingBehind({ sayso, page, says, seconds, hold }) {
  hold();
  await buttonOf(cellOf(page, 'count'), 'Try again').click();
  await says(/^Trying df/, cellOf(page, 'count'));
  const [{ pid, command }] = seconds();
  await sayso.stop();
  await expect.poll(() => [isRunning(pid), existsSync(/\S*sayso-try-\w+/.exec(command)[0])]).toEqual([false, false]);
  const stored = textUnder(sayso.folder) + textUnder(sayso.home);
  expect(stored).toContain('deirt-ylno');
  expect(stored).not.toMatch(/only-tried|\b2[05] visits/);
}

test('a try shows the person what would happen, and leaves no trace unless they send its report', async () => {
  const stage = await begin();
  await showsOnlyToThePerson(stage);
  await triesThePersonsEditAndSendsItsReport(stage);
  await endsWithCancelOrAnAnswer(stage);
  await triesEachCardAndTellsOfAnotherResult(stage);
  await triesThePersonsCell(stage);
  await leavesNothingBehind(stage);
}, 240_000);

test('a card says why there is no try in a kernel of another language', async () => {
  const kernelspec = { argv: ['/bin/false', '{connection_file}'], display_name: 'R', language: 'R' };
  const files = {
    'jupyter/kernels/ir/kernel.json': JSON.stringify(kernelspec),
    'work.ipynb': notebookText({ a: 'a <- 1' }, { kernelspec: { name: 'ir', display_name: 'R', language: 'R' } }),
  };
  const { card, agent } = await setStage({ a: '' }, { files, kernel: '', env: { JUPYTER_PATH: 'jupyter' } });
  const asked = agent.call('run_cells', { cellIds: ['a'] });
  await card.getByText('There is no try for this kernel.').waitFor();
  expect(await buttonOf(card, 'Try it').count()).toBe(0);
  await buttonOf(card, 'Deny').click();
  await asked;
});
