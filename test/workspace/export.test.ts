import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { markdown } from '../notebook/support.ts';
import { showing } from '../outputs/support.ts';
import { runCommand } from '../support/command.ts';
import { tempFolder } from '../support/folder.ts';
import { openWorkspacePage, PIXEL } from './support.ts';

const figure = (title) => ({
  'application/vnd.plotly.v1+json': { data: [{ y: [1, 2] }], layout: { title: { text: title } } },
});

async function exportFromMenu({ button, choose, downloadBy }, item) {
  await button('Notebook menu').click();
  await choose('Export');
  return readFileSync(await (await downloadBy(() => choose(item))).path(), 'utf8');
}

async function exportByCommand({ sayso }, ...flags) {
  const { code, stdout, stderr } = await runCommand(['export', 'n.ipynb', '--to', 'html', ...flags], sayso);
  expect([code, stderr]).toEqual([0, '']);
  return stdout;
}

/** Exports from the notebook's menu and from the command line, stops Sayso, and opens each file. */
async function* openExports(world, options = {}) {
  const texts = await Promise.all([exportFromMenu(world, 'As HTML'), exportByCommand(world)]);
  await world.sayso.stop();
  for (const text of texts) {
    const file = join(tempFolder({ 'n.html': text }), 'n.html');
    const report = await world.page.context().browser().newPage(options);
    const fetched = [];
    report.on('request', (request) => /^https?:/.test(request.url()) && fetched.push(request.url()));
    await report.goto(pathToFileURL(file).href);
    yield { report, fetched };
  }
}

test('an export holds its maths, code, images, tables, colours and figures, and needs nothing else', async () => {
  const attachments = { 'a.png': { 'image/png': PIXEL } };
  const chart = { data: { values: [{ a: 1 }] }, mark: 'bar', title: 'Bars', encoding: { x: { field: 'a' } } };
  const cells = {
    text: markdown('# A title\n$\\newcommand{\\R}{x}\\R^2$ ![](dot.png) ![](attachment:a.png) ![](gone.png)', {
      attachments,
    }),
    code: { source: 'import os', outputs: [{ output_type: 'stream', name: 'stdout', text: '1%\r\x1b[31mred\x1b[0m' }] },
    fails: {
      source: 'quoted_line',
      outputs: [{ output_type: 'error', ename: 'KeyError', evalue: 'gone', traceback: ['1 quoted_line', ''] }],
    },
    rich: showing(
      { 'image/png': PIXEL },
      { 'text/html': '<style>td { color: rgb(0, 128, 0) }</style><table><tr><td>own</td></tr></table>' },
      { 'text/html': '<table><tr><td>other</td></tr></table>' },
      { 'text/html': '<script>draw()</script>' },
      figure('Lines'),
      { 'application/vnd.vegalite.v5+json': chart },
    ),
  };
  const world = await openWorkspacePage(cells, { files: { 'dot.png': Buffer.from(PIXEL, 'base64') } });
  await world.press('Mod+k');
  await world.page.getByRole('combobox').fill('Export as a script');
  const script = await world.downloadBy(() => world.page.getByRole('option', { name: 'Export as a script' }).click());
  expect(script.suggestedFilename()).toBe('n.py');
  expect(readFileSync(await script.path(), 'utf8')).toContain('# %%\nimport os\n');

  for (const text of await Promise.all([exportFromMenu(world, 'Without code'), exportByCommand(world, '--no-code')])) {
    expect(text).toMatch(/A title[\s\S]*>red<[\s\S]*KeyError: gone/);
    expect(text).not.toMatch(/>import<|class="source"|quoted_line/);
  }

  for await (const { report, fetched } of openExports(world)) {
    const colourOf = (text) => report.getByText(text, { exact: true }).evaluate((it) => getComputedStyle(it).color);
    const colours = await Promise.all(['A title', 'other', 'own', 'red', 'import'].map(colourOf));
    expect([colours[1], new Set(colours).size]).toEqual([colours[0], 4]);
    expect(await report.locator('img').evaluateAll((images) => images.map((it) => it.naturalWidth))).toEqual([1, 1, 1]);
    expect(await report.locator('mjx-container:has(svg path) math').textContent()).toBe('x2');
    expect(await report.locator('.unloaded, .left-out').allInnerTexts()).toEqual([
      'gone.png',
      'The part that needs script is left out. Open the notebook to see it.',
    ]);
    await report.frameLocator('iframe').first().getByText('Lines').waitFor();
    const tools = await report
      .frameLocator('iframe')
      .first()
      .locator('.modebar-btn')
      .evaluateAll((all) => all.map((it) => it.dataset.title));
    expect([tools.includes('Zoom'), tools.filter((title) => /share|cloud/i.test(title))]).toEqual([true, []]);
    await report.frameLocator('iframe').last().getByText('Bars').waitFor();
    expect(fetched).toEqual([]);
  }
});

test('nothing in a notebook gets out of its place in an export, even where the policy is not enforced', async () => {
  const RUN = 'top.hacked=1';
  const attacks = [
    `</pre></title></style></script></iframe>"'><script>${RUN}</script><img src=x onerror="${RUN}">`,
    `<svg><style><img src=x onerror="${RUN}"></style></svg><math><mtext><table><mglyph><style><img src=x onerror="${RUN}">`,
    `<style>a::after { content: "\\3c/style>\\3cimg src=x onerror=${RUN}>" }</style><a href="javascript:${RUN}">a</a>`,
    `<noscript><p title="</noscript><img src=x onerror='${RUN}'>"></noscript><plaintext><!--`,
    '</div></div></section><style>} } h1, main, body, :root { display: none } @page { size: 1px }</style>',
    '<style>a { --a: { "\\\n} } } main { display: none } } b { color: url(a"b) } } } main { display: none }</style>',
    '<style>a { @page { size: 1px } } @media all { @font-face { font-family: a } } a { b: ) } } main { display: none } a[b="\n] {} } main { display: none }</style>',
    '<meta http-equiv="refresh" content="0;url=about:blank"><base href="//example.invalid"><form><input></form>',
    `$\\href{javascript:${RUN}}{a}$ $</span><img src=x onerror="${RUN}">$`,
    '<div style="position: fixed; inset: 0; z-index: 9; background: red"></div>',
  ];
  const cells = Object.fromEntries(
    attacks.flatMap((attack, index) => {
      const mimes = ['text/plain', 'text/html', 'text/markdown', 'text/latex', 'image/svg+xml', 'image/png', attack];
      const code = showing(...mimes.map((mime) => ({ [mime]: attack })), { 'application/json': { [attack]: attack } });
      code.outputs.push({ output_type: 'error', ename: attack, evalue: attack, traceback: [attack] });
      return [
        [`m${index}`, markdown(`${attack}\n\n\`\`\`${attack}\n${attack}\n\`\`\``)],
        [`c${index}`, { ...code, source: attack }],
      ];
    }),
  );
  const world = await openWorkspacePage({ title: markdown('# Title'), ...cells, last: showing(figure(attacks[0])) });
  for await (const { report, fetched } of openExports(world, { bypassCSP: true })) {
    await report.frameLocator('iframe').locator('.main-svg').first().waitFor();
    const found = await report.evaluate(() => ({
      hacked: window.hacked,
      cells: document.querySelectorAll('main > .cell').length,
      active: [
        ...document.querySelectorAll('body :is(script, meta, base, form, iframe, [onerror], [href^=javascript])'),
      ].map((element) => `${element.localName} ${element.sandbox}`),
      pageRules: [...document.querySelectorAll('body style')].some((style) => style.textContent.includes('@page')),
    }));
    expect(found).toEqual({ cells: 2 * attacks.length + 2, active: ['iframe allow-scripts'], pageRules: false });
    // It would fail if the title were hidden or covered.
    await report.getByRole('heading', { name: 'Title' }).click();
    expect(await report.locator('.source').first().innerText()).toBe(`${attacks[0]}\n`);
    expect(fetched).toEqual([]);
  }
});
