// scripts/record-released.js runs this in the released checkout, whose helpers it imports.

import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { hashSource } from '../../src/core/text.ts';
import { sharedFolder, sharedJupyterServer } from '../kernels/support.ts';
import { connectAgent } from '../support/agent.ts';
import { edit, remove, startChat } from '../support/chat.ts';
import { notebookText, savedCells } from '../support/folder.ts';
import { use } from '../support/scripted-model.ts';
import { connectSocketPage } from '../support/socket-page.ts';

const jupyter = sharedJupyterServer(sharedFolder());
const withoutIds = (...sources) => {
  const cells = sources.map((source) => ({
    cell_type: 'code',
    execution_count: null,
    metadata: {},
    outputs: [],
    source,
  }));
  return JSON.stringify({ cells, metadata: {}, nbformat: 4, nbformat_minor: 4 });
};
const FILES = {
  'outside.ipynb': notebookText({ x: 'x = 1', y: 'y = 2', z: 'z = 3' }),
  'costly.ipynb': notebookText({ save: 'size = open("out.txt", "w").write("abc")', show: 'print(size)' }),
  'levels.ipynb': notebookText({ open: 'a = 1', fixed: 'b = 2', secret: 'key = "MARKER"' }),
  'hidden.ipynb': notebookText({ only: 'salaries = [1, 2]' }),
  'no-ids.ipynb': withoutIds('first = 1', 'second = 2'),
  'deleted.ipynb': notebookText({ kept: 'kept = 1', held: 'held = 1' }),
  'killed.ipynb': notebookText({ typed: 'typed = 1', gone: 'gone = 1', last: 'last = 1', theirs: 'theirs = 1' }),
  'data/old.csv': 'a,b\n',
  'data/notes.md': 'Notes\n',
};

test('records what the app stores', async () => {
  const chat = await startChat({ files: FILES });
  const { page, folder, home, card } = chat;
  page.setDefaultTimeout(15_000);
  const sayso = chat.sayso();
  const { call, cellsOf, type, latest } = await connectSocketPage(sayso.url);
  const change = (path, ...changes) => call('notebook.change', { path, changes });
  const saved = (path) => savedCells(folder, path);

  // A chat: rules for the folder and the session, a denial, and a turn that edits, deletes and adds.
  await call('notebook.run', { path: 'a.ipynb', cells: 'all' });
  await expect.poll(() => saved('a.ipynb')[2].text).toBe('fit is 4.0\n');
  await chat.send(
    'Use the median',
    use('run_command', { command: 'ls' }),
    use('write_file', { file_path: 'clean.py', content: 'limit = 1\n' }),
    use('run_command', { command: 'touch x' }),
    edit('fit', 'fit = sum(data) / len(data)', 'fit = sorted(data)[1]'),
    remove('report', 'print("fit is", fit)'),
    use('jupyter_insert_cell', { source: 'median = fit' }),
  );
  await chat.asks('Run ls?');
  await chat.button('More ways to allow', card).click();
  await page.getByRole('menuitem', { name: 'In this folder' }).click();
  await chat.answer('Create clean.py?', 'Always this session');
  await chat.answer('Run touch x?', 'Deny', 'not that one');
  await chat.answer('Edit fit?', 'Always this session');
  await chat.answer('Delete cell 3?', 'Delete');
  await chat.answer('Add median?', 'Add');
  await chat.ended();

  // An outside agent with a token of its own.
  const { config } = await call('agents.connect', { agent: 'cursor' });
  const agentToken = /Bearer ([^"]+)/.exec(config)[1];
  const agent = await connectAgent({ mcp: sayso.mcp, agentToken });
  const agentEdits = async (path, cellId, source) => {
    await agent.call('open_notebook', { path });
    expect(await agent.edit(cellId, source)).not.toHaveProperty('error');
  };
  await agent.call('get_context');
  await expect.poll(() => latest.sessions.length).toBe(2);
  const sessionId = latest.sessions.find((session) => !session.chat).id;
  await call('session.setMode', { sessionId, mode: 'ask' });
  await agentEdits('outside.ipynb', 'x', 'x = "from the agent"');
  await agent.call('move_cell', { cellId: 'z', referenceCellId: 'y', position: 'above' });

  await cellsOf('costly.ipynb');
  const costly = { path: 'costly.ipynb', cells: ['show'] };
  await call('notebook.run', { ...costly, confirm: (await call('notebook.run', costly)).token, rememberCostly: true });
  await expect.poll(() => saved('costly.ipynb')[1].text).toBe('3\n');

  // Another program takes the marks off afterwards, so that only Sayso's folder knows of them.
  await change('levels.ipynb', { kind: 'access', cellId: 'fixed', access: 'read' });
  await change('levels.ipynb', { kind: 'access', cellId: 'secret', access: 'none' });
  await change('hidden.ipynb', { kind: 'notebook-access', access: 'none' });
  const ids = (await cellsOf('no-ids.ipynb')).map(({ id }) => id);
  await call('kernel.use', { path: 'no-ids.ipynb', kernelId: 'embedded' });

  const other = await connectAgent(sayso, 'Other');
  await other.call('open_notebook', { path: 'deleted.ipynb' });
  await expect.poll(() => latest.sessions.length).toBe(3);
  const otherId = latest.sessions.find(({ agentName }) => agentName === 'Other').id;
  await call('session.setMode', { sessionId: otherId, mode: 'ask' });
  await other.edit('held', 'held = "from the agent"');
  await change('deleted.ipynb', { kind: 'access', cellId: 'kept', access: 'read' });
  for (const path of ['deleted.ipynb', 'data/old.csv']) await call('files.delete', { path });

  await call('settings.update', { mode: 'ask', acpAgents: [{ id: 'own', name: 'Own', command: 'own', preset: null }] });
  await call('settings.setApiKey', { key: 'dummy-key' });
  const jupyterUrl = await call('jupyter.add', { address: jupyter.url, token: jupyter.token });

  await page.locator('button', { hasText: 'Use the median' }).first().click();
  for (const command of ['Theme: Dark', 'Line numbers', 'Show Files']) {
    await page.keyboard.press('ControlOrMeta+k');
    await page.getByRole('combobox').fill(command);
    await page.getByRole('option', { name: command }).first().click();
  }
  for (const name of ['data', 'notes.md']) await page.getByRole('option', { name, exact: true }).dblclick();
  await chat.box.fill('Not sent yet');
  await page.goto(`${new URL(sayso.url).origin}/assets/none`);
  const browser = await page.evaluate(() => ({ local: { ...localStorage }, session: { ...sessionStorage } }));

  for (const path of ['a', 'outside', 'levels', 'hidden', 'no-ids'])
    await call('notebook.save', { path: `${path}.ipynb` });
  await other.call('open_notebook', { path: 'killed.ipynb' });
  const { sourceHash } = await other.read('theirs');
  // Sessions are stored a moment after they change.
  await new Promise((resolve) => setTimeout(resolve, 3000));
  await Promise.all([
    other.call('update_cell', { cellId: 'theirs', expectedSourceHash: sourceHash, source: 'theirs = "unsaved"' }),
    type('killed.ipynb', 'typed', 'typed = "unsaved"', 'typed = 1'),
    change(
      'killed.ipynb',
      { kind: 'delete', cellId: 'gone' },
      { kind: 'insert', cellId: 'new', after: 'typed', type: 'markdown', source: '# Unsaved' },
      { kind: 'move', cellId: 'last', after: null },
      { kind: 'rerun-dependents', rerun: false },
    ),
  ]);
  await sayso.stop('SIGKILL');
  expect(chat.onDisk('killed.ipynb')).toBe(FILES['killed.ipynb']);
  for (const path of ['levels.ipynb', 'hidden.ipynb']) writeFileSync(join(folder, path), FILES[path]);

  // Whatever belongs to this machine gives way to a word in capitals, which test/released/unpack.ts fills in again.
  const neutral = (text) =>
    text
      .replaceAll(`${basename(folder)}-${hashSource(folder)}`, 'FOLDER_NAME')
      .replaceAll(folder, 'FOLDER_PATH')
      .replaceAll(home, 'HOME_PATH')
      .replaceAll(jupyterUrl, 'JUPYTER_URL');
  const to = process.env.RECORD_TO;
  const keep = (name, text) => {
    mkdirSync(dirname(join(to, neutral(name))), { recursive: true });
    writeFileSync(join(to, neutral(name)), neutral(text));
  };
  const filesIn = (directory) =>
    readdirSync(directory, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map(({ parentPath, name }) => join(parentPath, name))
      .map((path) => [relative(directory, path), readFileSync(path, 'utf8')]);
  rmSync(to, { recursive: true, force: true });
  for (const [name, text] of filesIn(folder)) keep(join('folder', name), text);
  for (const [name, text] of filesIn(join(home, 'sayso'))) {
    // Filler, the embedded kernel's cache, and Claude's own files.
    if (/^reserve$|^cache\/|\/agents\//.test(name)) continue;
    const path = name.startsWith('protections/') && JSON.parse(text).path;
    const isByPath = path && name.includes(hashSource(path));
    keep(join('home', isByPath ? `protections/HASH_OF_${basename(path)}.json` : name), text);
  }
  keep('known.json', `${JSON.stringify({ agentToken, ids, browser }, null, 2)}\n`);
});
