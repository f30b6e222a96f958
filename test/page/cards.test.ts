import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { connectAgent } from '../support/agent.ts';
import { bannerOf, cardOf, cellOf } from '../support/browser.ts';
import { notebookText } from '../support/folder.ts';
import { startSayso } from '../support/sayso.ts';
import { buttonOf, historyOf, setStage, showAgent, untilAsked } from './stage.ts';

test('allowing one of three cards leaves the other two waiting, also with Always', async () => {
  const { page, agent, card } = await setStage();
  const results = [];
  for (const name of ['a', 'b', 'c']) {
    results.push(agent.edit(name, `${name} = 0`));
    await cellOf(page, name).waitFor();
    await expect.poll(() => bannerOf(page).count()).toBe(results.length);
  }
  await card.getByText('1 of 3').waitFor();
  await card.getByText('Then: Edit b? · Edit c?').waitFor();
  expect(await page.title()).toBe('(3) Edit a? · Sayso');

  await buttonOf(card, 'Always this session').click();
  expect((await results[0]).status).toBe('accepted');
  await card.getByText('2 of 3').waitFor();
  expect([(await agent.read('b')).source, (await agent.read('c')).source]).toEqual(['b = 2', 'c = 3']);
  await buttonOf(card, 'Deny').click();
  await card.getByText('3 of 3').waitFor();
  await buttonOf(card, 'Accept').click();
  expect((await Promise.all(results)).map(({ status }) => status)).toEqual(['accepted', 'denied', 'accepted']);
  await expect.poll(() => page.title()).toBe('work.ipynb · Sayso');
});

test('an answer on the card or on the banner, in either tab, settles all four', async () => {
  const { sayso, page, agent, card } = await setStage();
  const otherTab = await page.context().newPage();
  await otherTab.goto(sayso.url);
  const places = [card, bannerOf(page), cardOf(otherTab), bannerOf(otherTab)];
  const allAre = (state) => Promise.all(places.map((place) => place.waitFor({ state })));

  const denied = agent.edit('a', 'a = 10');
  await allAre('visible');
  await bannerOf(otherTab).getByRole('textbox', { name: 'Reason' }).fill('too large');
  await buttonOf(bannerOf(otherTab), 'Deny').click();
  expect(await denied).toMatchObject({ status: 'denied', reason: 'too large' });
  await allAre('detached');

  for (const [button, source] of [
    [buttonOf(bannerOf(page), 'Accept'), 'a = 5'],
    [buttonOf(cardOf(otherTab), 'Accept'), 'a = 6'],
  ]) {
    const accepted = agent.edit('a', source);
    await allAre('visible');
    await button.click();
    expect(await accepted).toMatchObject({ status: 'accepted', cell: { source } });
    await allAre('detached');
  }
});

test('a card for 60 lines shows them all, and names the cells that follow', async () => {
  const lines = Array.from({ length: 59 }, (_, index) => `# step ${index + 1} of many`);
  const stage = await setStage({
    fit: [...lines, 'fit = 2'].join('\n'),
    twice: 'twice = fit * 2',
    thrice: 'thrice = fit * 3',
    saved: 'saved = open("fit.txt", "w").write(str(fit))',
  });
  const { page, agent, card } = stage;
  const all = agent.call('run_cells', { cellIds: ['fit', 'twice', 'thrice', 'saved'] });
  await card.getByText(/saved appears to write/).waitFor();
  await buttonOf(card, 'Run').click();
  expect((await all).status).toBe('ok');

  const again = agent.call('run_cells', { cellIds: ['fit'] });
  await untilAsked(card, 'Run fit?');
  expect(await card.locator('pre').textContent()).toBe([...lines, 'fit = 2', ''].join('\n'));
  // A trial click fails unless the line can be scrolled to and nothing covers it.
  for (const line of [lines[0], lines[30], lines[58]]) await card.getByText(line).click({ trial: true });
  await card.getByText('Also re-runs 2 cells that depend on it. Leaves 1 cell stale.').click();
  expect(await card.getByRole('listitem').allTextContents()).toEqual([
    expect.stringMatching(/^twice.*last took \d/),
    expect.stringMatching(/^thrice.*last took \d/),
    expect.stringMatching(/^saved.*left stale/),
  ]);
  await buttonOf(card, 'thrice').click();
  await cellOf(page, 'thrice').waitFor();
  await buttonOf(card, 'Deny').click();
  expect((await again).status).toBe('denied');
});

test('a card shows the agent’s code that would run first, with hidden characters spelled out', async () => {
  const stage = await setStage({ a: 'a = 1', b: 'b = a + 1' });
  const { agent, card, box } = stage;
  await showAgent(stage);
  await box.fill('/mode ask');
  await box.press('Enter');
  await buttonOf(stage.page, 'Ask to run').waitFor();
  await agent.edit('a', 'a = len("x\u202e\u200by")');
  const result = agent.call('run_cells', { cellIds: ['b'] });
  await untilAsked(card, 'Run b?');
  expect(await card.locator('del').textContent()).toBe('a = 1\n');
  expect(await card.locator('ins').textContent()).toBe('a = len("xU+202EU+200By")\n');
  await box.press('Escape');
  expect((await result).status).toBe('denied');
});

test('a card and its reason outlast a reload, and a cancelled call withdraws its card', async () => {
  const { page, agent, card } = await setStage();
  const result = agent.edit('a', 'a = 10');
  await card.getByRole('textbox', { name: 'Reason' }).fill('half a tho');
  await page.reload();
  expect(await card.getByRole('textbox', { name: 'Reason' }).inputValue()).toBe('half a tho');
  await buttonOf(card, 'Accept').click();
  expect((await result).status).toBe('accepted');
  await historyOf(page)
    .getByRole('button', { name: /Edit a.*allowed/ })
    .click();
  expect(await historyOf(page).locator('ins').textContent()).toBe('a = 10\n');

  const cancel = new AbortController();
  const run = agent.call('run_cells', { cellIds: ['b'] }, { signal: cancel.signal });
  await untilAsked(card, 'Run b?');
  cancel.abort();
  await expect(run).rejects.toThrow();
  await historyOf(page).getByText('withdrawn').waitFor();
  await card.waitFor({ state: 'detached' });
});

test('Restore names the cell in conflict, and then puts the turn back', async () => {
  const stage = await setStage(undefined, { args: ['--mode', 'auto'] });
  const { page, agent } = stage;
  await showAgent(stage);
  await agent.edit('a', 'a = 10');
  await agent.call('insert_cell', { source: 'd = 4' });
  const changed = page.getByRole('group', { name: 'Changed cells' });
  await expect.poll(() => changed.getByRole('listitem').allTextContents()).toEqual(['a edited', 'd added']);

  await cellOf(page, 'a').getByText('10').click();
  await page.keyboard.press('End');
  await page.keyboard.type('0');
  await buttonOf(changed, 'Restore').click();
  expect(await changed.getByRole('alert').textContent()).toMatch(/\ba\b/);
  expect((await agent.call('get_cells')).cells).toHaveLength(4);

  await cellOf(page, 'a').getByText('100').click();
  await page.keyboard.press('End');
  await page.keyboard.press('Backspace');
  await buttonOf(changed, 'Restore').click();
  await changed.getByText('Restored', { exact: true }).waitFor();
  expect((await agent.call('get_cells')).cells.map((cell) => cell.source)).toEqual(['a = 1', 'b = 2', 'c = 3']);
});

test('a card for thousands of lines holds them all, and draws those that are scrolled to', async () => {
  const { page, agent, card } = await setStage();
  const lines = Array.from({ length: 18_000 }, (_, index) => `v${index} = 0`);
  const result = agent.edit('a', lines.join('\n'));
  await untilAsked(card, 'Edit a?');
  expect(await card.locator('pre').textContent()).toBe(['a = 1', ...lines, ''].join('\n'));
  expect(await card.locator('ins').count()).toBeLessThan(1000);
  await card.locator('.card-subject').evaluate((box) => box.scrollTo(0, box.scrollHeight));
  await card.locator('ins[data-number="18000"]').getByText('v17999 = 0').click({ trial: true });
  await buttonOf(bannerOf(page), 'Deny').click();
  expect((await result).status).toBe('denied');
});

test('the banner of a batch shows every change that Accept covers', async () => {
  const { page, agent } = await setStage();
  const update = async (cellId, source) => ({
    type: 'update',
    cellId,
    source,
    expectedSourceHash: (await agent.read(cellId)).sourceHash,
  });
  const changes = [await update('a', 'a = 10'), await update('c', 'c = 30'), { type: 'insert', source: 'd = 40' }];
  const result = agent.call('apply_changes', { changes });
  await expect
    .poll(() => bannerOf(page).locator('ins').allTextContents())
    .toEqual(['a = 10\n', 'c = 30\n', 'd = 40\n']);
  await buttonOf(bannerOf(page), 'Accept').click();
  expect((await result).status).toBe('accepted');
});

test('a card names its notebook while another is in front, and comes forward for an agent that started again', async () => {
  const { sayso, page, agent, card } = await setStage();
  await showAgent({ page, agent });
  writeFileSync(join(sayso.folder, 'other.ipynb'), notebookText({ x: 'x = 1' }));
  await sayso.stop();
  const again = await connectAgent(await startSayso({ folder: sayso.folder, home: sayso.home }));
  await expect.poll(async () => (await again.call('get_context')).notebook?.path).toBe('work.ipynb');
  const result = again.call('run_cells', { notebookPath: 'other.ipynb', cellIds: ['x'] });
  await card.getByText('in other.ipynb').waitFor();
  await buttonOf(card, 'Find it in other.ipynb').click();
  await card.getByText('in other.ipynb').waitFor({ state: 'detached' });
  await buttonOf(card, 'Deny').click();
  expect((await result).status).toBe('denied');
});

test('a card says so once the person has edited its cell, and a yes leaves their text', async () => {
  const { page, agent, card } = await setStage();
  const result = agent.edit('a', 'a = 10');
  await untilAsked(card, 'Edit a?');
  await cellOf(page, 'a').getByRole('textbox', { name: 'Code' }).fill('a = 7');
  for (const place of [card, bannerOf(page)])
    await place.getByText('A cell has changed since this was asked').waitFor();
  await buttonOf(card, 'Accept').click();
  expect(await result).toMatchObject({ error: 'STALE_CELL', currentSourcePreview: 'a = 7' });
});

test('code is coloured in its notebook’s language, on the card and in the changed cells', async () => {
  const { sayso, page, agent, card } = await setStage();
  const kernelspec = { name: 'absent', display_name: 'R', language: 'R' };
  writeFileSync(join(sayso.folder, 'r.ipynb'), notebookText({}, { kernelspec }));
  const result = agent.call('insert_cell', { notebookPath: 'r.ipynb', source: 'f <- function(x) x' });
  await card.locator('.tok-keyword', { hasText: 'function' }).waitFor();
  await buttonOf(card, 'Add').click();
  await result;
  const changed = page.getByRole('group', { name: 'Changed cells' });
  await changed.getByRole('button', { name: /added/ }).click();
  await changed.locator('.tok-keyword', { hasText: 'function' }).waitFor();
});
