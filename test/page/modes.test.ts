import { expect, test } from 'vitest';
import { overStdio } from '../outside/support.ts';
import { connectAgent } from '../support/agent.ts';
import { bannerOf } from '../support/browser.ts';
import { buttonOf, openNotebook, sessionsOf, setStage, showAgent, untilAsked } from './stage.ts';

test('Shift-Tab, /mode and the menu each set the mode', async () => {
  const stage = await setStage();
  const { page, agent, box } = stage;
  await showAgent(stage);
  for (const mode of ['Plan', 'Ask to run', 'Auto', 'Plan']) {
    await box.press('Shift+Tab');
    await buttonOf(page, mode).waitFor();
  }
  expect((await agent.edit('a', 'a = 10')).error).toBe('PLAN_MODE');

  await box.fill('/mode');
  await box.press('Enter');
  await expect
    .poll(() => page.getByRole('menuitemradio').allTextContents())
    .toEqual([
      'Manual Asks before each change',
      'Ask to run Asks before running code',
      'Auto Runs code without asking',
      'Plan Reads only, then proposes a plan',
    ]);
  await page.getByRole('menuitemradio', { name: /^Auto/ }).click();
  await buttonOf(page, 'Auto').waitFor();
  await box.and(page.locator(':focus')).waitFor();
  expect(await box.inputValue()).toBe('');
  expect((await agent.edit('a', 'a = 10')).cell.source).toBe('a = 10');
});

test('the header reads Propose mode only while edits ask first', async () => {
  const { page, agent, card } = await setStage();
  const result = agent.edit('a', 'a = 10');
  await buttonOf(page, 'Propose mode').waitFor();
  await buttonOf(card, 'Always this session').click();
  await result;
  await page.getByText('Without asking: editing cells').waitFor();

  await buttonOf(page, 'Direct mode').click();
  await buttonOf(page, 'Propose mode').waitFor();
  await page.keyboard.press('ControlOrMeta+k');
  await page.getByRole('combobox').fill('sayso:toggle-propose-mode');
  await page.keyboard.press('Enter');
  await buttonOf(page, 'Direct mode').waitFor();
  await buttonOf(page, 'Auto').waitFor();
});

test('a card says what Always grants, the bar and the header say what holds, and each rule can be removed', async () => {
  const stage = await setStage({ a: 'a = 1', b: 'a = 2', c: 'c = a' }, { args: ['--mode', 'auto'] });
  const { page, agent, card, box } = stage;
  const says = (note, header) =>
    expect.poll(() => page.locator('.mode-note, .propose-toggle').allTextContents()).toEqual([header, note]);
  const pick = async (mode) => {
    await box.fill(`/mode ${mode}`);
    await box.press('Enter');
  };
  await agent.call('run_cells', { cellIds: ['a', 'b', 'c'] });
  await showAgent(stage);
  await pick('manual');
  await says('Asks before each change', 'Propose mode');
  const deleted = agent.call('delete_cell', { cellId: 'b', expectedSourceHash: (await agent.read('b')).sourceHash });
  await card.getByText('Always: Stops asking before deleting cells and running code in this session.').waitFor();
  await buttonOf(card, 'Always this session').click();
  await deleted;
  await says('Without asking: deleting cells and running code', 'Propose mode');

  await buttonOf(page, '2 rules').click();
  await buttonOf(page, 'Remove running code').click();
  await expect.poll(() => page.getByRole('dialog').getByRole('listitem').count()).toBe(1);
  await page.keyboard.press('Escape');
  const run = agent.call('run_cells', { cellIds: ['a'] });
  await buttonOf(card, 'Deny').click();
  expect((await run).status).toBe('denied');

  await pick('auto');
  await says('Runs code without asking', 'Direct mode');
  await pick('ask');
  await says('Asks before running code. Also without asking: deleting cells', 'Ask-to-run mode');
  await pick('plan');
  await says('Reads only, then proposes a plan', 'Plan mode');
  await page.locator('button.session-title').click();
  await page.getByRole('menuitem', { name: 'Allowed in this session' }).click();
  await page.getByRole('listitem').getByText('deleting cells (no effect in Plan)').waitFor();
  await buttonOf(page, 'Remove deleting cells').click();
  await page
    .getByRole('dialog')
    .getByText(/^Nothing yet/)
    .waitFor();
});

test('the plan card keeps planning, or starts in either mode', async () => {
  const stage = await setStage(undefined, { args: ['--mode', 'plan'] });
  const { page, agent, card, box } = stage;
  const propose = () => agent.call('propose_plan', { plan: '1. Load the data\n2. Fit [the model](cell:c)' });

  const first = propose();
  await expect.poll(() => card.getByRole('listitem').allTextContents()).toEqual(['Load the data', 'Fit the model']);
  await card.getByRole('link', { name: 'the model' }).click();
  await page.getByText('Cell 3 of 3').waitFor();
  await card.getByRole('textbox', { name: 'Reason' }).fill('plot it too');
  await buttonOf(card, 'Keep planning').click();
  expect((await first).reason).toBe('plot it too');

  for (const [button, mode] of [
    ['Start in Auto', 'Auto'],
    ['Start', 'Ask to run'],
  ]) {
    await card.waitFor({ state: 'detached' });
    await box.fill('/mode plan');
    await box.press('Enter');
    await buttonOf(page, 'Plan').waitFor();
    const started = propose();
    await buttonOf(card, button).click();
    await started;
    await buttonOf(page, mode).waitFor();
  }
});

test('Settings gives new sessions their mode, or runs that don’t ask while edits still do', async () => {
  const { sayso, page, card, box } = await openNotebook();
  const earlier = await overStdio(sayso, 'Earlier');
  await earlier.call('get_context');
  await buttonOf(sessionsOf(page), 'Settings').click();
  await page.getByRole('switch', { name: 'Run notebook code without asking' }).click();
  await page.getByRole('switch', { name: 'Run notebook code without asking', checked: true }).waitFor();
  await page.keyboard.press('Escape');

  const agent = await connectAgent(sayso);
  expect((await agent.call('run_cells', { cellIds: ['a'] })).status).toBe('ok');
  const edit = agent.edit('a', 'a = 10');
  await untilAsked(card, 'Edit a?');
  await box.press('Escape');
  expect((await edit).status).toBe('denied');
  const stillAsks = earlier.call('run_cells', { cellIds: ['b'] });
  await buttonOf(bannerOf(page).filter({ hasText: 'Earlier' }), 'Deny').click();
  expect((await stillAsks).status).toBe('denied');

  await buttonOf(sessionsOf(page), 'Settings').click();
  await page.getByRole('radio', { name: 'Plan' }).click();
  await page.getByRole('switch', { name: 'Run notebook code without asking', checked: false }).waitFor();
  await page.keyboard.press('Escape');
  await buttonOf(sessionsOf(page), 'New session').click();
  await buttonOf(page, 'Mode Plan').waitFor();
});

test('the model picker leads back to the default model', async () => {
  const { page } = await openNotebook();
  for (const name of ['Haiku', 'Default model']) {
    await page.getByRole('button', { name: /^Model:/ }).click();
    await page.getByRole('menuitemradio', { name }).click();
    await buttonOf(page, `Model: ${name}`).waitFor();
  }
});
