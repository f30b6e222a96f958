import { dirname, join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { python, pythonEnvironment } from '../../scripts/tools.js';
import { openKernels } from '../../src/kernels/index.ts';
import { tempFolder } from '../support/folder.ts';
import { IPYKERNEL, installKernelspecs, makeEnvironment, writeProgram } from './machine.ts';
import { beginAndWait, isolateMachine, openKernel, run, textOf } from './support.ts';

isolateMachine();

const R = { kernelspec: { name: 'ir', display_name: 'R', language: 'R' } };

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
  const bare = makeEnvironment(join(root, '.venv'), { ipykernel: false });
  const { kernel } = await openKernel({ root });
  expect(kernel.info).toMatchObject({ origin: 'embedded', note: expect.stringMatching(/\(\.venv\) has no ipykernel/) });
  expect(kernel.info.offer).toMatchObject({ detail: bare, install: expect.stringContaining('install ipykernel') });
  expect(await kernel.choices()).toContainEqual(kernel.info.offer);
  await expect(kernel.use(kernel.info.offer.id)).rejects.toThrow('has no ipykernel');
});

test("lists conda's environments and their kernelspecs, and runs their activation scripts", async () => {
  const spec = { argv: ['R', '{connection_file}'], display_name: 'R', language: 'R' };
  const conda = tempFolder({
    'envs/geo/conda-meta/history': '',
    'envs/geo/etc/conda/activate.d/gdal.sh': 'set -- spoiled; export GDAL_DATA="$CONDA_PREFIX/share/gdal"',
    'envs/bare/conda-meta/history': '',
    'envs/stats/conda-meta/history': '',
    'envs/stats/share/jupyter/kernels/ir/kernel.json': JSON.stringify(spec),
  });
  const geo = makeEnvironment(join(conda, 'envs/geo'));
  makeEnvironment(join(conda, 'envs/bare'), { ipykernel: false });
  for (const program of ['envs/stats/bin/R', 'bin/micromamba']) writeProgram(join(conda, program), '');
  vi.stubEnv('MAMBA_ROOT_PREFIX', conda);
  vi.stubEnv('MAMBA_EXE', join(conda, 'bin/micromamba'));
  const { kernel } = await openKernel();
  expect((await kernel.choices()).map(({ label, install }) => [label.replace(/ 3\.\d+/, ''), install])).toEqual([
    ['R', undefined],
    ['Python (bare)', `micromamba install --yes --prefix ${conda}/envs/bare ipykernel`],
    ['Python (geo)', undefined],
    ['Python (embedded)', undefined],
  ]);
  expect(kernel.info.detail).toBe(geo);
  expect(await textOf(kernel, 'import os; print(os.environ["GDAL_DATA"])')).toBe(`${conda}/envs/geo/share/gdal\n`);
});

test("runs in the folder's environment, as if it were activated", async () => {
  const root = tempFolder();
  const own = makeEnvironment(join(root, '.venv'));
  const { kernel } = await openKernel({ root });
  const code = 'import os, shutil, sys; print(sys.executable, shutil.which("python"), os.environ["VIRTUAL_ENV"])';
  expect(await textOf(kernel, code)).toBe(`${own} ${own} ${join(root, '.venv')}\n`);
  // What ipywidgets 7 needs to keep two views of a widget in step.
  expect(await kernel.evaluate('os.environ["JUPYTER_WIDGETS_ECHO"]')).toBe('1');
});

test("finds the project's environment from a served subfolder, and doesn't start it ahead of a run", async () => {
  const project = tempFolder({ 'pyproject.toml': '', 'notebooks/data.csv': '' });
  const own = makeEnvironment(join(project, '.venv'));
  const metadata = { language_info: { name: 'plaintext' } };
  const { kernel } = await openKernel({ root: join(project, 'notebooks'), metadata });
  kernel.warm();
  expect(kernel.info).toMatchObject({ detail: own, status: 'off' });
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

  expect(await kernels.metadataForNew(root, 'other')).toMatchObject({ kernelspec, language_info: { name: 'python' } });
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
  await expect(open(bare)).rejects.toThrow(
    `has no ipykernel. Install it with "uv pip install --python ${bare} ipykernel"`,
  );
});
