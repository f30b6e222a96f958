import { expect, test } from 'vitest';
import { bannerOf, cardOf } from '../support/browser.ts';
import { answer, useLab } from './lab.ts';

const lab = useLab();

test('on the banner the person edits one change of a batch, and on the card leaves out another', async () => {
  const { agent, page } = lab;
  await lab.open({ a: 'a = 1', b: 'b = 2', show: 'print(a, b)' });
  await lab.command('sayso:show-agent-panel');
  const update = async (cellId) => {
    const expectedSourceHash = (await agent.read(cellId)).sourceHash;
    return { type: 'update', cellId, expectedSourceHash, source: `${cellId} = 0` };
  };
  const changes = [await update('a'), await update('b'), { type: 'insert', source: 'print(a + b)' }];
  const result = agent.call('apply_changes', { changes, run: true, why: 'Both start from zero.' });
  const [card, banner] = [cardOf(page), bannerOf(page)];
  for (const place of [card, banner]) await place.getByText('Both start from zero.').waitFor();

  await banner.getByRole('button', { name: 'Edit', exact: true }).first().click();
  const editor = banner.getByRole('textbox', { name: 'Proposed source' });
  await editor.press('ControlOrMeta+a');
  // In the notebook these keys would add, delete and run cells.
  await page.keyboard.type('dd = a = 40');
  for (const key of ['Shift+Enter', 'Backspace']) await page.keyboard.press(key);
  await card.getByRole('checkbox', { name: 'Edit b' }).uncheck();
  await banner.getByText('left out').waitFor();
  await answer(card, 'Change and run');

  expect(await result).toMatchObject({ editedByPerson: true, changesLanded: [0, 2], changesLeftOut: [1] });
  const { cells } = await agent.call('get_cells', { includeOutputs: true });
  expect(cells.map(({ source }) => source)).toEqual(['dd = a = 40', 'b = 2', 'print(a, b)', 'print(a + b)']);
  expect(cells.at(-1).outputs).toMatchObject([{ text: '42\n' }]);
});
