import { expect, test } from 'vitest';
import { bannerOf, cardOf } from '../support/browser.ts';
import { notebookText } from '../support/folder.ts';
import { browserAgent } from '../support/webmcp.ts';
import { write } from './jupyter.ts';
import { answer, KERNELSPEC, openJupyterPage, useLab, whenReady } from './lab.ts';

const lab = useLab({ kernels: false });
const bannerUnder = (cellId) => bannerOf(lab.cell(cellId));
const shown = (cellId) => lab.cell(cellId).locator('.cm-content').innerText();
const modeButton = (name) => lab.panel.getByRole('button', { name });
const automatic = (reason) => ({ status: 'denied', code: 'PROPOSAL_DENIED', reason: expect.stringContaining(reason) });

/** Wraps the call, so that this can return while it waits. */
async function propose(cellId, source, options) {
  const call = lab.agent.edit(cellId, source, options);
  await bannerUnder(cellId).first().waitFor();
  return { call };
}

async function setAccess(cellId, label) {
  await lab.cell(cellId).locator('.jp-InputPrompt').click({ button: 'right' });
  for (const text of ['Agent Access', label]) await lab.page.locator('.lm-Menu').getByText(text).click();
}

test('the button and the palette switch between Propose and Direct mode, which no tool can see', async () => {
  const { agent } = lab;
  await lab.open({ a: 'x = 1' });
  await lab.command('sayso:show-agent-panel');
  await modeButton('Propose mode').click();
  const { sourceHash } = await agent.read('a');
  expect(await agent.edit('a', 'x = 2')).not.toHaveProperty('proposalId');
  expect(await shown('a')).toBe('x = 2');
  expect(
    await agent.call('update_cell', { cellId: 'a', expectedSourceHash: sourceHash, source: 'x = 3' }),
  ).toMatchObject({ error: 'STALE_CELL' });

  const inDirect = await agent.call('get_context');
  await modeButton('Direct mode').waitFor();
  await (await lab.inPalette('Toggle Propose Mode')).click();
  await modeButton('Propose mode').waitFor();
  expect(await agent.call('get_context')).toEqual(inDirect);
  const { tools } = await agent.client.listTools();
  expect(JSON.stringify(tools.map(({ name, inputSchema }) => [name, inputSchema]))).not.toMatch(/\bmode\b/i);
});

test('a rule that Always made is listed in the panel and can be removed, and a double click switches the mode once', async () => {
  const { page } = lab;
  await lab.open({ a: 'x = 1' });
  await lab.command('sayso:show-agent-panel');
  const { call } = await propose('a', 'x = 2');
  await cardOf(page).getByText('Always: Stops asking before editing cells').waitFor();
  await answer(cardOf(page), 'Always this session');
  await call;
  await modeButton('1 rule').click();
  await page.getByRole('button', { name: 'Remove editing cells' }).click();
  await page.getByRole('dialog').getByText('Nothing yet').waitFor();
  await page.keyboard.press('Escape');
  await modeButton('Propose mode').dblclick();
  await modeButton('Direct mode').click();
  await modeButton('Propose mode').waitFor();
});

test("a script's clicks, keys and commands neither answer nor loosen anything, and the person's keys do", async () => {
  const { agent, page } = lab;
  await lab.open({ a: 'x = 1', b: 'y = 1' });
  await lab.command('sayso:show-agent-panel');
  await lab.select('b');
  await lab.command('sayso:cell-access-read');
  const { call } = await propose('a', 'x = 2');
  const accept = bannerUnder('a').getByRole('button', { name: 'Accept', disabled: false });
  const edit = cardOf(page).getByRole('button', { name: 'Accept', exact: true, disabled: false });
  for (const button of [accept, edit, modeButton('Propose mode')]) await button.evaluate((button) => button.click());
  await lab.panel.locator('.sayso-front').dispatchEvent('keydown', { key: 'Enter' });
  await lab.panel.locator('.mode-button').click();
  const auto = page.getByRole('menuitemradio', { name: /^Auto/ });
  await auto.dispatchEvent('click');
  await auto.dispatchEvent('keydown', { key: 'Enter' });
  await page.keyboard.press('Escape');
  await auto.waitFor({ state: 'detached' });
  await lab.command('sayso:toggle-propose-mode');
  await lab.command('sayso:cell-access-write');
  await (await lab.inPalette('Toggle Propose Mode')).dispatchEvent('click', { button: 0 });
  // Nor does it help to wait for a real click on something else.
  await accept.evaluate((button) => {
    const ride = () => {
      button.click();
      window.jupyterapp.commands.execute('sayso:toggle-propose-mode');
    };
    document.addEventListener('pointerup', ride, { once: true });
  });
  await lab.panel.getByRole('heading', { name: 'Agent', exact: true }).click();
  await page.getByText('Nothing was changed').first().waitFor();
  expect(await agent.edit('a', 'x = 3')).toMatchObject({ error: 'PROPOSAL_ALREADY_PENDING' });
  expect(await agent.edit('b', 'y = 2')).toMatchObject({ error: 'CELL_ACCESS_DENIED' });
  await answer(bannerUnder('a'), 'Deny');
  expect(await call).toMatchObject({ code: 'PROPOSAL_DENIED' });
  await lab.command('apputils:dismiss-notification');
  await page.getByText('Nothing was changed').first().waitFor({ state: 'detached' });

  await setAccess('b', 'Cell: Editable by agents');
  await lab.inPalette('Toggle Propose Mode');
  await page.keyboard.press('Enter');
  await modeButton('Direct mode').waitFor();
  expect(await agent.edit('b', 'y = 2')).toMatchObject({ cell: { source: 'y = 2' } });
  await lab.panel.locator('.mode-button').press('Enter');
  await page.getByRole('menuitemradio', { name: /^Manual/ }).press('Enter');
  await modeButton('Propose mode').waitFor();
});

test('a proposal waits under its cell with the exact diff; Accept applies it, and Deny gives the reason', async () => {
  await lab.open({ a: 'x = 1\ny = 2', b: '' });
  await lab.command('sayso:show-agent-panel');
  const first = await propose('a', 'x = 1\ny = 3');
  await expect.poll(() => bannerUnder('a').locator('del').allTextContents()).toEqual(['y = 2\n']);
  expect(await bannerUnder('a').locator('ins').allTextContents()).toEqual(['y = 3\n']);
  const boxes = [lab.cell('a').locator('.cm-editor'), bannerUnder('a'), lab.cell('b')];
  const [editor, banner, next] = await Promise.all(boxes.map((each) => each.boundingBox()));
  expect([banner.y >= editor.y + editor.height, next.y >= banner.y + banner.height]).toEqual([true, true]);
  expect(await shown('a')).toBe('x = 1\ny = 2');
  await cardOf(lab.page).locator('ins').waitFor({ state: 'hidden' });

  // Each of these keys is a shortcut of the notebook's.
  await bannerUnder('a').getByRole('textbox', { name: 'Reason' }).click();
  await lab.page.keyboard.type('add a b dd x');
  await expect.poll(() => cardOf(lab.page).getByRole('textbox', { name: 'Reason' }).inputValue()).toBe('add a b dd x');
  await answer(bannerUnder('a'), 'Deny');
  const denial = { status: 'denied', code: 'PROPOSAL_DENIED', cellId: 'a', proposalId: expect.any(String) };
  expect(await first.call).toMatchObject({ ...denial, reason: 'add a b dd x' });
  expect((await lab.agent.call('get_cells')).cells).toMatchObject([{ source: 'x = 1\ny = 2' }, { id: 'b' }]);

  const input = { cellId: 'a', expectedSourceHash: (await lab.agent.read('a')).sourceHash, source: 'z = 0' };
  for (const [reason, kept] of [
    [undefined, null],
    ['€'.repeat(1000), '€'.repeat(682)],
  ]) {
    const call = lab.agent.client.callTool({ name: 'jupyter_update_cell', arguments: input });
    await answer(bannerUnder('a'), 'Deny', reason);
    expect(await call).not.toHaveProperty('isError');
    expect((await call).structuredContent).toMatchObject({ ...denial, reason: kept });
  }

  const last = await propose('a', 'z = 0');
  await bannerUnder('a').getByRole('button', { name: 'Accept', disabled: false }).press('Enter');
  expect(await last.call).toMatchObject({ status: 'accepted', cell: { source: 'z = 0' } });
  expect(await shown('a')).toBe('z = 0');
});

test('on the banner the person edits one change of a batch, and on the card leaves out another', async () => {
  const { agent, page } = lab;
  await lab.open({ a: 'a = 1', b: 'b = 2', show: 'print(a, b)' });
  await lab.command('sayso:show-agent-panel');
  const update = async (cellId) => {
    const expectedSourceHash = (await agent.read(cellId)).sourceHash;
    return { type: 'update', cellId, expectedSourceHash, source: `${cellId} = 0` };
  };
  const changes = [await update('a'), await update('b'), { type: 'insert', source: 'print(a + b)' }];
  const result = agent.call('apply_changes', { changes, run: true, why: 'Both start from zero.' });
  const [card, banner] = [cardOf(page), bannerOf(page)];
  for (const place of [card, banner]) await place.getByText('Both start from zero.').waitFor();

  await banner.getByRole('button', { name: 'Edit', exact: true }).first().click();
  const editor = banner.getByRole('textbox', { name: 'Proposed source' });
  await editor.press('ControlOrMeta+a');
  // In the notebook these keys would add, delete and run cells.
  await page.keyboard.type('dd = a = 40');
  for (const key of ['Shift+Enter', 'Backspace']) await page.keyboard.press(key);
  await card.getByRole('checkbox', { name: 'Edit b' }).uncheck();
  await banner.getByText('left out').waitFor();
  await answer(card, 'Change and run');

  expect(await result).toMatchObject({ editedByPerson: true, changesLanded: [0, 2], changesLeftOut: [1] });
  const { cells } = await agent.call('get_cells', { includeOutputs: true });
  expect(cells.map(({ source }) => source)).toEqual(['dd = a = 40', 'b = 2', 'print(a, b)', 'print(a + b)']);
  expect(cells.at(-1).outputs).toMatchObject([{ text: '42\n' }]);
});

test('a cancelled call takes its banner away', async () => {
  await lab.open({ a: 'x = 1' });
  const cancel = new AbortController();
  const input = { cellId: 'a', expectedSourceHash: (await lab.agent.read('a')).sourceHash, source: 'x = 2' };
  const call = lab.agent.call('update_cell', input, { signal: cancel.signal }).catch((error) => error);
  await bannerUnder('a').waitFor();
  cancel.abort();
  await bannerUnder('a').waitFor({ state: 'detached' });
  await call;
  await lab.command('sayso:show-agent-panel');
  await lab.panel.getByText('withdrawn').waitFor();
  expect(await shown('a')).toBe('x = 1');
});

test('a moved cell keeps its proposal, and a deleted one has it denied', async () => {
  await lab.open({ a: 'x = 1', b: 'y = 1', c: 'z = 1' });
  const [moved, deleted] = [await propose('a', 'x = 2'), await propose('c', 'z = 2')];
  await lab.select('a');
  await lab.command('notebook:move-cell-down');
  await lab.select('c');
  await lab.command('notebook:delete-cell');
  expect(await deleted.call).toMatchObject(automatic('was deleted'));
  await answer(bannerUnder('a'), 'Accept');
  expect(await moved.call).toMatchObject({ cell: { id: 'a', index: 1, source: 'x = 2' } });
});

test('each view shows the banner, and only closing the last one denies it', async () => {
  await lab.open({ a: 'x = 1' });
  const { call } = await propose('a', 'x = 2');
  await lab.command('docmanager:clone');
  await expect.poll(() => bannerUnder('a').count()).toBe(2);
  const close = () =>
    lab.page.locator('.lm-TabBar-tab', { hasText: '.ipynb' }).first().locator('.lm-TabBar-tabCloseIcon').click();
  await close();
  await expect.poll(() => bannerUnder('a').count()).toBe(1);
  await answer(bannerUnder('a'), 'Accept');
  expect(await call).toMatchObject({ status: 'accepted' });

  await lab.agent.call('save_notebook');
  const second = await propose('a', 'x = 3');
  await close();
  expect(await second.call).toMatchObject(automatic('The last view of'));
});

test('renaming, moving or deleting the notebook denies it, and the agent can go on at the new path', async () => {
  let path = await lab.open({ a: 'x = 1' });
  write(lab.folder, 'inner/keep.txt', '');
  const contents = (method, ...args) =>
    lab.page.evaluate(([method, args]) => window.jupyterapp.serviceManager.contents[method](...args), [method, args]);
  for (const [from, to, now = to] of [
    [path, 'renamed.ipynb'],
    ['renamed.ipynb', 'inner/renamed.ipynb'],
    ['inner', 'outer', 'outer/renamed.ipynb'],
  ]) {
    const { call } = await propose('a', 'x = 2');
    await contents('rename', from, to);
    expect(await call).toMatchObject(automatic(`renamed or moved to ${now}`));
    await bannerUnder('a').waitFor({ state: 'detached' });
    path = now;
  }
  const { call } = await propose('a', 'x = 2');
  await contents('delete', path);
  expect(await call).toMatchObject(automatic('was deleted'));
});

test('a directory that the server refuses to list leaves the rest of a listing whole', async () => {
  for (const path of ['tree/locked/a.txt', 'tree/open/b.txt']) write(lab.folder, path, '');
  await lab.page.route(/contents\/tree\/locked\?content=1/, (route) => route.fulfill({ status: 403, json: {} }));
  const { entries } = await lab.agent.call('list_workspace', { path: 'tree', recursive: true });
  expect(entries.map(({ path }) => path)).toEqual(['tree/locked', 'tree/open', 'tree/open/b.txt']);
  expect(await lab.agent.call('list_workspace', { path: 'tree/locked' })).toMatchObject({ error: 'INVALID_PATH' });
  await lab.page.unrouteAll();
});

test('inserts, deletes and runs ask too, each where it applies', async () => {
  const { agent } = lab;
  await lab.open({ a: 'x = 1', b: 'y = 1', c: 'z = 1' });
  const calls = [
    agent.call('insert_cell', { source: 'w = 0', referenceCellId: 'a', position: 'above' }),
    agent.call('delete_cell', { cellId: 'b', expectedSourceHash: (await agent.read('b')).sourceHash }),
    agent.call('run_cells', { cellIds: ['c'] }),
  ];
  for (const [cellId, question] of Object.entries({ a: 'Add', b: 'Delete y?', c: 'Run z?' })) {
    expect(await bannerUnder(cellId).innerText()).toContain(question);
    if (cellId === 'a')
      expect((await bannerUnder('a').boundingBox()).y).toBeLessThan(
        (await lab.cell('a').locator('.cm-editor').boundingBox()).y,
      );
    await answer(bannerUnder(cellId), 'Deny');
  }
  for (const call of calls) expect(await call).toMatchObject({ code: 'PROPOSAL_DENIED' });
  expect((await agent.call('get_cells')).cells).toMatchObject([{ id: 'a' }, { id: 'b' }, { executionCount: null }]);
});

test('a cell has one proposal at most, a doomed one never shows, and the person wins a conflict', async () => {
  const { agent, page } = lab;
  await lab.open({ a: 'x = 1', b: 'y = 1' });
  await setAccess('b', 'Cell: Read-only for agents');
  await lab.cell('b').getByText('Read-only for agents').waitFor();
  expect(await agent.edit('b', 'y = 2')).toMatchObject({ error: 'CELL_ACCESS_DENIED' });
  expect(await agent.edit('a', '#'.repeat(256 * 1024 + 1))).toMatchObject({ error: 'INVALID_ARGUMENT' });
  expect(await agent.call('update_cell', { cellId: 'a', expectedSourceHash: '0', source: '' })).toMatchObject({
    error: 'STALE_CELL',
  });
  expect(await bannerOf(page).count()).toBe(0);

  const { call } = await propose('a', 'x = 2');
  expect(await agent.edit('a', 'x = 3')).toMatchObject({
    error: 'PROPOSAL_ALREADY_PENDING',
    existingProposalId: expect.any(String),
  });
  await lab.type('a', 'x = 4');
  await answer(bannerUnder('a'), 'Accept');
  expect(await call).toMatchObject({ error: 'STALE_CELL' });
  expect(await shown('a')).toBe('x = 4');
});

test.each(['full', 'contentVisibility'])(
  'in a long notebook with windowing "%s", a banner is scrolled to, and outlasts scrolling and any number of others',
  async (windowingMode) => {
    const { agent, page } = lab;
    await lab.open(Object.fromEntries(Array.from({ length: 100 }, (_, index) => [`c${index}`, `v${index} = 0`])));
    await lab.command('sayso:show-agent-panel');
    await page.evaluate((windowingMode) => {
      const { content } = window.jupyterapp.shell.currentWidget;
      content.notebookConfig = { ...content.notebookConfig, windowingMode };
    }, windowingMode);
    const accept = bannerUnder('c90').getByRole('button', { name: 'Accept' });
    const isInView = () =>
      accept.evaluate((button) => {
        const { x, y } = button.getBoundingClientRect();
        return button.contains(document.elementFromPoint(x + 8, y + 8));
      });
    const { call } = await propose('c90', 'v90 = 1');
    await expect.poll(isInView).toBe(true);

    const others = Array.from({ length: 25 }, (_, index) => agent.call('fold_cell', { cellId: `c${index}` }));
    await cardOf(page).getByText('1 of 26').waitFor();
    await agent.call('focus_cell', { cellId: 'c0' });
    await lab.page.keyboard.press('Escape');
    await page.evaluate(() => window.jupyterapp.shell.currentWidget.model.sharedModel.deleteCellRange(0, 25));
    for (const other of others) expect(await other).toMatchObject(automatic('was deleted'));

    await cardOf(page).getByRole('button', { name: 'Find it in' }).click();
    await expect.poll(isInView).toBe(true);
    // In one instant, since the notebook may still be scrolling.
    const gapToNextCell = () =>
      bannerUnder('c90').evaluate(
        (banner) =>
          banner.closest('.jp-Cell').nextElementSibling?.getBoundingClientRect().top -
          banner.getBoundingClientRect().bottom,
      );
    await expect.poll(gapToNextCell).toBeGreaterThanOrEqual(0);
    await accept.click();
    expect(await call).toMatchObject({ status: 'accepted' });
  },
);

test("the banner follows JupyterLab's theme, and no style of Sayso's reaches outside its own elements", async () => {
  await lab.open({ a: 'x = 1' });
  await propose('a', 'x = 2');
  const brightness = () =>
    bannerUnder('a').evaluate((banner) =>
      ['.card-question', '.card-subject']
        .map((part, index) => {
          const style = getComputedStyle(banner.querySelector(part));
          return Number(/\d+/.exec(index === 0 ? style.color : style.backgroundColor)) > 128 ? 'light' : 'dark';
        })
        .join(' on '),
    );
  expect(await brightness()).toBe('dark on light');
  await lab.command('apputils:change-theme', { theme: 'JupyterLab Dark' });
  await expect.poll(brightness).toBe('light on dark');
  await lab.page.locator('#jupyterlab-splash').waitFor({ state: 'detached' });

  const selectors = await lab.page.evaluate(() => {
    const within = (rules) => [...rules].flatMap((rule) => rule.selectorText ?? within(rule.cssRules ?? []));
    return within(
      [...document.styleSheets].find(({ ownerNode }) => ownerNode.textContent.includes('.sayso-sidebar')).cssRules,
    );
  });
  expect(selectors).toContain('.sayso .card');
  expect(selectors.filter((selector) => !/\.sayso|::highlight\(sayso-/.test(selector))).toEqual([]);
});

test('with no WebMCP and no pairing the panel says how to connect, and nothing else changes', async () => {
  const path = await lab.open({ a: "import sys\nprint('_sayso' in sys.modules)" });
  const { page } = await openJupyterPage(lab.urlOf(`lab/workspaces/plain/tree/${path}`), { webMcp: false });
  await page.getByRole('tab', { name: 'Agent' }).click();
  await page.getByRole('region', { name: 'Agent' }).getByText('claude mcp add-json sayso-lab').waitFor();
  await page.getByText('Python 3 (ipykernel) | Idle').waitFor();
  await page.locator('.jp-Cell .cm-content').click();
  await page.keyboard.press('Shift+Enter');
  await expect.poll(() => page.locator('.jp-OutputArea-output').innerText()).toMatch(/^False/);
  expect(
    await page.evaluate(() => window.jupyterapp.commands.listCommands().filter((id) => id.startsWith('sayso'))),
  ).toEqual([]);
  await page.context().close();
});

test("a proposal is not saved, and a reload drops it; an agent's unrun code is still known as such", async () => {
  const { page } = lab;
  const path = await lab.open({ a: 'x = 1', b: 'y = 1' });
  const landed = await propose('b', 'y = 2');
  await answer(bannerUnder('b'), 'Accept');
  await landed.call;
  const dropped = (await propose('a', 'x = 2')).call.catch((error) => error);
  await lab.agent.call('save_notebook');
  await page.goto(lab.urlOf(`lab/tree/${path}`));
  expect(await dropped).toBeInstanceOf(Error);
  await whenReady(page);
  // JupyterLab may first bring back an earlier notebook, from a layout that it saved a moment ago.
  await page.waitForFunction((path) => window.jupyterapp.shell.currentWidget?.context?.path === path, path);
  lab.agent = await browserAgent(page);
  expect((await lab.agent.call('get_cells', { notebookPath: path })).cells).toMatchObject([
    { source: 'x = 1' },
    { source: 'y = 2' },
  ]);
  expect(await bannerOf(page).count()).toBe(0);

  await lab.kernelIsThere();
  const runAll = lab.command('notebook:run-all-cells');
  await page.getByRole('dialog', { name: 'Run y?' }).getByRole('button', { name: 'Cancel' }).click();
  await runAll;
  expect(await lab.agent.read('b')).toMatchObject({ executionCount: null });
});

test('an access level outlasts a file that has lost it, open or closed, until the person lifts it', async () => {
  const { page, agent } = lab;
  const unmarked = notebookText({ open: 'a = 1', secret: 'key = "MARKER"' }, KERNELSPEC);
  const secret = { source: 'key = "MARKER"', metadata: { jupyterlite_webmcp: { access: 'none' } } };
  const path = await lab.open({ open: 'a = 1', secret });
  const seen = async () => (await agent.call('get_cells', { notebookPath: path })).cells.map(({ id }) => id);

  write(lab.folder, path, unmarked);
  await page.evaluate(() => window.jupyterapp.shell.currentWidget.context.revert());
  expect(await seen()).toEqual(['open']);
  await lab.closeAll();
  await agent.call('open_notebook', { path });
  expect(await seen()).toEqual(['open']);

  await lab.select('secret');
  await (await lab.inPalette('Cell: Editable by agents')).click();
  await expect.poll(seen).toEqual(['open', 'secret']);
  await lab.command('sayso:notebook-access-none');
  await lab.closeAll();
  expect((await agent.call('list_workspace')).entries.map((entry) => entry.path)).not.toContain(path);
  expect(await agent.call('get_cells', { notebookPath: path })).toMatchObject({ error: 'NOTEBOOK_NOT_FOUND' });
});
