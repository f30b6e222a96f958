import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { connectAgent } from '../support/agent.ts';
import { notebookText, tempFolder } from '../support/folder.ts';
import { cleanEnvironment, PYTHON, SAYSO, startSayso } from '../support/sayso.ts';
import { connectSocketPage } from '../support/socket-page.ts';
import { expectMalformedInputsRefused } from './malformed.ts';
import { NEWEST, openBook, overRelay, overStdio, setUp, withOlderSdk } from './support.ts';

const files = { 'book.ipynb': notebookText({ a: 'a = 1' }) };

const withToken = (sayso, name) => setUp(sayso, 'cursor', '--name', name);
const TRANSPORTS = [
  ['HTTP', '2026-07-28', (sayso, name) => connectAgent(withToken(sayso, name), name, NEWEST)],
  ['HTTP', '2025-11-25', (sayso, name) => withOlderSdk(withToken(sayso, name), name)],
  ['stdio', '2026-07-28', (sayso, name) => overStdio(sayso, name, NEWEST)],
  ['stdio', '2025-11-25', overStdio],
  ['the relay', '2026-07-28', (sayso, name) => overRelay(sayso, name, NEWEST)],
];

test.for(TRANSPORTS)(
  'over %s in %s, a card holds the call, and goes when the call is cancelled, the client leaves or it is revoked',
  async ([, revision, connect]) => {
    const { sayso, card, button, history, sessions, revoke } = await openBook({ a: 'a = 1' });
    const agent = await connect(sayso, 'Robin');
    expect(agent.client.getNegotiatedProtocolVersion()).toBe(revision);
    await agent.client.listTools();
    await sessions.getByRole('button', { name: /Robin/ }).waitFor();

    const denied = agent.client.callTool({ name: 'jupyter_run_cells', arguments: { cellIds: ['a'] } });
    await button('Deny', card).click();
    expect((await denied).isError).toBeUndefined();
    expect(JSON.parse((await denied).content[0].text)).toMatchObject({ status: 'denied', reason: null });
    await card.waitFor({ state: 'detached' });

    const cancel = new AbortController();
    for (const [options, end] of [
      [{ signal: cancel.signal }, () => cancel.abort()],
      [{}, () => agent.client.close()],
    ]) {
      const failed = expect(agent.call('run_cells', { cellIds: ['a'] }, options)).rejects.toThrow();
      await card.waitFor();
      await end();
      await failed;
      await card.waitFor({ state: 'detached' });
    }
    await expect.poll(() => history.getByText('withdrawn', { exact: true }).count()).toBe(2);

    const other = await connect(sayso, 'Sam');
    const waiting = other.edit('a', 'a = 2');
    await sessions.getByRole('img', { name: 'Waiting' }).waitFor();
    await revoke('Sam');
    const told = { error: 'ABORTED', message: expect.stringContaining('revoked') };
    expect([await waiting, await other.call('get_cells')]).toMatchObject([told, told]);
    await sessions.getByRole('img', { name: 'Waiting' }).waitFor({ state: 'detached' });
  },
);

test('on every transport, a malformed input of any tool is refused by its name, and changes nothing', async () => {
  const sayso = await startSayso({ files, open: 'book.ipynb', args: ['--mode', 'auto'] });
  for (const [, , connect] of TRANSPORTS) {
    const agent = await connect(sayso, 'Robin');
    await expectMalformedInputsRefused(agent, ['{"cellId": "a"}', ['a']]);
    const noInput = await agent.client.callTool({ name: 'jupyter_get_context', arguments: null });
    expect(noInput.structuredContent.notebook.path).toBe('book.ipynb');
    await expect(agent.call('set_mode')).rejects.toMatchObject({ code: -32602 });
  }
  expect(readdirSync(sayso.folder)).toEqual(['book.ipynb']);
  expect(readFileSync(join(sayso.folder, 'book.ipynb'), 'utf8')).toBe(files['book.ipynb']);
});

test('Ctrl-C answers each waiting call, and a client with a token goes on after the restart', async () => {
  const sayso = await startSayso({ files, open: 'book.ipynb' });
  const page = await connectSocketPage(sayso.url);
  const ways = [...TRANSPORTS, ['the relay', '2025-11-25', overRelay]];
  const agents = await Promise.all(ways.map(([way, revision, connect]) => connect(sayso, `${way} ${revision}`)));
  const waiting = agents.map((agent) => agent.call('insert_cell', { notebookPath: 'book.ipynb', source: '' }));
  await expect.poll(() => page.latest.sessions.map(({ activity }) => activity)).toEqual(ways.map(() => 'waiting'));
  await sayso.stop('SIGINT');
  const told = { error: 'ABORTED', message: expect.stringContaining('Sayso is stopping') };
  expect(await Promise.all(waiting)).toEqual(ways.map(() => told));

  await startSayso({ folder: sayso.folder, home: sayso.home });
  for (const agent of agents.filter((_, index) => ways[index][0] !== 'stdio'))
    expect((await agent.call('get_cells', { notebookPath: 'book.ipynb' })).cells).toHaveLength(1);
});

test('a request past the limit is refused with the limit, over HTTP and stdio', async () => {
  const sayso = await startSayso({ files });
  const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'ping', params: { filler: 'x'.repeat(17 * 2 ** 20) } });
  const refusal = { error: { message: 'A request may have 16 MB at most.' } };

  const response = await fetch(sayso.mcp, {
    method: 'POST',
    headers: { Authorization: `Bearer ${sayso.agentToken}` },
    body,
  });
  expect([response.status, await response.json()]).toMatchObject([413, refusal]);

  const pipe = spawn(process.execPath, [SAYSO, 'mcp', sayso.folder], { env: cleanEnvironment(sayso.home) });
  onTestFinished(() => pipe.kill());
  pipe.stdin.on('error', () => undefined).write(`${body}\n`);
  const [reply, [exitCode]] = await Promise.all([text(pipe.stdout), once(pipe, 'exit')]);
  expect([JSON.parse(reply), exitCode]).toMatchObject([refusal, 1]);
});

test('two sayso mcp that start together share one server, which outlives the first', async () => {
  const place = { folder: tempFolder(files), home: tempFolder() };
  const running = () => {
    const folders = join(place.home, 'sayso/folders');
    return JSON.parse(readFileSync(join(folders, readdirSync(folders)[0], 'server.json'), 'utf8')).running;
  };
  onTestFinished(async () => {
    process.kill(running().pid);
    await expect.poll(running).toBeNull();
  });
  const args = ['--no-open', '--mode', 'auto', '--python', PYTHON];
  const [first, second] = await Promise.all(['First', 'Second'].map((name) => overStdio(place, name, {}, args)));
  await first.call('open_notebook', { path: 'book.ipynb' });
  await first.edit('a', 'a = 41', { run: true });
  await first.client.close();

  const { results } = await second.call('insert_cell', { notebookPath: 'book.ipynb', source: 'a + 1', run: true });
  expect(results).toMatchObject([{ outputSummary: '42' }]);
});
