import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { cellOf } from '../support/browser.ts';
import { CELLS, edit, run, startChat } from '../support/chat.ts';
import { threadsIn } from '../support/comments.ts';
import { notebookText } from '../support/folder.ts';
import { isRunning } from '../support/processes.ts';
import { failure, partial, use } from '../support/scripted-model.ts';

test('a reply streams in and links to a cell, a message typed meanwhile waits, and a question in a thread goes at once', async () => {
  const { model, page, history, button, type, script, send, ended, turn } = await startChat();
  let finish = () => {};
  const rest = new Promise((resolve) => {
    finish = resolve;
  });
  await send('What does this notebook do?\nBe brief.', partial('It takes a **mean**', rest));
  await history.locator('strong', { hasText: 'mean' }).waitFor();
  await button('What does this notebook do?').waitFor();

  await type('Never mind this');
  await button('Remove from the queue').click();
  await type('And then?');
  await page.getByRole('list', { name: 'Queued' }).getByText('And then?').waitFor();
  expect(model.requests).toHaveLength(1);
  finish(' in [fit](cell:fit).');
  await ended();
  expect(model.lastPrompt()).toContain('And then?');
  expect(JSON.stringify(model.requests)).not.toContain('Never mind');

  await history.getByText('fit', { exact: true }).click();
  await page.getByRole('button', { name: /^Model:/ }).click();
  await page.getByRole('menuitemradio', { name: 'Haiku' }).click();
  await button('Model: Haiku').waitFor();
  await turn('Explain this');
  expect(model.lastPrompt()).toContain('The person has selected fit (cell id fit).');
  expect(model.requests.at(-1).model).toContain('haiku');

  await cellOf(page, 'fit').getByRole('textbox').click();
  await page.keyboard.press('ControlOrMeta+Alt+m');
  await page.getByRole('textbox', { name: 'Comment', exact: true }).fill('Why the mean?');
  script();
  await button('Ask Claude').click();
  await ended();
  await threadsIn(cellOf(page, 'fit')).getByText('Why the mean?').waitFor();
  expect(model.lastPrompt()).toMatch(/jupyter_reply_comment.*\(cell id fit\).*thread "\w{12}".*Why the mean\?/s);
  await history.getByText('Why the mean?', { exact: true }).waitFor();

  await threadsIn(cellOf(page, 'fit')).getByRole('textbox').fill('Well?');
  script();
  await button('Ask Claude').click();
  await ended();
  expect(model.lastPrompt()).toMatch(/sum\(data\).*Reviewer: Why the mean\?.*Well\?/s);
});

test('Claude sees a plot, hears of an edit, and follows Fix to a second notebook, and each link leads to its own', async () => {
  const files = { 'b.ipynb': notebookText({ broken: 'ratio = 1 / 0' }), 'notes.txt': 'one\ntwo\n' };
  const plot = 'import matplotlib.pyplot as plt\nplt.figure(figsize=(90, 2))\nplt.plot([1, 2]);';
  const chat = await startChat({ cells: { ...CELLS, plot }, files, mode: 'auto' });
  const { model, page, history } = chat;
  await chat.turn('Look around', [
    'See [the fit](cell:fit).',
    run('plot'),
    use('jupyter_run_cells', { notebookPath: 'b.ipynb', cellIds: ['broken'] }),
  ]);
  const [image] = model.results()[0].images;
  expect(Buffer.from(image.source.data, 'base64').readUInt32BE(16)).toBeLessThanOrEqual(1568);

  await cellOf(page, 'plot').locator('.cm-content').click();
  await page.keyboard.type(' ');
  await page.getByRole('tab', { name: 'b.ipynb' }).click();
  chat.script(
    use('jupyter_get_cells'),
    edit('broken', 'ratio = 0', 'ratio = 1'),
    use('read_file', { file_path: 'b.ipynb' }),
    use('read_file', { file_path: 'notes.txt', limit: 1 }),
    ['See [the ratio](cell:broken).', use('jupyter_get_outline')],
  );
  await chat.button('Fix with Claude').click();
  await chat.ended();
  const told = JSON.stringify(model.requests.at(-1).messages);
  expect(told).toContain('The message is about ratio (cell id broken).');
  expect(told).toMatch(/The person edited [^"]* \(plot\) in a.ipynb/);
  expect(JSON.parse(model.results()[2].text).notebook.path).toBe('b.ipynb');
  await history.getByText('the fit', { exact: true }).click();
  await cellOf(page, 'fit').waitFor();
  await history.getByText('the ratio', { exact: true }).click();
  await cellOf(page, 'broken').waitFor();

  // What tells the model how to go on is not for the person.
  await chat.step('Read notes.txt').getByRole('button').click();
  await history.getByText('There is more.').waitFor();
  const advice = /Read it again|Use the notebook tools|Go on with offset/g;
  expect(JSON.stringify(model.results()).match(advice)).toHaveLength(3);
  expect(await history.innerText()).toMatch(/had changed since.*b\.ipynb is a notebook\./s);
  expect((await history.innerText()).match(advice)).toBeNull();
});

test('Stop ends a reply, withdraws a card and interrupts Claude’s run, and the chat goes on', async () => {
  const chat = await startChat({ cells: { ...CELLS, slow: 'import time\nprint(6 * 7)\nslow = time.sleep(600)' } });
  const stop = async () => {
    await chat.button('Stop').click();
    await chat.idle();
  };
  await chat.send('Think aloud', partial('Let me see', new Promise(() => {})));
  await chat.history.getByText('Let me see').waitFor();
  await stop();
  await chat.history.getByText('Stopped.').waitFor();

  await chat.send('Edit it', [edit('data', CELLS.data, 'data = []'), run('report')]);
  await chat.asks('Edit data?');
  await stop();
  await chat.step('Edit data').getByText('withdrawn').waitFor();
  expect(await chat.card.count()).toBe(0);

  await chat.send('Run the slow one', run('slow'));
  await chat.answer('Run slow?', 'Run');
  await cellOf(chat.page, 'slow').getByText('42', { exact: true }).waitFor();
  await stop();
  await cellOf(chat.page, 'slow').getByText('KeyboardInterrupt').first().waitFor();

  await chat.turn('Still there?');
  expect(chat.sources().data).toBe(CELLS.data);
});

test('neither selected text that was left out nor a hidden cell reaches the model, by a message, a tool or a notice', async () => {
  const hidden = { source: 'token = "MARKER"\nprint(token)', metadata: { jupyterlite_webmcp: { access: 'none' } } };
  const cells = { note: 'note = "SELECTED"', hidden };
  const chat = await startChat({ cells, files: { 'notes.txt': 'MARK the spot' }, mode: 'auto' });
  const { model, page } = chat;
  const select = async () => {
    await cellOf(page, 'note').locator('.cm-content').click();
    await page.keyboard.press('ControlOrMeta+a');
    await chat.button('Leave out of the message').waitFor();
  };
  let finish = () => {};
  const rest = new Promise((resolve) => {
    finish = resolve;
  });
  await select();
  await chat.button('Leave out of the message').click();
  await chat.send('First', use('jupyter_get_context'), partial('Wait', rest), failure(400, 'invalid_request_error'));
  await chat.history.getByText('Wait').waitFor();
  await chat.type('Queued');
  // What is selected by the time that its turn comes was never shown with it.
  await select();
  finish('.');
  await chat.button('Retry').waitFor();
  chat.script();
  await chat.button('Retry').click();
  await chat.ended();
  expect(model.lastPrompt()).toContain('Queued');
  expect(JSON.stringify(model.requests)).not.toContain('SELECTED');

  await chat.turn('With it');
  expect(model.lastPrompt()).toContain('The selected text:\nnote = "SELECTED"');

  await chat.turn('Look at @a.ipynb now', use('jupyter_get_outline'));
  await cellOf(page, 'hidden').locator('.cm-content').click();
  await page.keyboard.type(' ');
  await page.keyboard.press('ControlOrMeta+Enter');
  await chat.inState('hidden', 'fresh');
  await cellOf(page, 'hidden').locator('.cm-content').click();
  await page.keyboard.press('ControlOrMeta+a');
  await chat.button('Leave out of the message').waitFor();

  await chat.turn('What is in this?', [
    use('jupyter_get_context'),
    use('jupyter_get_cells', { includeOutputs: true }),
    use('jupyter_get_cells', { cellIds: ['hidden'] }),
    use('jupyter_get_variables'),
    use('Read', { file_path: 'a.ipynb' }),
    use('Grep', { pattern: 'MARK', glob: '*' }),
  ]);
  await chat.history.getByText('is hidden from agents').waitFor();
  expect(model.results().at(-2).text).toContain('Use the notebook tools');
  expect(model.results().at(-1).text).toContain('MARK the spot');
  expect(JSON.stringify(model.requests)).not.toContain('MARKER');
});

test('a conversation outlasts a kill and a close, and Claude’s process outlasts neither', async () => {
  const chat = await startChat();
  const { model, page } = chat;
  const goesWith = async (ending) => {
    const [claude] = chat.processes('/claude ');
    expect(isRunning(claude)).toBe(true);
    await ending();
    await expect.poll(() => isRunning(claude)).toBe(false);
  };
  await chat.turn('Remember the walrus', ['Noted.', use('jupyter_get_outline')]);
  await chat.send('Edit it', edit('data', CELLS.data, 'data = []'));
  await chat.asks('Edit data?');
  await goesWith(chat.killAndRestart);

  await page.getByRole('navigation', { name: 'Sessions' }).getByText('Remember the walrus').click();
  await chat.history.getByText('Noted.').waitFor();
  await chat.turn('Go on');
  expect(model.results()[0].text).toContain('report');
  expect(chat.sources()).toEqual(CELLS);

  await goesWith(() => chat.sessionMenu('Close'));
  await chat.button('Reopen').click();
  await chat.turn('Once more');
  expect(model.results()[0].text).toContain('report');

  const transcripts = () => readdirSync(chat.home, { recursive: true }).filter((path) => /agents.*jsonl$/.test(path));
  expect(transcripts()).not.toEqual([]);
  await chat.sessionMenu('Delete');
  await goesWith(() => chat.button('Delete').click());
  await expect.poll(transcripts).toEqual([]);
});
