import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { WebSocket } from 'ws';
import manifest from '../../package.json' with { type: 'json' };
import { CLOSE_UNAUTHORIZED } from '../../src/protocol/events.ts';
import { connectAgent } from '../support/agent.ts';
import { notebookText, tempFolder } from '../support/folder.ts';
import { cleanEnvironment, SAYSO, startSayso } from '../support/sayso.ts';

const files = { 'book.ipynb': notebookText({ a: 'a = 1' }) };

function sayso(args, { folder = tempFolder(files), home = tempFolder(), env } = {}) {
  return new Promise((resolve) =>
    execFile(
      process.execPath,
      [SAYSO, ...args],
      { cwd: folder, env: cleanEnvironment(home, env) },
      (error, stdout, stderr) => resolve({ code: error?.code ?? 0, stdout, stderr }),
    ),
  );
}

const keyOf = (url) => new URL(url).hash.replace('#key=', '');
const logIn = (url, key = keyOf(url)) => fetch(new URL('/login', url), { method: 'POST', body: key });

/** Gives the first event's name, or the code that the socket was closed with. */
async function greet(port, credential) {
  const socket = new WebSocket(`ws://127.0.0.1:${port}/socket`);
  await once(socket, 'open');
  socket.send(JSON.stringify({ credential, pageId: 'page' }));
  const [first] = await Promise.race([once(socket, 'message'), once(socket, 'close')]);
  socket.close();
  return typeof first === 'number' ? first : JSON.parse(first).event;
}

describe('a mistake gets one clear line', () => {
  const oneLine = (words) => ({ code: 1, stdout: '', stderr: expect.stringMatching(new RegExp(`^.*${words}.*\\n$`)) });

  test.for([
    ['a missing path', ['nowhere.ipynb'], 'no file or folder at .*nowhere.ipynb'],
    ['an unreadable notebook', ['broken.ipynb'], 'broken.ipynb'],
    ['a file that is no notebook', ['notes.txt'], 'notes.txt'],
    ['a missing Python', ['--python', './no-python'], 'no-python'],
    ['an unknown mode', ['--mode', 'yolo'], 'manual, ask, auto, plan'],
    ['a port that is no number', ['--port', 'eighty'], 'A port is a number'],
    ['an unknown agent', ['connect', 'nobody'], 'claude-code'],
  ])('%s', async ([, args, words]) => {
    const folder = tempFolder({ 'broken.ipynb': '{"cells": [', 'notes.txt': 'hello' });
    expect(await sayso([...args, '--no-open'], { folder })).toEqual(oneLine(words));
  });

  test('a taken port', async () => {
    const { port } = await startSayso();
    expect(await sayso(['--no-open', '--port', String(port)])).toEqual(oneLine(`Port ${port} is already in use`));
  });
});

test('--version and --help answer', async () => {
  expect((await sayso(['--version'])).stdout).toBe(`${manifest.version}\n`);
  expect((await sayso(['--help'])).stdout).toMatch(/--jupyter-url[\s\S]*mcp[\s\S]*connect/);
});

test("the person's credential and an agent's token each open only their own door", async () => {
  const { url, mcp, agentToken, port } = await startSayso({ files });
  const credential = await (await logIn(url)).text();
  const post = async (address, token) =>
    (await fetch(address, { method: 'POST', headers: { Authorization: `Bearer ${token}` }, body: '{}' })).status;

  expect(await greet(port, credential)).toBe('welcome');
  expect(await greet(port, agentToken)).toBe(CLOSE_UNAUTHORIZED);
  expect((await logIn(url, agentToken)).status).toBe(401);
  expect(await post(new URL('/control/visit', url), agentToken)).toBe(401);
  expect([await post(mcp, credential), await post(mcp, keyOf(url)), await post(mcp, '')]).toEqual([401, 401, 401]);
});

test('a request under another name, or from another origin, is turned away', async () => {
  const { port } = await startSayso();
  const status = async (headers) =>
    (await once(get({ host: '127.0.0.1', port, headers, agent: false }), 'response'))[0].resume().statusCode;
  expect(await status({})).toBe(200);
  expect(await status({ Host: `example.org:${port}` })).toBe(403);
  expect(await status({ Origin: 'http://127.0.0.1:1' })).toBe(403);
  const [error] = await once(new WebSocket(`ws://127.0.0.1:${port}/socket`, { origin: 'null' }), 'error');
  expect(error.message).toContain('403');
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

test('a second sayso has the first open the browser, with a link that works once', async () => {
  const bin = tempFolder({ browser: '#!/bin/sh\necho "$1" > "$0.part" && mv "$0.part" "$0.link"\n' });
  chmodSync(join(bin, 'browser'), 0o755);
  const first = await startSayso({ files, env: { BROWSER: join(bin, 'browser') } });

  const { code, stdout } = await sayso(['book.ipynb'], first);
  expect([code, stdout]).toEqual([
    0,
    `Sayso already serves ${first.folder} at http://127.0.0.1:${first.port}/?notebook=book.ipynb\n`,
  ]);
  await expect.poll(() => existsSync(join(bin, 'browser.link'))).toBe(true);
  const link = readFileSync(join(bin, 'browser.link'), 'utf8').trim();
  expect([(await logIn(link)).status, (await logIn(link)).status]).toEqual([200, 401]);
  expect([(await logIn(first.url)).status, (await logIn(first.url)).status]).toEqual([200, 200]);
});

test.for(['Claude Code', 'codex', 'gemini-cli', 'cursor', 'vscode', 'opencode'])(
  'sayso connect %s prints an address and a token that work once Sayso has started',
  async (name) => {
    const place = { folder: tempFolder(files), home: tempFolder() };
    const { stdout } = await sayso(['connect', name], place);
    const [mcp] = /http:\/\/127\.0\.0\.1:\d+\/mcp/.exec(stdout);
    const [, agentToken] = /Bearer ([\w-]+)/.exec(stdout);
    await startSayso(place);
    const agent = await connectAgent({ mcp, agentToken });
    expect((await agent.call('list_workspace')).entries).toMatchObject([{ path: 'book.ipynb', type: 'notebook' }]);
  },
);

test('a notebook in a subfolder goes to the Sayso that serves the folder above', async () => {
  const first = await startSayso({ files: { 'deep/er.ipynb': files['book.ipynb'] } });
  const { stdout } = await sayso(['deep/er.ipynb', '--no-open', '--json'], first);
  expect(JSON.parse(stdout)).toMatchObject({
    url: expect.stringContaining('?notebook=deep%2Fer.ipynb'),
    mcp: first.mcp,
  });
});
