// Times opening a large notebook in real Chromium, and typing in it. An argument sets the number of cells.

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { chromium, type Page } from 'playwright-core';
import { findChromium } from '../scripts/tools.js';
import { launchSayso, notebookOf, printing, scratchFolder } from './sayso.ts';
import { median, percentile, printTable } from './timing.ts';

const CELLS = Number(process.argv[2] ?? 1000);
const OPENINGS = 5;
const TYPED = 'total = first_value + second_value * 2 '.repeat(3);
const FLOOD = 'import time\nfor i in range(100_000):\n    print("line", i)\n    if i % 100 == 0: time.sleep(0.015)';

const folder = scratchFolder();
const text = notebookOf(CELLS, (index) => {
  if (index % 5 === 4) return { cell_type: 'markdown', source: `## Part ${index}\n\nSome *notes* on it.` };
  const code = `def f${index}(x):\n    return x * ${index}\n\nv${index} = f${index}(2)\nprint(v${index})`;
  return { source: index === 1 ? FLOOD : code, outputs: printing(`${index * 2}\n`) };
});
writeFileSync(join(folder, 'large.ipynb'), text);
const { url } = await launchSayso(folder, 'large.ipynb');
const browser = await chromium.launch({ executablePath: await findChromium() });

async function openPage(): Promise<{ page: Page; ms: number }> {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, bypassCSP: true });
  await page.goto(url, { waitUntil: 'commit' });
  const shown = `document.querySelector('[data-cell-id="c0"] .cm-content')?.checkVisibility({ visibilityProperty: true }) && performance.now()`;
  return { page, ms: Number(await (await page.waitForFunction(shown)).jsonValue()) };
}

/** From each key's press to the end of the frame that shows it. */
async function timeTyping(page: Page): Promise<number[]> {
  await page.locator('[data-cell-id="c0"] .cm-content').click();
  await page.evaluate(`globalThis.times = [];
    onkeydown = ({ timeStamp }) => requestAnimationFrame(() => setTimeout(() => times.push(performance.now() - timeStamp)));`);
  await page.keyboard.type(TYPED, { delay: 60 });
  return page.evaluate('times');
}

function spread(times: readonly number[]): object {
  return {
    median: median(times),
    '95th percentile': percentile(times, 0.95),
    worst: percentile(times, 1),
    times: times.length,
  };
}

const openings: number[] = [];
for (let round = 0; round < OPENINGS; round++) {
  const { page, ms } = await openPage();
  openings.push(ms);
  await page.close();
}
const { page } = await openPage();
const typing = await timeTyping(page);
const flood = page.locator('[data-cell-id="c1"]');
await flood.getByRole('button', { name: 'Run cell' }).click();
await flood.getByText(/line \d+/).waitFor();
const typingInFlood = await timeTyping(page);
if ((await flood.getAttribute('data-state')) !== 'running') throw new Error('The printing ended before the typing.');

printTable(`Milliseconds, with ${CELLS} cells`, {
  'From the link to an editable cell, with an empty cache': spread(openings),
  'From a key to its frame': spread(typing),
  'The same while a cell prints 100,000 lines': spread(typingInFlood),
});
await browser.close();
process.exit();
