import { expect, test } from 'vitest';
import { expectRedOnWhite } from '../support/pictures.ts';
import { openOutputs, showing, startOtherHost } from './support.ts';

const PLOTLY = 'application/vnd.plotly.v1+json';
const VEGA_LITE = 'application/vnd.vegalite.v5+json';

test('Plotly, Altair and Bokeh draw with no network, at their own height and in the page’s theme', async () => {
  const { page, cell, frame, run } = await openOutputs({
    plotly: 'import plotly.graph_objects as go\ngo.Figure([go.Bar(x=["a bar"], y=[1])], {"height": 222})',
    altair: `import altair as alt
open("words.csv", "w").write("word\\nfrom a file")
alt.Chart("words.csv").mark_text().encode(text="word:N")`,
    load: 'from bokeh.plotting import figure, output_notebook, show\noutput_notebook()',
    bokeh: 'plot = figure(height=150); plot.line([1, 2], [1, 2]); show(plot)',
  });
  await run('plotly', 'altair', 'load', 'bokeh');
  await frame('plotly').getByText('a bar').waitFor();
  await frame('altair').getByText('from a file').waitFor();
  await frame('bokeh').locator('canvas').first().waitFor();
  expect(await cell('load').locator('iframe').count()).toBe(0);
  for (const [id, height] of [
    ['plotly', 222],
    ['bokeh', 150],
  ]) {
    await expect.poll(async () => (await cell(id).locator('iframe').boundingBox()).height).toBe(height);
  }

  const paper = () =>
    frame('plotly')
      .locator('.main-svg')
      .first()
      .evaluate((svg) => svg.style.backgroundColor);
  expect(await paper()).toBe('white');
  await page.emulateMedia({ colorScheme: 'dark' });
  await expect.poll(paper).toBe('rgb(26, 26, 25)');

  await cell('plotly').getByRole('textbox').hover();
  await frame('plotly')
    .locator('body')
    .click({ position: { x: 2, y: 2 } });
  await expect.poll(() => cell('plotly').evaluate((element) => element === document.activeElement)).toBe(true);
});

test('saved figures draw without a click, and nothing saved fetches from elsewhere without one', async () => {
  const { asked, address } = await startOtherHost();
  const words = (data) => ({ data, mark: 'text', encoding: { text: { field: 'word' } } });
  const altair = `\n<style>\n  #altair-viz-1 {}</style><div id="altair-viz-1"></div><script>
  (function(spec, embedOpt){ fetch("${address}/script")
  })(${JSON.stringify(words({ values: [{ word: 'only data' }] }))}, {"mode": "vega-lite", "config": "${address}/config"});\n</script>`;
  const { cell, frame } = await openOutputs(
    {
      plotly: showing({
        [PLOTLY]: {
          data: [{ type: 'bar', x: ['a bar'], y: [1] }],
          layout: { images: [{ source: `${address}/logo`, sizex: 1, sizey: 1 }] },
        },
      }),
      remote: showing({ [VEGA_LITE]: words({ url: `${address}/words.json` }) }),
      folder: showing({ [VEGA_LITE]: words({ url: 'private.json' }) }),
      altair: showing({ 'text/html': altair }),
      note: { cell_type: 'markdown', source: `![a chart](${address}/chart)` },
    },
    { files: { 'private.json': '[{"word": "private"}]' } },
  );
  await frame('plotly').getByText('a bar').waitFor();
  await frame('altair').getByText('only data').waitFor();
  await frame('folder').getByText('private.json was not read').waitFor();
  const offer = (id) => cell(id).getByRole('button', { name: 'Load from the web' });
  for (const id of ['plotly', 'remote']) await offer(id).waitFor();
  expect(asked).toEqual([]);

  await offer('remote').click();
  await frame('remote').getByText('remote', { exact: true }).waitFor();
  await cell('note')
    .getByRole('button', { name: /a chart · Load from 127/ })
    .click();
  await expect
    .poll(() =>
      frame('note')
        .locator('img')
        .evaluate((image) => image.naturalWidth),
    )
    .toBe(1);
  expect(asked).toEqual(['/words.json', '/chart']);
});

test('a PDF, a page and a sound from the folder show in place, and a huge table in a frame', async () => {
  const pdf = `%PDF-1.1
1 0 obj <</Type /Catalog /Pages 2 0 R>> endobj
2 0 obj <</Type /Pages /Kids [3 0 R] /Count 1>> endobj
3 0 obj <</Type /Page /Parent 2 0 R /MediaBox [0 0 30 30] /Contents 4 0 R>> endobj
4 0 obj <</Length 23>> stream
1 0 0 rg 0 0 30 30 re f
endstream endobj
trailer <</Root 1 0 R>>`;
  // One second of 8-bit sound.
  const wav = Buffer.concat([
    Buffer.from('UklGRmQfAABXQVZFZm10IBAAAAABAAEAQB8AAEAfAAABAAgAZGF0YUAfAAA=', 'base64'),
    Buffer.alloc(8000, 128),
  ]);
  const framing = (path) =>
    showing({ 'text/html': `\n<iframe\n width="400"\n height="80"\n src="${path}"\n></iframe>\n` });
  const { cell, frame } = await openOutputs(
    {
      output: showing({ 'application/pdf': btoa(pdf) }),
      report: framing('report.pdf'),
      page: framing('map.html'),
      sound: showing({ 'text/html': '<audio controls><source src="tone.wav"></audio>' }),
      table: showing({ 'text/html': `<table>${'<tr><td>row</td></tr>'.repeat(2000)}<tr><td>last</td></tr></table>` }),
    },
    {
      files: { 'report.pdf': pdf, 'map.html': '<script>document.write(`origin ` + origin)</script>', 'tone.wav': wav },
    },
  );
  for (const id of ['output', 'report']) {
    const pixel = frame(id)
      .locator('canvas')
      .evaluate((canvas) => [...canvas.getContext('2d').getImageData(9, 9, 1, 1).data]);
    expect(await pixel).toEqual([255, 0, 0, 255]);
  }
  await expect
    .poll(() =>
      cell('sound')
        .locator('audio')
        .evaluate((audio) => audio.duration),
    )
    .toBe(1);
  await frame('table').getByText('last').waitFor();
  await cell('page').getByRole('button', { name: 'Show interactive output' }).click();
  await frame('page').frameLocator('iframe').getByText('origin null').waitFor();
});

test('an agent gets charts as pictures that the page draws, with nothing from elsewhere', async () => {
  const { asked, address } = await startOtherHost();
  const { page, connect, run } = await openOutputs({
    plotly: showing({ [PLOTLY]: { data: [{ type: 'bar', y: [1], marker: { color: '#f00' } }] } }),
    altair: `import altair as alt
open("bars.csv", "w").write("n\\n1")
alt.Chart("bars.csv").mark_bar(color="#f00").encode(y="n:Q")`,
    remote: showing({ [VEGA_LITE]: { data: { url: `${address}/data.json` }, mark: 'bar' } }),
  });
  await page.emulateMedia({ colorScheme: 'dark' });
  await run('altair');
  const { client } = await connect();
  const { content, structuredContent } = await client.callTool({
    name: 'jupyter_get_cells',
    arguments: { includeOutputs: true },
  });
  expect(structuredContent.imageCellIds).toEqual(['plotly', 'altair']);
  for (const picture of content.slice(1)) await expectRedOnWhite(picture);
  expect(asked).toEqual([]);
});
