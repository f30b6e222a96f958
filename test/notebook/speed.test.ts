// What makes the page quick, as counts and orders of events. The times are in the benchmarks.

import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { root } from '../../scripts/tools.js';
import { manyCells, markdown, openNotebook, scrollTo } from './support.ts';

test('the page needs under 680 kB of script before a cell can be typed in, which one import of a dialog would break', () => {
  const page = join(root, 'dist/page');
  const scripts = [...new Set(readFileSync(join(page, 'index.html'), 'utf8').match(/assets\/[^"]+\.js/g))];
  expect(scripts.reduce((sum, path) => sum + statSync(join(page, path)).size, 0)).toBeLessThan(680_000);
});

test('of 3,000 paragraphs only those near the view are typeset, and an export has them all', async () => {
  const paragraphs = Array.from({ length: 3000 }, (_, i) => `Paragraph ${i} has $\\R_{${i}}$.`);
  const source = [String.raw`$\newcommand{\R}{Q}$`, ...paragraphs].join('\n\n');
  const { page, cell, press } = await openNotebook({ m: markdown(source) });
  const formulas = cell('m').locator('math');
  await formulas.getByText('0', { exact: true }).waitFor({ state: 'attached' });
  await expect.poll(() => scrollTo(page, 1e9).then(() => formulas.last().textContent())).toMatch(/^Q2999/);
  expect(await formulas.count()).toBeLessThan(500);

  await press('Mod+k');
  await page.getByRole('combobox').fill('Export as HTML');
  const download = page.waitForEvent('download');
  await page.getByRole('option', { name: 'Export as HTML' }).click();
  expect(readFileSync(await (await download).path(), 'utf8').match(/<mjx-container/g)).toHaveLength(3001);
});

const FLOOD = `import os, time
for batch in range(10):
    while not os.path.exists(f"key-{batch}"):
        time.sleep(0.005)
    for line in range(10_000):
        print("line", batch * 10_000 + line)`;

test('in 500 cells, each key shows while another cell prints 100,000 lines, and the page stays small', async () => {
  const { sayso, page, cell, edit, press, saved, expectState } = await openNotebook({
    ...manyCells(500),
    c0: '# ',
    c1: FLOOD,
  });
  await edit('c1');
  await press('Mod+Enter');
  await expectState('c1', 'running');
  await edit('c0');
  const editor = await cell('c0').getByRole('textbox').elementHandle();
  const typed = 'abcdefghij';
  for (const [batch, key] of [...typed].entries()) {
    writeFileSync(join(sayso.folder, `key-${batch}`), '');
    await page.keyboard.press(key);
    // With no wait: a key needs nothing from the server, which is busy with the lines.
    expect(await editor.textContent()).toBe(`# ${typed.slice(0, batch + 1)}`);
    await cell('c1')
      .getByText(`line ${batch * 10_000 + 9999}`)
      .waitFor();
    expect(await page.locator('.nb-list *').count()).toBeLessThan(3000);
  }
  await expectState('c1', 'fresh');
  await expect.poll(() => saved()[0].source).toBe(`# ${typed}`);
  await expect
    .poll(
      () =>
        saved()[1]
          .outputs.flatMap(({ text }) => text)
          .join('')
          .match(/\n/g)?.length,
    )
    .toBe(100_000);
});
