import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { root } from '../../scripts/tools.js';
import { connectLocal } from '../../src/kernels/local/transport.ts';
import { KernelClient } from '../../src/kernels/protocol/client.ts';
import { connectAgent } from '../support/agent.ts';
import { notebookText, savedCells, tempFolder } from '../support/folder.ts';
import { startSayso } from '../support/sayso.ts';
import { openWorkspace, printed, run as runCell } from '../support/workspace.ts';
import { installKernelspecs } from './machine.ts';
import { begin, isolateMachine, openKernel, run } from './support.ts';

isolateMachine();

const metadata = { kernelspec: { name: 'deno', display_name: 'Deno', language: 'typescript' } };
const files = { 'n.ipynb': notebookText({ a: 'let n: number = 2', b: 'console.log(String(n * 21))' }, metadata) };

// What `deno jupyter --install` writes.
const builds = join(root, 'test/node_modules/@deno');
const argv = [join(builds, readdirSync(builds)[0], 'deno'), 'jupyter', '--kernel', '--conn', '{connection_file}'];
const env = { DENO_NO_UPDATE_CHECK: '1', NO_COLOR: '1' };
const installDeno = () => installKernelspecs({ deno: { ...metadata.kernelspec, argv, env } });

test('a kernel in another language runs, draws, fails, completes, is interrupted and restarts', async () => {
  installDeno();
  const { kernel } = await openKernel({ metadata });
  // Deno may say that it is idle before it has sent a cell's value.
  const expectAnswer = async (code) => {
    const answered = await run(kernel, code);
    await expect.poll(() => answered.text).toBe('42');
  };
  await expectAnswer('const measure: number = 6 * 7; measure');
  const picture = await run(kernel, 'Deno.jupyter.svg`<svg xmlns="http://www.w3.org/2000/svg"/>`');
  await expect.poll(() => picture.outputs[0]?.data['image/svg+xml']).toContain('<svg');
  expect(await run(kernel, 'throw new RangeError("far")')).toMatchObject({ status: 'error', ename: 'RangeError' });
  expect(await kernel.complete('1 + measu', 9)).toEqual({ from: 4, to: 9, matches: [{ text: 'measure' }] });

  const endless = begin(kernel, 'while (true) {}');
  await kernel.interrupt();
  expect((await endless.done).status).not.toBe('ok');
  await expectAnswer('measure');
  await kernel.restart();
  expect((await run(kernel, 'measure')).ename).toBe('ReferenceError');
});

test('an interrupt that it drops is sent again', async () => {
  const connect = connectLocal({ argv, env: { ...process.env, ...env }, interruptMode: 'message' }, tempFolder());
  const client = new KernelClient();
  onTestFinished(() => client.close('The test is over.'));
  // By itself, Deno drops only one that comes in the millisecond before the code starts.
  await client.open(async (listener) => {
    const transport = await connect(listener);
    return { ...transport, interrupt: vi.fn(transport.interrupt).mockResolvedValueOnce() };
  }, 'typescript');
  const endless = begin(client, 'while (true) {}');
  await client.interrupt();
  expect((await endless.done).status).not.toBe('ok');
});

test('it follows its notebook to another folder', async () => {
  installDeno();
  const { kernel, root } = await openKernel({ metadata, files: { 'other/a.txt': '' } });
  await kernel.start();
  kernel.moveTo(join(root, 'other'), join(root, 'trash'));
  await run(kernel, 'Deno.writeTextFileSync("b.txt", "")');
  expect(readdirSync(join(root, 'other')).sort()).toEqual(['a.txt', 'b.txt']);
});

test('its cells below one that ran again are marked stale, and are not run', async () => {
  installDeno();
  const notebook = await (await openWorkspace({ files })).workspace.open('n.ipynb');
  for (const cellId of ['a', 'b', 'a']) await runCell(notebook, cellId);
  await expect.poll(() => printed(notebook.document.get('b').outputs)).toBe('42\n');
  expect(notebook.runner.status('b')).toMatchObject({ state: 'stale', cause: { cellId: 'a' } });
});

test('an agent runs its cells', async () => {
  installDeno();
  const sayso = await startSayso({ files, args: ['--mode', 'auto'], env: { JUPYTER_PATH: process.env.JUPYTER_PATH } });
  const agent = await connectAgent(sayso);
  expect(await agent.call('run_cells', { notebookPath: 'n.ipynb', cellIds: ['a', 'b'] })).toMatchObject({
    status: 'ok',
  });
  await expect.poll(() => savedCells(sayso.folder, 'n.ipynb')[1].text).toBe('42\n');
  const evaluated = await agent.call('evaluate', {
    notebookPath: 'n.ipynb',
    source: 'throw new RangeError(String(n))',
  });
  expect(evaluated).toMatchObject({ status: 'error', note: expect.stringContaining('stays'), results: [] });
  expect(evaluated.outputs).toMatchObject([{ ename: 'RangeError', evalue: '2' }]);
});
