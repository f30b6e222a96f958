// Times opening a notebook, saving one edit and following a change on disk, as a page sees them over the socket,
// beside Jupyter Server's contents API, which is what JupyterLab waits for.

import { randomBytes, randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { connectPage } from './page-client.ts';
import { launch, launchSayso, notebookOf, PYTHON, printing, scratchFolder } from './sayso.ts';
import { median, printTable, timed } from './timing.ts';

const ROUNDS = 5;
const SIZES = [
  { name: '50 cells', cells: 50, plotBytes: 0 },
  { name: '10,000 cells', cells: 10_000, plotBytes: 0 },
  { name: '250 plots', cells: 250, plotBytes: 150_000 },
];

const folder = scratchFolder();
const page = await connectPage((await launchSayso(folder)).url);
const token = randomUUID();
const jupyterOrigin = await launchJupyter();

async function launchJupyter(): Promise<string> {
  const args = ['-m', 'jupyter_server', '--allow-root', '--ip=127.0.0.1', '--port=0'];
  const { stderr } = launch(PYTHON, args, folder, { JUPYTER_TOKEN: token });
  const origin = await new Promise<string>((resolve) => {
    createInterface(stderr).on('line', (line) => /http:\/\/127\.0\.0\.1:[1-9]\d*/.exec(line)?.map(resolve));
  });
  // It prints its address before it listens.
  while (!(await fetch(`${origin}/api`).catch(() => false))) await sleep(50);
  return origin;
}

function plot(bytes: number): object[] {
  const data = { 'image/png': randomBytes(bytes).toString('base64'), 'text/plain': ['<Figure>'] };
  return [{ data, metadata: {}, output_type: 'display_data' }];
}

async function timeSayso(path: string, text: string): Promise<Record<string, number>> {
  const open = await timed(() => page.call('notebook.watch', { path }));
  await page.call('kernel.action', { path, action: 'shutdown' });
  const typed = { path, cellId: 'c0', type: 'code', base: 'v0 = 0\nprint(v0)', source: 'edited' } as const;
  const save = await timed(() =>
    Promise.all([page.call('notebook.type', typed), page.call('notebook.save', { path })]),
  );
  writeFileSync(join(folder, path), text);
  const follow = await timed(() => page.next('notebook', ({ cells }) => cells));
  await page.call('files.delete', { path });
  return { open, save, follow };
}

async function timeJupyter(path: string): Promise<Record<string, number>> {
  let model = { content: { cells: [{ source: '' }] } };
  const contents = async (init?: RequestInit): Promise<void> => {
    const response = await fetch(`${jupyterOrigin}/api/contents/${path}?token=${token}`, init);
    if (!response.ok) throw new Error(await response.text());
    model = (await response.json()) as typeof model;
  };
  const open = await timed(contents);
  Object.assign(model.content.cells[0] ?? {}, { source: 'edited' });
  const save = await timed(() => contents({ method: 'PUT', body: JSON.stringify(model) }));
  return { 'Jupyter open': open, 'Jupyter save': save };
}

const table: Record<string, object> = {};
for (const { name, cells, plotBytes } of SIZES) {
  const text = notebookOf(cells, (index) => ({
    source: `v${index} = ${index}\nprint(v${index})`,
    outputs: plotBytes > 0 ? plot(plotBytes) : printing(`${index}\n`),
  }));
  const rounds: Record<string, number>[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    const path = `${cells}-${round}.ipynb`;
    writeFileSync(join(folder, path), text);
    const theirs = await timeJupyter(path);
    writeFileSync(join(folder, path), text);
    rounds.push({ ...(await timeSayso(path, text)), ...theirs });
  }
  const medians = Object.keys(rounds[0] ?? {}).map((key) => [key, median(rounds.map((times) => times[key] ?? 0))]);
  table[`${name}, ${(text.length / 1e6).toFixed(2)} MB`] = Object.fromEntries(medians);
}
printTable(`Milliseconds, the median of ${ROUNDS}`, table);
process.exit();
