import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { notebookText, tempFolder } from '../../../test/support/folder.ts';
import { collectGarbage } from '../../../test/support/garbage.ts';
import { openWorkspace } from '../../../test/support/workspace.ts';

const N = 'n.ipynb';
const SVG = '<svg xmlns="http://www.w3.org/2000/svg"><text>é</text></svg>';
const display = (data) => ({ output_type: 'display_data', data, metadata: {} });
const stream = (text) => ({ output_type: 'stream', name: 'stdout', text });
const base64 = (text) => Buffer.from(text).toString('base64');

async function showing(cells, files = {}) {
  const opened = await openWorkspace({ files: { [N]: notebookText(cells), ...files } });
  const page = opened.connect();
  await page.watch(N);
  const get = (url, headers) => opened.service.routes.request(url, { headers });
  /** Its type and content. Whatever is served must be unable to run script. */
  const served = async (url) => {
    const response = await get(url);
    expect(response.headers.get('Content-Security-Policy')).toMatch(/^sandbox; default-src 'none'/);
    expect(response.headers.get('X-Content-Type-Options')).toBe('nosniff');
    return [response.headers.get('Content-Type').split(';')[0], await response.text()];
  };
  return { ...opened, page, get, served, document: (await opened.workspace.open(N)).document };
}

test('results far from the view come later, each once, and ahead of any that builds on them', async () => {
  const ids = Array.from({ length: 1000 }, (_, index) => `c${index}`);
  const cells = Object.fromEntries(ids.map((id) => [id, { source: '', outputs: [stream(id)] }]));
  const { connect, workspace } = await openWorkspace({ files: { [N]: notebookText(cells) } });
  const page = connect();
  const sent = () => page.eventsOf('notebook').flatMap(({ results = {} }) => Object.keys(results));
  await page.call('notebook.watch', { path: N, around: 'c500' });
  expect(sent()).toEqual(ids.slice(440, 561));

  const { document } = await workspace.open(N);
  document.setResult('c999', { outputs: [...document.get('c999').outputs, stream('more')] });
  await expect.poll(() => sent().sort()).toEqual([...ids, 'c999'].sort());
  expect(page.copy(N).outputs.c999).toEqual([stream('c999'), stream('more')]);
});

test('small values travel inline, and images and large values by address', async () => {
  const html = `<b>${'x'.repeat(20_000)}</b>`;
  const data = {
    'text/plain': 'small',
    'image/png': base64('png'),
    'image/svg+xml': SVG,
    'text/html': html,
    'application/json': [html],
  };
  const { page, get, served, connect } = await showing({ a: { source: '', outputs: [display(data)] } });
  const [{ data: view }] = page.copy(N).outputs.a;
  expect(view['text/plain']).toEqual({ value: 'small' });
  expect(view['image/png'].bytes).toBe(3);
  expect(await served(view['image/png'].url)).toEqual(['image/png', 'png']);
  expect(await served(view['image/svg+xml'].url)).toEqual(['image/svg+xml', SVG]);
  expect(await served(view['text/html'].url)).toEqual(['text/plain', html]);
  expect(await served(view['application/json'].url)).toEqual(['application/json', JSON.stringify([html])]);
  expect((await get(view['image/png'].url)).headers.get('Cache-Control')).toContain('immutable');
  expect((await get('/blobs/0')).status).toBe(404);

  const reloaded = connect();
  await reloaded.watch(N);
  expect(reloaded.copy(N).outputs).toEqual(page.copy(N).outputs);
});

test('attachments have addresses', async () => {
  const attachments = { 'a b.svg': { 'image/svg+xml': base64(SVG) }, page: { 'text/html': '<p>' } };
  const { page, served } = await showing({ a: { cell_type: 'markdown', source: '', attachments } });
  const urls = page.copy(N).cells.a.attachments;
  expect(await served(urls['a b.svg'])).toEqual(['image/svg+xml', SVG]);
  expect(await served(urls.page)).toEqual(['text/plain', '']);
});

test('of a long stream only the last whole lines travel', async () => {
  const text = Array.from({ length: 100_000 }, (_, line) => `line ${line}\n`).join('');
  const { page, served } = await showing({ a: { source: '', outputs: [stream(text)] } });
  const [{ text: end, wholeUrl }] = page.copy(N).outputs.a;
  expect(end).toMatch(/^line 98\d{3}\n/);
  expect(text.slice(-end.length)).toBe(end);
  expect(await served(wholeUrl)).toEqual(['text/plain', text]);
});

test('one result is sent with no wait, and a flood in few patches that repeat nothing', async () => {
  const { page, document } = await showing({ a: '' });
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'performance'] });
  onTestFinished(() => vi.useRealTimers());
  vi.advanceTimersByTime(1e7);
  const add = (text) =>
    document.setResult('a', { outputs: [...document.get('a').outputs, display({ 'text/plain': text })] });
  add('first');
  await new Promise(setImmediate);
  expect(page.copy(N).outputs.a).toHaveLength(1);

  for (let ms = 1; ms < 400; ms++) {
    add(String(ms));
    vi.advanceTimersByTime(1);
    await new Promise(setImmediate);
  }
  vi.advanceTimersByTime(50);
  const sent = page.eventsOf('notebook').map(({ results }) => results?.a.outputs.length ?? 0);
  expect(sent.length).toBeLessThan(25);
  expect([sent.reduce((sum, count) => sum + count), page.copy(N).outputs.a.length]).toEqual([400, 400]);
});

test('the server lets go of an image once it is no longer an output', async () => {
  const { page, document, get } = await showing({ a: '' });
  const urls = [];
  for (let frame = 0; frame < 12; frame++) {
    document.setResult('a', { outputs: [display({ 'image/png': base64(`frame ${frame}`) })] });
    await page.watch(N);
    urls.push(page.copy(N).outputs.a[0].data['image/png'].url);
  }
  const statusOf = async (url) => {
    collectGarbage();
    return (await get(url)).status;
  };
  await expect.poll(() => statusOf(urls[1])).toBe(404);
  expect(await statusOf(urls.at(-1))).toBe(200);
});

test("the folder's address serves what outputs show, and nothing else", async () => {
  const outside = tempFolder({ 'out.png': 'outside' });
  const { service, folder, get, served, write } = await showing({}, { 'img/ä 100%.SVG': SVG, '.env': 'private' });
  symlinkSync(join(outside, 'out.png'), join(folder, 'out.png'));
  symlinkSync('.env', join(folder, 'data.png'));
  const url = service.filesUrl + encodeURI('img/ä 100%.SVG');
  expect(await served(url)).toEqual(['image/svg+xml', SVG]);
  const cached = { 'If-None-Match': (await get(url, { 'If-None-Match': '' })).headers.get('ETag') };
  expect((await get(url, cached)).status).toBe(304);
  write('img/ä 100%.SVG', '<svg/>');
  expect(await (await get(url, cached)).text()).toBe('<svg/>');

  const refused = ['.env', N, 'data.png', 'out.png', 'missing.png', encodeURIComponent(join(outside, 'out.png'))];
  for (const path of refused) expect((await get(service.filesUrl + path)).status).toBe(404);
  expect((await get(url.replace(service.filesUrl, '/files/guess/'))).status).toBe(404);
});
