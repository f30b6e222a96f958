// Times opening a large notebook in real Chromium, and typing in it: `node bench/notebook-page.js [cells]`.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { prepareProduct, prepareTests } from '../scripts/prepare.js';
import { findChromium, python, root } from '../scripts/tools.js';

const CELLS = Number(process.argv[2] ?? 1000);
const OPENINGS = 5;
const TYPED = 'total = first_value + second_value * 2 '.repeat(3);
const FLOOD = 'import time\nfor i in range(100_000):\n    print("line", i)\n    if i % 100 == 0: time.sleep(0.015)';
/** Gives the time since the navigation began, once an editor shows. */
const FIRST_EDITOR = `new Promise(function look(resolve) {
  const editor = document.querySelector('[data-cell-id="c2"] .cm-content');
  if (editor?.checkVisibility({ visibilityProperty: true })) resolve(performance.now());
  else requestAnimationFrame(() => look(resolve));
})`;

/** @param {number} index */
function cellAt(index) {
  const common = { id: `c${index}`, metadata: {} };
  if (index % 5 === 4) return { ...common, cell_type: 'markdown', source: `## Part ${index}\n\nSome *notes* on it.` };
  const code = `def f${index}(x):\n    return x * ${index}\n\nv${index} = f${index}(2)\nprint(v${index})`;
  const outputs = [{ output_type: 'stream', name: 'stdout', text: `${index * 2}\n` }];
  return { ...common, cell_type: 'code', execution_count: index, outputs, source: index === 1 ? FLOOD : code };
}

/**
 * @param {string} name
 * @param {number[]} times
 */
function print(name, times) {
  const sorted = times.toSorted((a, b) => a - b);
  const at = (/** @type {number} */ share) => sorted[Math.round(share * (sorted.length - 1))]?.toFixed(0);
  console.log(
    `${name}: median ${at(0.5)} ms, 95th percentile ${at(0.95)} ms, worst ${at(1)} ms (${times.length} times)`,
  );
}

/**
 * From each key's press to the end of the frame that shows it.
 * @param {import('playwright-core').Page} page
 * @returns {Promise<number[]>}
 */
async function timeTyping(page) {
  await page.locator('[data-cell-id="c0"] .cm-content').click();
  await page.evaluate(`globalThis.times = [];
    onkeydown = ({ timeStamp }) => requestAnimationFrame(() => setTimeout(() => times.push(performance.now() - timeStamp)));`);
  await page.keyboard.type(TYPED, { delay: 60 });
  return page.evaluate('times');
}

prepareProduct();
await prepareTests();
const { chromium } = await import('playwright-core');
const folder = mkdtempSync(join(tmpdir(), 'sayso-bench-'));
const cells = Array.from({ length: CELLS }, (_, index) => cellAt(index));
writeFileSync(join(folder, 'large.ipynb'), JSON.stringify({ cells, metadata: {}, nbformat: 4, nbformat_minor: 5 }));
const flags = ['--json', '--no-open', '--port', '0', '--python', python];
const server = spawn(process.execPath, [join(root, 'dist/server/sayso.js'), 'large.ipynb', ...flags], {
  cwd: folder,
  env: { ...process.env, SAYSO_HOME: join(folder, '.home') },
  stdio: ['ignore', 'pipe', 'inherit'],
});
const exited = once(server, 'exit');
const browser = await chromium.launch({ executablePath: await findChromium() });

try {
  const { url } = JSON.parse((await once(createInterface(server.stdout), 'line'))[0]);
  const openPage = async () => {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    await page.goto(url, { waitUntil: 'commit' });
    return { page, ms: Number(await page.evaluate(FIRST_EDITOR)) };
  };

  console.log(`${CELLS} cells, on ${cpus().length} × ${cpus()[0]?.model}`);
  const openings = [];
  for (let round = 0; round < OPENINGS; round++) {
    const { page, ms } = await openPage();
    openings.push(ms);
    await page.close();
  }
  print('From the link to an editable cell, with an empty cache', openings);

  const { page } = await openPage();
  print('From a key to its frame', await timeTyping(page));
  const flood = page.locator('[data-cell-id="c1"]');
  await flood.getByRole('button', { name: 'Run cell' }).click();
  await flood.getByText(/line \d+/).waitFor();
  print('The same while a cell prints 100,000 lines', await timeTyping(page));
  if ((await flood.getAttribute('data-state')) !== 'running') throw new Error('The printing ended before the typing.');
} finally {
  await browser.close();
  server.kill();
  await exited;
  rmSync(folder, { recursive: true, force: true });
}
