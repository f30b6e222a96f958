import { once } from 'node:events';
import { chmodSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { afterEach, expect, test, vi } from 'vitest';
import { tempFolder } from '../../test/support/folder.ts';

afterEach(() => vi.unstubAllEnvs());

/** The modules as they are on this system, or on Windows as far as Linux can stand in for it. */
async function load({ windows }) {
  vi.resetModules();
  vi.doMock('./environment.ts', () => ({ windows }));
  const { AgentProcess } = await import('../agents/agent-process.ts');
  return { AgentProcess, ...(await import('./programs.ts')), ...(await import('./process-group.ts')) };
}

/** Each prints its own name, unless it is given a script. */
function programs(names, script = undefined) {
  const folder = tempFolder(Object.fromEntries(names.map((name) => [name, `#!/bin/sh\n${script ?? `echo ${name}`}`])));
  for (const name of names) chmodSync(join(folder, name), 0o755);
  return folder;
}

test('no program is looked for in the folder that it starts in, whatever PATH says', async () => {
  const { AgentProcess, spawnGroup, spawnWatched } = await load({ windows: false });
  const top = programs(['served/gemini', 'served/bin/gemini', 'served/only-here', 'installed/gemini']);
  const options = { cwd: join(top, 'served'), env: { PATH: ['', '.', 'bin', join(top, 'installed')].join(delimiter) } };
  const agent = new AgentProcess('gemini --acp', [], { ...options, shell: true }).child;
  const started = [agent, spawnGroup('gemini', [], options), spawnWatched('gemini', [], options)];
  expect(await Promise.all(started.map(({ stdout }) => text(stdout)))).toEqual(Array(3).fill('installed/gemini\n'));
  expect(await once(spawnGroup('only-here', [], options), 'error')).toMatchObject([{ code: 'ENOENT' }]);
});

test('on Windows, a name is found only on Path, and the shell is told not to look in its own folder', async () => {
  const { locateProgram, withSafeLookup } = await load({ windows: true });
  const top = programs(['tools/uv', 'tools/uv.exe']);
  const env = { Path: ['.', `"${join(top, 'tools')}"`].join(delimiter) };
  expect(locateProgram('uv', env)).toBe(join(top, 'tools/uv.exe'));
  expect(withSafeLookup(env)).toEqual({ PATH: join(top, 'tools'), NoDefaultCurrentDirectoryInExePath: '1' });
});

test('on Windows, bash is that of Git, which is not on Path', async () => {
  const { locateProgram } = await load({ windows: true });
  const top = programs(['System32/bash.exe', 'Git/cmd/git.exe', 'Git/mingw64/bin/git.exe', 'Git/bin/bash.exe']);
  const list = (...folders) => ['System32', ...folders].map((folder) => join(top, folder)).join(delimiter);
  for (const env of [{ Path: list('Git/cmd') }, { Path: list('Git/mingw64/bin') }, { Path: list(), ProgramFiles: top }])
    expect(locateProgram('bash', env)).toBe(join(top, 'Git/bin/bash.exe'));
  expect(locateProgram('bash', { Path: list() })).toBe(join(top, 'System32/bash.exe'));
});

test('on Windows, ending a program ends all that it started', async () => {
  const { signalGroup, spawnGroup } = await load({ windows: true });
  const system = programs(['System32/taskkill.exe'], 'echo "$@" > "$0.log"; kill "$2"');
  vi.stubEnv('SystemRoot', system);
  const child = spawnGroup('/bin/cat', [], {});
  signalGroup(child);
  await once(child, 'exit');
  expect(readFileSync(join(system, 'System32/taskkill.exe.log'), 'utf8')).toBe(`/pid ${child.pid} /t /f\n`);
});
