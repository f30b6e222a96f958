// scripts/record-released.js runs this in the released checkout, whose helpers it imports.

import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bannerOf } from '../support/browser.ts';
import { answer, useLab } from './lab.ts';

const lab = useLab();

test('records what the extension keeps in the browser', async () => {
  const { agent, page } = lab;
  const path = await lab.open({
    save: 'size = open("out.txt", "w").write("abc")',
    show: 'print(size)',
    held: 'held = 1',
    fixed: 'b = 2',
    secret: 'key = "MARKER"',
  });
  const edit = agent.edit('held', 'held = "from the agent"');
  await answer(bannerOf(lab.cell('held')), 'Accept');
  await edit;
  await lab.command('sayso:toggle-rerun-dependents');
  await lab.run('show');
  const question = page.getByRole('dialog');
  await question.getByRole('checkbox').check();
  await question.getByRole('button', { name: /^Run/ }).first().click();
  await expect.poll(() => lab.output('show')).toBe('3');
  await agent.call('save_notebook');
  // Without the marks, so that only the browser knows of them.
  const notebook = readFileSync(join(lab.folder, path), 'utf8');
  for (const [cellId, level] of Object.entries({ fixed: 'Read-only', secret: 'Hidden' })) {
    await lab.select(cellId);
    await (await lab.inPalette(`Cell: ${level}`)).click();
  }
  await expect.poll(async () => (await agent.call('get_cells')).cells.length).toBe(4);

  const stored = await page.evaluate(() => Object.entries(localStorage).filter(([key]) => key.startsWith('sayso')));
  const text = JSON.stringify(Object.fromEntries(stored), null, 2).replaceAll(new URL(page.url()).origin, 'ORIGIN');
  mkdirSync(process.env.RECORD_TO, { recursive: true });
  writeFileSync(join(process.env.RECORD_TO, 'browser.json'), `${text}\n`);
  writeFileSync(join(process.env.RECORD_TO, path), notebook);
});
