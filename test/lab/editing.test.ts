import { copyFileSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cardOf } from '../support/browser.ts';
import { markedText, press, selectFirstWord, threadsIn } from '../support/comments.ts';
import { notebookText, savedCells } from '../support/folder.ts';
import { write } from './jupyter.ts';
import { answer, KERNELSPEC, useLab } from './lab.ts';

const lab = useLab({ kernels: false });
const SECRET = 'user = "me"\nkey = "MARKER"';
const HIDDEN = { jupyterlite_webmcp: { access: 'none' } };
const BY_HAND = { sayso: { run_only_by_hand: true } };

const seen = async (notebookPath) =>
  (await lab.agent.call('get_cells', { notebookPath })).cells?.map(({ source }) => source);
/** As JupyterLab would save them. */
const cellsInFront = () => lab.page.evaluate(() => window.jupyterapp.shell.currentWidget.model.toJSON().cells);
const dialogButton = (name) => lab.page.getByRole('dialog').getByRole('button', { name, exact: true });
const contents = (method, ...args) =>
  lab.page.evaluate(([method, args]) => window.jupyterapp.serviceManager.contents[method](...args), [method, args]);

// It comes first, or its turn would take in the other tests' changes.
test('Restore trusts the outputs that were trusted and no others, and leaves no extra cell', async () => {
  const { agent, page } = lab;
  const html = (name) => `<style>.${name} {}</style><b>${name}</b>`;
  const shown = (name) => ({
    source: `from IPython.display import HTML\nHTML("${html(name)}")`,
    outputs: [{ output_type: 'display_data', data: { 'text/html': html(name) }, metadata: {} }],
  });
  await lab.pickMode('Auto');
  await lab.open({ ran: shown('ran'), foreign: shown('foreign') });
  await lab.run('ran');
  await expect.poll(() => agent.read('ran')).toMatchObject({ state: 'fresh' });
  const restoreAndCheck = async () => {
    await lab.panel.getByRole('button', { name: 'Restore', exact: true }).last().click();
    await expect.poll(cellsInFront).toMatchObject([
      { id: 'ran', execution_count: 1, metadata: { trusted: true } },
      { id: 'foreign', execution_count: null, metadata: { trusted: false } },
    ]);
    for (const [name, styles] of Object.entries({ ran: 1, foreign: 0 })) {
      await expect.poll(() => lab.output(name)).toBe(name);
      expect(await lab.cell(name).locator('.jp-OutputArea style').count()).toBe(styles);
    }
  };

  for (const cellId of ['ran', 'foreign'])
    await agent.call('delete_cell', { cellId, expectedSourceHash: (await agent.read(cellId)).sourceHash });
  await page.waitForFunction(() => window.jupyterapp.shell.currentWidget.model.cells.length === 1);
  await restoreAndCheck();

  for (const cellId of ['ran', 'foreign']) await agent.edit(cellId, 'print("the agent")', { run: true });
  await expect.poll(() => lab.output('foreign')).toBe('the agent');
  await restoreAndCheck();
});

test("the person's keys and commands stay with their notebook when the agent reads another", async () => {
  const { agent, page } = lab;
  const other = lab.write({ x: 'other = 1', y: 'other = 2' });
  const own = await lab.open({ a: 'own = 1', b: 'own = 2', c: 'own = 3' });
  await lab.select('a');
  await lab.command('sayso:show-agent-panel');
  const edit = agent.edit('c', 'own = 4');
  await answer(cardOf(page), 'Accept');
  await edit;
  expect(await seen(other)).toEqual(['other = 1', 'other = 2']);

  await lab.select('a');
  await page.keyboard.type('dd');
  await lab.select('b');
  await lab.command('sayso:cell-access-none');
  expect([await seen(own), await seen(other)]).toEqual([['own = 4'], ['other = 1', 'other = 2']]);

  await page.locator('.lm-TabBar-tab', { hasText: other }).click();
  await lab.select('x');
  await page.keyboard.type('dd');
  expect(await seen(other)).toEqual(['other = 2']);
});

test('text stays hidden, and runs only by hand, through merges, splits, pastes, changes of type and their undoing', async () => {
  const { page } = lab;
  const cells = { a: 'a = 1', secret: { source: SECRET, metadata: HIDDEN }, b: { source: 'b = 1', metadata: BY_HAND } };
  const path = await lab.open({ ...cells, last: 'last = 1' });
  // From here on, only the browser remembers the level.
  write(lab.folder, path, notebookText({ ...cells, secret: SECRET, last: 'last = 1' }, KERNELSPEC));
  await page.evaluate(() => window.jupyterapp.shell.currentWidget.context.revert());
  const byHand = async () => (await cellsInFront()).map(({ metadata }) => metadata.sayso?.run_only_by_hand ?? false);

  await lab.select('a');
  await page.keyboard.press('Shift+M');
  expect(await seen(path)).toEqual(['b = 1', 'last = 1']);
  await page.keyboard.press('z');
  expect(await seen(path)).toEqual(['a = 1', 'b = 1', 'last = 1']);
  await lab.select('last');
  await lab.command('notebook:merge-cell-above');
  expect(await byHand()).toEqual([false, false, true]);
  await lab.command('notebook:merge-cell-above');
  expect(await seen(path)).toEqual(['a = 1']);

  await page.evaluate(() =>
    window.jupyterapp.shell.currentWidget.content.activeCell.editor.setCursorPosition({ line: 1, column: 0 }),
  );
  await lab.command('notebook:split-cell-at-cursor');
  expect([await seen(path), await byHand()]).toEqual([['a = 1'], [false, true, true]]);
  for (const command of ['change-cell-to-markdown', 'cut-cell', 'paste-cell-above', 'duplicate-below']) {
    await lab.command(`notebook:${command}`);
    expect(await seen(path), command).toEqual(['a = 1']);
  }
  const elsewhere = await lab.open({ c: 'c = 1' });
  await lab.select('c');
  await lab.command('notebook:paste-cell-below');
  expect([await seen(elsewhere), await byHand()]).toEqual([['c = 1'], [false, true]]);

  // The person hides a cell only after they have made it, and then thinks better of making it.
  const later = await lab.open({ one: 'one = 1', two: 'two = 2', three: 'three = 3' });
  await lab.select('one');
  await page.keyboard.press('Shift+M');
  await lab.command('sayso:cell-access-none');
  await lab.command('notebook:undo-cell-action');
  expect(await seen(later)).toEqual(['three = 3']);
});

test('what only the browser remembers goes along with Save As, Duplicate, a copy and a move', async () => {
  const { page, agent } = lab;
  const cells = { open: 'a = 1', secret: SECRET };
  const path = await lab.open(cells);
  await lab.select('secret');
  await lab.command('sayso:cell-access-none');
  await page.evaluate(() => window.jupyterapp.shell.currentWidget.context.revert());

  // With this, the file no longer resembles what is open.
  await lab.pickMode('Auto');
  await agent.edit('open', 'a = 2');
  await contents('save', 'first', { type: 'directory' });
  await contents('copy', path, 'first');
  await contents('rename', 'first', 'second');
  await lab.command('docmanager:save-as');
  await page.getByRole('dialog').getByRole('textbox').fill('saved-as.ipynb');
  await dialogButton('Save').click();
  await page.getByRole('dialog').getByRole('button', { name: 'Discard' }).click();
  expect(savedCells(lab.folder, 'saved-as.ipynb')[1].metadata).toMatchObject(HIDDEN);
  await page.locator('.lm-TabBar-tab', { hasText: path }).waitFor({ state: 'detached' });
  await page.locator('.lm-TabBar-tab', { hasText: 'saved-as.ipynb' }).click();
  await lab.select('open');
  await lab.kernelIsThere();
  const runAll = lab.command('notebook:run-all-cells');
  await page.getByRole('dialog', { name: 'Run a?' }).getByRole('button', { name: 'Cancel' }).click();
  await runAll;
  expect(await seen(`second/${path}`)).toEqual(['a = 1']);
  copyFileSync(join(lab.folder, path), join(lab.folder, 'by-shell.ipynb'));
  expect(await seen('by-shell.ipynb')).toEqual(['a = 1']);

  const twin = await lab.open({ whole: 'whole = "MARKER"' });
  const whole = await lab.open({ whole: 'whole = "MARKER"' });
  await lab.command('sayso:notebook-access-none');
  copyFileSync(join(lab.folder, whole), join(lab.folder, 'whole.ipynb'));
  await lab.closeAll();
  const listed = (await agent.call('list_workspace')).entries.map((entry) => entry.path);
  expect([twin, whole, 'whole.ipynb'].filter((each) => listed.includes(each))).toEqual([twin]);
  expect(await agent.call('get_cells', { notebookPath: 'whole.ipynb' })).toMatchObject({ error: 'NOTEBOOK_NOT_FOUND' });
});

test("an agent's unrun code is held in a copy that another program makes, until it has run", async () => {
  const path = await lab.open({ a: 'a = 1', b: 'b = 1' });
  await lab.pickMode('Ask to run');
  await lab.agent.edit('b', 'b = 2');
  await lab.agent.call('save_notebook');
  const openCopy = async (name) => {
    await lab.closeAll();
    copyFileSync(join(lab.folder, path), join(lab.folder, name));
    await lab.command('docmanager:open', { path: name });
    await lab.kernelIsThere();
  };
  await openCopy('held.ipynb');
  const runAll = lab.command('notebook:run-all-cells');
  await lab.page.getByRole('dialog', { name: 'Run b?' }).getByRole('button', { name: 'Run', exact: true }).click();
  await runAll;

  await openCopy('allowed.ipynb');
  await lab.command('notebook:run-all-cells');
  expect((await lab.agent.call('get_cells', { notebookPath: 'allowed.ipynb' })).cells[1].executionCount).toBe(2);
});

test('a save that meets a changed file says what came of it, and Overwrite keeps a copy of that file', async () => {
  const { agent } = lab;
  const path = await lab.open({ a: 'x = 1' });
  const copies = () => readdirSync(lab.folder).filter((name) => name.startsWith(path.replace('.ipynb', '-')));
  const save = async (theirs, choice) => {
    await lab.type('a', 'x = "ours"');
    write(lab.folder, path, notebookText({ a: theirs }, KERNELSPEC));
    const saving = agent.call('save_notebook');
    await dialogButton(choice).click();
    return saving;
  };
  for (const choice of ['Cancel', 'Reload from Disk'])
    expect(await save('x = 2', choice)).toMatchObject({
      error: 'ABORTED',
      message: expect.stringContaining('not saved'),
    });
  expect([await seen(path), copies()]).toEqual([['x = 2'], []]);

  expect(await save('x = "theirs"', 'Overwrite')).toMatchObject({ saved: true });
  await lab.type('a', 'x = "again"');
  expect(await agent.call('save_notebook')).toMatchObject({ saved: true });
  expect(savedCells(lab.folder, path)).toMatchObject([{ source: 'x = "again"' }]);
  expect(copies().map((name) => readFileSync(join(lab.folder, name), 'utf8'))).toEqual([
    expect.stringContaining('theirs'),
  ]);
  await lab.page.getByText(`is kept as ${copies()[0]}`).waitFor();
  await lab.command('apputils:dismiss-notification');
});

test('the person and the agent talk in threads, which follow their text and are saved with ids for their cells', async () => {
  const { page, agent, cell, command, folder } = lab;
  const outputs = ['stdout', 'stderr'].map((name) => ({ output_type: 'stream', name, text: `${name} speaks` }));
  const older = JSON.parse(
    notebookText({ a: 'rows = load()\nfit = mean', b: { source: 'count()', outputs } }, KERNELSPEC),
  );
  for (const each of older.cells) delete each.id;
  write(folder, 'older.ipynb', JSON.stringify({ ...older, nbformat_minor: 4 }));
  await agent.call('open_notebook', { path: 'older.ipynb' });
  const ids = async () => (await agent.call('get_cells')).cells.map(({ id }) => id);
  const [a, b] = await ids();
  const box = page.getByRole('textbox', { name: 'Comment', exact: true });
  const keys = async (...all) => {
    for (const key of all) await page.keyboard.press(key);
  };
  const anchors = async () => (await agent.call('list_comments')).threads.map(({ anchor }) => anchor);

  await cell(a).locator('.cm-content').click();
  await keys('Control+End', ...Array(4).fill('Shift+ArrowLeft'), 'Control+Alt+m');
  await box.waitFor();
  await page.keyboard.type('Is it skewed?');
  await press(page, 'Ask Browser agent');
  const waiting = threadsIn(cell(a)).getByText('Browser agent hears of this at its next call.');
  await waiting.waitFor();
  const { notices, threads } = await agent.call('list_comments');
  expect(notices).toContainEqual(expect.stringMatching(/^The person asks you .*"Is it skewed\?"/));
  await agent.call('reply_comment', { threadId: threads[0].threadId, message: '<b>Yes</b>' });
  await threadsIn(cell(a)).getByText('<b>Yes</b>').waitFor();
  expect(await waiting.count()).toBe(0);
  await cell(a).locator('.cm-content').click();
  await keys('Control+Home');
  await page.keyboard.type('mean\n');
  await threadsIn(cell(a)).getByText('Line 3').waitFor();
  expect(await markedText(page)).toEqual(['mean']);

  await selectFirstWord(cell(b).getByText('stderr speaks'));
  expect(await agent.call('get_output_selection')).toMatchObject({ cellId: b, outputIndex: 1, text: 'stderr' });
  await cell(b).getByText('stderr speaks').click({ button: 'right' });
  await page.locator('.lm-Menu [data-command="sayso:comment"]').click();
  await box.fill('Why?');
  await keys('Enter');
  await expect
    .poll(anchors)
    .toMatchObject([{ cellId: b, outputIndex: 1, outputChanged: false }, { state: 'reanchored' }]);

  await command('notebook:clear-cell-output');
  await threadsIn(cell(b)).getByText('since changed').waitFor();

  await cell(a).locator('.cm-content').click();
  await keys('Control+End', 'Home');
  await command('notebook:split-cell-at-cursor');
  expect((await anchors())[1]).toMatchObject({ cellIndex: 1, selectedText: 'mean' });
  await command('notebook:merge-cell-above');
  expect((await anchors())[1]).toMatchObject({ cellIndex: 0, selectedText: 'mean' });
  await command('sayso:show-comments');
  const panel = page.getByRole('region', { name: 'Comments' });
  await lab.select(b);
  await command('notebook:delete-cell');
  await panel.getByText('A deleted cell').waitFor();
  await command('notebook:undo-cell-action');
  await press(threadsIn(cell(b)), 'Resolve');
  await expect.poll(() => threadsIn(panel).count()).toBe(1);
  expect(await panel.getByRole('button', { name: /^Cell/ }).innerText()).toBe('Cell 1');

  await agent.call('save_notebook');
  const saved = JSON.parse(readFileSync(join(folder, 'older.ipynb'), 'utf8'));
  expect(saved.metadata.jupyterlite_webmcp_review.threads.map(({ anchor }) => anchor.cellId)).toEqual(
    saved.cells.map(({ id }) => id),
  );
});
