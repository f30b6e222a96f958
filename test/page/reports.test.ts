import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cellOf, openPage } from '../support/browser.ts';
import { startSayso } from '../support/sayso.ts';
import { buttonOf, historyOf, sessionsOf, setStage, showAgent } from './stage.ts';

const VISITS = "import pandas as pd\nall_visits = pd.DataFrame({'site': list('aabbbc') * 500, 'n': range(3000)})";
const HOSTILE = '<img src="/x" onerror="document.title=1"><div role="group" aria-label="Approval request">';
const CELLS = {
  load: VISITS,
  pick: 'df = all_visits.copy()',
  table: "df.groupby('site').n.count().to_frame()",
  text: 'print(len(df), "visits")',
  figure: `from IPython.display import HTML, SVG
SVG(f'<svg xmlns="http://www.w3.org/2000/svg" width="90" height="20"><text y="15">drawn {len(df)}</text></svg>')`,
  html: `HTML(f'${HOSTILE}{len(df)} in markup</div>')`,
  chart: "display({'application/vnd.plotly.v1+json': {'data': [{'type': 'bar', 'y': [len(df)]}]}}, raw=True)",
  formula: "display({'text/latex': f'$n_1 = {len(df)}$'}, raw=True)",
  same: 'print(df.shape[1])',
};

test('a slip shows on its step, its turn and its cell, opens to before and after, and outlasts a restart', async () => {
  const stage = await setStage(CELLS, { args: ['--mode', 'auto'] });
  const { page, agent, sayso } = stage;
  await showAgent(stage);
  await agent.call('run_cells', { cellIds: Object.keys(CELLS) });
  await cellOf(page, 'text').getByText('3000 visits').waitFor();
  expect(await page.locator('.report, .cell-report, .cell-report-flip').count()).toBe(0);

  await agent.edit('pick', "df = all_visits[all_visits.site < 'c']", { run: true });
  const history = historyOf(page);
  for (const place of [history.locator('.step'), cellOf(page, 'pick')])
    await place.getByText('df 3,000 → 2,500 rows; site no longer has c').waitFor();
  // The turn's card repeats it only once the step is further up.
  await history.getByText('1 cell edited. 6 outputs changed, 1 the same. 1 warning above.').waitFor();
  expect(await page.getByRole('list', { name: 'Warnings' }).count()).toBe(2);
  for (const tool of ['get_context', 'get_outline', 'list_comments']) await agent.call(tool);
  await history.locator('.changed').getByText('df 3,000 → 2,500 rows').waitFor();

  const below = await cellOf(page, 'text').boundingBox();
  await buttonOf(cellOf(page, 'table'), 'Table changed').click();
  await cellOf(page, 'table')
    .getByRole('rowheader', { name: 'c' })
    .or(cellOf(page, 'table').getByText('c', { exact: true }))
    .last()
    .waitFor();
  await buttonOf(cellOf(page, 'table'), 'Showing what it was').click();
  await expect.poll(() => cellOf(page, 'text').boundingBox()).toEqual(below);
  await buttonOf(cellOf(page, 'text'), 'Output changed').click();
  await cellOf(page, 'text').getByText('3000 visits').waitFor();
  await agent.call('run_cells', { cellIds: ['text'] });
  await cellOf(page, 'text').getByText('2500 visits').waitFor();
  await buttonOf(cellOf(page, 'text'), 'Output changed').waitFor({ state: 'detached' });

  await sayso.stop();
  const [own] = readdirSync(join(sayso.home, 'sayso/folders'));
  const sessions = join(sayso.home, 'sayso/folders', own, 'sessions');
  const shelf = join(
    sessions,
    readdirSync(sessions).find((name) => name.endsWith('.outputs')),
  );
  expect(readFileSync(shelf.replace(/outputs$/, 'jsonl'), 'utf8')).not.toContain('drawn 2500');

  const later = await openPage((await startSayso({ folder: sayso.folder, home: sayso.home })).url);
  await sessionsOf(later)
    .getByRole('button', { name: /Tester/ })
    .first()
    .click();
  await buttonOf(historyOf(later), '6 outputs changed, 1 the same').click();
  const details = later.locator('.report-details');
  await expect.poll(() => details.getByRole('img', { name: 'The figure: after' }).count()).toBe(2);
  await expect
    .poll(() => details.locator('del').allInnerTexts())
    .toEqual(['c', '500', '3000 visits\n', '3000 in markup\n']);
  expect(
    await details.locator('img').evaluateAll((images) => images.map(({ src }) => /drawn%20\d+|png/.exec(src)?.[0])),
  ).toEqual(['drawn%203000', 'drawn%202500', 'png', 'png']);
  await expect.poll(() => details.getByRole('math').count()).toBe(2);
  expect(await later.getByRole('group', { name: 'Approval request' }).count()).toBe(0);

  await later.getByRole('button', { name: 'Tester', exact: true }).click();
  await later.getByRole('menuitem', { name: /^Delete/ }).click();
  await buttonOf(later.getByRole('dialog'), 'Delete').click();
  await expect.poll(() => existsSync(shelf)).toBe(false);
});
