// Times the kernels by themselves, with no server or page. Run `node scripts/setup.js --tests` first.

import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createServer } from 'vite';
import { python } from '../scripts/tools.js';

const server = { middlewareMode: true, ws: false, watch: null };
const vite = await createServer({ configFile: false, server, optimizeDeps: { noDiscovery: true } });
const { openKernels } = await vite.ssrLoadModule(join(import.meta.dirname, '../src/kernels/index.ts'));
const root = mkdtempSync(join(tmpdir(), 'sayso-bench-'));
process.env.SAYSO_HOME = join(root, 'home');

/** The median time of `work` in milliseconds. `prepare` is not timed. */
async function median(rounds, work, prepare) {
  const times = [];
  for (let round = 0; round < rounds; round++) {
    await prepare?.();
    const began = performance.now();
    await work();
    times.push(performance.now() - began);
  }
  return Number(times.sort((a, b) => a - b)[rounds >> 1].toPrecision(3));
}

async function measure(python) {
  const kernels = await openKernels({ root, python });
  const kernel = await kernels.forNotebook({ directory: root, metadata: {} });
  const run = async (code) => {
    const result = await kernel.execute(code, () => {});
    if (result.status !== 'ok') throw new Error(`${code} failed: ${JSON.stringify(result)}`);
  };
  const runCells = async () => {
    for (let cell = 0; cell < 200; cell++) await run(`x${cell} = ${cell}\nprint(x${cell})`);
  };
  const firstCell = () => run('1');
  const figures = {
    'very first start': await median(1, firstCell),
    start: await median(5, firstCell, () => kernel.shutdown()),
    'round trip': await median(201, () => run('1 + 1')),
    evaluate: await median(201, () => kernel.evaluate('"a"')),
    '200 cells': await median(3, runCells),
    '100,000 lines': await median(3, () => run('for i in range(100_000): print(i)')),
  };
  await kernels.shutdown();
  return figures;
}

console.log('Median milliseconds. A start lasts until the first cell has run.');
console.table({ ipykernel: await measure(python), embedded: await measure('embedded') });
rmSync(root, { recursive: true });
await vite.close();
