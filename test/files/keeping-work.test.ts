import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openNotebook } from '../notebook/support.ts';
import { cellOf, openPage } from '../support/browser.ts';
import { notebookText } from '../support/folder.ts';

test('a cell prints on while its tab is closed, and every line is shown and saved', async () => {
  const source = `import os, time
for second in range(30):
    while second in (5, 20) and not os.path.exists(f"go{second}"): time.sleep(0.01)
    print(f"tick {second};", flush=True)`;
  const ticks = (length) => Array.from({ length }, (_, second) => `tick ${second};\n`).join('');
  const { sayso, page, cell, edit, press, saved } = await openNotebook({ a: source });
  await edit('a');
  await press('Mod+Enter');
  await cell('a').getByText('tick 4;').waitFor();
  await page.close();
  writeFileSync(join(sayso.folder, 'go5'), '');
  await expect.poll(() => saved()[0].text).toBe(ticks(20));

  const reopened = cellOf(await openPage(sayso.url), 'a');
  await reopened.getByText('tick 19;').waitFor();
  writeFileSync(join(sayso.folder, 'go20'), '');
  await expect.poll(() => reopened.innerText()).toContain(ticks(30).trim());
  await expect.poll(() => saved()[0].text).toBe(ticks(30));
});

test('the page follows git checkout, and typing that could not be saved yet survives it', async () => {
  const { sayso, page, cell, edit, expectSaved } = await openNotebook({ a: 'mine', b: 'old' });
  const write = (text) => writeFileSync(join(sayso.folder, 'n.ipynb'), text);
  const git = (...args) => execFileSync('git', args, { cwd: sayso.folder });
  git('init', '--quiet');
  const blob = execFileSync('git', ['hash-object', '-w', '--stdin'], {
    cwd: sayso.folder,
    input: notebookText({ a: 'theirs', b: 'checked_out' }),
  });
  git('update-index', '--add', '--cacheinfo', `100644,${String(blob).trim()},n.ipynb`);

  write('<<<<<<< HEAD\n');
  await page.getByText('merge-conflict markers').waitFor();
  await edit('a');
  await page.keyboard.type('_typed');
  git('checkout', '--', 'n.ipynb');
  await cell('b').getByText('checked_out').waitFor();
  await page.getByText('Both versions are kept').first().waitFor();
  await page.keyboard.type('_on');
  await expectSaved(['mine_typed_on', 'theirs', 'checked_out']);
});
