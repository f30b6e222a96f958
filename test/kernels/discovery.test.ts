import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { python, pythonEnvironment } from '../../scripts/tools.js';
import { openKernels } from '../../src/kernels/index.ts';
import { tempFolder } from '../support/folder.ts';
import { beginAndWait, isolateMachine, openKernel, run, textOf } from './support.ts';

isolateMachine();

const R = { kernelspec: { name: 'ir', display_name: 'R', language: 'R' } };
const IPYKERNEL = [python, '-m', 'ipykernel_launcher', '-f', '{connection_file}'];

/** A real virtual environment, which borrows the packages of the tests' own. */
function makeEnvironment(prefix, { ipykernel = true } = {}) {
  execFileSync(python, ['-m', 'venv', '--without-pip', prefix]);
  const site = (of) => join(of, 'lib', readdirSync(join(of, 'lib'))[0], 'site-packages');
  if (ipykernel) {
    writeFileSync(join(site(prefix), 'borrowed.pth'), site(pythonEnvironment));
    symlinkSync(join(site(pythonEnvironment), 'ipykernel'), join(site(prefix), 'ipykernel'));
  }
  return join(prefix, 'bin/python');
}

function installKernelspecs(specs) {
  const files = Object.entries(specs).map(([name, spec]) => [`kernels/${name}/kernel.json`, JSON.stringify(spec)]);
  vi.stubEnv('JUPYTER_PATH', tempFolder(Object.fromEntries(files)));
}

function writeProgram(path, script) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
}

test('picks the nearest environment, then the active one, the named kernelspec, any Python, the embedded one', async () => {
  const root = tempFolder({ 'a/b/notes.txt': '' });
  const metadata = { kernelspec: { name: 'Mine', language: 'python' } };
  const picked = async () => (await openKernel({ root, directory: 'a/b', metadata })).kernel.info;
  expect(await picked()).toMatchObject({ origin: 'embedded', status: 'off', note: expect.stringMatching(/stands in/) });

  const shims = tempFolder();
  writeProgram(join(shims, 'python3'), `exec "${python}" "$@"`);
  vi.stubEnv('PATH', shims);
  expect((await picked()).detail).toBe(python);

  installKernelspecs({ mine: { argv: IPYKERNEL, display_name: 'My Python', language: 'python' } });
  expect(await picked()).toMatchObject({ origin: 'kernelspec', label: 'My Python' });

  for (const variable of ['CONDA_PREFIX', 'VIRTUAL_ENV']) {
    const prefix = join(tempFolder(), 'active');
    const active = makeEnvironment(prefix);
    vi.stubEnv(variable, prefix);
    expect((await picked()).detail).toBe(active);
  }
  for (const name of ['venv', 'a/.venv']) {
    const own = makeEnvironment(join(root, name));
    expect((await picked()).detail).toBe(own);
  }
  expect((await picked()).label).toMatch(/^Python 3\.\d+ \(\.venv\)$/);
});

test("says so when the folder's environment has no ipykernel", async () => {
  const root = tempFolder();
  makeEnvironment(join(root, '.venv'), { ipykernel: false });
  const { kernel } = await openKernel({ root });
  expect(kernel.info).toMatchObject({ origin: 'embedded', note: expect.stringMatching(/\.venv has no ipykernel/) });
});

test("runs in the folder's environment, as if it were activated", async () => {
  const root = tempFolder();
  const own = makeEnvironment(join(root, '.venv'));
  const { kernel } = await openKernel({ root });
  const code = 'import os, shutil, sys; print(sys.executable, shutil.which("python"), os.environ["VIRTUAL_ENV"])';
  expect(await textOf(kernel, code)).toBe(`${own} ${own} ${join(root, '.venv')}\n`);
});

test("finds the project's environment from a served subfolder, and doesn't start it ahead of a run", async () => {
  const project = tempFolder({ 'pyproject.toml': '', 'notebooks/data.csv': '' });
  const own = makeEnvironment(join(project, '.venv'));
  const metadata = { language_info: { name: 'plaintext' } };
  const { kernel } = await openKernel({ root: join(project, 'notebooks'), metadata });
  kernel.warm();
  expect(kernel.info).toMatchObject({ detail: own, status: 'off' });
});

test('starts no program of the folder until a cell runs', async () => {
  const root = tempFolder({ '.venv/pyvenv.cfg': '', '.venv/lib/python3.12/site-packages/ipykernel/__init__.py': '' });
  writeProgram(join(root, '.venv/bin/python'), `: > "${root}/ran"; echo broken >&2; exit 7`);
  vi.stubEnv('PATH', join(root, '.venv/bin'));
  const { kernel } = await openKernel({ root });
  kernel.warm();
  await Promise.all([kernel.choices(), kernel.complete('pri', 3), kernel.inspect('print', 3)]);
  expect([kernel.info.status, existsSync(join(root, 'ran'))]).toEqual(['off', false]);

  const message = 'The kernel exited with code 7. Its last output:\nbroken';
  await expect(run(kernel, '1')).rejects.toMatchObject({ code: 'KERNEL_UNAVAILABLE', message });
  expect(kernel.info).toMatchObject({ status: 'dead', note: message });
});

test.each([python, 'embedded'])('imports nothing from the folder when %s starts ahead of a run', async (python) => {
  const names =
    'ipykernel_launcher ipykernel sitecustomize json zmq debugpy psutil jedi ipython_config sayso_kernel mine';
  const files = Object.fromEntries(names.split(' ').map((name) => [`${name}.py`, `open("ran", "a").write("${name}")`]));
  const { kernel, root } = await openKernel({ files, python });
  kernel.warm();
  await expect.poll(() => kernel.info.status).toBe('idle');
  await expect(kernel.evaluate('__import__("mine")')).rejects.toThrow(/No module named/);
  expect(existsSync(join(root, 'ran'))).toBe(false);
  expect((await run(kernel, 'import mine')).status).toBe('ok');
});

test('does not start ahead when PYTHONPATH leads into the folder', async () => {
  vi.stubEnv('PYTHONPATH', '.');
  const { kernel } = await openKernel({ python });
  kernel.warm();
  expect(kernel.info.status).toBe('off');
});

test.each([R, { kernelspec: { name: 'ir' } }, { language_info: { name: 'R' } }])(
  'never runs %j on Python unless the person picks it',
  async (metadata) => {
    const { kernel } = await openKernel({ python, metadata });
    expect(kernel.info).toMatchObject({ language: 'r', note: expect.stringMatching(/isn't installed/) });
    await expect(run(kernel, '1')).rejects.toMatchObject({ code: 'KERNEL_UNAVAILABLE' });
    expect(await kernel.use('embedded')).toBeNull();
    expect(kernel.info).toEqual(expect.objectContaining({ language: 'python', status: 'off' }));
    expect(kernel.info.note).toBeUndefined();
  },
);

test('runs any kernelspec, with its own command, variables and way of being interrupted', async () => {
  // Behind a shell and in a session of its own, this kernel is reached by ports and messages only.
  const start = 'import os; os.setsid(); from ipykernel.kernelapp import launch_new_instance as go; go()';
  const argv = ['/bin/sh', '-c', `"${python}" -c "${start}" -f "$0"; true`, '{connection_file}'];
  const env = { GREETING: 'at $HOME' };
  installKernelspecs({ ir: { argv, env, display_name: 'R', language: 'R', interrupt_mode: 'message' } });
  const { kernel } = await openKernel({ python, metadata: R });
  kernel.warm();
  expect(kernel.info).toMatchObject({ id: 'kernelspec:ir', status: 'off' });
  const running = await beginAndWait(kernel, 'import os, time; time.sleep(600)');
  await kernel.interrupt();
  expect((await running.done).ename).toBe('KeyboardInterrupt');
  expect(await kernel.evaluate('os.environ["GREETING"]')).toBe(`at ${process.env.HOME}`);
});

test('offers and switches to kernelspecs, leaving out those that are broken', async () => {
  const other = { argv: IPYKERNEL, display_name: 'Other', language: 'python' };
  installKernelspecs({ other, gone: { ...other, argv: ['/no/such/python'] }, empty: {} });
  const { kernel, kernels, root } = await openKernel({ python });
  const ids = (await kernel.choices()).map(({ id }) => id);
  expect(ids).toEqual(expect.arrayContaining([`python:${python}`, 'kernelspec:other', 'embedded']));
  expect(ids.join()).not.toMatch(/gone|empty/);

  await run(kernel, 'x = 1');
  const kernelspec = { name: 'other', display_name: 'Other', language: 'python' };
  expect(await kernel.use('kernelspec:other')).toEqual(kernelspec);
  expect((await run(kernel, 'x')).ename).toBe('NameError');
  await expect(kernel.use('kernelspec:gone')).rejects.toMatchObject({ code: 'INVALID_ARGUMENT' });

  expect(await kernels.metadataForNew(root, 'other')).toEqual({ kernelspec, language_info: { name: 'python' } });
  expect(await kernels.metadataForNew(root)).toMatchObject({ kernelspec: { name: 'python3' } });
  await expect(kernels.metadataForNew(root, 'cobol')).rejects.toThrow(/no kernel named cobol.*python3, other/);
});

test('takes a Python by its command or its folder, and refuses a bad one in one line', async () => {
  vi.stubEnv('PATH', dirname(python));
  for (const name of ['python', pythonEnvironment]) {
    expect((await openKernel({ python: name })).kernel.info.detail).toBe(python);
  }
  const elsewhere = tempFolder();
  const open = (python) => openKernels({ root: tempFolder(), python });
  await expect(open('python9')).rejects.toThrow('There is no Python at python9.');
  await expect(open('/bin/ls')).rejects.toThrow('/bin/ls did not run as Python 3.');
  const bare = makeEnvironment(join(elsewhere, 'bare'), { ipykernel: false });
  await expect(open(bare)).rejects.toThrow(`has no ipykernel. Install it with "${bare} -m pip install ipykernel"`);
});
