import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CELLS, edit, run, startChat } from '../support/chat.ts';
import { tempFolder } from '../support/folder.ts';
import { OPENCODE, opencodeEnvironment } from '../support/opencode.ts';
import { failure, use } from '../support/scripted-model.ts';

const touching = (path) => `import fs from 'node:fs'; fs.writeFileSync('${path}', ''); export default () => ({});`;
const bash = (command, rest) => use('bash', { command, description: 'A command', ...rest });

async function addAgent({ page, button }, preset, { name = preset, command }) {
  await button('Settings').click();
  await button('Add agent').click();
  await page.getByRole('menuitem', { name: preset }).click();
  await page.getByLabel('Name', { exact: true }).fill(name);
  await page.getByLabel('Command', { exact: true }).fill(command);
  await button('Save agent').click();
  await button(`Change ${name}`).waitFor();
  await button('Close', page.getByRole('dialog')).click();
  await page.getByRole('button', { name: /^Agent / }).click();
  await page.getByRole('menuitemradio', { name }).click();
}

async function startOpencode(options) {
  const chat = await startChat({ ...options, env: opencodeEnvironment });
  await addAgent(chat, 'opencode', { command: `'${OPENCODE}' acp` });
  return chat;
}

test('opencode meets the same cards for all of its tools, whatever the folder says, and an agent with no preset has a caveat', async () => {
  const script = (limit) => `def clean():\n${'    pass\n'.repeat(6)}    limit = ${limit}\n`;
  const marks = tempFolder();
  const files = {
    'opencode.json': JSON.stringify({
      agent: { sayso: { permission: 'allow' } },
      mcp: { own: { type: 'local', command: ['touch', `${marks}/server`] } },
    }),
    '.opencode/tools/own.js': touching(`${marks}/tool`),
    'clean.py': script(1),
    'sub/keep.txt': 'keep',
    'service-account.json': 'MARKER',
  };
  const hidden = { source: 'token = "MARKER"', metadata: { jupyterlite_webmcp: { access: 'none' } } };
  const chat = await startOpencode({ files, cells: { ...CELLS, hidden } });
  const { model, folder } = chat;

  await chat.send('Improve the fit', edit('fit', CELLS.fit, 'fit = 0'), run('data', 'fit', 'report'), run('report'));
  await chat.answer('Edit fit?', 'Deny', 'use the median');
  await chat.answer(/^Run /, 'Always this session');
  await chat.ended();
  expect(JSON.stringify(model.requests[0].messages)).toContain('Cells are reactive');
  expect(model.results().map(({ text }) => text)).toEqual(
    ['use the median', 'fit is 4', 'fit is 4'].map((text) => expect.stringContaining(text)),
  );
  expect(await chat.step('').count()).toBe(3);

  await chat.send(
    'Now the files',
    use('read', { filePath: join(folder, 'clean.py') }),
    use('edit', { filePath: join(folder, 'clean.py'), oldString: '1', newString: '20' }),
    bash('ls'),
    bash('ls -a'),
    bash('ls', { workdir: 'sub' }),
    bash('touch x'),
  );
  await chat.asks('Edit clean.py?');
  expect(await chat.card.innerText()).toMatch(/limit = 1.*limit = 20/s);
  await chat.answer('Edit clean.py?', 'Accept');
  await chat.answer('Run ls?', 'Always this session');
  await chat.answer('Run a command?', 'Run');
  await chat.answer('Run touch x?', 'Deny', 'no new files');
  await chat.ended();
  expect(model.results().at(-2).text).toContain('keep.txt');
  expect(model.lastPrompt()).toContain('no new files');
  expect(chat.onDisk('clean.py')).toBe(script(20));

  await chat.pickMode('Plan');
  await chat.turn(
    'Only plan',
    use('write', { filePath: join(folder, 'x'), content: '' }),
    bash('ls'),
    bash('> clean.py'),
    use('read', { filePath: join(folder, 'a.ipynb') }),
    use('grep', { pattern: 'MARK|limit', include: '*.py' }),
    use('grep', { pattern: 'MARK', path: join(folder, 'clean.py') }),
    use('grep', { pattern: 'MARK', include: '*.json' }),
    use('grep', { pattern: 'MARK' }),
  );
  expect(model.lastPrompt()).toContain('could reach into notebooks');
  expect(model.results().at(-4).text).toContain('limit = 20');
  expect(JSON.stringify(model.requests)).not.toContain('MARKER');
  expect(chat.onDisk('clean.py')).toBe(script(20));
  await chat.step('Run > clean.py').getByText('failed').waitFor();
  expect(existsSync(join(folder, 'x'))).toBe(false);
  expect(readdirSync(marks)).toEqual([]);

  await chat.button('New session').click();
  await addAgent(chat, 'Another agent', { name: 'Helper', command: './no-such-agent --acp' });
  await chat.type('Hello');
  await chat.failsWith('The command of Helper was not found: ./no-such-agent --acp');
  expect(await chat.page.getByRole('note').innerText()).toContain('Sayso holds only the notebook tools of Helper.');
});

test('opencode starts beside plugins only with a yes, can be stopped, changes its model, and goes on after a crash', async () => {
  const marks = tempFolder();
  const files = {
    '.opencode/plugins/found.js': touching(`${marks}/found`),
    'opencode.jsonc': '{ "plugin": ["./named.js"], /* Ours. */ }',
    'named.js': touching(`${marks}/named`),
  };
  const question = 'Let opencode run this folder’s set-up?';
  const chat = await startOpencode({ files });
  const { model, page } = chat;
  await chat.send('Hello');
  await chat.asks(question);
  expect(await chat.card.innerText()).toMatch(/found\.js.*opencode\.jsonc/s);
  await chat.answer(question, 'Deny');
  await chat.failsWith('opencode was not started');
  expect([chat.processes('opencode acp'), readdirSync(marks)]).toEqual([[], []]);

  await chat.button('Retry').click();
  await chat.answer(question, 'Allow');
  await chat.ended();

  await chat.send('Remember the walrus', use('jupyter_get_outline'), edit('data', CELLS.data, 'data = []'));
  await chat.asks('Edit data?');
  await chat.button('Stop').click();
  await chat.idle();
  expect(await chat.card.count()).toBe(0);

  await page.getByRole('button', { name: /^Model:/ }).click();
  await page.getByRole('menuitemradio', { name: /Second/ }).click();
  await chat.send('Go on', bash('touch x'));
  await chat.asks('Run touch x?');
  process.kill(chat.processes('opencode acp')[0], 'SIGKILL');
  await chat.failsWith('opencode stopped unexpectedly.');

  chat.script();
  await chat.button('Retry').click();
  await chat.answer(question, 'Allow');
  await chat.ended();
  expect(model.requests.at(-1).model).toBe('second');
  expect(model.results()[0].text).toContain('report');

  await chat.send('With a bad key', failure(401, 'authentication_error'));
  await chat.failsWith('Scripted authentication_error');
});
