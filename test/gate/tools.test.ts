import sharp from 'sharp';
import { expect, test } from 'vitest';
import { byteLength } from '../../src/core/text.ts';
import { toMcpResult } from '../../src/server/mcp/result.ts';
import { notebookText } from '../support/folder.ts';
import { openGate, PATH } from '../support/gate.ts';

const many = (count, cell) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`c${index}`, cell(index)]));
const sizeOf = (payload) => byteLength(JSON.stringify(payload));

async function plot(width, height) {
  const png = await sharp({ create: { width, height, channels: 3, background: 'teal' } })
    .png()
    .toBuffer();
  return {
    output_type: 'display_data',
    metadata: {},
    data: { 'image/png': png.toString('base64'), 'text/plain': '<Figure>' },
  };
}

test('get_context gives the notebook in front, its kernel and the selection', async () => {
  const world = await openGate({ a: 'a = 1' });
  world.page.focus({ path: PATH, focus: { cellId: 'a', cursor: { line: 0, column: 1 }, selectedText: 'a' } });
  expect(await world.agent().call('get_context')).toMatchObject({
    notebook: { path: PATH, name: PATH, dirty: false, cellCount: 1 },
    kernel: { language: 'python' },
    workspace: { openDocuments: [PATH] },
    focus: { activeCellId: 'a', activeCellIndex: 0, cursor: { line: 0, column: 1 }, textSelection: { text: 'a' } },
  });
  world.page.view();
  expect(await world.agent().call('get_context')).toMatchObject({ notebook: null, kernel: null, focus: null });
  expect(await world.agent().call('get_cells')).toMatchObject({ error: 'NO_ACTIVE_NOTEBOOK' });
});

test('get_context tells of cells that are out of date, and why', async () => {
  const world = await openGate({ a: 'a = open("n.txt").read()', b: 'print(a)' });
  const { call } = world.agent('auto');
  world.write('n.txt', '1');
  await call('run_cells', { cellIds: ['a', 'b'] });
  expect((await call('get_context')).outOfDate).toBeUndefined();
  world.write('n.txt', '22');
  await expect
    .poll(() => call('get_context'))
    .toMatchObject({ outOfDate: [{ cellId: 'a', state: 'stale', file: 'n.txt' }, { cellId: 'b' }] });
});

test('get_cells gives 20 cells by default and 100 at most, and clamps a range', async () => {
  const { call } = (await openGate(many(150, (index) => `x${index} = 0`))).agent();
  const range = async (input) => {
    const { cells, truncated } = await call('get_cells', input);
    return [cells[0]?.index, cells.length, truncated];
  };
  expect(await range({})).toEqual([0, 20, true]);
  expect(await range({ endIndex: 500 })).toEqual([0, 100, true]);
  expect(await range({ startIndex: 3, endIndex: 5 })).toEqual([3, 2, false]);
  expect(await range({ startIndex: 140, endIndex: 500 })).toEqual([140, 10, false]);
  expect(await range({ startIndex: 900 })).toEqual([undefined, 0, false]);
});

test('a payload stays under 40,000 bytes, and all that it leaves out can be asked for', async () => {
  const source = '"\u0001😀"\n'.repeat(20_000);
  const text = Array.from({ length: 30_000 }, (_, line) => `line ${line}\n`).join('');
  const big = { source, outputs: [{ output_type: 'stream', name: 'stdout', text }] };
  const { call } = (await openGate({ big, ...many(2000, (index) => `x${index} = 0`) })).agent();
  const read = async (tool, input) => {
    const payload = await call(tool, input);
    expect(sizeOf(payload)).toBeLessThan(40_000);
    return payload;
  };

  let whole = '';
  for (let offset = '0'; offset !== undefined; ) {
    const [cell] = (await read('get_cells', { cellIds: ['big'], sourceOffset: Number(offset) })).cells;
    whole += cell.source;
    offset = /sourceOffset (\d+)/.exec(cell.leftOut)?.[1];
  }
  expect(whole).toBe(source);

  let printed = '';
  while (printed.length < text.length) {
    const input = { cellIds: ['big'], includeSource: false, includeOutputs: true, outputOffset: printed.length };
    printed += (await read('get_cells', input)).cells[0].outputs[0].text;
  }
  expect(printed).toBe(text);

  const ids = [];
  for (let startIndex = 0; startIndex !== undefined; ) {
    const outline = await read('get_outline', { startIndex });
    ids.push(...outline.cells.map(({ id }) => id));
    startIndex = outline.nextIndex;
  }
  expect(ids).toHaveLength(2001);
});

test("a run's flood of output is cut in the middle", async () => {
  const { call } = (await openGate({ flood: 'for i in range(100_000): print(i)' })).agent('auto');
  const payload = await call('run_cells', { cellIds: ['flood'] });
  expect(sizeOf(payload)).toBeLessThan(40_000);
  expect(payload.results[0].outputSummary).toMatch(/^0\n1\n[\s\S]*left out[\s\S]*\n99999\n$/);
  expect(payload.leftOut).toContain('jupyter_get_cells');
});

test('a run stops at an error unless told not to, and gives its traceback without colours', async () => {
  const { call } = (await openGate({ bad: '1 / 0', good: 'print("after")' })).agent('auto');
  const stopped = await call('run_cells', { cellIds: ['good', 'bad'] });
  expect(stopped).toMatchObject({ status: 'error', results: [{ cellId: 'bad', ename: 'ZeroDivisionError' }] });
  expect(stopped.results[0].traceback).toMatch(/-> 1 1 \/ 0/);
  const through = await call('run_cells', { cellIds: ['good', 'bad'], stopOnError: false });
  expect(through.results.map(({ status }) => status)).toEqual(['error', 'ok']);
});

test('the step of a run that failed says the error once, and keeps what was printed before it', async () => {
  const agent = (await openGate({ first: 'print("one")', bad: 'print("two")\n1 / 0' })).agent('auto');
  await agent.call('run_cells', { cellIds: ['first', 'bad'] });
  const [{ status, note, output, report }] = agent.steps();
  expect([status, note, output]).toEqual(['failed', expect.stringContaining('ZeroDivisionError: division'), undefined]);
  expect(report.rows.map(({ kept }) => agent.session.shelf.read(kept.after)[0].text)).toEqual(['one\n', 'two\n']);
});

test('40 plots make a short outline, and one of them can be looked at, scaled for a model', async () => {
  const outputs = [await plot(9000, 300)];
  const world = await openGate(many(40, () => ({ source: 'plot()', outputs })));
  const { session } = world.agent();
  const outline = await toMcpResult(await world.gate.call(session, 'jupyter_get_outline', {}));
  expect(sizeOf(outline.content)).toBeLessThan(8000);
  expect(outline.structuredContent.cells[7].outputs).toEqual(['image']);

  const one = await world.gate.call(session, 'jupyter_get_cells', { cellIds: ['c7'], includeOutputs: true });
  const { content, structuredContent } = await toMcpResult(one);
  expect(content.map(({ type }) => type)).toEqual(['text', 'image']);
  expect(JSON.parse(content[0].text)).toEqual(structuredContent);
  expect((await sharp(Buffer.from(content[1].data, 'base64')).metadata()).width).toBe(1568);
});

test('a broken image is named, not passed on', async () => {
  const { content } = await toMcpResult({
    payload: {},
    images: [{ mimeType: 'image/png', data: 'AAAA' }],
    isError: false,
  });
  expect(content[1]).toEqual({ type: 'text', text: expect.stringContaining('left out') });
});

test('edits replace text literally, and a batch is all or nothing', async () => {
  const world = await openGate({ a: 'price = 1', b: 'b = 2' });
  const { call, guard } = world.agent('auto');
  await call('update_cell', { ...guard('a'), edits: [{ find: '1', replace: '"$&"' }] });
  expect(world.source('a')).toBe('price = "$&"');

  const inserts = ['one', 'two'].map((source) => ({ type: 'insert', source, referenceCellId: 'a' }));
  const doomed = { type: 'delete', cellId: 'b', expectedSourceHash: 'old' };
  expect(await call('apply_changes', { changes: [...inserts, doomed] })).toMatchObject({ error: 'STALE_CELL' });
  expect(world.order()).toEqual(['a', 'b']);
  await call('apply_changes', { changes: inserts });
  expect(world.order().map(world.source)).toEqual(['price = "$&"', 'one', 'two', 'b = 2']);
});

test('an edit replaces all matches on request, and a batch’s error names the change and the cell', async () => {
  const world = await openGate({ a: 'x = 1', b: 'y = x * x' });
  const { call, guard } = world.agent('auto');
  const rename = (cellId, rest) => ({
    type: 'update',
    ...guard(cellId),
    edits: [{ find: 'x', replace: 'z', ...rest }],
  });
  const failures = [
    [rename('b'), 'INVALID_ARGUMENT', 'b', 'edits[0].find is in the cell more than once'],
    [{ type: 'update', ...guard('b') }, 'INVALID_ARGUMENT', 'b', 'source: missing'],
    [{ ...rename('b'), expectedSourceHash: 'old' }, 'STALE_CELL', 'b', 'The cell has changed'],
    [{ ...rename('b'), cellId: 'gone' }, 'CELL_NOT_FOUND', 'gone', 'The notebook has no cell'],
    [rename('b', { replace: 'z'.repeat(140_000), replaceAll: true }), 'INVALID_ARGUMENT', 'b', 'source: it has 280007'],
  ];
  for (const [change, error, cellId, cause] of failures) {
    const message = expect.stringContaining(`changes[1], cell ${cellId}: ${cause}`);
    const result = await call('apply_changes', { changes: [rename('a'), change] });
    expect(result).toMatchObject({ error, cellId, changeIndex: 1, message });
  }
  await call('apply_changes', { changes: [rename('a'), rename('b', { replaceAll: true })] });
  expect(world.order().map(world.source)).toEqual(['z = 1', 'y = z * z']);
});

test('calls made at once take effect in the order that they were made', async () => {
  const world = await openGate({ a: '' });
  const { call } = world.agent('auto');
  const sources = ['1', '2', '3', '4', '5'];
  await Promise.all(sources.map((source) => call('insert_cell', { source })));
  expect(world.order().slice(1).map(world.source)).toEqual(sources);
});

test('each session works in the notebook that it last opened', async () => {
  const world = await openGate({ a: '' }, { files: { 'other.ipynb': notebookText({ z: '' }) } });
  const [one, two] = [world.agent('auto'), world.agent('auto')];
  await one.call('open_notebook', { path: PATH });
  await two.call('open_notebook', { path: './other.ipynb' });
  expect((await one.call('insert_cell', { source: '1' })).notebook.path).toBe(PATH);
  expect((await two.call('insert_cell', { source: '2' })).notebook.path).toBe('other.ipynb');
});

test("an agent hears once of the person's edits to a notebook that it has read", async () => {
  const world = await openGate({ a: 'a = 1' });
  const [reader, stranger] = [world.agent(), world.agent()];
  await reader.call('get_outline');
  for (const source of ['a = 12', 'a = 123']) world.type('a', source);
  expect((await reader.call('get_context')).notices).toEqual([`The person edited a (a) in ${PATH}.`]);
  expect((await reader.call('get_context')).notices).toBeUndefined();
  expect((await stranger.call('get_context')).notices).toBeUndefined();
});

test('null counts as an input that was left out', async () => {
  const { call } = (await openGate({ a: '' })).agent('auto');
  const changes = [{ type: 'insert', source: '1', cellType: null, referenceCellId: null }];
  expect(await call('apply_changes', { notebookPath: null, changes, run: null })).toMatchObject({
    cells: [{ index: 1, type: 'code' }],
  });
});

test("an agent is told when its run waits for the person's input", async () => {
  const world = await openGate({ ask: 'print(input("Name?"))' });
  const { call } = world.agent('auto');
  await call('run_cells', { cellIds: ['ask'], waitSeconds: 0 });
  await expect.poll(async () => (await call('wait', { waitSeconds: 0 })).next).toContain('waits for the person');
  world.notebook.runner.answerInput('Ada');
  expect((await call('wait')).results[0].outputSummary).toContain('Ada');
});

test('a query finds cells by their source, with all that an edit needs', async () => {
  const world = await openGate({ ...many(200, (index) => `x${index} = 0`), fit: '# Fit\nm = Ridge(alpha=1)\nm' });
  const { call } = world.agent('auto');
  const found = await call('get_outline', { query: 'ridge(' });
  expect(found.cells).toMatchObject([{ id: 'fit', index: 200, matches: ['m = Ridge(alpha=1)'] }]);
  const edits = [{ find: 'alpha=1', replace: 'alpha=2' }];
  await call('update_cell', { cellId: 'fit', expectedSourceHash: found.cells[0].sourceHash, edits });
  expect(world.source('fit')).toContain('alpha=2');
});

test('run_cells takes a range, or else the active cell', async () => {
  const world = await openGate({ a: 'print(1)', b: 'print(2)', c: 'print(3)' });
  const { call } = world.agent('auto');
  const ran = async (input) => (await call('run_cells', input)).results.map(({ cellId }) => cellId);
  expect(await ran({ startIndex: 1, endIndex: 9 })).toEqual(['b', 'c']);
  expect(await call('run_cells')).toMatchObject({ error: 'INVALID_ARGUMENT' });
  world.page.focus({ path: PATH, focus: { cellId: 'a' } });
  expect(await ran({})).toEqual(['a']);
  expect([await ran({ startIndex: 1 }), await ran({ endIndex: 1 })]).toEqual([['b', 'c'], ['a']]);
  expect(await call('run_cells', { startIndex: 1, cellIds: ['a'] })).toMatchObject({ error: 'INVALID_ARGUMENT' });
});

test('a misspelled input is named, not dropped', async () => {
  const world = await openGate({ a: '', b: '' });
  const { call } = world.agent('auto');
  const refusal = (field) => ({ error: 'INVALID_ARGUMENT', message: expect.stringContaining(field) });
  expect(await call('insert_cell', { source: '1', referenceId: 'a' })).toMatchObject(refusal('referenceId: '));
  const changes = [{ type: 'insert', source: '1', after: 'a' }];
  expect(await call('apply_changes', { changes })).toMatchObject(refusal('changes[0].after: '));
  expect(await call('delete_cell', { cellId: 'a' })).toMatchObject(refusal('expectedSourceHash: missing'));
  expect(world.order()).toEqual(['a', 'b']);
});

test('an export is Markdown whose fences hold, in parts that add up to the notebook', async () => {
  const outputs = [{ output_type: 'stream', name: 'stdout', text: '```\n# not a heading\n' }, await plot(9, 9)];
  const rest = many(900, (index) => `x${index} = '${'.'.repeat(100)}'`);
  const world = await openGate({
    title: { cell_type: 'markdown', source: '# Title' },
    a: { source: 'f()', outputs },
    ...rest,
  });
  const { call } = world.agent('plan');
  let whole = '';
  for (let startIndex = 0; startIndex !== undefined; ) {
    const part = await call('export_notebook', { format: 'markdown', startIndex });
    expect(sizeOf(part)).toBeLessThan(40_000);
    whole += part.document;
    startIndex = part.nextIndex;
  }
  expect(whole).toMatch(/^# Title\n\n```python\nf\(\)\n```\n\n````text\n```\n# not a heading\n````\n\n\*\[An image/);
  expect(whole.match(/^x\d+ = /gm)).toHaveLength(900);
  expect((await call('export_notebook', { includeOutputs: false })).document).not.toContain('not a heading');
  expect(await call('export_notebook', { format: 'pdf' })).toMatchObject({ error: 'INVALID_ARGUMENT' });
});

test('a missing directory and a file that is no notebook are both not found', async () => {
  const { call } = (await openGate({ a: '' }, { files: { 'table.csv': '' } })).agent();
  const results = [
    await call('list_workspace', { path: 'gone' }),
    await call('get_cells', { notebookPath: 'table.csv' }),
  ];
  expect(results).toMatchObject(['gone', 'table.csv'].map((path) => ({ error: 'NOTEBOOK_NOT_FOUND', path })));
});
