import { expect, test } from 'vitest';
import { connectAgent } from '../support/agent.ts';
import { bannerOf, cellOf, openPage } from '../support/browser.ts';
import { notebookText } from '../support/folder.ts';
import { startSayso } from '../support/sayso.ts';
import { buttonOf, historyOf, openNotebook, sessionsOf, setStage, showAgent, untilAsked } from './stage.ts';

test('with no API key, Start a session keeps what was typed, and takes a key or another agent', async () => {
  const { page, box } = await openNotebook();
  await page.getByRole('heading', { name: 'Start a session' }).waitFor();
  const session = page.getByRole('region', { name: 'Session' });
  await cellOf(page, 'b').getByText('2').click();
  await buttonOf(session, 'Mention the selected cell').click();
  await box.fill('hello');
  await box.press('Enter');
  await page.getByText('Add an API key first').waitFor();
  expect(await box.inputValue()).toBe('hello');
  await buttonOf(session, 'Leave out of the message').waitFor();

  await buttonOf(session, 'Connect an agent').waitFor();
  await page.getByLabel('API key').fill('two words');
  await page.keyboard.press('Enter');
  await page.locator('.start-key').getByRole('alert').getByText('That is not an API key').waitFor();
  await page.getByLabel('API key').fill('sk-ant-made-up');
  await buttonOf(page, 'Save key').click();
  await page.getByText('Add an API key to chat').waitFor({ state: 'detached' });
  await box.and(page.locator(':focus')).waitFor();

  await buttonOf(page, 'Settings').click();
  // On the modes, a ↓ that was meant to scroll would pick a freer one.
  await page.locator('.dialog-body:focus').waitFor();
  await buttonOf(page, 'Add agent').click();
  await page.getByRole('menuitem', { name: 'Gemini CLI' }).click();
  await buttonOf(page, 'Save agent').click();
  await buttonOf(page, 'Remove Gemini CLI').waitFor();
  await buttonOf(page, 'Close').click();
  await buttonOf(page, 'Agent Claude').click();
  await page.getByRole('menuitemradio', { name: 'Gemini CLI' }).click();
  await box.and(page.getByPlaceholder('Ask Gemini CLI')).waitFor();
});

test('selected text is offered with the message, and can be left out or swapped for its cell', async () => {
  const { page, box } = await openNotebook({ a: 'rate = 12345' });
  const session = page.getByRole('region', { name: 'Session' });
  await cellOf(page, 'a').getByText('12345').click();
  await page.keyboard.press('End');
  for (let count = 0; count < 3; count++) await page.keyboard.press('Shift+ArrowLeft');
  await box.fill('why this?');
  await buttonOf(session, 'rate 345').waitFor();
  await buttonOf(session, 'Leave out of the message').click();
  await buttonOf(session, 'Mention the selected cell').click();
  await buttonOf(session, 'rate').waitFor();

  await page.reload();
  await buttonOf(session, 'rate').waitFor();
  expect(await box.inputValue()).toBe('why this?');
});

test('an agent connected from the page gets its banner at once, and doesn’t push aside the session in front', async () => {
  const stage = await setStage();
  const { page, card, box } = stage;
  await showAgent(stage);
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await buttonOf(page, 'Connect an agent').click();
  await page.getByRole('radio', { name: 'Cursor' }).click();
  await buttonOf(page, 'Copy').click();
  await buttonOf(page, 'Copied').waitFor();
  const { url, headers } = JSON.parse(await page.evaluate(() => navigator.clipboard.readText())).mcpServers.sayso;
  await page.keyboard.press('Escape');

  const other = await connectAgent({ mcp: url, agentToken: headers.Authorization.replace('Bearer ', '') });
  const result = other.edit('b', 'b = 20');
  await bannerOf(page).getByRole('button', { name: 'Accept', disabled: false }).waitFor();
  await sessionsOf(page).getByRole('img', { name: 'Waiting' }).waitFor();
  expect(await card.count()).toBe(0);
  await box.press('Enter');

  await page.getByRole('button', { name: /Cursor is waiting in another session/ }).click();
  await untilAsked(card, 'Edit b?');
  await box.press('Escape');
  expect((await result).status).toBe('denied');
});

test('a session can be renamed, closed, reopened and deleted, and stays in front over a reload', async () => {
  const stage = await setStage();
  const { page, box } = stage;
  await showAgent(stage);
  const choose = async (title, item) => {
    await buttonOf(page.getByRole('region', { name: 'Session' }), title).click();
    await page.getByRole('menuitem', { name: item }).click();
  };
  await choose('Tester', 'Rename');
  await page.getByRole('textbox', { name: 'Title' }).fill('Cleaning');
  await page.keyboard.press('Enter');
  await sessionsOf(page).getByText('Cleaning').waitFor();
  // No button that goes away leaves the keyboard nowhere.
  const hasKeyboard = (control) => control.and(page.locator(':focus')).waitFor();
  await hasKeyboard(buttonOf(page.getByRole('region', { name: 'Session' }), 'Cleaning'));
  await buttonOf(page, 'Hide the list of sessions').click();
  await hasKeyboard(buttonOf(page, 'Show the list of sessions'));
  await page.keyboard.press('Enter');
  await hasKeyboard(buttonOf(page, 'Hide the list of sessions'));
  await page.reload();

  await choose('Cleaning', 'Close');
  await buttonOf(sessionsOf(page), 'Closed (1)').waitFor();
  await buttonOf(page, 'Reopen').click();
  await hasKeyboard(box);
  await choose('Cleaning', 'Delete');
  await buttonOf(page.getByRole('dialog'), 'Delete').click();
  await page.getByRole('heading', { name: 'Start a session' }).waitFor();
  expect(await sessionsOf(page).getByRole('listitem').count()).toBe(0);
  await hasKeyboard(box);
});

test('a long history draws few rows, and follows its end only while the person is there', async () => {
  const stage = await setStage(undefined, { args: ['--mode', 'auto'] });
  const { page, agent } = stage;
  await showAgent(stage);
  const history = historyOf(page);
  const fromEnd = () => history.evaluate((log) => log.scrollHeight - log.scrollTop - log.clientHeight);
  for (let count = 0; count < 300; count++) await agent.call('get_outline');
  await agent.call('fold_cell', { cellId: 'a', folded: true });
  await history.getByText('Fold a').waitFor();
  await expect.poll(fromEnd).toBeLessThan(2);
  expect(await history.locator('.step').count()).toBeLessThan(150);

  const takesClicksInMidScroll = await history.evaluate(async (log) => {
    log.scrollTop -= 1;
    for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
    return getComputedStyle(log.querySelector('.step')).pointerEvents === 'auto';
  });
  expect(takesClicksInMidScroll).toBe(true);

  await history.hover();
  await page.mouse.wheel(0, -300);
  await buttonOf(page, 'Go to the latest').waitFor();
  await agent.call('fold_cell', { cellId: 'b', folded: true });
  await history.getByText('Fold b').waitFor();
  expect(await fromEnd()).toBeGreaterThan(100);
  await buttonOf(page, 'Go to the latest').click();
  await expect.poll(fromEnd).toBeLessThan(2);

  await page.reload();
  await history.getByText('Fold b').waitFor();
  await expect.poll(fromEnd).toBeLessThan(2);
});

test('a card that comes in the background brings one notification, which goes with it', async () => {
  const { page, agent, card } = await setStage();
  await page.evaluate(() => {
    // A headless browser has no background and shows no notifications.
    document.hasFocus = () => false;
    window.shown = new Set();
    window.Notification = class {
      static permission = 'granted';
      constructor(title, { body }) {
        window.shown.add(Object.assign(this, { text: `${title}: ${body}` }));
      }
      close() {
        window.shown.delete(this);
      }
    };
  });
  const shown = () => page.evaluate(() => [...window.shown].map(({ text }) => text));
  const result = agent.edit('a', 'a = 10');
  await expect.poll(shown).toEqual(['Tester is waiting for your answer: Edit a?']);
  await buttonOf(card, 'Deny').click();
  await result;
  await expect.poll(shown).toEqual([]);
});

test('the theme and the widths are remembered, and a narrow window still answers cards', async () => {
  const { page, agent, card } = await setStage();
  const session = page.getByRole('region', { name: 'Session' });
  const width = async () => Math.round((await session.boundingBox()).width);
  const before = await width();
  const handle = page.getByRole('separator', { name: 'Resize the notebook' });
  const dragBy = async (distance) => {
    const { x } = await handle.boundingBox();
    await page.mouse.move(x + 2, 300);
    await page.mouse.down();
    await page.mouse.move(x + 2 + distance, 300);
    await page.mouse.up();
  };
  await dragBy(-300);
  await expect.poll(width).toBe(350);
  await handle.press('End');
  await expect.poll(async () => Math.round((await page.locator('.nb-column').boundingBox()).width)).toBe(360);
  await handle.dblclick();
  await expect.poll(width).toBe(before);
  await dragBy(30);
  await handle.press('ArrowRight');
  const after = before + 70;
  await expect.poll(width).toBe(after);
  await buttonOf(sessionsOf(page), 'Settings').click();
  await page.getByRole('radio', { name: 'Dark' }).click();
  await page.reload();
  await expect.poll(width).toBe(after);
  expect(await page.evaluate(() => getComputedStyle(document.body).colorScheme)).toBe('dark');

  await page.evaluate(() => {
    localStorage.removeItem('sayso.sizes');
    const released = { sessions: 15, session: 40, notebook: 45 };
    localStorage.setItem('react-resizable-panels:sayso.columns:sessions:session:notebook', JSON.stringify(released));
  });
  await page.reload();
  await expect.poll(width).toBe(0.4 * page.viewportSize().width);
  // A browser's autofill sends these with no key, which must raise no error.
  await page.evaluate(() => document.body.dispatchEvent(new Event('keydown', { bubbles: true })));

  await page.setViewportSize({ width: 480, height: 800 });
  const result = agent.edit('a', 'a = 10');
  await buttonOf(card, 'Accept').click();
  expect((await result).status).toBe('accepted');
  const [toggle, files] = await Promise.all(
    ['Propose mode', 'Files'].map((name) => buttonOf(page, name).boundingBox()),
  );
  expect(toggle.x + toggle.width).toBeLessThanOrEqual(files.x);
  await buttonOf(page, 'Notebook').click();
  await cellOf(page, 'a').getByText('10').click();
  await page.keyboard.press('Escape');
  await page.keyboard.press('Backslash');
  const paneWidths = () => page.locator('.nb-pane').evaluateAll((panes) => panes.map((pane) => pane.clientWidth));
  await expect.poll(paneWidths).toEqual([480, 480]);
  await buttonOf(page, 'Session').click();
  await buttonOf(page, 'Show the list of sessions').click();
  await buttonOf(sessionsOf(page), 'New session').click();
  await page.getByRole('heading', { name: 'Start a session' }).waitFor();
});

test('asking about a cell brings a hidden session back', async () => {
  const { page, box } = await openNotebook({ a: '1 / 0' });
  await buttonOf(page, 'Hide the session').click();
  await box.waitFor({ state: 'detached' });
  await buttonOf(page, 'Run all').click();
  await page.getByRole('button', { name: /^Fix with/ }).click();
  await expect.poll(() => box.inputValue()).toMatch(/fix/i);
});

test('a page with no link is told what to do, and one that loses Sayso says so until it is back, and still opens its dialogs', async () => {
  const sayso = await startSayso({ files: { 'work.ipynb': notebookText({ a: 'a = 1' }) }, open: 'work.ipynb' });
  const page = await openPage(new URL(sayso.url).origin + new URL(sayso.url).search);
  await page.getByRole('heading', { name: 'Open Sayso from its link' }).waitFor();
  await page.goto(sayso.url);
  await cellOf(page, 'a').waitFor();

  // Nothing has asked for the dialogs' code. Importing what was fetched waits for all that it needs.
  const fetched = await page.waitForFunction(
    () => performance.getEntriesByType('resource').find(({ name }) => /all-dialogs-.*js$/.test(name))?.name,
  );
  await page.evaluate(`import('${await fetched.jsonValue()}').then(() => {})`);
  const sockets = [];
  page.on('websocket', (socket) => sockets.push(socket));
  await sayso.stop();
  await page.getByText('Connection lost.').waitFor();
  const boxOf = (selector) => page.locator(selector).evaluate((element) => element.getBoundingClientRect().toJSON());
  await expect.poll(async () => (await boxOf('.connection-lost')).height).toBeGreaterThan(20);
  expect((await boxOf('.connection-lost')).top).toBeGreaterThanOrEqual(Math.floor((await boxOf('.columns')).bottom));
  await page.keyboard.press('ControlOrMeta+/');
  await page.getByRole('dialog', { name: 'Keyboard shortcuts' }).waitFor();
  await page.keyboard.press('Escape');

  // What goes wrong in a dialog is told above it, and dismissing that leaves the dialog.
  await buttonOf(sessionsOf(page), 'Settings').click();
  await page.getByRole('radio', { name: 'Plan' }).click();
  await buttonOf(page.locator('.toast', { hasText: 'not connected' }), 'Dismiss').click();
  await page.getByRole('dialog', { name: 'Settings' }).getByRole('button', { name: 'Close' }).click();
  await startSayso({ folder: sayso.folder, home: sayso.home, port: sayso.port });
  await page.getByText('Connection lost.').waitFor({ state: 'detached' });
  expect(await cellOf(page, 'a').count()).toBe(1);
  // Each one that failed would make Firefox wait longer.
  expect(sockets).toHaveLength(1);
});
