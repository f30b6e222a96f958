// Follows docs/guide.md in the built demo, and saves the manual's pictures. It fails if a step is no longer true.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { chromium } from 'playwright-core';
import sharp from 'sharp';
import { findChromium, root } from './tools.js';

/** @typedef {import('playwright-core').Page} Page */
/** @typedef {import('playwright-core').Locator} Locator */

const STILL = /** @type {const} */ ({ animations: 'disabled' });

/**
 * @param {Page | Locator} subject
 * @param {string} name
 */
async function save(subject, name) {
  const picture = await subject.screenshot(STILL);
  await sharp(picture)
    .png({ palette: true, dither: 0 })
    .toFile(join(root, 'docs/pictures', `${name}.png`));
}

/**
 * @param {Buffer[]} pictures
 * @param {string} name
 */
async function saveInTurn(pictures, name) {
  await sharp(pictures, { join: { animated: true } })
    .gif({ delay: [6000, 3500, 4000], dither: 0 })
    .toFile(join(root, 'docs/pictures', `${name}.gif`));
}

/** @param {Page} page */
async function whenSaved(page) {
  await page.mouse.move(0, 0);
  await page.getByText('Saved', { exact: true }).waitFor();
  return page.screenshot(STILL);
}

/** @param {Page} page */
async function followGuide(page) {
  const card = page.getByRole('group', { name: 'Approval request' });
  /** @param {string} cellId */
  const cell = (cellId) => page.locator(`[data-cell-id="${cellId}"]`);
  /** @param {string} name */
  const button = (name, scope = page.locator('body')) =>
    scope.getByRole('button', { name, exact: true, disabled: false });
  /** @param {string} question */
  const untilAsked = async (question) => {
    await card.getByRole('heading', { name: question }).waitFor();
    await button('Deny', card).waitFor();
    await page.mouse.move(0, 0);
  };

  await untilAsked('Run plot?');
  await card.getByText('First runs 5 cells').click();
  await save(card, 'run');
  await button('Run', card).click();

  await untilAsked('Edit swings and run it?');
  await button('Edit and run', card).click();
  await cell('swings').getByText('20 → 15').waitFor();
  await cell('fit').getByText('g = 9.82 m/s²').waitFor();
  await button('2 outputs changed').click();
  await page.getByRole('img', { name: 'The figure: after' }).waitFor();
  const caught = await whenSaved(page);
  await save(page, 'slip');
  await button('Undo this step').click();
  await cell('fit').getByText('g = 8.71 m/s²').waitFor();
  const undone = await whenSaved(page);
  await button('2 outputs changed').click();

  await untilAsked('Edit periods and run it?');
  await card.getByRole('textbox', { name: 'Reason' }).fill('Use the median');
  await save(card, 'deny');
  await button('Deny', card).click();

  await card.getByText('# You said: Use the median').waitFor();
  await untilAsked('Edit periods and run it?');
  await save(page, 'overview');
  await saveInTurn([caught, undone, await whenSaved(page)], 'slip');
  await cell('trials').getByRole('textbox', { name: 'Code' }).focus();
  await page.keyboard.press('ControlOrMeta+Enter');
  await button('Run only mine').waitFor();
  await save(page.getByRole('dialog'), 'run-anyway');
  await button('Cancel').click();
  await button('Edit and run', card).click();

  await untilAsked('Fold Chart?');
  const changed = page.getByRole('group', { name: 'Changed cells' });
  await button('Find it in the notebook', changed).click();
  await cell('fit').getByText('g = 9.80 m/s²').waitFor();
  await button('Restore', changed).click();
  await cell('fit').getByText('g = 8.71 m/s²').waitFor();
  await button('Redo', changed).click();
  await cell('fit').getByText('g = 9.80 m/s²').waitFor();
}

const demo = spawn(process.execPath, [join(root, 'dist/server/demo.js'), '--json', '--no-open', '--python=embedded']);
const browser = await chromium.launch({ executablePath: await findChromium() });
try {
  const [line] = await once(createInterface(demo.stdout), 'line');
  const page = await browser.newPage({ viewport: { width: 1280, height: 900 } });
  await page.goto(JSON.parse(line).url);
  await followGuide(page);
} finally {
  await browser.close();
  demo.kill();
}
