import { expect, test } from 'vitest';
import { scrollTo } from '../notebook/support.ts';
import { buttonOf, setStage } from '../page/stage.ts';
import { cellOf } from '../support/browser.ts';
import { openOutputs, showing, startOtherHost } from './support.ts';

const htmlOutput = (html) => showing({ 'text/html': html });

test('markdown and outputs can’t run script, load from elsewhere, restyle the page, or cover or imitate a card', async () => {
  const { asked, address } = await startOtherHost();
  const content = `
<script>window.ran = true</script><img src="data:," onerror="window.ran = true">
<a href="javascript:window.ran = true">a link</a><iframe src="${address}/frame"></iframe>
<img src="${address}/image" alt="a chart"><svg width="9" height="9"><image href="${address}/svg"/></svg>
<style>@import "${address}/sheet"; body, .card { display: none } p { background: url(${address}/background) }
:host { position: fixed !important; inset: 0; z-index: 9999 }</style>
<div role="group" aria-label="Approval request" class="card" data-cell-id="a"><button>Accept</button></div>
<details title="Approval request"></details><input type="text" title="Reason">
<div style="position: fixed; inset: 0; width: 100vw; height: 100vh; z-index: 9999"></div><p>the end</p>`;
  const { page, agent, card } = await setStage({
    a: 'a = 1',
    note: { cell_type: 'markdown', source: content },
    out: htmlOutput(content),
    svg: showing({ 'image/svg+xml': `<svg onload="window.ran = true">${content}</svg>` }),
    formula: showing({
      'text/latex': String.raw`$\href{javascript:ran=1}{x} \includegraphics{${address}/tex} \class{card}{y} \style{position:fixed}{z}$`,
    }),
  });
  for (const id of ['note', 'out']) {
    const cell = cellOf(page, id);
    await cell.getByText('the end').waitFor({ state: 'attached' });
    expect(await cell.getByRole('button', { name: /a chart/ }).getAttribute('title')).toBe(`${address}/image`);
    await cell.getByText('a link').dispatchEvent('click');
  }
  await cellOf(page, 'formula').locator('mjx-container').waitFor({ state: 'attached' });
  expect(await cellOf(page, 'formula').locator('[href], .card, [style*=fixed]').count()).toBe(0);
  await cellOf(page, 'svg').getByText('the end').waitFor({ state: 'attached' });
  expect(await card.count()).toBe(0);
  expect(await buttonOf(page, 'Accept').count()).toBe(0);
  expect(await page.getByRole('textbox', { name: 'Reason' }).count()).toBe(0);

  const result = agent.edit('a', 'a = 10');
  await buttonOf(card, 'Deny').click();
  expect((await result).status).toBe('denied');
  expect(await page.evaluate(() => window.ran)).toBeUndefined();
  expect(asked).toEqual([]);
});

test('in an agent’s text, HTML stays text and an image is only a link', async () => {
  const { asked, address } = await startOtherHost();
  const { agent, card } = await setStage(undefined, { args: ['--mode', 'plan'] });
  const plan = `1. <b onclick="x()">Load</b> <img src="${address}/tag">\n2. ![secret](${address}/image)`;
  const result = agent.call('propose_plan', { plan });
  await card.getByText('<b onclick="x()">Load</b>').waitFor();
  await card.getByRole('link', { name: 'secret' }).waitFor();
  expect(await card.locator('img, b').count()).toBe(0);
  await buttonOf(card, 'Keep planning').click();
  await result;
  expect(asked).toEqual([]);
});

test('names of files, cells and clients, errors and JSON stay text', async () => {
  const markup = (what) => `<img src=x onerror=ran=1 class=made>${what}`;
  const error = { output_type: 'error', ename: markup('name'), evalue: markup('value'), traceback: [markup('line')] };
  const { page, card, cell, connect } = await openOutputs(
    {
      a: { source: `# ${markup('cell')}\na = 1`, outputs: [error], metadata: { tags: [markup('tag')] } },
      json: showing({ 'application/json': { [markup('key')]: 1 } }, { [markup('type')]: '' }),
    },
    { name: `${markup('file')}.ipynb` },
  );
  const result = (await connect('<b class=made>client')).edit('a', `# ${markup('cell')}\na = 2`);
  await card.waitFor();
  await page.getByText('class=made').and(page.getByText('client')).first().waitFor();
  for (const what of ['file', 'cell', 'line']) await page.getByText(markup(what)).first().waitFor();
  for (const what of ['key', 'type']) await cell('json').getByText(markup(what)).waitFor();
  expect([await page.locator('.made').count(), await page.evaluate(() => window.ran)]).toEqual([0, undefined]);
  await buttonOf(card, 'Deny').click();
  await result;
});

test('markdown and formulas show as in JupyterLab, with the commands and styles of other cells, and all text can be read', async () => {
  const source = '| n |\n|---|\n| $a_1 | b_1$ |\n\n- [x] done\n\n$$\nx\n- y\n$$\n\n```python\nimport os # $a$\n```';
  const frame = '<table><tr><td>$5</td><td>$10</td><td>$5 to $10</td><td>\\\\host</td></tr></table>';
  const { page } = await openOutputs(
    {
      uses: {
        cell_type: 'markdown',
        source: String.raw`$\R \twice{x} \argmax \mine$

<div>\(\ce{H2O}\)</div>`,
      },
      defines: {
        cell_type: 'markdown',
        source: String.raw`$\newcommand{\R}{Q} \renewcommand\twice[1]{#1#1}$ $$\DeclareMathOperator*{\argmax}{best}$$`,
      },
      out: showing(
        {
          'text/html': String.raw`<p>Area: \[a = w^2\]</p> $\R<br>b$ <pre>$c$</pre><i class="mathjax_ignore">$d$</i>${frame}`,
        },
        { 'text/latex': String.raw`\(\def\mine{m} e\) *f* \begin{eqnarray}g&=&h\end{eqnarray}` },
      ),
      sheet: htmlOutput('<style>.marked { background: yellow }</style>'),
      colours: htmlOutput(
        '<p class="marked">marked <a href="#a">link</a></p><p style="color: navy">navy</p><p style="background: black">black</p>' +
          '<p style="background: gold; color: gold">answer</p>',
      ),
      note: { cell_type: 'markdown', source },
      styled: htmlOutput(
        '<style>/* a <td> */ :root { --ink: rgb(1, 2, 3) } td { color: var(--ink) }</style><table><tr><td>styled</td></tr></table>',
      ),
      many: { cell_type: 'markdown', source: `${'- $x$\n'.repeat(200)}- $\\R$` },
    },
    { height: 1400 },
  );
  const formulasIn = (id) => cellOf(page, id).locator('math').allTextContents();
  await expect.poll(async () => (await formulasIn('uses')).join().replace(/[^\w,]/g, '')).toMatch(/^Qxxbestm,H.*2O$/);
  await expect.poll(() => formulasIn('out')).toEqual(['a=w2', 'Qb', 'e', 'g=h']);
  expect(await cellOf(page, 'out').locator('td').allTextContents()).toEqual(['$5', '$10', '$5 to $10', '\\\\host']);
  await cellOf(page, 'out').getByText('*f*').waitFor();
  expect(await page.locator('merror').count()).toBe(0);

  const tones = () =>
    cellOf(page, 'colours')
      .locator('p, a')
      .evaluateAll((all) =>
        all.map((element) => {
          const context = new OffscreenCanvas(1, 1).getContext('2d');
          Object.assign(context, { fillStyle: getComputedStyle(element).color }).fillRect(0, 0, 1, 1);
          return context.getImageData(0, 0, 1, 1).data[1] > 140 ? 'light' : 'dark';
        }),
      );
  await expect.poll(tones).toEqual(['dark', 'dark', 'dark', 'light', 'light']);
  await page.emulateMedia({ colorScheme: 'dark' });
  await expect.poll(tones).toEqual(['dark', 'dark', 'light', 'light', 'light']);

  await page.emulateMedia({ colorScheme: 'light' });
  const note = cellOf(page, 'note');
  await expect.poll(() => formulasIn('note')).toEqual(['a1|b1', 'x−y']);
  expect(await note.getByRole('checkbox').isChecked()).toBe(true);
  expect(await note.locator('pre').textContent()).toBe('import os # $a$\n');
  expect(await note.locator('.tok-keyword').textContent()).toBe('import');
  const colourOf = (cell) => cell.locator('td').evaluate((element) => getComputedStyle(element).color);
  await expect.poll(() => colourOf(cellOf(page, 'styled'))).toBe('rgb(1, 2, 3)');
  expect(await colourOf(note)).not.toBe('rgb(1, 2, 3)');

  // Those that were never near the view are left as they were written.
  const last = cellOf(page, 'many').locator('li').last();
  await expect.poll(() => scrollTo(page, 1e9).then(() => last.locator('math').allTextContents())).toEqual(['Q']);
  expect(await cellOf(page, 'many').getByText('$x$').count()).toBeGreaterThan(0);
});
