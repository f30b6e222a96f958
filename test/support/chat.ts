import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { hashSource } from '../../src/core/text.ts';
import { cardOf, cellOf, openPage } from './browser.ts';
import { notebookText, savedCells } from './folder.ts';
import { descendantsOf } from './processes.ts';
import { startSayso } from './sayso.ts';
import { startModel, use } from './scripted-model.ts';

export const CELLS = { data: 'data = [1, 2, 9]', fit: 'fit = sum(data) / len(data)', report: 'print("fit is", fit)' };

/** The model's calls of the notebook tools. An edit names the source that it expects to find. */
export const edit = (cellId, before, source, rest = {}) =>
  use('jupyter_update_cell', { cellId, expectedSourceHash: hashSource(before), source, ...rest });
export const remove = (cellId, before) =>
  use('jupyter_delete_cell', { cellId, expectedSourceHash: hashSource(before) });
export const run = (...cellIds) => use('jupyter_run_cells', { cellIds });

/**
 * Sayso on a.ipynb, open in the page, with a scripted model behind its real agents.
 * `env` may be a function of the model's address.
 */
export async function startChat({ cells = CELLS, files = {}, mode, env = {}, ...options } = {}) {
  const model = await startModel();
  const start = (more) =>
    startSayso({
      open: 'a.ipynb',
      args: mode ? ['--mode', mode] : [],
      env: {
        ANTHROPIC_BASE_URL: model.url,
        ANTHROPIC_API_KEY: 'dummy-key',
        ...(typeof env === 'function' ? env(model.url) : env),
      },
      ...options,
      ...more,
    });
  let sayso = await start({ files: { 'a.ipynb': notebookText(cells), ...files } });
  const { folder, home, port } = sayso;
  const page = await openPage(sayso.url, { viewport: { width: 1440, height: 1400 } });
  await cellOf(page, Object.keys(cells)[0]).waitFor();

  const box = page.getByRole('textbox', { name: 'Message' });
  const history = page.getByRole('log', { name: 'History' });
  const card = cardOf(page);
  const button = (name, within = page) => within.getByRole('button', { name, exact: true });
  const idle = () => page.getByPlaceholder(/^Reply to/).waitFor();
  const type = async (text) => {
    await box.fill(text);
    await box.press('Enter');
  };
  let turns = 0;
  const script = (...replies) => model.script(...replies, `End of turn ${++turns}.`);

  const chat = {
    ...{ model, page, folder, home, box, history, card, button, idle, type, script },
    /** Sends a message, to which the model gives these replies and then a last one. */
    async send(text, ...replies) {
      script(...replies);
      await type(text);
    },
    async ended() {
      await history.getByText(`End of turn ${turns}.`).waitFor();
      await idle();
    },
    /** A whole turn in which no card comes. */
    async turn(text, ...replies) {
      await chat.send(text, ...replies);
      await chat.ended();
    },
    async failsWith(text) {
      await history.locator('[data-tone=error]', { hasText: text }).waitFor();
      await idle();
      expect(await card.count()).toBe(0);
    },
    async retry(...replies) {
      script(...replies);
      await button('Retry').click();
      await chat.ended();
    },
    inState: (cellId, state) => page.locator(`[data-cell-id="${cellId}"][data-state="${state}"]`).waitFor(),
    asks: (question) => card.getByRole('heading', { name: question, exact: true }).waitFor(),
    /** Answers the card once it asks this, and waits for it to go. */
    async answer(question, label, reason) {
      await chat.asks(question);
      if (reason) await card.getByRole('textbox', { name: 'Reason' }).fill(reason);
      const waiting = await page.locator('.step[data-status=waiting]').first().elementHandle();
      await button(label, card).click();
      await page.waitForFunction((step) => !step.isConnected || step.dataset.status !== 'waiting', waiting);
    },
    async pickMode(name) {
      await page.locator('.mode-button').click();
      await page.getByRole('menuitemradio', { name: new RegExp(`^${name}`) }).click();
      await chat.isInMode(name);
    },
    isInMode: (name) => page.locator('.mode-button', { hasText: name }).waitFor(),
    async sessionMenu(item) {
      await page.locator('button.session-title').click();
      await page.getByRole('menuitem', { name: item, exact: true }).click();
    },
    step: (text) => history.locator('.step', { hasText: text }),
    sources: () => Object.fromEntries(savedCells(folder, 'a.ipynb').map(({ id, source }) => [id, source])),
    onDisk: (path) => readFileSync(join(folder, path), 'utf8'),
    storedSessions: () =>
      readdirSync(home, { recursive: true })
        .filter((path) => /sessions\/\w+\.json$/.test(path) && !path.includes('/agents/'))
        .map((path) => JSON.parse(readFileSync(join(home, path), 'utf8'))),
    sayso: () => sayso,
    /** The ids of the processes with this in their command line that this Sayso has started. */
    processes: (name) =>
      descendantsOf(sayso.pid)
        .filter(({ command }) => command.includes(name))
        .map(({ pid }) => pid),
    /** Kills Sayso, and starts it again for the same page. */
    async killAndRestart() {
      await sayso.stop('SIGKILL');
      sayso = await start({ folder, home, port });
      await page.goto(sayso.url);
    },
  };
  return chat;
}
