import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { connectAgent } from '../support/agent.ts';
import { runCommand } from '../support/command.ts';
import { logIn } from '../support/doors.ts';
import { notebookText, tempFolder } from '../support/folder.ts';
import { SAYSO, startSayso } from '../support/sayso.ts';

const files = { 'book.ipynb': notebookText({ a: 'a = 1' }) };

function sayso(args, { folder = tempFolder(files), home = tempFolder(), env } = {}) {
  return runCommand(args, { folder, home, env });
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

test('the built command runs by itself, as it must after npm link and a new build', () => {
  expect(execFileSync(SAYSO, ['--version'], { encoding: 'utf8' })).toMatch(/^\d+\./);
});

test('--version and --help answer', async () => {
  expect((await sayso(['--version'])).stdout).toBe(`${manifest.version}\n`);
  expect((await sayso(['--help'])).stdout).toMatch(/--jupyter-url[\s\S]*mcp[\s\S]*connect/);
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
