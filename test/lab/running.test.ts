import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bannerOf, cardOf } from '../support/browser.ts';
import { write } from './jupyter.ts';
import { answer, useLab } from './lab.ts';

const lab = useLab();
const CHAIN = { a: 'xs = [1]', b: 'xs.append(2)', c: 'print(sum(xs))', d: 'print("apart")' };
const cells = async () => (await lab.agent.call('get_cells', { includeOutputs: true })).cells;
const expectStates = (states) =>
  expect.poll(async () => (await cells()).map(({ state }) => state).join(' ')).toBe(states);
const counts = async () => (await cells()).map(({ executionCount }) => executionCount);
/** A cell's code that waits until the test makes the file. */
const waitFor = (name) => `import os, time\nwhile not os.path.exists('${name}'): time.sleep(0.01)`;

// First, since the changes of the tests before it would be part of its turn.
test("a turn's card says what JupyterLab's undo has taken back of its Restore", async () => {
  const { agent, panel } = lab;
  await lab.open({ a: 'a = 1', scratch: 'scratch = 1' });
  await lab.pickMode('Auto');
  const guard = async (cellId) => ({ cellId, expectedSourceHash: (await agent.read(cellId)).sourceHash });
  const changes = [
    { type: 'update', ...(await guard('a')), source: 'a = 2' },
    { type: 'delete', ...(await guard('scratch')) },
    { type: 'insert', source: 'added = 1' },
  ];
  await agent.call('apply_changes', { changes });
  const changed = panel.getByRole('group', { name: 'Changed cells' }).last();
  const expectCard = async (head, sources) => {
    await changed.getByText(head, { exact: true }).waitFor();
    expect((await cells()).map(({ source }) => source)).toEqual(sources);
  };
  await changed.getByRole('button', { name: 'Restore' }).click();
  await expectCard('Restored', ['a = 1', 'scratch = 1']);
  for (const _ of ['once', 'again']) {
    await lab.command('notebook:undo-cell-action');
    await expectCard('Restored 1, kept 2', ['a = 1', 'added = 1']);
    await lab.command('notebook:redo-cell-action');
    await expectCard('Restored', ['a = 1', 'scratch = 1']);
  }
});

test('Shift-Enter runs one cell, and marks and fades the others, until the switch turns re-running on', async () => {
  const { agent, page } = lab;
  await lab.open(CHAIN);
  await lab.command('notebook:run-all-cells');
  await expectStates('fresh fresh fresh fresh');
  await lab.type('a', 'xs = [10]');
  await page.keyboard.press('Shift+Enter');
  await expectStates('fresh stale stale fresh');
  expect(await counts()).toEqual([5, 2, 3, 4]);
  await lab.cell('b').getByText('Stale: xs changed.').waitFor();
  const [marker, output] = [lab.cell('c').getByText('Stale'), lab.cell('c').locator('.jp-OutputArea-output')];
  const opacity = () => output.evaluate((node) => Number(getComputedStyle(node).opacity));
  expect((await marker.boundingBox()).y).toBeLessThan((await output.boundingBox()).y);
  expect(await opacity()).toBeLessThan(1);

  const edit = agent.edit('a', 'xs = [20]');
  await bannerOf(page).getByRole('button', { name: 'Affects 2 cells' }).click();
  await expect.poll(() => bannerOf(page).getByRole('listitem').count()).toBe(2);
  await answer(bannerOf(page), 'Deny');
  await edit;

  await lab.cell('c').getByRole('button', { name: 'Run now' }).click();
  await expectStates('fresh fresh fresh fresh');
  await expect.poll(() => lab.output('c')).toBe('12');
  await expect.poll(opacity).toBe(1);

  await lab.command('sayso:show-agent-panel');
  await lab.panel.getByRole('checkbox', { name: 'Re-run dependent cells' }).check();
  await lab.type('a', 'xs = [30]');
  await page.keyboard.press('Shift+Enter');
  await expect.poll(() => lab.output('c')).toBe('32');
  expect((await counts())[3]).toBe(4);
  const second = agent.edit('a', 'xs = [40]', { run: true });
  await cardOf(page).getByText('Also re-runs 2 cells').waitFor();
  await answer(cardOf(page), 'Edit and run');
  await second;
  await expect.poll(() => lab.output('c')).toBe('42');
});

test("the person's runs behave as in plain Jupyter: its queue, its errors, its variables, its threads and a restart", async () => {
  const thread = `import os, threading, time
def later():
    while not os.path.exists('late'): time.sleep(0.01)
    print('late')
threading.Thread(target=later).start()
raise ValueError`;
  await lab.open({ a: 'n = 0', b: 'n += 1', c: '1 / 0', d: 'print(n, len(In))', e: thread });
  await lab.command('notebook:run-all-cells');
  await expectStates('fresh fresh error unrun unrun');
  expect(await counts()).toEqual([1, 2, 3, null, null]);

  await lab.select('a');
  await lab.command('notebook:delete-cell');
  await lab.select('b');
  for (let times = 0; times < 3; times++) await lab.page.keyboard.press('Control+Enter');
  await lab.run('d');
  await expect.poll(() => lab.output('d')).toBe('4 8');

  await lab.run('e');
  await expect.poll(() => lab.agent.read('e')).toMatchObject({ state: 'error' });
  write(lab.folder, 'late', '');
  await expect.poll(() => lab.output('e')).toMatch(/late$/);

  const again = lab.command('notebook:restart-run-all');
  await lab.page.getByRole('dialog').getByRole('button', { name: 'Confirm Kernel Restart' }).click();
  await again;
  await expectStates('error unrun blocked unrun');
});

test("following the person's cells costs no request for each, and holds for one that awaits", async () => {
  const { page } = lab;
  const sleep = 'import asyncio\nawait asyncio.sleep(0.05)\nxs = [1]';
  await lab.open({ ...CHAIN, a: sleep });
  await lab.run('d');
  await expectStates('unrun unrun unrun fresh');
  const sent = await page.evaluateHandle(() => {
    const types = [];
    const { kernel } = window.jupyterapp.shell.currentWidget.sessionContext.session;
    kernel.anyMessage.connect((_, { msg }) => {
      const text = JSON.stringify(msg);
      // Each of the agent's calls has the files checked.
      if (text.includes('_sayso') && !text.includes('check_disk')) types.push(msg.header.msg_type);
    });
    return types;
  });
  await lab.command('notebook:run-all-cells');
  await expectStates('fresh fresh fresh fresh');
  expect(await sent.jsonValue()).toEqual([...Array(4).fill('execute_request'), 'comm_info_request']);
  await lab.run('a');
  await expectStates('fresh stale stale fresh');
});

test("to read or open a notebook starts no kernel; the first run does, be it the agent's or the person's", async () => {
  const { agent, page } = lab;
  const button =
    "import ipywidgets\nb = ipywidgets.Button(description='Press')\nb.on_click(lambda _: setattr(b, 'description', 'Pressed'))\nb";
  const kernelCount = () =>
    page.evaluate(async () => {
      const { kernels } = window.jupyterapp.serviceManager;
      await kernels.refreshRunning();
      return [...kernels.running()].length;
    });
  const byAgent = async () => {
    const run = agent.call('run_cells', { cellIds: ['a'] });
    await answer(bannerOf(lab.cell('a')), 'Accept');
    await run;
  };
  for (const [earlier, run] of [byAgent, () => lab.run('a')].entries()) {
    const path = lab.write({ a: button });
    for (const tool of ['get_cells', 'get_variables']) await agent.call(tool, { notebookPath: path });
    await agent.call('open_notebook', { path });
    await page.waitForFunction((path) => {
      const { context } = window.jupyterapp.shell.currentWidget ?? {};
      return context?.path === path && context.sessionContext.isReady;
    }, path);
    expect(await kernelCount()).toBe(earlier);
    await run();
    await lab.cell('a').getByRole('button', { name: 'Press', exact: true }).click();
    await lab.cell('a').getByRole('button', { name: 'Pressed' }).waitFor();
    await expectStates('fresh');
  }
});

test('cells that the person has queued go on with no view open', async () => {
  await lab.open({ a: `print('begun', flush=True)\n${waitFor('go')}`, b: "open('ended', 'w').close()" });
  const runAll = lab.command('notebook:run-all-cells');
  await expect.poll(() => lab.output('a')).toBe('begun');
  await expectStates('running queued');
  await lab.page.evaluate(() => window.jupyterapp.shell.currentWidget.dispose());
  write(lab.folder, 'go', '');
  await expect.poll(() => existsSync(join(lab.folder, 'ended'))).toBe(true);
  await runAll;
});

test("the person's and the agent's runs take turns", async () => {
  await lab.pickMode('Auto');
  await lab.open({ a: `${waitFor('one')}\nx = 1`, b: 'y = 2', c: `${waitFor('two')}\nz = 3`, d: 'print(x + y + z)' });
  await lab.run('a');
  await expectStates('running unrun unrun unrun');
  const run = lab.agent.call('run_cells', { cellIds: ['c'] });
  await expectStates('running unrun queued unrun');
  await lab.run('b');
  await expectStates('running queued queued unrun');
  await expect.poll(() => lab.cell('b').locator('.jp-InputPrompt').innerText()).toBe('[*]:');
  for (const name of ['one', 'two']) write(lab.folder, name, '');
  await run;
  await expectStates('fresh fresh fresh unrun');
  expect(await counts()).toEqual([1, 3, 2, null]);
  expect((await lab.agent.call('run_cells', { cellIds: ['d'] })).results).toMatchObject([{ outputSummary: '6\n' }]);
});

test('a run by the person that reaches a waiting cell asks first, and Run anyway answers the card', async () => {
  const { agent, page } = lab;
  await lab.open(CHAIN);
  await lab.command('notebook:run-all-cells');
  await expectStates('fresh fresh fresh fresh');
  const dialog = page.getByRole('dialog');
  const asked = agent.call('run_cells', { cellIds: ['d'] });
  await bannerOf(page).waitFor();
  await lab.run('d');
  await dialog.getByText('Browser agent is waiting for your answer').waitFor();
  expect((await page.locator('.jp-LabShell').boundingBox()).height).toBe(page.viewportSize().height);
  // JupyterLab does this too, a moment after the run command.
  await lab.cell('d').focus();
  await page.keyboard.press('Enter');
  await dialog.waitFor({ state: 'detached' });
  await expect.poll(() => lab.cell('d').evaluate((cell) => cell.contains(document.activeElement))).toBe(true);
  await lab.run('d');
  await dialog.getByRole('button', { name: 'Run anyway' }).click();
  expect(await asked).toMatchObject({ status: 'ok', results: [{ cellId: 'd', executionCount: 5 }] });

  await dialog.waitFor({ state: 'detached' });
  await lab.command('sayso:toggle-rerun-dependents');
  const edit = agent.edit('c', 'print(max(xs))', { run: true });
  await bannerOf(page).waitFor();
  await lab.type('a', 'xs = [7]');
  await page.keyboard.press('Shift+Enter');
  await dialog.getByRole('button', { name: 'Run anyway' }).click();
  expect(await edit).toMatchObject({ status: 'accepted' });
  await expect.poll(() => lab.output('c')).toBe('7');
});

test("a cell's prompt is JupyterLab's own, and the agent hears of it; its run can be interrupted", async () => {
  const { agent, page } = lab;
  await lab.pickMode('Auto');
  await lab.open({
    b: `print(input('Name? ') * 2)\n${waitFor('answered')}`,
    c: `print('begun', flush=True)\n${waitFor('never')}`,
    d: '1',
  });
  const prompt = lab.cell('b').locator('.jp-Stdin-input');
  const answerPrompt = async () => {
    await expect.poll(() => agent.read('b')).toMatchObject({ state: 'running', waitsForInput: true });
    await prompt.fill('ha');
    await page.keyboard.press('Enter');
    await expect.poll(() => agent.read('b')).not.toHaveProperty('waitsForInput');
    // JupyterLab keeps the keyboard there for a moment.
    await prompt.waitFor({ state: 'detached' });
  };
  await agent.call('run_cells', { cellIds: ['b'], waitSeconds: 0 });
  await expect
    .poll(async () => (await agent.call('wait', { waitSeconds: 0 })).next)
    .toContain('The cell b waits for the person');
  await answerPrompt();
  write(lab.folder, 'answered', '');
  expect((await agent.call('wait')).results[0].outputSummary).toContain('haha');
  await lab.run('b');
  await answerPrompt();

  await agent.call('run_cells', { cellIds: ['c', 'd'], stopOnError: false, waitSeconds: 0 });
  await expect.poll(async () => (await agent.read('c')).outputs).toMatchObject([{ text: 'begun\n' }]);
  await lab.command('notebook:interrupt-kernel');
  expect(await agent.call('wait')).toMatchObject({ status: 'aborted', results: [{ ename: 'KeyboardInterrupt' }] });
});

test('what a console on the same kernel or a widget changes, by name or in place, marks its readers stale', async () => {
  const { page } = lab;
  await lab.open({
    a: 'x, xs, ys = 1, [1], [1]',
    widget: "import ipywidgets\nb = ipywidgets.Button(description='Press')\nb.on_click(lambda _: ys.append(2))\nb",
    x: 'print(x)',
    xs: 'print(xs)',
    ys: 'print(ys)',
  });
  await lab.command('notebook:run-all-cells');
  await expectStates('fresh fresh fresh fresh fresh');
  await lab.cell('widget').getByRole('button', { name: 'Press', exact: true }).click();
  await expectStates('fresh fresh fresh fresh stale');

  await lab.command('notebook:create-console', { activate: true });
  for (const [code, states] of [
    ['x = 99', 'fresh fresh stale fresh stale'],
    ['xs.append(2)', 'fresh fresh stale stale stale'],
  ]) {
    await page.locator('.jp-CodeConsole-promptCell .cm-content').fill(code);
    await page.keyboard.press('Shift+Enter');
    await expectStates(states);
  }
});

test('to look at a running kernel from elsewhere, as a second tab does, leaves it to the first', async () => {
  const path = await lab.open(CHAIN);
  await lab.run('a');
  await expectStates('fresh unrun unrun unrun');
  const id = await lab.page.evaluate(() => window.jupyterapp.shell.currentWidget.sessionContext.session.kernel.id);
  const other = lab.write({ other: '' });
  await lab.command('docmanager:open', { path: other, kernel: { id } });
  await lab.kernelIsThere();
  await lab.agent.call('get_cells', { notebookPath: other });
  // The kernel takes requests in order, so it has then had all that was sent unasked.
  await lab.page.evaluate(async () => {
    const { kernel } = window.jupyterapp.shell.currentWidget.sessionContext.session;
    for (const _ of ['idle', 'after']) await kernel.requestExecute({ code: '', silent: true }).done;
  });
  await lab.command('docmanager:open', { path });
  await lab.run('b');
  await expectStates('fresh fresh unrun unrun');
  expect((await lab.agent.call('get_variables')).variables).toMatchObject([{ name: 'xs' }]);
});

test("JupyterLab's undo leaves no old or cut-off output marked as up to date", async () => {
  const saved = [{ output_type: 'stream', name: 'stdout', text: '190\n' }];
  const slow = `print('begun', flush=True)\n${waitFor('undone')}\nprint('ended')`;
  await lab.open({ rate: 'rate = 0.2', total: { source: 'print(round(100 * (1 + rate)))', outputs: saved }, slow });
  await lab.select('total');
  await lab.command('notebook:move-cell-down');
  for (const cellId of ['rate', 'total']) await lab.run(cellId);
  await expectStates('fresh unrun fresh');
  await lab.command('notebook:undo-cell-action');
  await expect.poll(() => lab.output('total')).toBe('190');
  expect((await lab.agent.read('total')).state).not.toBe('fresh');

  await lab.run('slow');
  await expect.poll(async () => (await lab.agent.read('slow')).outputs).toMatchObject([{ text: 'begun\n' }]);
  await lab.command('notebook:delete-cell');
  write(lab.folder, 'undone', '');
  await lab.run('total');
  await expectStates('fresh fresh');
  await lab.command('notebook:undo-cell-action');
  const { state, outputs } = await lab.agent.read('slow');
  expect(state === 'fresh').toBe(outputs[0].text.includes('ended'));
});

test.each([false, true])('Run All goes on past a cell tagged raises-exception, with re-running %s', async (reruns) => {
  const tagged = { source: '1 / 0', metadata: { tags: ['raises-exception'] } };
  await lab.open({ a: tagged, b: 'print("on")', c: '1 / 0', d: '1' }, { sayso: { rerun_dependents: reruns } });
  await lab.command('notebook:run-all-cells');
  await expectStates('error fresh error unrun');
});

test('in a notebook that the agent opened, Restart and Run All runs, and so do two quick Shift-Enters', async () => {
  const twoKeys = async () => {
    // The kernel takes until both are pressed to start.
    const held = [];
    await lab.page.route(/api\/sessions\?/, (route) =>
      route.request().method() === 'POST' ? held.push(route) : route.continue(),
    );
    await lab.select('a');
    await lab.page.keyboard.press('Shift+Enter');
    await expect.poll(() => held.length).toBe(1);
    await lab.page.keyboard.press('Shift+Enter');
    await held[0].continue();
    await lab.page.unrouteAll({ behavior: 'wait' });
  };
  for (const run of [twoKeys, () => lab.command('notebook:restart-run-all')]) {
    await lab.agent.call('open_notebook', {
      path: lab.write({ a: 'x = 1', b: 'print(x)', c: { cell_type: 'raw', source: '' } }),
    });
    await lab.select('a');
    await run();
    await expect.poll(counts).toEqual([1, 2, null]);
  }
});

test('a cell whose code is no longer what was allowed does not run', async () => {
  const { agent, page } = lab;
  await lab.pickMode('Auto');
  await lab.open({ a: waitFor('turn'), b: 'print("asked for")', c: 'print("allowed")' });
  await agent.call('run_cells', { cellIds: ['a'], waitSeconds: 0 });
  await lab.run('b');
  await expectStates('running queued unrun');
  await lab.type('b', 'print("half typ');
  write(lab.folder, 'turn', '');
  await page.getByText('was changed before its turn came').waitFor();
  await lab.command('apputils:dismiss-notification');

  // As an extension might, which rewrites code on its way out.
  await page.evaluate(() => {
    window.jupyterapp.shell.currentWidget.model.sharedModel.cells[2].getSource = () => 'print("rewritten")';
  });
  expect(await agent.call('run_cells', { cellIds: ['c'] })).toMatchObject({ status: 'aborted' });
  expect(await counts()).toEqual([1, null, null]);
});

test("the debugger's Next, at the end of a cell, steps into none of Sayso's code", async () => {
  const { page } = lab;
  await lab.open({ a: 'import json\nxs = [1]\nxs.append(2)', b: 'print(xs)' });
  await lab.run('a');
  await expectStates('fresh unrun');
  const stops = await page.evaluate(async () => {
    const { sessionContext, model } = window.jupyterapp.shell.currentWidget;
    const { kernel } = sessionContext.session;
    let seq = 0;
    const ask = async (command, args = {}) =>
      (await kernel.requestDebug({ type: 'request', seq: ++seq, command, arguments: args }).done).content.body;
    await ask('initialize', { clientID: 'test', adapterID: 'python', pathFormat: 'path', linesStartAt1: true });
    await ask('attach');
    const { sourcePath: path } = await ask('dumpCell', { code: model.cells.get(0).sharedModel.getSource() });
    await ask('setBreakpoints', { source: { path }, breakpoints: [{ line: 3 }] });
    await ask('configurationDone');
    const stops = [];
    kernel.iopubMessage.connect(async (_, { content }) => {
      if (content.event !== 'stopped') return;
      const { threadId } = content.body;
      const [{ source }] = (await ask('stackTrace', { threadId })).stackFrames;
      stops.push(source.path === path ? 'the cell' : source.path);
      await ask(stops.length < 5 ? 'next' : 'continue', { threadId });
    });
    await window.jupyterapp.commands.execute('notebook:run-cell');
    await kernel.requestKernelInfo();
    return stops;
  });
  await expectStates('fresh unrun');
  expect(stops).toEqual(['the cell']);
});

test("Stop ends the agent's runs and withdraws its card", async () => {
  const { agent, page } = lab;
  await lab.pickMode('Auto');
  await lab.open({ a: `print('begun', flush=True)\n${waitFor('never')}`, b: 'y = 1', c: 'z = 1' });
  for (const cellId of ['a', 'b']) await agent.call('run_cells', { cellIds: [cellId], waitSeconds: 0 });
  await expect.poll(() => lab.output('a')).toBe('begun');
  await lab.pickMode('Manual');
  const edit = agent.edit('c', 'z = 2');
  await bannerOf(page).waitFor();
  const stop = lab.panel.getByRole('button', { name: 'Stop', exact: true });
  await stop.click();
  expect(await edit).toMatchObject({ error: 'ABORTED' });
  await expectStates('error unrun unrun');
  await lab.panel.getByText('Stopped.', { exact: true }).waitFor();
  await stop.waitFor({ state: 'detached' });
});
