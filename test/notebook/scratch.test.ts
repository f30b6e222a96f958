import { expect, test } from 'vitest';
import { connectAgent } from '../support/agent.ts';
import { bannerOf } from '../support/browser.ts';
import { openNotebook } from './support.ts';

test('the scratch cell completes, runs what it needs, takes input, stops, saves nothing, and can be kept', async () => {
  const { sayso, page, press, select, button, saved, expectSaved, expectState } = await openNotebook({
    a: 'prices = [1, 2]',
  });
  const scratch = page.getByRole('region', { name: 'Scratch cell' });
  const editor = scratch.getByRole('textbox', { name: 'Scratch code' });
  const run = async (source) => {
    await editor.fill(source);
    await press('Shift+Enter');
  };
  await select('a');
  await press('Mod+b');
  await editor.waitFor();
  await page.keyboard.type('prices.append(40); total = sum(prices); total');
  await press('Shift+Enter');
  await scratch.getByText('43', { exact: true }).waitFor();
  await expectState('a', 'fresh');

  await button('Run').waitFor();
  await run('print(prices, input("Name?")); total');
  await scratch.getByLabel('Name?').fill('Ada');
  await press('Enter');
  await scratch.getByText('[1, 2] Ada').waitFor();
  await scratch
    .getByText(/NameError/)
    .first()
    .waitFor();

  await button('Run').waitFor();
  await run('import time; print("be" + "gun", flush=True); time.sleep(600)');
  await scratch.getByText('begun').waitFor();
  await scratch.getByRole('button', { name: 'Stop' }).click();
  await scratch.getByText('The run was cancelled.').waitFor();

  await editor.fill('');
  await page.keyboard.type('price');
  await press('Tab');
  await expect.poll(() => editor.innerText()).toBe('prices');
  await press('Mod+b');
  await scratch.waitFor({ state: 'detached' });
  expect(saved()).toHaveLength(1);
  await press('Mod+b');
  await button('Keep as a cell').click();
  await expectSaved(['prices = [1, 2]', 'prices']);

  // An agent's scratch code is in no cell, so its banner has to show it.
  const evaluated = (await connectAgent(sayso)).call('evaluate', { source: 'first = 1\nlen(prices)' });
  await bannerOf(page).getByText('len(prices)').waitFor();
  await bannerOf(page).getByRole('button', { name: 'Accept' }).click();
  expect(await evaluated).toMatchObject({ status: 'ok', outputs: [{ text: '2' }] });
});
