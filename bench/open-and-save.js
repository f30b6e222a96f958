// Times opening a notebook, saving one edit and following a change on disk, as a page sees them over the socket,
// beside Jupyter Server's contents API, which is what JupyterLab waits for: `node bench/open-and-save.js`.

import { spawn } from 'node:child_process';
import { randomBytes, randomUUID } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { prepareProduct, prepareTests } from '../scripts/prepare.js';
import { python, root } from '../scripts/tools.js';

const ROUNDS = 5;
const SIZES = [
  { name: '50 cells', cells: 50, plotBytes: 0 },
  { name: '10,000 cells', cells: 10_000, plotBytes: 0 },
  { name: '250 plots', cells: 250, plotBytes: 150_000 },
];

/** @param {{ cells: number, plotBytes: number }} size */
function notebookText({ cells: length, plotBytes }) {
  const cells = Array.from({ length }, (_, index) => {
    const data = { 'image/png': randomBytes(plotBytes).toString('base64'), 'text/plain': ['<Figure>'] };
    const stream = { name: 'stdout', output_type: 'stream', text: [`${index}\n`] };
    const outputs = [plotBytes > 0 ? { data, metadata: {}, output_type: 'display_data' } : stream];
    const source = index === 0 ? ['first'] : [`v${index} = ${index}\n`, `print(v${index})`];
    return { cell_type: 'code', execution_count: index + 1, id: `c${index}`, metadata: {}, outputs, source };
  });
  return `${JSON.stringify({ cells, metadata: {}, nbformat: 4, nbformat_minor: 5 }, null, 1)}\n`;
}

/** @param {() => Promise<unknown>} work */
async function time(work) {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

/** @param {string} link */
async function connectPage(link) {
  const { WebSocket } = await import('ws');
  const { origin, host, hash } = new URL(link);
  const body = new URLSearchParams(hash.slice(1)).get('key');
  const credential = await (await fetch(`${origin}/login`, { method: 'POST', body, headers: { origin } })).text();
  const socket = new WebSocket(`ws://${host}/socket`, { origin });
  const messages = new EventEmitter();
  socket.on('message', (data) => {
    const message = JSON.parse(String(data));
    messages.emit(message.data?.cells ? 'cells' : String(message.id), message);
  });
  await once(socket, 'open');
  socket.send(JSON.stringify({ credential, pageId: 'bench' }));
  let nextId = 0;
  /** @type {(method: string, params: object) => Promise<void>} */
  const call = async (method, params) => {
    const id = nextId++;
    socket.send(JSON.stringify({ id, method, params }));
    const [{ error }] = await once(messages, String(id));
    if (error) throw new Error(error.message);
  };
  return { call, messages };
}

/** @type {(path: string, text: string) => Promise<Record<string, number>>} */
async function timeSayso(path, text) {
  const open = await time(() => page.call('notebook.watch', { path }));
  await page.call('kernel.action', { path, action: 'shutdown' });
  const typed = { path, cellId: 'c0', type: 'code', base: 'first', source: 'edited' };
  const save = await time(() => Promise.all([page.call('notebook.type', typed), page.call('notebook.save', { path })]));
  writeFileSync(join(folder, path), text);
  const follow = await time(() => once(page.messages, 'cells'));
  await page.call('files.delete', { path });
  return { open, save, follow };
}

/** @type {(path: string) => Promise<Record<string, number>>} */
async function timeJupyter(path) {
  /** @type {(init?: RequestInit) => Promise<any>} */
  const contents = async (init) => {
    const response = await fetch(`${jupyterOrigin}/api/contents/${path}?token=${token}`, init);
    if (!response.ok) throw new Error(await response.text());
    return response.json();
  };
  let model = { content: { cells: [{ source: '' }] } };
  const open = await time(async () => {
    model = await contents();
  });
  Object.assign(model.content.cells[0] ?? {}, { source: 'edited' });
  const save = await time(() => contents({ method: 'PUT', body: JSON.stringify(model) }));
  return { 'Jupyter open': open, 'Jupyter save': save };
}

prepareProduct();
await prepareTests();
const [folder, home] = [mkdtempSync(join(tmpdir(), 'sayso-bench-')), mkdtempSync(join(tmpdir(), 'sayso-bench-'))];
const token = randomUUID();
const options = { cwd: folder, env: { PATH: process.env.PATH, HOME: home, SAYSO_HOME: home, JUPYTER_TOKEN: token } };
const flags = ['--json', '--no-open', '--port', '0', '--python', python];
const sayso = spawn(process.execPath, [join(root, 'dist/server/sayso.js'), '.', ...flags], options);
const jupyter = spawn(python, ['-m', 'jupyter_server', '--allow-root', '--ip=127.0.0.1', '--port=0'], options);
process.on('exit', () => {
  for (const server of [sayso, jupyter]) server.kill('SIGKILL');
  for (const path of [folder, home]) rmSync(path, { recursive: true, force: true, maxRetries: 5 });
});
const page = await connectPage(JSON.parse((await once(createInterface(sayso.stdout), 'line'))[0]).url);
const jupyterOrigin = await new Promise((resolve) => {
  createInterface(jupyter.stderr).on('line', (line) => {
    const [origin] = /http:\/\/127\.0\.0\.1:[1-9]\d*/.exec(line) ?? [];
    if (origin) resolve(origin);
  });
});
// It prints its address before it listens.
while (!(await fetch(`${jupyterOrigin}/api`).catch(() => false))) await sleep(50);

/** @type {Record<string, Record<string, number>>} */
const table = {};
for (const size of SIZES) {
  const text = notebookText(size);
  /** @type {Record<string, number>[]} */
  const rounds = [];
  for (let round = 0; round < ROUNDS; round++) {
    const path = `${size.cells}-${round}.ipynb`;
    writeFileSync(join(folder, path), text);
    const theirs = await timeJupyter(path);
    writeFileSync(join(folder, path), text);
    rounds.push({ ...(await timeSayso(path, text)), ...theirs });
  }
  const median = (/** @type {string} */ key) =>
    rounds.map((times) => times[key] ?? 0).sort((a, b) => a - b)[ROUNDS >> 1] ?? 0;
  const medians = Object.keys(rounds[0] ?? {}).map((key) => [key, Math.round(median(key))]);
  table[`${size.name}, ${(text.length / 1e6).toFixed(2)} MB`] = Object.fromEntries(medians);
}
console.log(
  `Milliseconds, the median of ${ROUNDS}, on ${cpus().length} × ${cpus()[0]?.model}, Node ${process.version}`,
);
console.table(table);
process.exit();
