import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { connectAgent } from '../support/agent.ts';
import { bannerOf } from '../support/browser.ts';
import { CELLS, edit, startChat } from '../support/chat.ts';

test("after a reload and two minutes away, Claude's card and an outside agent's can still be answered", async () => {
  const chat = await startChat();
  const agent = await connectAgent(chat.sayso());
  await chat.send('Take the largest', edit('fit', CELLS.fit, 'fit = max(data)'));
  await chat.asks('Edit fit?');
  const patient = { timeout: 60_000, resetTimeoutOnProgress: true, onprogress: () => {} };
  const outside = agent.call('insert_cell', { notebookPath: 'a.ipynb', source: 'extra = 1' }, patient);
  const banner = bannerOf(chat.page).filter({ hasText: 'extra = 1' });
  await banner.waitFor();

  await chat.page.reload();
  await sleep(120_000);
  await chat.answer('Edit fit?', 'Accept');
  await chat.ended();
  await chat.button('Accept', banner).click();
  expect((await outside).status).toBe('accepted');
  await expect
    .poll(() => Object.values(chat.sources()))
    .toEqual([CELLS.data, 'fit = max(data)', CELLS.report, 'extra = 1']);
});
