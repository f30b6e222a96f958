import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CELLS, edit, run, startChat } from '../support/chat.ts';
import { botched, failure, partial, use } from '../support/scripted-model.ts';

test('a missing key and a bad key each lead to Settings, and the key then reaches the model and nothing else', async () => {
  const cells = { probe: 'import os\nprint(str(os.environ).count("typed-"), "in the kernel")' };
  const chat = await startChat({ cells, mode: 'auto', env: { ANTHROPIC_API_KEY: undefined } });
  const { model, page, home } = chat;
  const frames = [];
  page.on('websocket', (socket) => socket.on('framereceived', ({ payload }) => frames.push(payload)));
  await page.reload();
  await page.getByText('Add an API key to chat with Claude').waitFor();
  await page.getByLabel('API key').fill('typed-bad-key');
  await chat.button('Save key').click();
  await page.getByLabel('API key').waitFor({ state: 'detached' });
  await chat.send('Hello there', failure(401, 'authentication_error'));
  await chat.failsWith('did not accept the API key');
  expect(await chat.history.getByText('Trying again').count()).toBe(0);

  const inSettings = async (change) => {
    await chat.button('Settings', chat.history).last().click();
    await change();
    await chat.button('Close', page.getByRole('dialog')).click();
  };
  await inSettings(() => chat.button('Remove key').click());
  await chat.button('Retry').click();
  await chat.failsWith('Claude needs an Anthropic API key.');
  await inSettings(async () => {
    await page.getByLabel('API key').fill('typed-good-key');
    await chat.button('Save key').click();
  });
  await chat.retry();
  expect(model.requests.at(-1).key).toBe('typed-good-key');
  expect(model.lastPrompt()).toContain('Hello there');

  await chat.send('Look for it', run('probe'), use('run_command', { command: 'env' }));
  await chat.answer('Run env?', 'Run');
  await chat.ended();
  expect(model.results()[0].text).toContain('0 in the kernel');
  expect(model.results()[1].text).toContain('PATH=');
  expect(frames).not.toEqual([]);
  expect(JSON.stringify([model.results(), frames, chat.sayso().log()])).not.toMatch(/typed-\w+-key/);
  const holdsKey = (path) =>
    statSync(path, { throwIfNoEntry: false })?.isFile() && readFileSync(path).includes('typed-good-key');
  const stored = readdirSync(home, { recursive: true });
  expect(stored.filter((path) => holdsKey(join(home, path)))).toEqual(['sayso/api-key.json']);
});

test('a rate limit, an overload, a dropped stream and a crash each give a clear line, and Retry goes on', async () => {
  const chat = await startChat({ env: { CLAUDE_CODE_MAX_RETRIES: '1' } });
  const { model, history } = chat;

  await chat.send('First', failure(429, 'rate_limit_error', 'Access returns on 1 February.'));
  await history.getByText('rate limit. Trying again').waitFor();
  await chat.failsWith('rate limit. Access returns on 1 February.');
  await chat.retry();

  await chat.send('Second', failure(529, 'overloaded_error'));
  await chat.failsWith('Claude is overloaded.');
  await chat.retry();

  await chat.turn('Third', partial('The first half'), ['The first half and the rest.', use('jupyter_get_outline')]);
  expect(await history.getByText('The first half').allInnerTexts()).toEqual(['The first half and the rest.']);
  await chat.send('With a card up', [use('run_command', { command: 'ls' }), partial('And', chat.asks('Run ls?'))]);
  await chat.answer('Run ls?', 'Run');
  await chat.ended();
  expect(model.results().at(-1).text).toContain('a.ipynb');
  await chat.send('Fourth', { ...partial('Another half'), lasting: true });
  await chat.failsWith('The connection to Claude was lost.');
  await chat.retry();

  await chat.send('Fifth', [edit('data', CELLS.data, 'data = []'), run('report')]);
  await chat.asks('Edit data?');
  await chat.type('Sixth');
  await chat.button('Remove from the queue').waitFor();
  process.kill(chat.processes('/claude ')[0], 'SIGKILL');
  await chat.failsWith('Claude stopped unexpectedly.');
  await chat.step('Edit data').getByText('withdrawn').waitFor();
  await chat.retry('Back again.');
  expect(JSON.stringify(model.requests.at(-1).messages)).toMatch(/First.*Fifth.*Back again.*Sixth/);
  expect(chat.sources()).toEqual(CELLS);
});

test('a refusal, an empty reply, a conversation that is too long and a kill each say what happened', async () => {
  const chat = await startChat();
  const { model, history } = chat;
  await chat.turn('Remember the walrus', use('jupyter_get_outline'), botched('Half a thought'));
  expect(await history.getByText('Half a thought').count()).toBe(0);

  await chat.send('Second', failure(403, 'permission_error', 'Not offered in your region.'));
  await chat.failsWith('Anthropic refused the request. Not offered in your region.');
  await chat.send('Third', [], []);
  await chat.failsWith('Claude gave an empty reply.');

  await chat.send(
    'Fourth',
    failure(400, 'invalid_request_error', 'prompt is too long: 250000 tokens > 200000 maximum'),
  );
  await chat.failsWith('too long for Claude');
  await chat.button('New session', history).waitFor();
  await chat.retry();
  expect([model.results(), model.lastPrompt()]).toEqual([[], expect.stringMatching(/walrus.*Fourth/s)]);

  await chat.send('Fifth', partial('To begin with', new Promise(() => {})));
  await history.getByText('To begin with').waitFor();
  await chat.type('Sixth');
  await expect.poll(() => JSON.stringify(chat.storedSessions())).toContain('Sixth');
  await chat.killAndRestart();
  await chat.page.getByRole('navigation', { name: 'Sessions' }).getByText('Remember the walrus').click();
  await chat.failsWith('Sayso stopped before this turn ended.');
  await chat.retry('Back again.');
  expect(JSON.stringify(model.requests.at(-1).messages)).toMatch(/Fifth.*Back again.*Sixth/);
  expect(await history.getByText('Half a thought').count()).toBe(0);
});
