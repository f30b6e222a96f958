import { chromium } from 'playwright-core';
import { afterAll, expect, onTestFinished } from 'vitest';
import { findChromium } from '../../scripts/tools.js';

let browser;
afterAll(async () => (await browser)?.close());

/** Opens `url` in real Chromium. An uncaught error in the page fails the test. */
export async function openPage(url, options = {}) {
  browser ??= chromium.launch({
    executablePath: await findChromium(),
    // Tests reach loopback only.
    args: ['--disable-quic', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
  });
  const context = await (await browser).newContext({ viewport: { width: 1440, height: 900 }, ...options });
  context.setDefaultTimeout(45_000);
  const errors = [];
  context.on('weberror', (error) => errors.push(error.error().stack));
  onTestFinished(async () => {
    await context.close();
    expect(errors).toEqual([]);
  });
  const page = await context.newPage();
  await page.goto(url);
  return page;
}

export const cellOf = (page, cellId) => page.locator(`[data-cell-id="${cellId}"]`);
export const cardOf = (page) => page.getByRole('group', { name: 'Approval request' });
export const bannerOf = (page) => page.getByRole('group', { name: 'Proposed change' });
