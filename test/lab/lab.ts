import { selectors } from 'playwright-core';
import { afterAll, afterEach, beforeAll, expect, vi } from 'vitest';
import { newContext } from '../support/browser.ts';
import { notebookText } from '../support/folder.ts';
import { browserAgent } from '../support/webmcp.ts';
import { startJupyter, write } from './jupyter.ts';

export const KERNELSPEC = { kernelspec: { name: 'python3', display_name: 'Python 3', language: 'python' } };

// JupyterLab's elements don't say which cell they show.
await selectors.register('cell', () => ({
  queryAll: (root, cellId) =>
    [...(window.jupyterapp?.shell.widgets('main') ?? [])]
      .flatMap(({ content, isVisible }) => (isVisible && content?.activeCell !== undefined ? content.widgets : []))
      .filter(({ model, node }) => model.id === cellId && root.contains(node))
      .map(({ node }) => node),
}));

/** A page whose uncaught errors of Sayso's making end up in `errors`. Jupyter has some of its own. */
export async function openJupyterPage(url, options = {}) {
  const context = await newContext({ webMcp: true, ...options });
  const errors = [];
  context.on('weberror', (event) => {
    const { stack = '' } = event.error();
    if (stack.includes('sayso-jupyterlab')) errors.push(stack);
  });
  const page = await context.newPage();
  await page.goto(url);
  await whenReady(page);
  return { page, errors };
}

export async function whenReady(page) {
  await page.waitForFunction(() => window.jupyterapp);
  await page.evaluate(() => window.jupyterapp.restored.then(() => null));
  await page.locator('#jupyterlab-splash').waitFor({ state: 'detached' });
}

/** What the person can do in any of the three applications. */
export function personIn(page) {
  const command = (id, args = {}) =>
    page.evaluate(([id, args]) => window.jupyterapp.commands.execute(id, args).then(() => null), [id, args]);
  const panel = page.getByRole('region', { name: 'Agent', exact: true });
  const cell = (cellId) => page.locator(`cell=${cellId}`);
  const select = (cellId) => cell(cellId).last().locator('.jp-InputPrompt').click();
  return {
    command,
    panel,
    cell,
    select,
    output: (cellId) =>
      cell(cellId)
        .locator('.jp-OutputArea-output')
        .allInnerTexts()
        .then((texts) => texts.join('').trim()),
    async type(cellId, text) {
      await cell(cellId).locator('.cm-content').click();
      await page.keyboard.press('Control+a');
      await page.keyboard.insertText(text);
    },
    async run(cellId) {
      await select(cellId);
      await page.keyboard.press('Control+Enter');
    },
    /** Opens the palette, and gives the command's entry in it. */
    async inPalette(label) {
      const entry = page.locator('.lm-CommandPalette-item.lm-mod-active', { hasText: label });
      // It closes when Jupyter moves the keyboard, as into a notebook that has just opened.
      await vi.waitFor(async () => {
        await command('apputils:activate-command-palette');
        await page.locator('.lm-CommandPalette-input').fill(label, { timeout: 5000 });
        await entry.waitFor({ timeout: 5000 });
      }, 45_000);
      return entry;
    },
    async pickMode(name) {
      await command('sayso:show-agent-panel');
      const button = panel.locator('.mode-button');
      if ((await button.innerText()) === name) return;
      // Jupyter moves the keyboard as its tabs come and go, and that closes the menu.
      await vi.waitFor(async () => {
        if ((await button.getAttribute('aria-expanded')) !== 'true') await button.click();
        await page.getByRole('menuitemradio', { name: new RegExp(`^${name}`) }).click({ timeout: 5000 });
      }, 45_000);
    },
    /** Jupyter writes what the kernel says of itself into the notebook, which counts as a change. */
    async kernelIsThere() {
      await page.waitForFunction(() => window.jupyterapp.shell.currentWidget?.sessionContext?.session?.kernel?.id);
      await page.evaluate(async () => {
        const { kernel } = window.jupyterapp.shell.currentWidget.sessionContext.session;
        await Promise.all([kernel.info, kernel.spec]);
      });
    },
  };
}

/** One JupyterLab and one page for all the tests of a file. Each test finds it in Manual, with nothing open. */
export function useLab({ kernels = true } = {}) {
  const lab = {};
  let errors;
  let notebooks = 0;

  beforeAll(async () => {
    Object.assign(lab, await startJupyter('jupyterlab'));
    ({ page: lab.page, errors } = await openJupyterPage(lab.urlOf('lab')));
    Object.assign(lab, personIn(lab.page), { agent: await browserAgent(lab.page) });
  });
  afterAll(() => lab.stop?.());
  afterEach(async ({ task }) => {
    if (task.result.state === 'fail')
      await lab.page.screenshot({ path: `.cache/lab/failed/${task.name.slice(0, 30).replace(/\W+/g, '-')}.png` });
    await lab.closeAll();
    await lab.page.evaluate(async () => {
      await window.jupyterapp.serviceManager.sessions.shutdownAll();
      // The next test's notebook would be taken for a copy of this one's.
      localStorage.clear();
    });
    await lab.pickMode('Manual');
    expect(errors.splice(0)).toEqual([]);
  });

  lab.closeAll = () =>
    lab.page.evaluate(() => {
      for (const widget of [...window.jupyterapp.shell.widgets('main')]) if (widget.sessionContext) widget.dispose();
    });
  lab.write = (cells, metadata = {}) => {
    const path = `notebook-${++notebooks}.ipynb`;
    write(lab.folder, path, notebookText(cells, { ...KERNELSPEC, ...metadata }));
    return path;
  };
  /** Writes a notebook, and has the agent open it. It has a kernel only if the person has opened it first. */
  lab.open = async (cells, metadata) => {
    const path = lab.write(cells, metadata);
    if (kernels) await lab.command('docmanager:open', { path });
    expect(await lab.agent.call('open_notebook', { path })).toMatchObject({ notebook: { path } });
    await lab.cell(Object.keys(cells)[0]).waitFor();
    if (kernels) await lab.kernelIsThere();
    return path;
  };
  return lab;
}

/** Presses a button of a card or a banner, and waits for that to go. */
export async function answer(group, label, reason) {
  if (reason) await group.getByRole('textbox', { name: 'Reason' }).fill(reason);
  const element = await group.elementHandle();
  await group.getByRole('button', { name: label, exact: true }).click();
  await element.waitForElementState('hidden');
}
