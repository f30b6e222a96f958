import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { seriousFindings } from '../support/axe.ts';
import { cellOf } from '../support/browser.ts';
import { CELLS, edit, run, startChat } from '../support/chat.ts';
import { blankImage, pixelsOf } from '../support/images.ts';
import { filling, use } from '../support/scripted-model.ts';

/** Each of its pages has these lines. */
function pdfOf(pages, lines) {
  const stream = `BT /F 12 Tf 10 780 Td 14 TL ${lines.map((line) => `(${line}) '`).join(' ')} ET`;
  const numbers = Array.from({ length: pages }, (_, index) => 4 + index);
  return `%PDF-1.4
1 0 obj <</Type /Catalog /Pages 2 0 R>> endobj
2 0 obj <</Type /Pages /Kids [${numbers.map((number) => `${number} 0 R`).join(' ')}] /Count ${pages} /MediaBox [0 0 900 800]
  /Resources <</Font <</F <</Type /Font /Subtype /Type1 /BaseFont /Helvetica>>>>>>>> endobj
3 0 obj <</Length ${stream.length}>> stream
${stream}
endstream endobj
${numbers.map((number) => `${number} 0 obj <</Type /Page /Parent 2 0 R /Contents 3 0 R>> endobj`).join('\n')}
trailer <</Root 1 0 R>>`;
}

/** Pastes or drops one file. */
const transfer = (target, type, name, bytes) =>
  target.evaluate(
    (element, [type, name, bytes]) => {
      const data = new DataTransfer();
      data.items.add(new File([new Uint8Array(bytes)], name));
      const init = { bubbles: true, cancelable: true, clipboardData: data, dataTransfer: data };
      element.dispatchEvent(type === 'paste' ? new ClipboardEvent(type, init) : new DragEvent(type, init));
    },
    [type, name, [...Buffer.from(bytes)]],
  );

test('the person attaches, points, quotes, steers and compacts from the page', async () => {
  const hidden = { source: 'token = "MARKER"', metadata: { jupyterlite_webmcp: { access: 'none' } } };
  const cells = { ...CELLS, plot: 'import matplotlib.pyplot as plt\nplt.plot(data);', hidden };
  const files = {
    'AGENTS.md': '# House style\nUse SI units.',
    'paper.pdf': pdfOf(1, ['Walrus counts']),
    'data.csv': 'a,b\n1,2',
  };
  const chat = await startChat({ cells, files, mode: 'auto' });
  const { page, model, box, history, button } = chat;
  const dialog = page.getByRole('dialog');
  const chip = (name) => button(name, page.locator('.message-box'));

  await page.getByRole('region', { name: 'Text of AGENTS.md' }).getByText('Use SI units.').waitFor();
  await button('Use it').click();
  const todos = [
    { content: 'Run the notebook', status: 'completed' },
    { content: 'Check the mean', status: 'in_progress' },
  ];
  await chat.turn('Run it', use('list_steps', { todos }), ['The mean is four.', run('report', 'plot')]);
  expect(JSON.stringify(model.requests[0].system)).toContain('Use SI units.');
  await button('1 of 2 done Check the mean').click();

  await box.pressSequentially('Compare @dat');
  await page.getByRole('option', { name: /^data list variable/ }).waitFor();
  expect(await seriousFindings(page)).toEqual([]);
  await box.press('ArrowDown');
  await box.press('ArrowUp');
  await box.press('Enter');
  await box.pressSequentially('with @pap\n');
  await chip('paper.pdf').waitFor();
  expect(await box.inputValue()).toBe('Compare @data with @paper.pdf ');
  await transfer(box, 'paste', 'image.png', await blankImage(60, 40));
  await chip('image.png').waitFor();
  await page.locator('.message-box input[type=file]').setInputFiles(join(chat.folder, 'data.csv'));
  await chip('data.csv').click();
  await dialog.getByText('a,b').waitFor();
  await button('Close', dialog).click();
  await button('Leave out of the message', page.locator('.chip', { hasText: 'data.csv' })).click();
  await transfer(box, 'paste', 'book.pdf', pdfOf(40, Array(50).fill('word '.repeat(20))));
  await page.getByText('book.pdf has more text than the limit of 100 KiB.').waitFor();
  await transfer(history, 'drop', '<img src=x>.parquet', 'PAR1\0');
  await page.getByText('so a model can’t read it').waitFor();
  await button('Save it in the folder').last().click();
  await chip('<img src=x>.parquet').waitFor();
  expect(existsSync(join(chat.folder, '<img src=x>.parquet'))).toBe(true);

  await history.getByText('The mean is four.').dblclick({ position: { x: 40, y: 8 } });
  await button('Quote').click();
  await chip('mean').waitFor();
  await cellOf(page, 'plot').locator('img').hover();
  await button('Point at the plot').click();
  await dialog.locator('img').hover({ position: { x: 100, y: 100 } });
  await page.mouse.down();
  await dialog.locator('img').hover({ position: { x: 200, y: 200 } });
  await page.mouse.up();
  await dialog.getByText('The person drew the magenta box').waitFor();
  const drawn = await dialog.getByText('The person drew').textContent();
  await page.keyboard.press('Shift+ArrowRight');
  await dialog.getByText(drawn).waitFor({ state: 'detached' });
  await button('Add to the message').click();

  await cellOf(page, 'hidden').locator('.cm-content').click();
  await page.keyboard.press('ControlOrMeta+a');
  await page.keyboard.press('ControlOrMeta+c');
  await page.getByRole('button', { name: /^Hidden from agents: token/ }).waitFor();
  await button('Leave out of the message', page.locator('.chip', { hasText: 'MARKER' })).click();
  await box.press('ControlOrMeta+v');
  await page.getByText('That is hidden from agents').waitFor();
  await page.reload();
  await page.getByRole('button', { name: /^What Sayso adds/ }).click();
  await dialog.getByText('Your tools default to the notebook a.ipynb.').waitFor();
  await dialog.getByText('Claude’s has the date, your operating system').waitFor();
  await page.keyboard.press('Escape');
  chat.script();
  await box.press('Enter');
  await chat.ended();
  expect(model.lastPrompt()).toMatch(/variable data.*Walrus counts.*image.png.*parquet.*yours:\nmean\n.*magenta box/s);
  expect(JSON.stringify(model.requests)).not.toMatch(/a,b|MARKER/);
  expect((await pixelsOf(model.lastImages()[0])).width).toBe(60);
  await button('paper.pdf', history).click();
  await dialog.getByText('Walrus counts').waitFor();
  await page.keyboard.press('Escape');

  await cellOf(page, 'report').locator('.cm-content').click();
  await page.keyboard.press('Escape');
  chat.script();
  await page.keyboard.press('Shift+E');
  await chat.ended();
  expect(model.lastPrompt()).toMatch(/fit is 4\.0.*Explain this cell\.$/s);

  // Text that happens to be selected goes too, and not in place of the output.
  await cellOf(page, 'plot').getByText('import').dblclick();
  await page.locator('.message-box .chip code').waitFor();
  await cellOf(page, 'plot').locator('img').hover();
  chat.script();
  await button('Explain').click();
  await chat.ended();
  expect([model.lastPrompt(), model.lastImages().length]).toEqual([expect.stringContaining('Explain this output.'), 1]);
  expect(await seriousFindings(page, '.session, .session-list')).toEqual([]);

  await chat.pickMode('Manual');
  await page.locator('[data-under=fit] > .nb-gap').hover();
  await button('Ask for a cell here', page.locator('.nb-gap')).click();
  await chip('New cell below fit').waitFor();
  await cellOf(page, 'data').locator('.cm-content').click();
  await page.keyboard.press('Escape');
  await page.keyboard.press('Shift+N');
  await chip('New cell below data').waitFor();
  await page.locator('textarea:focus').waitFor();
  chat.script(edit('data', CELLS.data, 'data = [3]'), filling('Steered.', 100_000));
  await page.keyboard.type('Drop outliers\n');
  await chat.asks('Edit data?');
  expect(model.lastPrompt()).toContain('Add it below data (cell id data) and above fit (cell id fit).');
  await chat.type('Keep the nine');
  await box.fill('Then plot');
  await box.press('Alt+Enter');
  await button('After the card').waitFor();
  await button('After this turn').waitFor();
  // Return with only a chip in the box sends that, and allows nothing.
  await transfer(box, 'paste', 'note.txt', 'A NOTE');
  await chip('note.txt').waitFor();
  await box.press('Enter');
  await button('note.txt', page.getByRole('list', { name: 'Queued' })).waitFor();
  await chat.answer('Edit data?', 'Accept');
  await chat.ended();
  expect(JSON.stringify(model.requests.at(-2).messages)).toMatch(/data = \[3\].*Keep the nine.*A NOTE/s);
  expect(model.lastPrompt()).toMatch(/Then plot$/);

  await page.getByRole('button', { name: /^Context and cost: \d+% · \$0\.\d\d$/ }).click();
  await page.getByRole('menuitem', { name: 'Compact the conversation' }).click();
  await history.getByText('Claude compacted the conversation.').waitFor();
  await button('Settings').click();
  await page.getByRole('switch', { name: 'The folder’s instructions', checked: true }).click();
  await page.getByRole('switch', { name: 'The folder’s instructions', checked: false }).waitFor();
});
