// A kernel in an environment behaves as it would in a terminal where that environment is activated.

import { execFileSync } from 'node:child_process';
import { existsSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { python, pythonEnvironment } from '../../scripts/tools.js';
import { activatedEnvironment, searchFolders } from '../../src/kernels/local/environment.ts';
import { tempFolder } from '../support/folder.ts';
import { installKernelspecs, makeEnvironment, serveIndex, siteOf, writeProgram } from './machine.ts';
import { beginAndWait, isolateMachine, openKernel, run, textOf } from './support.ts';

isolateMachine();

const UV = join(pythonEnvironment, 'bin/uv');

/** A machine with a shell, uv, another Python's pip, and an index in reach. */
async function useUv() {
  const tools = tempFolder();
  symlinkSync('/bin/sh', join(tools, 'sh'));
  symlinkSync(UV, join(tools, 'uv'));
  writeProgram(join(tools, 'pip'), 'echo "the wrong pip"');
  const env = { ...(await serveIndex()).env, PATH: tools, UV_PYTHON: python, UV_PYTHON_DOWNLOADS: 'never' };
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
}

test("in a uv project, ipykernel outlasts a sync, and !pip and %pip are the environment's", async () => {
  await useUv();
  const root = tempFolder({ 'pyproject.toml': '[project]\nname = "p"\nversion = "1"\nrequires-python = ">=3.8"\n' });
  execFileSync(UV, ['sync', '--quiet'], { cwd: root });
  const { kernel } = await openKernel({ root });
  const { id } = kernel.info.offer;
  await (await kernel.install(id)).done;
  execFileSync(UV, ['sync', '--quiet', '--offline'], { cwd: root });
  const site = siteOf(join(root, '.venv'));
  expect(existsSync(join(site, 'ipykernel'))).toBe(true);

  await kernel.use(id);
  expect(await textOf(kernel, '!pip show ipykernel')).toContain(`Location: ${site}`);
  expect(await textOf(kernel, '%pip uninstall -y ipykernel')).toContain('Uninstalled 1 package');
  expect(existsSync(join(site, 'ipykernel-7.0.dist-info'))).toBe(false);
});

test('a kernel has the variables that conda keeps for its environment, as they are at each start', async () => {
  const prefix = tempFolder({
    'conda-meta/state': JSON.stringify({ env_vars: { OWN: 'set', BOTH: 'state', DROPPED: '***unset***' } }),
    'etc/conda/env_vars.d/a.json': JSON.stringify({ PACKAGED: 'first', BOTH: 'package', DROPPED: 'package' }),
    'etc/conda/env_vars.d/b.json': JSON.stringify({ PACKAGED: 'second' }),
  });
  const { kernel } = await openKernel({ python: makeEnvironment(prefix) });
  const code = 'import os; print(*map(os.environ.get, ["OWN", "BOTH", "PACKAGED", "DROPPED"]))';
  expect(await textOf(kernel, code)).toBe('set state second None\n');
  writeFileSync(join(prefix, 'conda-meta/state'), JSON.stringify({ env_vars: { OWN: 'changed' } }));
  await kernel.restart();
  expect(await textOf(kernel, code)).toBe('changed package second package\n');
  expect(activatedEnvironment(join(prefix, 'bin/python')).CONDA_DEFAULT_ENV).toBe(prefix);
});

test("on Windows, all of a conda environment's folders of programs and libraries are on PATH", () => {
  const prefix = tempFolder({ 'conda-meta/history': '' });
  const folders = ['', 'Library/mingw-w64/bin', 'Library/usr/bin', 'Library/bin', 'Scripts', 'bin'];
  expect(searchFolders(join(prefix, 'python.exe'), true)).toEqual(folders.map((folder) => join(prefix, folder)));
});

test.each([['python', '-m'], ['-m']])(
  'a kernel behind `uv run %s` is interrupted with no signal from Sayso',
  async (...how) => {
    await useUv();
    const argv = ['uv', 'run', '--no-project', ...how, 'ipykernel_launcher', '-f', '{connection_file}'];
    installKernelspecs({ wrapped: { argv, language: 'python' } });
    const { kernel } = await openKernel({ metadata: { kernelspec: { name: 'wrapped' } } });
    const running = await beginAndWait(kernel, 'import time; kept = 1; time.sleep(600)');
    // Windows has none to send.
    const kill = vi.spyOn(process, 'kill');
    await kernel.interrupt();
    expect((await running.done).ename).toBe('KeyboardInterrupt');
    expect(kill.mock.calls).toEqual([]);
    kill.mockRestore();
    expect((await run(kernel, 'kept')).text).toBe('1');
  },
);
