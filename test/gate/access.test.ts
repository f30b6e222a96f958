import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { TOOLS } from '../../src/core/tools/index.ts';
import { notebookText } from '../support/folder.ts';
import { openGate, PATH } from '../support/gate.ts';

const level = (access) => ({ jupyterlite_webmcp: { access } });
const notebookLevel = (notebookAccess) => ({ jupyterlite_webmcp: { notebookAccess } });
const setLevel = (world, cellId, access) =>
  world.change({ kind: 'update', cellId, fields: { metadata: level(access) } });
const setNotebookLevel = (world, access) => world.change({ kind: 'metadata', metadata: notebookLevel(access) });

/** What every reading tool says. */
async function readAll({ call }) {
  const names = TOOLS.filter(({ readOnly }) => readOnly).map(({ name }) => name.replace('jupyter_', ''));
  const results = [await call('get_cells', { includeOutputs: true }), await call('get_outline', { query: 'MARK' })];
  for (const name of names) results.push(await call(name));
  return JSON.stringify(results);
}

test.for(['none', 'unreadable'])('a cell whose access is %s is in no result', async (access) => {
  const source = [
    'import warnings',
    'def check(MARKER_argument=1):',
    '    warnings.warn("careful", stacklevel=1)  # MARKER',
    '    raise ValueError("MARKER")',
    'MARKER_name = 1',
    'print("MARKER")',
  ].join('\n');
  const world = await openGate({ secret: { source, metadata: level(access) }, use: 'print("mine")\ncheck()' });
  const agent = world.agent('auto');
  world.page.focus({ path: PATH, focus: { cellId: 'secret', selectedText: 'MARKER' } });
  const run = await agent.call('run_cells', { cellIds: ['use'] });
  expect(run.results).toMatchObject([{ cellId: 'use', index: 0, ename: 'ValueError' }]);
  expect(run.results[0].traceback).toContain('2 check()');
  expect(run.results[0].outputSummary).toMatch(/mine[\s\S]*careful/);
  world.type('secret', `${source}\n`);
  expect(JSON.stringify(run) + (await readAll(agent))).not.toMatch(/MARKER|secret/);

  const [hidden, missing] = await Promise.all(
    ['secret', 'nobody'].map((id) => agent.call('get_cells', { cellIds: [id] })),
  );
  expect(JSON.stringify(hidden).replaceAll('secret', 'nobody')).toBe(JSON.stringify(missing));
});

const LOGIN = 'def login():\n    password = "MARKER"; warnings.warn("careful")\n    raise ValueError("MARKER")';
/** Each is a way in which Python quotes the code of `login`. */
const QUOTING = {
  printed: 'try: login()\nexcept ValueError: traceback.print_exc()',
  source: 'print(inspect.getsource(login))',
  help: 'login??',
  raised: 'login()',
};

async function openWithQuotes(metadata = level('none')) {
  const source = `${LOGIN}\nMARKER_name = 1`;
  const cells = { imports: 'import inspect, traceback, warnings', secret: { source, metadata }, ...QUOTING };
  const world = await openGate(cells, { files: { 'other.ipynb': notebookText({}) } });
  await world.run({ cells: 'all' }).run.done;
  for (const id of Object.keys(QUOTING)) expect(JSON.stringify(world.notebook.document.get(id))).toContain('MARKER');
  return world;
}

test('what was withheld stays so when its cell is edited or deleted, in a pasted cell, and after a restart', async () => {
  const world = await openWithQuotes();
  const agent = world.agent('auto');
  const page = world.connect();
  world.type('secret', world.source('secret').replaceAll('\n', ' #\n'));
  expect(await readAll(agent)).not.toContain('MARKER');
  await page.change(PATH, { kind: 'delete', cellId: 'secret' });
  expect(await readAll(agent)).not.toContain('MARKER');

  for (const [cellId, source] of Object.entries(QUOTING)) {
    const copyOf = { path: PATH, cellId };
    await page.change('other.ipynb', { kind: 'insert', cellId, after: null, type: 'code', source, copyOf });
  }
  await world.close();
  const { call } = (await openGate({}, { again: world })).agent();
  for (const notebookPath of [PATH, 'other.ipynb']) {
    const { document } = await call('export_notebook', { notebookPath });
    expect(document).toMatch(/careful/);
    expect(document).toMatch(/1 login\(\)\nValueError/);
    expect(document).not.toContain('MARKER');
  }
  const stored = readdirSync(world.home, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  for (const { parentPath, name } of stored)
    expect(readFileSync(join(parentPath, name), 'utf8')).not.toContain('MARKER');
});

test('of text that the person selects in a traceback, an agent gets only what it could read', async () => {
  const world = await openWithQuotes();
  world.page.focus({ path: PATH, focus: { cellId: 'raised', selectedText: '----> 1 login()\nword = "MARK' } });
  expect((await world.agent().call('get_context')).focus.textSelection.text).toBe('----> 1 login()\n[withheld]');
});

test('code that ran before its cell was rewritten and hidden is quoted in no traceback or warning', async () => {
  const world = await openWithQuotes({});
  world.type('secret', 'def login(): pass');
  setLevel(world, 'secret', 'none');
  const read = await world.agent().call('get_cells', { cellIds: ['printed', 'raised'], includeOutputs: true });
  expect(JSON.stringify(read)).not.toContain('MARKER');
});

test('a cell that is no longer hidden is quoted again, but not the lines that it has lost', async () => {
  const world = await openWithQuotes();
  const agent = world.agent();
  const error = async () => (await agent.call('get_cells', { cellIds: ['raised'], includeOutputs: true })).cells[0];
  setLevel(world, 'secret', 'write');
  expect((await error()).outputs.at(-1)).toMatchObject({
    evalue: 'MARKER',
    traceback: expect.stringMatching(/Cell In/),
  });
  setLevel(world, 'secret', 'none');
  world.type('secret', 'def login(): pass');
  setLevel(world, 'secret', 'write');
  expect(await readAll(agent)).not.toContain('MARKER');
});

test("a hidden cell's last words stay hidden when it kills the kernel", async () => {
  const source = 'import os, sys\nsys.__stderr__.write("MARKER\\n"); sys.__stderr__.flush()\nx = os._exit(3)';
  const world = await openGate({ secret: { source, metadata: level('none') }, use: 'x' });
  const agent = world.agent('auto');
  const run = await agent.call('run_cells', { cellIds: ['use'] });
  expect(run.status).toBe('aborted');
  expect(JSON.stringify(run) + (await readAll(agent))).not.toContain('MARKER');
});

test('the reason why a run stopped names no hidden cell', async () => {
  const secret = { source: 'MARKER = 1', metadata: level('none') };
  const world = await openGate({ ask: 'input()', secret, use: 'print(MARKER)' });
  const agent = world.agent('auto');
  world.run({ cells: ['ask'] });
  await expect.poll(() => world.notebook.runner.status('ask').input).toBeDefined();
  await agent.call('run_cells', { cellIds: ['use'], waitSeconds: 0 });
  world.type('secret', 'MARKER = 2');
  world.notebook.runner.answerInput('');
  const run = await agent.call('wait');
  expect(run).toMatchObject({ status: 'aborted', reason: expect.stringContaining('has to run first') });
  expect(JSON.stringify(run)).not.toContain('MARKER');
});

test('an agent hears nothing of what the person typed in a cell and then hid', async () => {
  const world = await openGate({ key: '', other: '' });
  const agent = world.agent('auto');
  await agent.call('get_outline');
  world.type('key', 'MARKER = 1');
  world.type('other', 'other = 1');
  setLevel(world, 'key', 'none');
  expect((await agent.call('get_context')).notices).toEqual([`The person edited other (other) in ${PATH}.`]);

  world.type('other', 'MARKER = 2');
  setNotebookLevel(world, 'none');
  await world.workspace.files.rename(PATH, 'MARKER.ipynb');
  expect(JSON.stringify(await agent.call('get_context'))).not.toContain('MARKER');
});

test('an agent that waits for a run never hears the name that a hidden notebook is given', async () => {
  const world = await openGate({ a: 'print(input())' });
  const { call } = world.agent('auto');
  const running = call('run_cells', { cellIds: ['a'] });
  await expect.poll(() => world.notebook.runner.status('a').input).toBeDefined();
  setNotebookLevel(world, 'none');
  await world.workspace.files.rename(PATH, 'layoffs');
  world.notebook.runner.answerInput('done');
  const answers = [await running, await call('wait')];
  expect(answers).toMatchObject([{ error: 'NOTEBOOK_NOT_FOUND' }, { error: 'NOTEBOOK_NOT_FOUND' }]);
  expect(JSON.stringify(answers)).not.toContain('layoffs');
});

test('a notebook that is hidden in mid-run gives no result', async () => {
  const world = await openGate({ a: 'print(input())' });
  const result = world.agent('auto').call('run_cells', { cellIds: ['a'] });
  await expect.poll(() => world.notebook.runner.status('a').input).toBeDefined();
  setNotebookLevel(world, 'none');
  world.notebook.runner.answerInput('MARKER');
  expect(await result).toMatchObject({ error: 'NOTEBOOK_NOT_FOUND' });
});

test.for([
  ['the cell becomes read-only', (world) => setLevel(world, 'a', 'read'), /read-only/],
  ['the cell is hidden', (world) => setLevel(world, 'a', 'none'), /deleted/],
  ['the notebook becomes read-only', (world) => setNotebookLevel(world, 'read'), /read-only/],
  ['the notebook is hidden', (world) => setNotebookLevel(world, 'none'), /deleted, renamed or moved/],
])('a waiting request is denied when %s', async ([, protect, reason]) => {
  const world = await openGate({ a: 'a = 1' });
  const { result } = await world.agent().edit('a', 'a = 2');
  protect(world);
  expect(await result).toMatchObject({ status: 'denied', reason: expect.stringMatching(reason) });
  expect(world.source('a')).toBe('a = 1');
});

test('a protected cell still runs, unchanged, beside one that it is linked to, and the card names it', async () => {
  const cells = { key: { source: 'key = 2', metadata: level('none') }, use: 'n = key * 2' };
  const world = await openGate({ ...cells, show: { source: 'print(n)', metadata: level('read') } });
  await world.run({ cells: 'all' }).run.done;
  await world.notebook.runner.restart();
  const { card, result } = await world.agent().edit('use', 'n = key * 3', { run: true });
  expect(card.subject.plan.cells.map(({ name }) => name).slice(0, 2)).toEqual(['key (hidden cell 1)', 'n']);
  world.answer(card);
  expect((await result).runStatus).toBe('ok');
  expect(world.count('key')).toBe(1);
});

test('what is read-only for agents can be read, and neither changed nor run', async () => {
  const notebook = (access) => notebookText({ z: '' }, notebookLevel(access));
  const files = { 'read.ipynb': notebook('read'), 'hidden.ipynb': notebook('none') };
  const world = await openGate({ a: { source: 'a = 1', metadata: level('read') }, b: '' }, { files });
  const { call, guard } = world.agent('auto');
  expect((await call('get_cell_access')).cells).toMatchObject([{ cellId: 'a', access: 'read' }, { access: 'write' }]);
  for (const [tool, input] of [
    ['update_cell', { ...guard('a'), source: '' }],
    ['delete_cell', guard('a')],
    ['move_cell', { cellId: 'a', referenceCellId: 'b' }],
    ['fold_cell', { cellId: 'a' }],
    ['run_cells', { startIndex: 0, endIndex: 2 }],
  ]) {
    expect(await call(tool, input)).toMatchObject({ error: 'CELL_ACCESS_DENIED' });
  }
  for (const [tool, input] of [['insert_cell'], ['kernel_action', { action: 'restart' }]]) {
    const refusal = await call(tool, { notebookPath: 'read.ipynb', ...input });
    expect(refusal).toMatchObject({ error: 'NOTEBOOK_ACCESS_DENIED' });
  }

  world.page.view(PATH, 'hidden.ipynb');
  expect(JSON.stringify([await call('get_context'), await call('list_workspace')])).not.toContain('hidden');
  const [hidden, missing] = await Promise.all(
    ['hidden', 'missing'].map((name) => call('open_notebook', { path: `${name}.ipynb` })),
  );
  expect(JSON.stringify(hidden).replaceAll('hidden', 'missing')).toBe(JSON.stringify(missing));
});

test('a refusal says where it applies, and what the agent may still do there', async () => {
  const files = { 'read.ipynb': notebookText({ z: '' }, notebookLevel('read')) };
  const { call } = (await openGate({ a: { source: '', metadata: level('read') } }, { files })).agent('auto');
  expect(await call('fold_cell', { cellId: 'a' })).toMatchObject({ cellId: 'a', access: 'read' });
  expect(await call('insert_cell', { notebookPath: 'read.ipynb' })).toMatchObject({
    path: 'read.ipynb',
    access: 'read',
  });
  expect(await call('get_cells', { cellIds: ['z'] })).toMatchObject({ cellId: 'z', notebookPath: PATH });
});

test("a cell's name doesn't tell of a hidden cell above it", async () => {
  const world = await openGate({
    a: 'print(1)',
    secret: { source: 'print(2)', metadata: level('none') },
    b: 'print(3)',
  });
  const { cells } = await world.agent().call('get_outline');
  expect(cells.map(({ name }) => name)).toEqual(['cell 1', 'cell 2']);
  expect(world.notebook.runner.name('secret')).toBe('hidden cell 1');
});

test('a notebook in front that can not be read is not passed off as none', async () => {
  const world = await openGate({ a: '' }, { files: { 'bad.ipynb': '<<<<<<< HEAD' } });
  world.page.view('bad.ipynb');
  expect(await world.agent().call('get_context')).toMatchObject({
    notebook: null,
    problem: expect.stringContaining('bad.ipynb'),
  });
});

test('a hidden notebook whose file has gone bad is still answered as if it did not exist', async () => {
  const world = await openGate(
    { a: '' },
    { files: { 'hidden.ipynb': notebookText({ b: '' }, notebookLevel('none')) } },
  );
  const { call } = world.agent();
  await call('list_workspace');
  writeFileSync(join(world.folder, 'hidden.ipynb'), '<<<<<<< HEAD');
  expect(await call('get_cells', { notebookPath: 'hidden.ipynb' })).toMatchObject({ error: 'NOTEBOOK_NOT_FOUND' });
});

test('a column that a hidden cell added stays withheld after the cell is deleted, until the frame is made anew', async () => {
  const frame = 'import pandas as pd\ndf = pd.DataFrame({"n": [1]})';
  const world = await openGate({ frame, secret: { source: 'df["MARKER"] = 1', metadata: level('none') } });
  await world.run({ cells: 'all' }).run.done;
  world.change({ kind: 'delete', cellId: 'secret' });
  const agent = world.agent('auto');
  expect(JSON.stringify(await agent.call('get_variables'))).not.toContain('MARKER');
  await world.run({ cells: ['frame'] }).run.done;
  expect(await agent.call('get_variables')).toMatchObject({ variables: [{ name: 'df', columns: [{ name: 'n' }] }] });
});
