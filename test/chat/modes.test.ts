import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cellOf } from '../support/browser.ts';
import { CELLS, edit, remove, run, startChat } from '../support/chat.ts';
import { use } from '../support/scripted-model.ts';

const MEDIAN = 'fit = sorted(data)[1]';

test('in Manual, a denial changes nothing and its reason reaches Claude, and the person’s Run anyway answers a card too', async () => {
  const chat = await startChat();
  const { model, page, card } = chat;
  await chat.isInMode('Manual');
  await chat.send(
    'Improve the fit',
    use('jupyter_get_cells'),
    run('report'),
    edit('fit', CELLS.fit, 'fit = max(data)', { run: true }),
    edit('fit', CELLS.fit, MEDIAN, { run: true }),
  );
  await chat.answer(/^Run /, 'Run');
  await chat.asks('Edit fit and run it?');
  await card.getByText('Also re-runs 1 cell that depends on it.').waitFor();
  await page.getByText('Claude asks to run this.').waitFor();
  await chat.answer('Edit fit and run it?', 'Deny', 'use the median');
  await card.getByText('sorted').waitFor();
  expect(JSON.parse(model.results().at(-1).text)).toMatchObject({ status: 'denied', reason: 'use the median' });
  expect(chat.sources()).toEqual(CELLS);

  await chat.answer('Edit fit and run it?', 'Edit and run');
  await chat.ended();
  expect(model.results().at(-1).text).toContain('fit is 2');
  expect(await chat.step('Edit fit and run it').locator('.step-answer').allInnerTexts()).toEqual(['denied', 'allowed']);

  // The person runs a cell that the card's cell depends on.
  await chat.send('Run it again', run('fit'));
  await chat.asks('Run fit?');
  await cellOf(page, 'data').locator('.cm-content').click();
  await page.keyboard.press('ControlOrMeta+a');
  await page.keyboard.type('data = 7, 7');
  await page.keyboard.press('ControlOrMeta+Enter');
  await page.getByText('Claude is waiting for your answer on fit.').waitFor();
  await chat.button('Cancel').click();
  await chat.inState('data', 'edited');
  await chat.asks('Run fit?');
  // Cancel gives the keyboard back to the cell.
  await cellOf(page, 'data').and(page.locator(':focus')).waitFor();
  await page.keyboard.press('ControlOrMeta+Enter');
  await chat.button('Run anyway').click();
  await chat.ended();
  await cellOf(page, 'report').getByText('fit is 7').waitFor();
  await chat.step('Run fit').getByText('allowed').waitFor();
});

test('several questions come one at a time, keys answer them, and Always spares only the later ones', async () => {
  const chat = await startChat();
  const { page, box, card } = chat;
  const press = async (question, key) => {
    await chat.asks(question);
    // A key counts only once the card has been in front for a moment.
    await chat.button('Deny', card).click({ trial: true });
    await box.press(key);
  };
  await chat.send('Run them', [run('data'), run('fit'), use('Bash', { command: 'echo hi' })]);
  await card.getByText('1 of 3').waitFor();
  await card.getByText('Then: Run fit? · Run echo hi?').waitFor();

  await cellOf(page, 'fit').getByText('sum').click();
  await chat.button('Mention the selected cell').click();
  await chat.type('Hold on');
  await chat.button('Take back to change').click();
  await chat.button('Leave out of the message').click();
  expect(await box.inputValue()).toBe('Hold on');
  await box.press('Enter');
  await chat.button('Remove from the queue').click();
  await press('Run data?', 'ControlOrMeta+Enter');
  await card.getByText('2 of 3').waitFor();
  await press('Run fit?', 'Escape');
  await press('Run echo hi?', 'Enter');
  await chat.ended();
  const answers = await chat.history.locator('.step .step-answer').allInnerTexts();
  expect(answers).toEqual(['allowed for this session', 'denied', 'allowed']);
  await chat.inState('fit', 'unrun');

  await chat.turn('Ten more', Array(10).fill(run('report')));
  expect(chat.model.results().filter(({ text }) => text.includes('fit is 4'))).toHaveLength(10);

  await chat.sessionMenu('Close');
  await chat.button('Reopen').click();
  await chat.turn('After reopening', run('report'));
  await chat.pickMode('Manual');
  await chat.send('And now', run('fit'));
  await chat.asks('Run fit?');
});

test('in Ask to run, edits land, runs and deletes ask, and Always switches to Auto, which a reopened session keeps', async () => {
  const chat = await startChat();
  const { model, page } = chat;
  await chat.button('Mode Manual').click();
  await page.getByRole('menuitemradio', { name: /^Ask to run/ }).click();
  await chat.isInMode('Ask to run');
  await chat.send('Tidy up', edit('fit', CELLS.fit, MEDIAN, { run: true }), remove('report', CELLS.report));
  await chat.answer('Edit fit and run it?', 'Deny');
  await chat.answer(/^Delete /, 'Deny');
  await chat.ended();
  expect(JSON.parse(model.results()[0].text)).toMatchObject({ status: 'denied', editApplied: true });
  await expect.poll(chat.sources).toEqual({ ...CELLS, fit: MEDIAN });
  const orangeBar = page.locator('[data-cell-id=fit][data-by-agent]');
  await orangeBar.waitFor();

  await chat.send('Go ahead', use('jupyter_get_cells'), run('fit'), remove('report', CELLS.report));
  await chat.answer('Run fit?', 'Always this session');
  await chat.ended();
  await chat.isInMode('Auto');
  await orangeBar.waitFor({ state: 'detached' });
  await expect.poll(chat.sources).toEqual({ data: CELLS.data, fit: MEDIAN });

  await chat.sessionMenu('Close');
  await chat.button('Reopen').click();
  await chat.isInMode('Auto');
  // Restore also covers cells that were read before the session closed, a deleted one too.
  await chat.turn('Change it', edit('data', CELLS.data, 'data = [0, 0]'), remove('fit', MEDIAN));
  await expect.poll(chat.sources).toEqual({ data: 'data = [0, 0]' });
  await chat.button('Restore').last().click();
  await expect.poll(() => Object.entries(chat.sources())).toEqual(Object.entries({ data: CELLS.data, fit: MEDIAN }));
  // The chat still has each change, with its old lines.
  await chat.step('Edit data').getByRole('button').first().click();
  expect(await chat.step('Edit data').locator('del').textContent()).toBe(`${CELLS.data}\n`);
});

test('with runs allowed in Settings, changes still ask, and Always covers one kind of change', async () => {
  const chat = await startChat();
  const name = 'Run notebook code without asking';
  await chat.button('Settings').click();
  await chat.page.getByRole('switch', { name }).click();
  await chat.page.getByRole('switch', { name, checked: true }).waitFor();
  await chat.page.keyboard.press('Escape');
  await chat.send(
    'Work on it',
    run('report'),
    edit('data', CELLS.data, 'data = [3]'),
    edit('fit', CELLS.fit, MEDIAN),
    use('jupyter_insert_cell', { source: 'extra = 1' }),
  );
  await chat.answer('Edit data?', 'Always this session');
  await chat.answer('Add extra?', 'Deny');
  await chat.ended();
  await expect.poll(chat.sources).toEqual({ ...CELLS, data: 'data = [3]', fit: MEDIAN });
});

test('in Plan Claude reads unasked, and nothing changes or runs, also after Keep planning, until the person starts the plan', async () => {
  const chat = await startChat({ cells: { ...CELLS, mark: 'open("ran", "w")' }, files: { 'notes.txt': 'old' } });
  const { model, folder } = chat;
  for (const mode of ['Plan', 'Ask to run', 'Auto', 'Plan']) {
    await chat.box.press('Shift+Tab');
    await chat.isInMode(mode);
  }
  const before = chat.onDisk('a.ipynb');
  const everyChange = [
    edit('fit', CELLS.fit, MEDIAN, { run: true }),
    remove('report', CELLS.report),
    run('mark'),
    use('jupyter_insert_cell', { source: 'x = 1' }),
    use('jupyter_move_cell', { cellId: 'data', referenceCellId: 'report', position: 'below' }),
    use('jupyter_fold_cell', { cellId: 'data', folded: true }),
    use('jupyter_apply_changes', { changes: [{ type: 'insert', source: 'x = 1' }] }),
    use('jupyter_create_notebook', { name: 'b' }),
    use('jupyter_kernel_action', { action: 'restart' }),
    use('write_file', { file_path: 'new.txt', content: 'x' }),
    use('edit_file', { file_path: 'notes.txt', old_string: 'old', new_string: 'new' }),
    use('run_command', { command: 'touch ran' }),
  ];
  const plan = use('jupyter_propose_plan', { plan: '1. Use the median\n2. Run it' });

  const reads = [use('jupyter_get_cells'), use('read_file', { file_path: 'notes.txt' })];
  await chat.send('Plan a better fit', reads, everyChange, plan, everyChange);
  await expect.poll(() => chat.card.locator('ol > li').allTextContents()).toEqual(['Use the median', 'Run it']);
  const [cells, notes] = model.results();
  expect([cells.text, notes.text]).toEqual([expect.stringContaining(CELLS.fit), expect.stringContaining('old')]);
  expect(JSON.stringify(model.requests[0].messages)).toContain('The session is in Plan.');
  await chat.answer('Start on this plan?', 'Keep planning', 'add a plot');
  await chat.ended();
  expect(model.results()[reads.length + everyChange.length].text).toContain('add a plot');
  await chat.turn('Just do it', everyChange);
  expect(model.results().filter(({ text }) => text.includes('PLAN_MODE'))).toHaveLength(3 * everyChange.length);
  expect([chat.onDisk('a.ipynb'), chat.onDisk('notes.txt')]).toEqual([before, 'old']);
  expect(['ran', 'new.txt', 'b.ipynb'].filter((name) => existsSync(join(folder, name)))).toEqual([]);

  const revised = use('jupyter_propose_plan', { plan: '1. Use the mode' });
  await chat.send('Show it again', plan, revised, edit('fit', CELLS.fit, MEDIAN, { run: true }));
  await chat.page.getByPlaceholder('Say what to change in the plan…').waitFor();
  const revision = `${'Think again. '.repeat(200)}Take the mode.`;
  await chat.type(revision);
  await chat.card.getByText('Use the mode').waitFor();
  expect(JSON.parse(model.results().at(-1).text)).toMatchObject({ answer: 'keep_planning', reason: revision });
  expect(await chat.page.getByRole('list', { name: 'Queued' }).count()).toBe(0);
  await chat.answer('Start on this plan?', 'Start');
  await chat.isInMode('Ask to run');
  await chat.answer('Edit fit and run it?', 'Edit and run');
  await chat.ended();

  await chat.pickMode('Plan');
  await chat.send('One more plan', use('ExitPlanMode', plan.input), run('mark'));
  await chat.answer('Start on this plan?', 'Start in Auto');
  await chat.ended();
  expect(existsSync(join(folder, 'ran'))).toBe(true);
});

test('Restore takes back Claude’s turns, the latest first, brings back their values, and tells Claude', async () => {
  const cells = { frame: 'frame = {"a": 1, "b": 2}', clean: 'frame["a"] = 0', show: 'print(frame)' };
  const chat = await startChat({ cells, mode: 'auto' });
  const { model, page } = chat;
  await chat.turn('Add a cell', run('show'), use('jupyter_insert_cell', { source: 'extra = 1' }));
  const added = JSON.parse(model.results()[1].text).cell.id;
  await cellOf(page, added).locator('.cm-content').click();
  await page.keyboard.press('Escape');
  await page.keyboard.press('ControlOrMeta+Shift+ArrowUp');
  await expect.poll(() => Object.keys(chat.sources()).indexOf(added)).toBe(2);
  const dropColumn = edit('clean', cells.clean, 'del frame["b"]', { run: true });
  await chat.turn('Drop b', edit(added, 'extra = 1', 'extra = 2'), dropColumn);
  await chat.inState('show', 'fresh');

  const restore = (turn) => chat.button('Restore', page.getByRole('group', { name: 'Changed cells' }).nth(turn));
  expect(await restore(0).isDisabled()).toBe(true);
  await page.getByText('Restore that one first.').waitFor();
  await restore(1).click();
  await cellOf(page, 'show').getByText("{'a': 0, 'b': 2}").waitFor();
  for (const cellId of Object.keys(cells)) await chat.inState(cellId, 'fresh');
  await cellOf(page, added).locator('.cm-content').click();
  await page.keyboard.type('0');
  await restore(0).click();
  await page.getByRole('alert').getByText('extra').waitFor();
  await cellOf(page, added).locator('.cm-content').click();
  await page.keyboard.press('Backspace');
  await restore(0).click();
  await expect.poll(() => Object.entries(chat.sources())).toEqual(Object.entries(cells));
  await chat.turn('Try another way');
  expect(model.lastPrompt()).toMatch(/restored.*clean/is);
});
