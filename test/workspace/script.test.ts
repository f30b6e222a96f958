import { execFileSync, spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { toScript } from '../../src/core/export/script.ts';
import { newCell } from '../../src/core/notebook/cell.ts';
import { languageOf } from '../../src/core/notebook/language.ts';
import { notebookText, tempFolder } from '../support/folder.ts';
import { PYTHON, SAYSO } from '../support/sayso.ts';
import { openWorkspace } from '../support/workspace.ts';

const markdown = (source) => ({ cell_type: 'markdown', source });

function exported(cells, metadata) {
  const cwd = tempFolder({ 'n.ipynb': notebookText(cells, metadata) });
  return execFileSync(process.execPath, [SAYSO, 'export', 'n.ipynb'], { cwd, encoding: 'utf8' });
}

test('a script runs in plain Python, and nothing but its code does', () => {
  const script = exported({
    cookie: markdown('Encoding: one-hot'),
    text: markdown('a\rprint("escaped")\r\n"""\\\n%% not a cell\0'),
    raw: { cell_type: 'raw', source: 'print("raw")' },
    magics: '%matplotlib inline\n!echo no \\\n  more\nfiles = !ls\nlen?\n%time a = 1\nb = %time a + 1\nprint(a, b)',
    block: 'for i in range(2):\n    !echo {i}\nif a:\n    %timeit -n 1 print("timed")\n    %time !ls',
    strings: 'print("""\n!kept\n%kept""".split(), (7\n%a))',
    timed: '%%time\n%env A=1\nprint("body")',
    setup: '%%timeit -r 1 c = 3\nprint(c)',
    shell: '%%bash\necho "no"',
    auto: 'pip install nothing',
    indented: '  print("indented")\n  pass',
    pasted: '>>> print("pasted")',
  });
  const file = join(tempFolder(), 'n.py');
  writeFileSync(file, script);
  const printed = execFileSync(PYTHON, [file], { encoding: 'utf8' });
  expect(printed).toBe("1 2\ntimed\n['!kept', '%kept'] 0\nbody\n3\nindented\npasted\n");
  expect(script.match(/^# %%(?: |$).*/gm)).toEqual([
    ...['# %% [markdown]', '# %% [markdown]', '# %% [raw]'],
    ...Array(9).fill('# %%'),
  ]);
  expect(script).toContain('# %%\n# %%bash\n# echo "no"\n');
});

test.each([
  ['with IPython', []],
  ['without it', ['-S']],
])('a script can display, %s', (_, flags) => {
  const cells = ['from __future__ import annotations\nx = 6', 'display(x * 7)'].map((each) => newCell('code', each));
  const script = toScript({ cells, metadata: {} }, 'python').text;
  expect(execFileSync(PYTHON, [...flags, '-c', script], { encoding: 'utf8' })).toBe('42\n');
});

test.each([' python ', 'Python 3', 'ipython3', 'python3.11', ''])('the language "%s" is Python', (language) => {
  const metadata = { kernelspec: { name: 'k', language }, language_info: { name: 'python' } };
  const notebook = { cells: [newCell('code', '%time a = 1')], metadata };
  expect(toScript(notebook, languageOf(metadata))).toEqual({ text: '# %%\na = 1\n', extension: '.py' });
});

test('nbconvert makes a Python script of a notebook that Sayso made', async () => {
  const { workspace, folder, read } = await openWorkspace();
  await workspace.create('n', undefined, [newCell('code', '%time a = 1')]);
  const env = { HOME: folder };
  execFileSync(PYTHON, ['-m', 'nbconvert', '--to', 'script', 'n.ipynb'], { cwd: folder, env, stdio: 'ignore' });
  expect(read('n.py')).toContain("get_ipython().run_line_magic('time'");
});

test('another language keeps its code as it is, and gets its own comments', () => {
  const metadata = { kernelspec: { name: 'deno', language: 'typescript' } };
  expect(exported({ m: markdown('a\u2028exit()'), c: '!done && go()' }, metadata)).toBe(
    '// %% [markdown]\n// a\n// exit()\n\n// %%\n!done && go()\n',
  );
});

test('a file that is missing or is no notebook gets one line that says so', () => {
  const cwd = tempFolder({ 'bad.ipynb': '{' });
  const fail = (name) => spawnSync(process.execPath, [SAYSO, 'export', name], { cwd, encoding: 'utf8' });
  expect(fail('none.ipynb')).toMatchObject({ status: 1, stderr: 'sayso: There is no notebook at none.ipynb.\n' });
  expect(fail('bad.ipynb').stderr).toMatch(/^sayso: bad.ipynb can't be read: .*\n$/);
});
