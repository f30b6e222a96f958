import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openKernels } from '../../src/kernels/index.ts';
import {
  beginAndWait,
  closedAddress,
  isolateMachine,
  openKernel,
  runInOtherSayso,
  sharedFolder,
  sharedJupyterServer,
  textOf,
} from './support.ts';

isolateMachine();
const root = sharedFolder();
const server = sharedJupyterServer(root);
const options = () => ({ root, jupyterUrl: server.url, jupyterToken: server.token });
const api = (path, method) => fetch(`${server.url}/api/${path}?token=${server.token}`, { method });
const running = async () => (await api('kernels')).json();

test('refuses a wrong token, a closed port and a bad address in one line each', async () => {
  const open = (changes) => openKernels({ ...options(), ...changes });
  await expect(open({ jupyterToken: 'wrong' })).rejects.toThrow(/refused the request.*JUPYTER_TOKEN/);
  await expect(open({ jupyterUrl: await closedAddress() })).rejects.toThrow(/can't be reached \(.*ECONNREFUSED/);
  await expect(open({ jupyterUrl: `${server.url}/elsewhere` })).rejects.toThrow(/HTTP 404/);
  await expect(open({ jupyterUrl: 'localhost:8888' })).rejects.toThrow(/must begin with http/);
  await expect(open({ python: 'embedded' })).rejects.toThrow(/not both/);
});

test('takes the link that Jupyter prints, never shows its token, and ends its kernel at shutdown', async () => {
  const { kernel, kernels } = await openKernel({ root, jupyterUrl: `${server.url}/lab?token=${server.token}` });
  expect(await kernel.choices()).toMatchObject([{ id: 'server:python3', origin: 'server', detail: `${server.url}/` }]);
  expect(await textOf(kernel, '1 + 1')).toBe('2');
  expect(await running()).toHaveLength(1);
  await kernels.shutdown();
  expect(await running()).toEqual([]);
});

test('ends its kernel on the server when Sayso is killed', async () => {
  const sayso = await runInOtherSayso(options(), 'print(1)');
  expect(await running()).toHaveLength(1);
  sayso.kill();
  await expect.poll(running).toEqual([]);
});

test('goes on with a run after the line to the server breaks', async () => {
  const lines = [];
  const relay = createServer((near) => {
    const far = connect(new URL(server.url).port, '127.0.0.1');
    lines.push(near, far);
    near
      .on('error', () => {})
      .pipe(far.on('error', () => {}))
      .pipe(near);
  }).listen(0, '127.0.0.1');
  await once(relay, 'listening');
  onTestFinished(() => void relay.close());
  const { kernel } = await openKernel({ ...options(), jupyterUrl: `http://127.0.0.1:${relay.address().port}` });

  const run = await beginAndWait(kernel, 'import os, time\nwhile not os.path.exists("go"): time.sleep(0.01)\n"ended"');
  const broken = lines.splice(0);
  for (const line of broken) line.destroy();
  await expect.poll(async () => lines.length > 1 && (await running())[0].connections).toBe(1);
  writeFileSync(join(root, 'go'), '');
  expect(await run.done).toMatchObject({ status: 'ok', text: "begun\n'ended'" });
});

test('aborts a run when someone else ends the kernel', async () => {
  const { kernel } = await openKernel(options());
  const run = await beginAndWait(
    kernel,
    'import signal, time; signal.signal(signal.SIGINT, lambda *_: None); time.sleep(600)',
  );
  await api(`kernels/${(await running())[0].id}`, 'DELETE');
  expect(await run.done).toMatchObject({ status: 'aborted', reason: expect.stringMatching(/Jupyter server/) });
});
