import { once } from 'node:events';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { WebSocket } from 'ws';
import { callParams } from '../../src/protocol/calls.ts';
import { CLOSE_UNAUTHORIZED } from '../../src/protocol/events.ts';
import { buttonOf, setStage, untilAsked } from '../page/stage.ts';
import { connectAgent } from '../support/agent.ts';
import { greet, keyOf, logIn } from '../support/doors.ts';
import { notebookText, savedCells } from '../support/folder.ts';
import { startSayso } from '../support/sayso.ts';

const files = { 'book.ipynb': notebookText({ a: 'a = 1' }) };

test("the person's credential and an agent's token each open only their own door", async () => {
  const { url, mcp, agentToken, port } = await startSayso({ files });
  const credential = await (await logIn(url)).text();
  const post = async (address, token) =>
    (await fetch(address, { method: 'POST', headers: { Authorization: `Bearer ${token}` }, body: '{}' })).status;

  expect(await greet(port, credential)).toBe('welcome');
  for (const opening of ['book.ipynb', 'missing.ipynb', '../outside.ipynb'])
    expect(await greet(port, credential, opening)).toBe('welcome');
  expect(await greet(port, agentToken, 'book.ipynb')).toBe(CLOSE_UNAUTHORIZED);
  expect((await logIn(url, agentToken)).status).toBe(401);
  expect(await post(new URL('/control/visit', url), agentToken)).toBe(401);
  expect([await post(mcp, credential), await post(mcp, keyOf(url)), await post(mcp, '')]).toEqual([401, 401, 401]);
});

test('an agent that knows all about its waiting card still can not answer it, or free itself', async () => {
  const { sayso, page, card, agent } = await setStage();
  let settled = false;
  const waiting = agent.edit('a', 'a = 2').finally(() => {
    settled = true;
  });
  await untilAsked(card, 'Edit a?');
  const { existingProposalId: cardId } = await agent.edit('a', 'a = 3');
  const params = { cardId, version: 1, answer: { kind: 'allow', scope: 'session' }, mode: 'auto' };
  const headers = { Authorization: `Bearer ${sayso.agentToken}` };

  for (const method of Object.keys(callParams)) {
    const asTool = await agent.client.callTool({ name: method, arguments: params }).catch(() => ({ isError: true }));
    expect(asTool.isError).toBe(true);
    const asRoute = await fetch(new URL(`/${method}`, sayso.url), {
      method: 'POST',
      headers,
      body: JSON.stringify(params),
    });
    expect(asRoute.status).toBe(404);
  }
  // Calls that are sent before, or straight behind, a credential that is refused.
  const answer = JSON.stringify({ id: 1, method: 'card.answer', params });
  for (const messages of [[answer], [JSON.stringify({ credential: sayso.agentToken, pageId: 'page' }), answer]]) {
    const socket = new WebSocket(`ws://127.0.0.1:${sayso.port}/socket`, { headers });
    const heard = [];
    socket.on('message', (message) => heard.push(message));
    await once(socket, 'open');
    for (const message of messages) socket.send(message);
    await once(socket, 'close');
    expect(heard).toEqual([]);
  }
  const metadata = { jupyterlite_webmcp: { access: 'write' } };
  for (const extra of [{ mode: 'auto' }, { metadata }, { access: 'write' }]) {
    expect(await agent.call('insert_cell', { source: '1', ...extra })).toMatchObject({ error: 'INVALID_ARGUMENT' });
  }

  expect(settled).toBe(false);
  await buttonOf(page, 'Propose mode').waitFor();
  await buttonOf(card, 'Deny').click();
  expect(await waiting).toMatchObject({ status: 'denied' });
  expect(savedCells(sayso.folder, 'work.ipynb').map(({ source }) => source)).toEqual(['a = 1', 'b = 2', 'c = 3']);
});

test('a request under another name, or from another origin, is turned away at every door', async () => {
  const { port, agentToken } = await startSayso();
  const status = async (method, path, headers) => {
    const options = { host: '127.0.0.1', port, method, path, agent: false };
    const sent = request({ ...options, headers: { Authorization: `Bearer ${agentToken}`, ...headers } }).end();
    return (await once(sent, 'response'))[0].resume().statusCode;
  };
  expect(await status('GET', '/', {})).toBe(200);
  const upgrade = { Connection: 'Upgrade', Upgrade: 'websocket' };
  const doors = [
    ['GET', '/'],
    ['POST', '/login'],
    ['POST', '/mcp'],
    ['OPTIONS', '/mcp'],
    ['GET', '/socket', upgrade],
  ];
  const strangers = [
    ...['example.org', '127.0.0.1.example.org', 'localhost.example.org'].map((name) => ({ Host: `${name}:${port}` })),
    { Host: `example.org:${port}`, Origin: `http://example.org:${port}` },
    ...['null', 'http://127.0.0.1:1', `http://localhost:${port}`, `https://127.0.0.1:${port}`].map((Origin) => ({
      Origin,
    })),
  ];
  for (const [method, path, extra] of doors) {
    for (const stranger of strangers) expect(await status(method, path, { ...extra, ...stranger })).toBe(403);
  }
});

test("no secret reaches a file, a cookie or a kernel's environment, and a page comes back after a restart", async () => {
  const first = await startSayso({ files, open: 'book.ipynb', args: ['--mode', 'auto'] });
  const response = await logIn(first.url);
  const credential = await response.text();
  const agent = await connectAgent(first);
  const { results } = await agent.call('insert_cell', {
    source: 'import os, sys\nprint(dict(os.environ), sys.argv)',
    run: true,
  });
  await first.stop();

  const stored = readdirSync(first.home, { recursive: true }).map((path) => join(first.home, path));
  const everything = [
    results[0].outputSummary,
    ...stored.filter((path) => statSync(path).isFile()).map((path) => readFileSync(path, 'utf8')),
  ].join();
  expect(everything).toContain('PATH');
  for (const secret of [credential, keyOf(first.url), first.agentToken]) expect(everything).not.toContain(secret);
  expect(response.headers.get('set-cookie')).toBeNull();

  const second = await startSayso({ folder: first.folder, home: first.home });
  expect(second.port).toBe(first.port);
  expect(await greet(second.port, credential)).toBe('welcome');
  expect((await logIn(second.url, keyOf(first.url))).status).toBe(401);
});
