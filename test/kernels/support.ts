import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { stripVTControlCharacters } from 'node:util';
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, vi } from 'vitest';
import { root as project, python, pythonEnvironment } from '../../scripts/tools.js';
import { openKernels } from '../../src/kernels/index.ts';
import { tempFolder } from '../support/folder.ts';

/** A folder for all tests of a file or a group. */
export function sharedFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'sayso-')));
  afterAll(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

/** A loopback address at which nothing listens. */
export async function closedAddress() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return `http://127.0.0.1:${port}`;
}

/** Keeps the machine's Pythons, kernels and settings, and the package CDN, away from a file's tests. */
export function isolateMachine() {
  const home = sharedFolder();
  const isolate = async () => {
    vi.unstubAllEnvs();
    for (const name of Object.keys(process.env)) {
      if (/^(JUPYTER|PYENV|PYTHON|IPYTHON|CONDA|VIRTUAL_ENV|XDG|PIP|MAMBA|WORKON|UV_)|_proxy$/i.test(name))
        vi.stubEnv(name, undefined);
    }
    const nowhere = await closedAddress();
    const env = { HOME: home, SAYSO_HOME: home, PATH: join(home, 'bin'), SAYSO_PYODIDE_URL: nowhere };
    for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  };
  beforeAll(isolate);
  beforeEach(isolate);
  return home;
}

/** A notebook's kernel in a folder of `files`, which ends with the test. */
export async function openKernel({ files, root = tempFolder(files), directory = '.', metadata = {}, ...options } = {}) {
  const kernels = await openKernels({ root, ...options });
  onTestFinished(() => kernels.shutdown());
  return { kernel: await kernels.forNotebook({ directory: join(root, directory), metadata }), kernels, root };
}

/** Starts code. `text` is what it has printed so far, and `done` gives the finished run. */
export function begin(kernel, code, onEvent = () => {}) {
  const run = {
    events: [],
    get outputs() {
      return this.events.flatMap((event) => event.output ?? []);
    },
    get text() {
      const textOf = (output) => output.text ?? output.data?.['text/plain'] ?? output.traceback?.join('\n') ?? '';
      return stripVTControlCharacters(this.outputs.map(textOf).join(''));
    },
  };
  const ended = kernel.execute(code, (event) => {
    run.events.push(event);
    onEvent(event);
  });
  run.done = ended.then((result) => Object.assign(run, result));
  return run;
}

export const run = (kernel, code, onEvent) => begin(kernel, code, onEvent).done;
export const textOf = async (kernel, code) => (await run(kernel, code)).text;

/** Starts code that prints "begun" first, and waits for that. */
export async function beginAndWait(kernel, code) {
  const running = begin(kernel, `print("begun", flush=True)\n${code}`);
  await expect.poll(() => running.text).toContain('begun');
  return running;
}

/** A real Jupyter server on `root`, for all tests of a file or a group. Its `url` is there once they run. */
export function sharedJupyterServer(root, base = '') {
  const token = 'test-token';
  const server = { url: '', token, root };
  let child: ChildProcess;
  beforeAll(async () => {
    server.url = (await closedAddress()) + base;
    const { port } = new URL(server.url);
    const options = ['--ip=127.0.0.1', `--port=${port}`, '--allow-root', `--IdentityProvider.token=${token}`];
    const tuning = [
      `--ServerApp.base_url=${base}/`,
      '--ServerApp.allow_remote_access=True',
      '--KernelManager.shutdown_wait_time=1',
      '--ZMQChannelsWebsocketConnection.limit_rate=False',
      '--KernelRestarter.time_to_dead=0.2',
    ];
    const env = { HOME: root, PATH: join(pythonEnvironment, 'bin') };
    child = spawn(python, ['-m', 'jupyter_server', ...options, ...tuning], { cwd: root, env, stdio: 'ignore' });
    await vi.waitFor(() => fetch(`${server.url}/api`), { timeout: 60_000 });
  });
  afterAll(async () => {
    child.kill();
    await once(child, 'exit');
  });
  return server;
}

/** Runs cells from another process, and resolves with the first line that they print. */
export async function runInOtherSayso(options, ...cells) {
  const script = "(await import('vite')).runnerImport('./test/kernels/other-sayso.ts')";
  const child = spawn(process.execPath, ['--input-type=module', '-e', script], {
    cwd: project,
    env: { ...process.env, TASK: JSON.stringify({ options: { root: tempFolder(), ...options }, cells }) },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const kill = () => void child.kill('SIGKILL');
  onTestFinished(kill);
  const [printed] = await once(createInterface(child.stdout), 'line');
  return { printed, kill };
}
