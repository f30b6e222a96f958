import { connectAgent } from '../support/agent.ts';
import { cardOf, cellOf, openPage } from '../support/browser.ts';
import { notebookText } from '../support/folder.ts';
import { startSayso } from '../support/sayso.ts';

const NOTEBOOK = 'work.ipynb';

/** Sayso on one notebook, and a page that shows it. */
export async function openNotebook(cells = { a: 'a = 1', b: 'b = 2', c: 'c = 3' }, options = {}) {
  const files = { [NOTEBOOK]: notebookText(cells), ...options.files };
  const sayso = await startSayso({ open: NOTEBOOK, ...options, files });
  const page = await openPage(sayso.url);
  await cellOf(page, Object.keys(cells)[0]).waitFor();
  return { sayso, page, card: cardOf(page), box: page.getByRole('textbox', { name: 'Message' }) };
}

/** The same, with an outside agent named Tester. */
export async function setStage(cells, options) {
  const opened = await openNotebook(cells, options);
  return { ...opened, agent: await connectAgent(opened.sayso) };
}

export const buttonOf = (scope, name) => scope.getByRole('button', { name, exact: true });
export const historyOf = (page) => page.getByRole('log', { name: 'History' });
export const sessionsOf = (page) => page.getByRole('navigation', { name: 'Sessions' });

/** Waits until the card asks this, and takes answers. */
export async function untilAsked(card, question) {
  await card.getByRole('heading', { name: question, exact: true }).waitFor();
  await card.getByRole('button', { name: /^(Deny|Keep planning)$/, disabled: false }).waitFor();
}

/** Brings the agent's session to the front without a card. */
export async function showAgent({ page, agent }) {
  await agent.call('get_context');
  await sessionsOf(page)
    .getByRole('button', { name: /Tester/ })
    .click();
}

/** From here on, the page's time moves only with `page.clock.runFor`. */
export async function stopClock(page) {
  await page.clock.install();
  await page.reload();
  await cellOf(page, 'a').waitFor();
  await page.clock.pauseAt(Date.now() + 3_600_000);
}
