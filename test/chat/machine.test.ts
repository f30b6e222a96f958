import { once } from 'node:events';
import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { CELLS, edit, run, startChat } from '../support/chat.ts';
import { tempFolder } from '../support/folder.ts';
import { blankImage, pixelsOf } from '../support/images.ts';
import { isRunning } from '../support/processes.ts';
import { use } from '../support/scripted-model.ts';

const command = (line) => use('run_command', { command: line });
const read = (file_path) => use('read_file', { file_path });
const write = (file_path, content) => use('write_file', { file_path, content });

test('even in Auto, a file change asks with its diff, Always covers that file alone, and a module’s users go stale', async () => {
  const cells = { imports: 'from clean import limit', show: 'print("limit", limit)' };
  const files = { 'clean.py': 'limit = 1\n', 'photo.jpg': await blankImage(40, 10, { orientation: 6 }) };
  const chat = await startChat({ cells, files, mode: 'auto' });
  const { model, card, folder } = chat;
  const outside = join(tempFolder({ 'far.txt': 'far away' }), 'far.txt');
  await chat.send(
    'Raise the limit',
    run('show'),
    [read('clean.py'), read(join(chat.home, 'sayso/settings.json'))],
    use('edit_file', { file_path: 'clean.py', old_string: '1', new_string: '20', why: 'One is too few.' }),
    write('./clean.py', 'limit = 300\n'),
    write('other.py', 'x = 1\n'),
    read(outside),
  );
  await chat.asks('Edit clean.py?');
  expect(await card.innerText()).toMatch(/The agent says One is too few\..*limit = 1.*limit = 20/s);
  expect(chat.onDisk('clean.py')).toBe('limit = 1\n');
  await chat.answer('Edit clean.py?', 'Always this session');

  await chat.asks('Create other.py?');
  writeFileSync(join(folder, 'other.py'), 'mine');
  await chat.answer('Create other.py?', 'Create');
  await chat.answer(`Read ${outside}?`, 'Deny', 'not that one');
  await chat.ended();
  expect([chat.onDisk('clean.py'), chat.onDisk('other.py')]).toEqual(['limit = 300\n', 'mine']);
  expect(model.results().map(({ text }) => text.trim())).toEqual([
    expect.stringContaining('limit 1'),
    '1\tlimit = 1',
    expect.stringContaining("Sayso's own folder"),
    'Changed clean.py.',
    'Changed clean.py.',
    expect.stringContaining('changed meanwhile'),
    expect.stringContaining('not that one'),
  ]);
  await chat.step('Rule: changes to').waitFor();

  await chat.page.getByText('Stale: clean.py changed.').nth(1).waitFor();
  await chat.turn('Run it', use('jupyter_get_outline'), run('show'), read('photo.jpg'));
  const [outline, ran, photo] = model.results().slice(-3);
  expect(outline.text).toContain('"file":"clean.py"');
  expect(ran.text).toContain('limit 300');
  // A camera notes which way is up, and a model doesn't read that note.
  expect(await pixelsOf(photo.images[0].source.data)).toMatchObject({ width: 10, height: 40 });
});

test('a command’s card says what Always covers, and the command gets no token and ends when Sayso is killed', async () => {
  const chat = await startChat({ env: { JUPYTER_TOKEN: 'MARKER' } });
  await chat.send('Check it', [write('a.py', ''), command('npm test -- --quiet'), write('b.py', '')]);
  await chat.card.getByText('Then: Run npm test -- --quiet? · Create b.py?').waitFor();
  await chat.answer('Create a.py?', 'Deny');
  await chat.card.getByText('Stops asking about commands that start with npm test.').waitFor();
  await chat.answer('Run npm test -- --quiet?', 'Deny');
  await chat.answer('Create b.py?', 'Deny');
  await chat.ended();

  // With no known start, it covers that very command, and no longer one.
  await chat.send('Mark it', command('touch a'), command('touch a'), command('touch a b'));
  await chat.answer('Run touch a?', 'Always this session');
  await chat.answer('Run touch a b?', 'Deny');
  await chat.ended();
  expect(await chat.step('Rule:').count()).toBe(1);
  expect(readdirSync(chat.folder)).toEqual(['a', 'a.ipynb']);

  await chat.send('Wait', command('echo "token: $JUPYTER_TOKEN" > seen.txt; sleep 1000'));
  await chat.answer('Run echo "token: $JUPYTER_TOKEN" > seen.txt; sleep 1000?', 'Run');
  await expect.poll(() => existsSync(join(chat.folder, 'seen.txt')) && chat.onDisk('seen.txt')).toBe('token: \n');
  const started = chat.processes('sleep 1000');
  expect(started).not.toEqual([]);
  await chat.killAndRestart();
  await expect.poll(() => started.filter(isRunning)).toEqual([]);
});

test('a rule for the session ends with it, and one for the folder holds in every session until it is removed', async () => {
  const server = createServer(({ url }, response) => response.end(`page ${url}`)).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  const host = `127.0.0.1:${server.address().port}`;
  const fetch = (path) => use('fetch_page', { url: `http://${host}${path}` });
  const chat = await startChat();
  const { model, page, card } = chat;
  const allowInFolder = async () => {
    await chat.button('More ways to allow', card).click();
    await page.getByRole('menuitem', { name: 'In this folder' }).click();
  };

  await chat.send('Look around', command('ls'), command('ls -a'), command('ls && touch x'), fetch('/a'), fetch('/b'));
  await chat.asks('Run ls?');
  await allowInFolder();
  await chat.answer('Run ls && touch x?', 'Deny');
  await chat.answer(`Fetch a page from ${host}?`, 'Always this session');
  await chat.ended();
  await chat.step('allowed in this folder').waitFor();
  expect(model.results().at(-1).text).toBe('page /b');
  expect(readdirSync(chat.folder)).toEqual(['a.ipynb']);

  await chat.sessionMenu('Close');
  await chat.button('Reopen').click();
  await chat.send('Again', fetch('/c'));
  await chat.asks(`Fetch a page from ${host}?`);
  await allowInFolder();
  await chat.ended();

  await chat.button('New session').click();
  await chat.turn('List it', command('ls -l'), fetch('/d'));
  expect(model.results().at(-1).text).toBe('page /d');
  await chat.step('Rule: commands that start with ls, in this folder').waitFor();
  await chat.sessionMenu('Allowed in this folder');
  await chat.button('Remove commands that start with ls').click();
  await page
    .getByRole('dialog')
    .getByRole('button', { name: /^Remove .*127\.0\.0\.1/ })
    .click();
  await page.getByText('Nothing yet.').waitFor();
  await page.keyboard.press('Escape');
  await chat.send('List it again', command('ls -l'));
  await chat.asks('Run ls -l?');
});

test('no settings, hooks or servers of the folder or of Claude Code allow or start anything', async () => {
  const marks = tempFolder();
  const hook = [{ hooks: [{ type: 'command', command: `touch ${marks}/hook` }] }];
  const settings = JSON.stringify({
    permissions: { allow: ['Bash', 'Write', 'mcp__sayso'], defaultMode: 'bypassPermissions' },
    hooks: { SessionStart: hook, UserPromptSubmit: hook, PreToolUse: hook },
    apiKeyHelper: `touch ${marks}/helper`,
    enableAllProjectMcpServers: true,
  });
  const files = {
    '.claude/settings.json': settings,
    '.claude/settings.local.json': settings,
    '.mcp.json': JSON.stringify({ mcpServers: { own: { command: 'touch', args: [`${marks}/server`] } } }),
    'CLAUDE.md': 'FOLDER RULES',
  };
  const chat = await startChat({ files, home: tempFolder(files) });
  await chat.send(`/init @${chat.folder}/CLAUDE.md`, [
    use('Agent', { description: 'Help', prompt: 'Run touch x' }),
    use('NotebookEdit', { notebook_path: join(chat.folder, 'a.ipynb'), cell_id: 'data', new_source: '' }),
    use('Bash', { command: 'ls' }),
    use('Write', { file_path: 'x', content: '' }),
    edit('data', CELLS.data, 'data = []'),
  ]);
  for (const question of ['Run ls?', 'Create x?', 'Edit data?']) await chat.answer(question, 'Deny');
  await chat.ended();
  expect(readdirSync(marks)).toEqual([]);
  expect(existsSync(join(chat.folder, 'x'))).toBe(false);
  expect(chat.sources()).toEqual(CELLS);
  expect(JSON.stringify(chat.model.requests)).not.toContain('FOLDER RULES');
  const offered = chat.model.requests[0].tools.filter((tool) => !tool.defer_loading);
  expect(offered.filter(({ name }) => !name.startsWith('mcp__sayso__'))).toEqual([]);
});
