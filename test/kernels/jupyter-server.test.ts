import { once } from 'node:events';
import { readdirSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { KernelConnection, ServerConnection } from '@jupyterlab/services';
import { expect, onTestFinished, test, vi } from 'vitest';
import { openKernels } from '../../src/kernels/index.ts';
import { connectAgent } from '../support/agent.ts';
import { undoInLaterSayso } from '../support/file-undo.ts';
import { notebookText, savedCells } from '../support/folder.ts';
import { startSayso } from '../support/sayso.ts';
import { connectSocketPage } from '../support/socket-page.ts';
import { FAR_HOST, standInForHub, startProxy } from './hub.ts';
import {
  beginAndWait,
  closedAddress,
  isolateMachine,
  openKernel,
  run,
  runInOtherSayso,
  sharedFolder,
  sharedJupyterServer,
  textOf,
} from './support.ts';

isolateMachine();
const root = sharedFolder();
// As on a JupyterHub, it is not at the top of its host.
const server = sharedJupyterServer(root, '/user/lab');
const options = () => ({ root, jupyterUrl: server.url, jupyterToken: server.token });
const api = (path, method) => fetch(`${server.url}/api/${path}?token=${server.token}`, { method });
const running = async () => (await api('kernels')).json();

test('refuses a wrong token, a closed port and a bad address in one line each', async () => {
  const open = (changes) => openKernels({ ...options(), ...changes });
  await expect(open({ jupyterToken: 'wrong' })).rejects.toThrow(/refused the token.*JUPYTER_TOKEN/);
  await expect(open({ jupyterUrl: await closedAddress() })).rejects.toThrow(/can't be reached \(.*ECONNREFUSED/);
  await expect(open({ jupyterUrl: `${server.url}/elsewhere` })).rejects.toThrow(/HTTP 404/);
  await expect(open({ jupyterUrl: 'localhost:8888' })).rejects.toThrow(/must begin with http/);
  await expect(open({ python: 'embedded' })).rejects.toThrow(/not both/);
});

test('takes the link that Jupyter prints, never shows its token, and ends its kernel at shutdown', async () => {
  const { kernel, kernels } = await openKernel({ root, jupyterUrl: `${server.url}/lab?token=${server.token}` });
  expect(kernel.info).toMatchObject({ origin: 'server', detail: `${server.url}/` });
  expect(JSON.stringify(await kernel.choices())).not.toContain(server.token);
  expect(await textOf(kernel, '1 + 1')).toBe('2');
  expect(await running()).toHaveLength(1);
  await kernels.shutdown();
  expect(await running()).toEqual([]);
});

test("keeps a file's earlier bytes on the server's machine, where a later kernel finds them", async () => {
  await undoInLaterSayso({ folder: root, jupyter: server });
  expect(readdirSync(join(root, '.local/share/sayso/earlier-files'))).not.toEqual([]);
});

test('ends its kernel on the server when Sayso is killed', async () => {
  const sayso = await runInOtherSayso(options(), 'print(1)');
  expect(await running()).toHaveLength(1);
  sayso.kill();
  await expect.poll(running).toEqual([]);
});

/** A tunnel to the server, which can go down, or lose what the server sends without either end knowing. */
async function openTunnel() {
  const lines = [];
  const tunnel = { state: 'up', url: '', cut: () => lines.splice(0).map((line) => line.destroy()) };
  const relay = createServer((near) => {
    if (tunnel.state === 'down') return near.destroy();
    const far = connect(new URL(server.url).port, '127.0.0.1');
    lines.push(near, far);
    near.on('error', () => {}).pipe(far.on('error', () => {}));
    far.on('data', (data) => tunnel.state === 'losing' || near.write(data)).on('end', () => near.end());
  }).listen(0, '127.0.0.1');
  await once(relay, 'listening');
  onTestFinished(() => void relay.close());
  return Object.assign(tunnel, { url: server.url.replace(/:\d+/, `:${relay.address().port}`) });
}

const waitingFor = (name) => `import os, time\nwhile not os.path.exists("${name}"): time.sleep(0.01)\n"ended"`;
const isOnServer = (state) => expect.poll(async () => (await running())[0]).toMatchObject(state);

test('gets the end of a run that finished while the line was down, and sends what was asked meanwhile', async () => {
  const tunnel = await openTunnel();
  const { kernel } = await openKernel({ ...options(), jupyterUrl: tunnel.url });
  const run = await beginAndWait(kernel, `kept = 7\n${waitingFor('go')}`);
  tunnel.state = 'down';
  tunnel.cut();
  await expect
    .poll(() => kernel.info)
    .toMatchObject({ status: 'reconnecting', note: expect.stringMatching(/Reconnecting/) });
  await expect(kernel.interrupt()).rejects.toThrow(/can't be reached/);
  await isOnServer({ connections: 0 });
  writeFileSync(join(root, 'go'), '');
  await isOnServer({ execution_state: 'idle' });
  const next = textOf(kernel, 'kept');
  tunnel.state = 'up';
  expect(await run.done).toMatchObject({ status: 'ok', text: expect.stringMatching(/^begun\n.*broke.*\n'ended'$/) });
  expect(await next).toBe('7');
  expect([kernel.info.status, kernel.info.note]).toEqual(['idle', undefined]);

  const second = await beginAndWait(kernel, waitingFor('go on'));
  tunnel.state = 'losing';
  writeFileSync(join(root, 'go on'), '');
  await isOnServer({ execution_state: 'idle' });
  tunnel.cut();
  tunnel.state = 'up';
  expect(await second.done).toMatchObject({ status: 'aborted', reason: expect.stringMatching(/connection broke/) });
  expect(await textOf(kernel, 'kept')).toBe('7');
});

test('keeps its kernel whatever a hub in trouble answers, and gives it up only at a 404', async () => {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  onTestFinished(() => void vi.useRealTimers());
  const hub = await standInForHub(server.url);
  const { kernel } = await openKernel({ ...options(), jupyterUrl: hub.url });
  await run(kernel, 'kept = 7');
  const [{ id }] = await running();
  const isAskedFor = () => expect.poll(() => hub.refused.splice(0).join()).toContain(`api/kernels/${id}?`);

  // The routine check meets the trouble while the socket still works.
  hub.trouble = 500;
  vi.advanceTimersByTime(15_000);
  await isAskedFor();
  expect(await textOf(kernel, 'kept')).toBe('7');

  for (const trouble of [500, 429, 403, 424, 'nothing']) {
    // Sayso asks for the kernel once a socket has failed to open.
    hub.trouble = trouble === 'nothing' ? 503 : trouble;
    hub.cut();
    await expect.poll(() => kernel.info.note).toContain(trouble === 403 ? 'token' : `HTTP ${hub.trouble}`);
    expect(kernel.info.status).toBe('reconnecting');
    if (trouble === 'nothing') {
      Object.assign(hub, { trouble, refused: [] });
      await isAskedFor();
      hub.cut();
    }
    hub.trouble = undefined;
    expect(await textOf(kernel, 'kept')).toBe('7');
  }

  hub.trouble = 503;
  hub.cut();
  await expect.poll(() => kernel.info.status).toBe('reconnecting');
  await api(`kernels/${id}`, 'DELETE');
  hub.trouble = undefined;
  await expect.poll(() => kernel.info).toMatchObject({ status: 'dead', note: expect.stringContaining('is gone') });
});

test('ends a kernel that a hub would not let it end, when Sayso stops', async () => {
  const hub = await standInForHub(server.url);
  const files = { 'a.ipynb': notebookText({ a: '1' }) };
  const args = ['--mode', 'auto', '--jupyter-url', hub.url];
  const sayso = await startSayso({ files, kernel: '', args, env: { JUPYTER_TOKEN: server.token } });
  await (await connectAgent(sayso)).call('run_cells', { notebookPath: 'a.ipynb', cellIds: ['a'] });
  hub.trouble = 500;
  await (await connectSocketPage(sayso.url)).call('kernel.action', { path: 'a.ipynb', action: 'shutdown' });
  await expect.poll(sayso.log).toMatch(/could not end a kernel.*HTTP 500/);
  hub.trouble = undefined;
  await sayso.stop();
  await expect.poll(running).toEqual([]);
});

test('reaches a server through the proxy that the environment names, also to end the kernel after a kill', async () => {
  const proxy = await startProxy();
  const files = { 'a.ipynb': notebookText({ a: 'print(6 * 7)' }) };
  const args = ['--mode', 'auto', '--jupyter-url', server.url.replace('127.0.0.1', FAR_HOST)];
  const env = { JUPYTER_TOKEN: server.token, http_proxy: proxy.url };
  const sayso = await startSayso({ files, kernel: '', args, env });
  await (await connectAgent(sayso)).call('run_cells', { notebookPath: 'a.ipynb', cellIds: ['a'] });
  await expect.poll(() => savedCells(sayso.folder, 'a.ipynb')[0].text).toBe('42\n');
  await sayso.stop('SIGKILL');
  await expect.poll(running).toEqual([]);
});

test("carries a widget's bytes both ways, and keeps another client's output out of the cell", async () => {
  const { kernel } = await openKernel(options());
  const made = await run(kernel, 'import ipywidgets\nimage = ipywidgets.Image(value=bytes([1, 255]))\nimage');
  const modelId = made.outputs[0].data['application/vnd.jupyter.widget-view+json'].model_id;
  const [sent] = kernel.widgets.models.get(modelId).buffers;
  expect([...Buffer.from(sent.data, 'base64')]).toEqual([1, 255]);
  const buffers = [{ ...sent, data: Buffer.from([3, 0, 254]).toString('base64') }];
  await kernel.tellWidget({
    message: { method: 'update', modelId, state: {}, buffers },
    messageId: 'm',
    rootId: modelId,
  });
  const read = await run(kernel, 'list(bytes(image.value))');

  const serverSettings = ServerConnection.makeSettings({ baseUrl: server.url, token: server.token });
  const other = new KernelConnection({ model: (await running())[0], serverSettings, handleComms: false });
  onTestFinished(() => other.dispose());
  const noticed = new Promise((resolve) => kernel.calledBack.on(resolve));
  await Promise.all([other.requestExecute({ code: 'print("not yours")' }).done, noticed]);
  expect(read.text).toBe('[3, 0, 254]');
});

test("what another client's code or widget changes there, by name or in place, marks its readers stale", async () => {
  const button = 'import ipywidgets\nb = ipywidgets.Button()\nb.on_click(lambda _: ys.append(2))\nprint(b.model_id)';
  const cells = { a: 'x, xs, ys = 1, [1], [1]', button, x: 'print(x)', xs: 'print(xs)', ys: 'print(ys)' };
  const args = ['--mode', 'auto', '--jupyter-url', server.url];
  const files = { 'a.ipynb': notebookText(cells) };
  const agent = await connectAgent(await startSayso({ files, kernel: '', args, env: { JUPYTER_TOKEN: server.token } }));
  const { results } = await agent.call('run_cells', { notebookPath: 'a.ipynb', cellIds: Object.keys(cells) });
  const stale = async () =>
    (await agent.call('get_cells', { notebookPath: 'a.ipynb' })).cells.flatMap(({ id, state }) =>
      state === 'stale' ? id : [],
    );

  const serverSettings = ServerConnection.makeSettings({ baseUrl: server.url, token: server.token });
  const other = new KernelConnection({ model: (await running())[0], serverSettings });
  onTestFinished(() => other.dispose());
  other.requestExecute({ code: 'x = 99' });
  await expect.poll(stale).toEqual(['x']);
  other.requestExecute({ code: 'xs.append(2)' });
  await expect.poll(stale).toEqual(['x', 'xs']);
  const comm = other.createComm('jupyter.widget', results[1].outputSummary.trim());
  comm.send({ method: 'custom', content: { event: 'click' } });
  await expect.poll(stale).toEqual(['x', 'xs', 'ys']);
});

test('re-runs dependents there too, once an agent is allowed to', async () => {
  const files = { 'a.ipynb': notebookText({ a: 'xs = [1]', b: 'xs.append(2)', c: 'print(xs)' }) };
  const args = ['--mode', 'auto', '--jupyter-url', server.url];
  const sayso = await startSayso({ files, kernel: '', args, env: { JUPYTER_TOKEN: server.token } });
  const agent = await connectAgent(sayso);
  for (const cellIds of [['c', 'b'], ['b']]) await agent.call('run_cells', { notebookPath: 'a.ipynb', cellIds });
  await expect
    .poll(() => savedCells(sayso.folder, 'a.ipynb')[2])
    .toMatchObject({ text: '[1, 2]\n', execution_count: 6 });
  expect(await running()).toHaveLength(1);
  expect(JSON.stringify(await agent.call('get_context', {}))).not.toContain(server.token);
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
