import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { root } from '../../scripts/tools.js';
import { cardOf, cellOf, openPage } from '../support/browser.ts';
import { tempFolder } from '../support/folder.ts';
import { cleanEnvironment } from '../support/sayso.ts';
import { connectSocketPage } from '../support/socket-page.ts';

async function startDemo() {
  const home = tempFolder();
  const args = [join(root, 'dist/server/demo.js'), '--json', '--no-open', '--python', 'embedded'];
  const demo = spawn(process.execPath, args, { env: cleanEnvironment(home, { TMPDIR: home }) });
  const exited = once(demo, 'exit');
  onTestFinished(async () => {
    demo.kill();
    await exited;
  });
  const [line] = await once(createInterface(demo.stdout), 'line');
  return { demo, home, exited, url: JSON.parse(line).url };
}

test('the demo shows every kind of notebook card with no Python and no model, has a slip undone, and reacts to a denial', async () => {
  const page = await openPage((await startDemo()).url);
  const card = cardOf(page);
  const answer = async (question, button) => {
    await card.getByRole('heading', { name: question }).waitFor();
    await card.getByRole('button', { name: button, exact: true }).click();
  };

  await answer('Run plot?', 'Run');
  await answer('Edit swings and run it?', 'Edit and run');
  await cellOf(page, 'swings').getByText('swings 20 → 15 rows; pendulum no longer has 1.25 m').waitFor();
  await page.getByRole('button', { name: 'Undo this step' }).click();
  await cellOf(page, 'swings').getByRole('list', { name: 'Warnings' }).waitFor({ state: 'detached' });
  await card.getByRole('textbox', { name: 'Reason' }).fill('use the median');
  await answer('Edit periods and run it?', 'Deny');
  await card.getByText('# You said: use the median').waitFor();
  await answer('Edit periods and run it?', 'Edit and run');
  await card.getByText('1 of 3').waitFor();
  await answer(/^Fold /, 'Fold');
  await answer(/^Move /, 'Move');
  await answer(/^Add /, 'Add');
  await answer('Add error and run it?', 'Add and run');
  await answer('Delete old_fit?', 'Delete');
  await answer(/^Change .* and run them\?/, 'Change and run');
  await answer('Restart the kernel?', 'Restart');
  await answer('Create next-experiment.ipynb?', 'Create');
  await answer('Start on this plan?', 'Start in Auto');

  await expect.poll(() => cellOf(page, 'fit').getAttribute('data-state')).toBe('fresh');
  expect(await cellOf(page, 'fit').innerText()).toContain('g = 9.797 m/s²');
});

test('Ctrl-C at a card ends the demo with no error, and leaves only its notebook', async () => {
  const { demo, home, exited, url } = await startDemo();
  const log = text(demo.stderr);
  const { latest } = await connectSocketPage(url);
  await expect.poll(() => latest.cards.cards).toHaveLength(1);
  demo.kill('SIGINT');
  expect(await exited).toEqual([0, null]);
  expect(await log).not.toContain('sayso:');
  const scratch = readdirSync(home).find((name) => name.startsWith('sayso-demo-'));
  expect(readdirSync(join(home, scratch))).toEqual(['demo']);
});
