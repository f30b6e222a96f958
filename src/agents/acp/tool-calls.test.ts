import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { tempFolder } from '../../../test/support/folder.ts';
import { GuardedShell } from './guarded-shell.ts';
import { presetOf } from './presets/index.ts';
import { ToolCalls } from './tool-calls.ts';

const options = ['allow_always', 'allow_once', 'reject_once'].map((kind) => ({ kind, optionId: kind, name: kind }));

/** An agent, and a person who allows all that they are asked. */
function setUp(files = {}, whileWaiting = (_root) => {}, preset = null) {
  const folders = { root: tempFolder(files), home: tempFolder() };
  const asked = [];
  const ask = async ({ subject }) => {
    asked.push(subject);
    whileWaiting(folders.root);
  };
  const decide = (_callId, _title, signal, question) =>
    question({ folders, signal, ask }).then(
      () => null,
      (error) => error.message,
    );
  const calls = new ToolCalls({ decide, finish() {} }, new GuardedShell(folders.home), presetOf({ preset }));
  const request = async (toolCall) => {
    const params = { toolCall: { toolCallId: crypto.randomUUID(), ...toolCall }, options };
    return (await calls.answer(params, new AbortController().signal)).outcome.optionId;
  };
  return { asked, calls, request };
}

const diff = (path, oldText, newText) => ({ type: 'diff', path, oldText, newText });

test.each(['sayso_jupyter_run_cells', 'mcp__sayso__jupyter_run_cells', 'mcp.sayso.jupyter_run_cells'])(
  'the agent’s own prompt for %s brings no second card',
  async (title) => {
    const { asked, request } = setUp();
    expect(await request({ title, kind: 'other' })).toBe('allow_once');
    expect(asked).toEqual([]);
  },
);

test('another server’s tool, and a command that is named like a notebook tool, both ask', async () => {
  const { asked, request } = setUp();
  await request({ title: 'other_jupyter_run_cells', kind: 'other', rawInput: { cell: 1 } });
  await request({ title: 'sayso_jupyter_x', kind: 'execute', rawInput: { command: 'sayso_jupyter_x' } });
  await request({ title: 'sayso/jupyter_x', kind: 'execute', rawInput: { line: 1 } });
  expect(asked.map(({ kind }) => kind)).toEqual(['other', 'command', 'other']);
});

test.for([
  { kind: 'edit', title: 'Edit files', rawInput: {} },
  { kind: 'edit', locations: [{ path: 'a.py' }], rawInput: { grantRoot: null } },
  { kind: 'execute', content: [{ type: 'terminal', terminalId: '1' }] },
  {},
])('a request that can’t be shown is denied, and the agent is told why (%#)', async (toolCall) => {
  const { asked, calls, request } = setUp();
  expect(await request(toolCall)).toBe('reject_once');
  expect([asked, calls.takeRefusals()]).toEqual([[], [expect.stringContaining('could not be shown')]]);
});

test('Codex’s call of a notebook tool brings no second card, and one to another server does', async () => {
  const { asked, request } = setUp({}, undefined, 'codex');
  for (const server of ['sayso', 'other'])
    await request({ title: `${server}: jupyter_wait`, kind: 'execute', rawInput: { server, tool: 'jupyter_wait' } });
  expect(asked).toMatchObject([{ kind: 'other', title: 'Allow other: jupyter_wait' }]);
});

test('Gemini CLI’s command gets a command’s card, unless it is for another directory', async () => {
  const { asked, request } = setUp({}, undefined, 'gemini');
  for (const text of ['[current working directory /work] (List)', '[in sub] ([current working directory /work])'])
    await request({ title: 'ls', kind: 'execute', content: [{ type: 'content', content: { type: 'text', text } }] });
  expect(asked).toMatchObject([
    { kind: 'command', command: 'ls' },
    { kind: 'other', detail: expect.stringContaining('[in sub]') },
  ]);
});

test('a diff of one piece is shown as a change to the whole file', async () => {
  const { asked, request } = setUp({ 'a.py': 'x = 1\ny = 2\n' });
  expect(await request({ kind: 'edit', content: [diff('a.py', 'y = 2', 'y = 3')] })).toBe('allow_once');
  expect(asked).toEqual([{ kind: 'file', path: 'a.py', before: 'x = 1\ny = 2\n', after: 'x = 1\ny = 3\n' }]);
});

test.each([
  [[diff('a.py', 'x = 1', 'x = 2')], 'changed meanwhile'],
  [[diff('a.py', 'x = 1', 'x = 2'), diff('b.py', null, 'y = 1')], 'changed meanwhile'],
  [[diff('b.py', null, 'y = 1'), diff('a.ipynb', null, '{}')], 'notebook tools'],
])('a change to a notebook, or to a file that the person saves meanwhile, is refused (%#)', async (content, reason) => {
  const { calls, request } = setUp({ 'a.py': 'x = 1' }, (root) => writeFileSync(join(root, 'a.py'), 'x = 1 # mine'));
  expect(await request({ kind: 'edit', content })).toBe('reject_once');
  expect(calls.takeRefusals()).toEqual([expect.stringContaining(reason)]);
});

test.each([
  ['*.py', 'allow_once'],
  ['*.ipynb', 'reject_once'],
  ['*.{md,bak}', 'reject_once'],
  ['*.tmp', 'reject_once'],
])(
  'a search of %s, which is allowed only if it can reach no notebook or copy of one, gets %s',
  async (include, answer) => {
    expect(await setUp().request({ kind: 'search', rawInput: { pattern: 'x', include } })).toBe(answer);
  },
);

test('an agent’s own read of a file that holds secrets asks, and its own search may not reach one', async () => {
  const files = { '.env': '', 'a.py': '', 'conf/service-account.json': '', 'conf/.local/b.py': '', 'src/c.py': '' };
  const { request, asked, calls } = setUp(files);
  await request({ kind: 'read', rawInput: { filePath: '.env' }, locations: [{ path: './.env' }] });
  await request({ kind: 'read', locations: [{ path: 'a.py' }, { path: 'conf/service-account.json' }] });
  expect(asked.splice(0).map(({ path }) => path)).toEqual(['.env', 'conf/service-account.json']);

  const search = (path, include) => request({ kind: 'search', rawInput: { pattern: 'x', path, include } });
  for (const [path, include] of [['.', '*.json'], ['.', '*.py'], ['.env'], ['conf/.local', '*.py']])
    expect(await search(path, include)).toBe('reject_once');
  expect(calls.takeRefusals()).toEqual(Array(4).fill(expect.stringContaining('may hold secrets')));
  expect([await search('a.py', '*.py'), await search('nothing', '*.py')]).toEqual(['reject_once', 'reject_once']);
  const outside = tempFolder();
  expect([await search('src', '*.py'), await search(outside, '*.py')]).toEqual(['allow_once', 'allow_once']);
  expect(asked).toEqual([{ kind: 'search', path: outside, of: 'text', pattern: 'x', glob: '*.py' }]);
});
