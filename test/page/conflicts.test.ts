import { expect, test } from 'vitest';
import { bannerOf, cellOf, moreIn } from '../support/browser.ts';
import { buttonOf, setStage, showAgent } from './stage.ts';

const editorOf = (page, cellId) => cellOf(page, cellId).getByRole('textbox', { name: 'Code' });
const sourcesOf = async (agent) => (await agent.call('get_cells')).cells.map(({ source }) => source);
const expectState = (page, cellId, state) =>
  expect.poll(() => cellOf(page, cellId).getAttribute('data-state')).toBe(state);

test('a run that reaches a waiting batch shows all of it, and Run only mine does none of it', async () => {
  const { page, agent, card } = await setStage({ x: 'x = 1', y: 'print(x + 1)', precious: 'precious = 42' });
  await buttonOf(page, 'Run all').click();
  await expectState(page, 'precious', 'fresh');
  const guard = async (cellId) => ({ cellId, expectedSourceHash: (await agent.read(cellId)).sourceHash });
  const changes = [
    { type: 'update', ...(await guard('y')), source: 'print(x + 100)' },
    { type: 'delete', ...(await guard('precious')) },
    { type: 'insert', source: 'z = 3' },
  ];
  const result = agent.call('apply_changes', { changes, run: true });
  await card.waitFor();

  const dialog = page.getByRole('dialog', { name: 'Say yes to all of this too?' });
  const runX = async (source) => {
    await editorOf(page, 'x').fill(source);
    await page.keyboard.press('ControlOrMeta+Enter');
    await dialog.waitFor();
  };
  await runX('x = 2');
  expect(await dialog.locator('del').allTextContents()).toEqual(['print(x + 1)\n', 'precious = 42\n']);
  expect(await dialog.locator('ins').allTextContents()).toEqual(['print(x + 100)\n', 'z = 3\n']);
  await buttonOf(dialog, 'Run only mine').click();
  await expectState(page, 'x', 'fresh');
  await expectState(page, 'y', 'stale');
  expect(await sourcesOf(agent)).toEqual(['x = 2', 'print(x + 1)', 'precious = 42']);
  expect(await card.count()).toBe(1);

  await runX('x = 3');
  await buttonOf(dialog, 'Run anyway').click();
  expect((await result).status).toBe('accepted');
  expect(await sourcesOf(agent)).toEqual(['x = 3', 'print(x + 100)', 'z = 3']);
  await cellOf(page, 'y').getByText('103', { exact: true }).waitFor();
});

test('a card, a banner and the dialog each say when part of a request is out of sight', async () => {
  const costly = { source: 'print(y)', metadata: { sayso: { run_only_by_hand: true } } };
  const { page, agent, card } = await setStage({ x: 'x = 1', y: 'y = x', costly });
  await agent.call('get_context');
  for (const cellId of ['y', 'costly']) {
    await editorOf(page, cellId).press('ControlOrMeta+Enter');
    await expectState(page, cellId, 'fresh');
  }
  const expectedSourceHash = (await agent.read('y')).sourceHash;
  const changes = [
    { type: 'update', cellId: 'y', expectedSourceHash, source: `y = x${'\ny += 1'.repeat(60)}` },
    { type: 'insert', source: 'z = 3' },
  ];
  const result = agent.call('apply_changes', { changes, run: true });
  await expect.poll(() => moreIn(bannerOf(page))).toEqual(['More below']);
  await editorOf(page, 'x').fill('x = 2');
  await page.keyboard.press('ControlOrMeta+Enter');
  const dialog = page.getByRole('dialog');
  await dialog.getByText('Leaves 1 cell stale.').waitFor();

  const scrollThrough = async (place) => {
    await expect.poll(() => moreIn(place)).toEqual(['More below']);
    await place.locator('.card-subject, .dialog-body').evaluate((box) => box.scrollTo(0, box.scrollHeight));
    await expect.poll(() => moreIn(place)).toEqual(['More above']);
  };
  await scrollThrough(dialog);
  await buttonOf(dialog, 'Cancel').click();
  await card.getByRole('button', { name: 'Show it here too' }).click();
  await scrollThrough(card);
  await buttonOf(card, 'Deny').click();
  await result;
  void agent.edit('y', 'y = 0').catch(() => {});
  await card.getByText('Edit y?').waitFor();
  await expect.poll(() => moreIn(card)).toEqual([]);
});

test('a run that is stopped reads as stopped, and not as failed', async () => {
  const { page, agent, card } = await setStage({ a: 'a = 1', b: 'print(a)' });
  await buttonOf(page, 'Run all').click();
  await expectState(page, 'b', 'fresh');
  const result = agent.edit('a', 'import time\na = 2\nprint(6 * 7, flush=True)\ntime.sleep(600)', { run: true });
  await buttonOf(card, 'Edit and run').click();
  await cellOf(page, 'a').getByText('42', { exact: true }).waitFor();
  await buttonOf(page, 'Stop').click();
  await result;
  await cellOf(page, 'b').getByText('Blocked: a was stopped before it finished.').waitFor();
  await buttonOf(page, '1 stopped').waitFor();
  await page.getByText('allowed, then stopped').waitFor();
  expect(await page.getByText('failed').count()).toBe(0);
});

test('Restore the rest keeps the cell in conflict, and brings back the others with their outputs', async () => {
  const stage = await setStage({ a: 'a = 1', b: 'print(6 * 7)' }, { args: ['--mode', 'auto'] });
  const { page, agent } = stage;
  await showAgent(stage);
  await agent.call('run_cells', { cellIds: ['a', 'b'] });
  await agent.edit('a', 'a = 10');
  await agent.edit('b', 'print(7 * 8)', { run: true });
  await cellOf(page, 'b').getByText('56', { exact: true }).waitFor();
  await editorOf(page, 'a').fill('a = "mine"');

  const changed = page.getByRole('group', { name: 'Changed cells' });
  await buttonOf(changed, 'Restore').click();
  await buttonOf(changed, 'Restore the rest').click();
  await expect
    .poll(() => changed.getByRole('listitem').allTextContents())
    .toEqual(['a edited, not restored', 'cell 2 edited']);
  await changed.getByText('Restored 1, kept 1').waitFor();
  expect(await sourcesOf(agent)).toEqual(['a = "mine"', 'print(6 * 7)']);
  await cellOf(page, 'b').getByText('42', { exact: true }).waitFor();
  await expectState(page, 'b', 'fresh');
});
