import { expect, test } from 'vitest';
import { bannerOf, cardOf } from '../support/browser.ts';
import { buttonOf, historyOf, setStage, untilAsked } from './stage.ts';

const editorIn = (place) => place.getByRole('textbox', { name: 'Proposed source' });

test('the person’s text shows in every tab, outlasts a reload, and is what lands; no key in the editor answers', async () => {
  const { sayso, page, agent, card, box } = await setStage();
  const otherTab = await page.context().newPage();
  await otherTab.goto(sayso.url);
  const result = agent.edit('a', 'a = 10', { run: true, why: 'Ten <b>is</b> better.' });
  await untilAsked(card, 'Edit a and run it?');
  for (const place of [card, bannerOf(page)]) await place.getByText('Ten <b>is</b> better.').waitFor();

  await buttonOf(card, 'Edit').click();
  await editorIn(card).fill('x'.repeat(300_000));
  await card.getByRole('alert').getByText('the limit is 256 KiB').waitFor();
  await box.press('Enter');
  expect(await buttonOf(card, 'Edit and run').isDisabled()).toBe(true);
  await buttonOf(card, 'Revert').click();
  await editorIn(card).getByText('10').waitFor();
  await editorIn(card).press('Escape');
  await editorIn(card).waitFor({ state: 'detached' });

  await buttonOf(bannerOf(page), 'Edit').click();
  await editorIn(bannerOf(page)).fill('a = b');
  for (const key of ['Enter', 'Shift+Enter', 'Backspace', 'Backspace', '1', 'ControlOrMeta+Enter', 'Backspace'])
    await page.keyboard.press(key);
  await editorIn(bannerOf(page)).fill('a = 7 * 6');
  await cardOf(otherTab).getByText('a = 7 * 6').waitFor();
  await page.reload();
  await card.getByText('edited by you').waitFor();
  expect(await agent.read('a')).toMatchObject({ source: 'a = 1', executionCount: null });

  await buttonOf(card, 'Edit and run').click();
  expect(await result).toMatchObject({ editedByPerson: true, cell: { source: 'a = 7 * 6', state: 'fresh' } });
  await historyOf(page).getByText('You edited the proposed source.').waitFor();
  await historyOf(page).getByText('Ten <b>is</b> better.').waitFor();
});

test('a batch has a tick for each change, and its long code is on the card only where the banner is out of view', async () => {
  const { page, agent, card } = await setStage();
  const long = (name) => `${name} = 0${'\n# more'.repeat(6)}`;
  const update = async (cellId) => {
    const expectedSourceHash = (await agent.read(cellId)).sourceHash;
    return { type: 'update', cellId, expectedSourceHash, source: long(cellId) };
  };
  const result = agent.call('apply_changes', { changes: [await update('a'), await update('b')] });
  await untilAsked(card, 'Edit a and b?');
  await card.getByRole('button', { name: 'Show it here too' }).waitFor();
  expect(await card.getByText('b = 0').count()).toBe(0);
  await bannerOf(page).evaluate((banner) => banner.style.setProperty('translate', '0 -5000px'));
  await card.getByText('b = 0').waitFor();
  await bannerOf(page).evaluate((banner) => banner.style.removeProperty('translate'));
  await card.getByText('b = 0').waitFor({ state: 'detached' });
  await page.setViewportSize({ width: 420, height: 800 });
  await card.getByText('b = 0').waitFor();
  await page.setViewportSize({ width: 1440, height: 900 });

  await card.getByRole('checkbox', { name: 'Edit a' }).uncheck();
  await bannerOf(page).getByRole('checkbox', { name: 'Edit b' }).uncheck();
  await card.getByText('Nothing is ticked.').waitFor();
  await buttonOf(card, 'Deny').click({ trial: true });
  expect(await buttonOf(bannerOf(page), 'Accept').isDisabled()).toBe(true);
  await card.getByRole('checkbox', { name: 'Edit b' }).check();
  await buttonOf(bannerOf(page), 'Accept').click();
  expect(await result).toMatchObject({ status: 'accepted', changesLanded: [1], changesLeftOut: [0] });
  expect([(await agent.read('a')).source, (await agent.read('b')).source]).toEqual(['a = 1', long('b')]);
});
