import { chromium } from 'playwright-core';
import { afterAll, expect, onTestFinished } from 'vitest';
import { findChromium, findFirefox } from '../../scripts/tools.js';
import { WEBMCP_ARGS } from './webmcp.ts';

const browsers = {};
afterAll(() => Promise.all(Object.values(browsers).map(async (browser) => (await browser).close())));

// In both, tests reach loopback only.

const launchChromium = async (webMcp) =>
  chromium.launch({
    executablePath: await findChromium(),
    args: [
      '--disable-quic',
      // These cost half a second for each new context.
      '--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup',
      '--host-resolver-rules=MAP jupyter.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
      ...(webMcp ? WEBMCP_ARGS : []),
    ],
  });

/** As Mozilla ships it. Later Playwrights send a command that Firefox 157 doesn't know. */
const launchFirefox = async () =>
  (await import('playwright-for-firefox')).firefox.launch({
    channel: 'moz-firefox',
    executablePath: findFirefox(),
    firefoxUserPrefs: { 'network.dns.disabled': true, 'network.proxy.type': 0 },
  });

/** Real Chromium, with its own WebMCP turned on if `webMcp` is set. Under `npm run test:firefox`, real Firefox. */
export async function newContext({ webMcp = false, ...options } = {}) {
  browsers[webMcp] ??= import.meta.env.MODE === 'firefox' ? launchFirefox() : launchChromium(webMcp);
  const context = await (await browsers[webMcp]).newContext({ viewport: { width: 1440, height: 900 }, ...options });
  context.setDefaultTimeout(45_000);
  return context;
}

/** Firefox tells of these as of an uncaught error. */
const REFUSED_IN_FIREFOX = /^(Content-Security-Policy|Cross-Origin Request Blocked):/;

/** Opens `url` in a new context. An uncaught error in the page fails the test. */
export async function openPage(url, options = {}) {
  const context = await newContext(options);
  const errors = [];
  context.on('weberror', (event) => {
    const { stack } = event.error();
    if (!REFUSED_IN_FIREFOX.test(stack)) errors.push(stack);
  });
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

/** What is drawn inside `place` to say that some of it is out of sight. */
export const moreIn = (place) =>
  place.evaluate((root) =>
    [...root.querySelectorAll('*')]
      .flatMap((each) => ['::before', '::after'].map((part) => getComputedStyle(each, part).content))
      .flatMap((content) => content.match(/More \w+/) ?? []),
  );
