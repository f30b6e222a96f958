import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { connectAgent } from '../support/agent.ts';
import { runCommand, startCommand } from '../support/command.ts';
import { notebookText, savedCells, tempFolder } from '../support/folder.ts';
import { isRunning } from '../support/processes.ts';
import { PYTHON, startSayso } from '../support/sayso.ts';

const printed = (text) => ({ output_type: 'stream', name: 'stdout', text });
const ran = (source, ...outputs) => ({ source, execution_count: 9, outputs });
const byHand = (source) => ({ ...ran(source, printed('by hand\n')), metadata: { sayso: { run_only_by_hand: true } } });

function inFolder(files, place = { folder: tempFolder(files), home: tempFolder() }) {
  const path = (name) => join(place.folder, name);
  return {
    place,
    path,
    sayso: (line, options) => runCommand([...line.split(' ')], { ...place, ...options }),
    run: (line, options) => runCommand([...line.split(' '), '--python', PYTHON], { ...place, ...options }),
    read: (name) => readFileSync(path(name), 'utf8'),
    texts: (name = 'n.ipynb') => savedCells(place.folder, name).map(({ text }) => text),
  };
}

test('run saves each output, skips and stops where it should, and the export then marks what is out of date', async () => {
  const cells = {
    load: 'rows = open("rows.txt").read()\nprint(rows)',
    asks: 'print(input("Name? "), input())',
    hand: byHand('open("sent", "w")'),
    meant: { source: '1 / 0', metadata: { tags: ['raises-exception'] } },
    fails: 'raise ValueError("\\x1b]0;title\\x07\\x9b2J" + rows)',
    empty: '',
    below: ran('open("reached", "w")', printed('earlier\n')),
  };
  const odd = notebookText(cells, { size: 0 }).replace('"size": 0', '"size":1.0').replaceAll('\n', '\r\n');
  const { run, sayso, read, texts, path, place } = inFolder({ 'sub/n.ipynb': odd, 'sub/rows.txt': 'seven' });
  const { code, stdout, stderr } = await run('run sub/n.ipynb', { input: 'Ada\r\nLovelace' });
  expect([code, stdout]).toEqual([1, '']);
  expect(stderr).toMatch(
    /Skipped cell 3.*"run only by hand"[\s\S]*Failed in cell 5.*ValueError.*seven\n.*1 cell did not run/,
  );
  expect(stderr).not.toMatch(/[^\n\P{Cc}]/u);
  expect(texts('sub/n.ipynb')).toEqual([
    'seven\n',
    'Name? Ada\nLovelace\nAda Lovelace\n',
    'by hand\n',
    '',
    '',
    '',
    'earlier\n',
  ]);
  expect(readdirSync(join(place.folder, 'sub'))).toEqual(['n.ipynb', 'rows.txt']);
  const tail = (text) => text.slice(text.indexOf('"id": "below"'));
  expect(tail(read('sub/n.ipynb'))).toBe(tail(odd));

  writeFileSync(path('sub/rows.txt'), 'eight!');
  const exported = await sayso('export sub/n.ipynb --to html');
  expect(exported.stdout).toContain('Out of date: rows.txt changed after it ran.');
});

test('with --output and the embedded kernel, an old, read-only file runs in silence and stays as it is', async () => {
  const cell = { cell_type: 'code', input: 'import sys\nprint(sys.platform)', language: 'python', outputs: [] };
  const old = JSON.stringify({ nbformat: 3, metadata: {}, worksheets: [{ cells: [cell] }] });
  const { sayso, read, texts, path } = inFolder({ 'n.ipynb': old, 'out.ipynb': 'earlier' });
  chmodSync(path('n.ipynb'), 0o444);
  const ended = await sayso('run n.ipynb --output out.ipynb --python embedded');
  expect([ended, read('n.ipynb'), texts('out.ipynb')]).toEqual([
    { code: 0, stdout: '', stderr: '' },
    old,
    ['emscripten\n'],
  ]);
});

test('what keeps a run from starting is one line and exit 2, before any cell has run', async () => {
  const cells = { a: 'open("ran", "w")' };
  const { sayso, run, path } = inFolder({
    'n.ipynb': notebookText(cells),
    'locked.ipynb': notebookText(cells),
    'broken.ipynb': '{"cells": [',
    'data.csv': 'a,b',
    'old.ipynb': JSON.stringify({ nbformat: 3, metadata: {}, worksheets: [] }),
    'cobol.ipynb': notebookText(cells, { kernelspec: { name: 'cobol', display_name: 'COBOL', language: 'cobol' } }),
  });
  chmodSync(path('locked.ipynb'), 0o444);
  const mistakes = {
    'no notebook at gone.ipynb': run('run gone.ipynb'),
    "broken.ipynb can't be read": run('run broken.ipynb'),
    'is a folder': run('run .'),
    'read-only.*--output': run('run locked.ipynb'),
    'nbformat 3.*--output': run('run old.ipynb'),
    "no/out.ipynb can't be saved": run('run n.ipynb --output no/out.ipynb'),
    "data.csv can't be saved: .*not a notebook": run('run n.ipynb --output data.csv'),
    "COBOL isn't installed": run('run cobol.ipynb'),
    'no Python at': sayso('run n.ipynb --python ./none'),
    'unknown option': run('check n.ipynb --fast'),
    'missing required': sayso('check'),
  };
  for (const [words, ended] of Object.entries(mistakes))
    expect(await ended).toEqual({ code: 2, stdout: '', stderr: expect.stringMatching(`^.*${words}.*\\n$`) });
  expect(existsSync(path('ran'))).toBe(false);
});

test('a folder named run is still served', async () => {
  const { url } = await startSayso({ files: { 'run/n.ipynb': notebookText({}) }, open: 'run' });
  expect(url).toContain('#key=');
});

test('a signal ends a stubborn kernel, and the save keeps an edit that was made meanwhile', async () => {
  const stubborn = `import os, signal, time
signal.signal(signal.SIGINT, signal.SIG_IGN)
open("part", "w").write(str(os.getpid())); os.rename("part", "pid")
time.sleep(600)`;
  const cells = { a: 'print("done")', b: stubborn, c: 'print("mine")' };
  const { place, path, read, texts } = inFolder({ 'n.ipynb': notebookText(cells) });
  const { child, ended } = startCommand(['run', 'n.ipynb', '--python', PYTHON], place);
  await expect.poll(() => existsSync(path('pid'))).toBe(true);
  writeFileSync(path('n.ipynb'), notebookText({ ...cells, c: 'print("theirs")' }));
  child.kill('SIGTERM');
  expect(await ended).toMatchObject({ code: 143, stderr: expect.stringContaining('Interrupted at cell 2') });
  expect([texts(), isRunning(Number(read('pid')))]).toEqual([['done\n', '', ''], false]);
  expect(read('n.ipynb')).toContain('theirs');
});

test('a kernel that dies, a question with no answer, and a file that goes each cost nothing that has run', async () => {
  const { run, texts, path } = inFolder({
    'dies.ipynb': notebookText({ a: 'print(1)', b: 'import os\nos._exit(3)', c: 'print(2)' }),
    'asks.ipynb': notebookText({ a: 'input()' }),
    'goes.ipynb': notebookText({ a: 'import os\nos.remove("goes.ipynb")\nprint(3)' }),
  });
  const [dies, asks, goes] = await Promise.all(['dies', 'asks', 'goes'].map((name) => run(`run ${name}.ipynb`)));
  expect(dies).toMatchObject({ code: 1, stderr: expect.stringMatching(/in cell 2.*exited with code 3/) });
  expect(texts('dies.ipynb')).toEqual(['1\n', '', '']);
  expect(asks).toMatchObject({ code: 1, stderr: expect.stringContaining('standard input has no answer') });
  const [, copy] = /The results are in (.*)\.\n/.exec(goes.stderr);
  expect([goes.code, existsSync(path('goes.ipynb')), savedCells('/', copy)[0].text]).toEqual([1, false, '3\n']);
});

test("beside a Sayso that has the notebook open, it stops before an agent's code, and the page gets the outputs", async () => {
  const files = { 'sub/n.ipynb': notebookText({ a: 'print("mine")', b: 'x = 1', c: 'print("below")' }) };
  const served = await startSayso({ files, open: '.', args: ['--mode', 'auto'] });
  const agent = await connectAgent(served);
  await agent.call('open_notebook', { path: 'sub/n.ipynb' });
  await agent.edit('b', 'open("theirs", "w")', { run: false });
  await agent.call('save_notebook');
  const { run, path, read, texts } = inFolder({}, served);
  const held = expect.stringContaining('Stopped before cell 2');
  expect(await run('run sub/n.ipynb')).toMatchObject({ code: 1, stderr: held });
  expect(texts('sub/n.ipynb')).toEqual(['mine\n', '', '']);
  expect(JSON.stringify((await agent.read('a')).outputs)).toContain('mine');

  await served.stop();
  writeFileSync(path('copy.ipynb'), read('sub/n.ipynb'));
  rmSync(path('sub'), { recursive: true });
  expect(await run('check copy.ipynb')).toMatchObject({ code: 1, stdout: held });
  expect(existsSync(path('theirs'))).toBe(false);
});

test('check lists what differs and saves nothing, also past a notebook that is missing', async () => {
  const table = (value) => `<table><tr><th>site</th><th>n</th></tr><tr><td>north</td><td>${value}</td></tr></table>`;
  const shown = { output_type: 'display_data', metadata: {}, data: { 'text/html': table(1) } };
  const same = {
    clock: ran(
      'import datetime\nprint(object(), datetime.datetime.now())',
      printed('<object object at 0x7f0000000001> 2020-02-03 04:05:06.789\n'),
    ),
    known: ran('1 / 0', {
      output_type: 'error',
      ename: 'ZeroDivisionError',
      evalue: 'division by zero',
      traceback: [],
    }),
    hand: byHand('print("other")'),
    shown: ran('handle = display(1, display_id=True)', { ...shown, data: { 'text/plain': '2' } }),
    updates: 'handle.update(2)',
    saves: 'for name in "kept.csv", "moved.csv":\n  with open(name, "w") as file: file.write("2")',
  };
  const files = {
    'kept.csv': '2',
    'moved.csv': '1',
    'same.ipynb': notebookText(same),
    'other.ipynb': notebookText({
      text: ran('print("2021-01-02 00:00:00 \\x9b")', printed('2021-01-01 00:00:00\n')),
      table: ran(`display({"text/html": "${table(2)}"}, raw=True)`, shown),
      makes: 'open("new.csv", "w").close()',
      guard: 'assert False, "unsafe"',
      below: 'open("reached", "w")',
    }),
  };
  const { run, read, place } = inFolder(files);
  const written = [{ path: 'moved.csv', change: 'changed' }];
  const [alone, all] = await Promise.all([run('check same.ipynb --json'), run('check gone.ipynb other.ipynb')]);
  expect([alone.code, JSON.parse(alone.stdout).notebooks]).toMatchObject([
    0,
    [
      {
        path: 'same.ipynb',
        status: 'same',
        same: 3,
        differences: [],
        skipped: [{ cellId: 'hand', index: 2 }],
        files: written,
      },
    ],
  ]);
  expect(all).toEqual({
    code: 2,
    stderr: 'sayso: There is no notebook at gone.ipynb.\n',
    stdout: `other.ipynb: 3 outputs differ, 0 the same; 1 cell did not run
  cell 1: output changed
    - 2021-01-01 00:00:00
    + 2021-01-02 00:00:00 \ufffd
  cell 2: table changed
       site  n
    - north  1
    + north  2
  cell 4: failed
    + AssertionError: unsafe
  Its cells created new.csv.
  Failed in cell 4. AssertionError: unsafe
`,
  });
  expect(Object.fromEntries(readdirSync(place.folder).map((name) => [name, read(name)]))).toEqual({
    ...files,
    'moved.csv': '2',
    'new.csv': '',
  });
  expect(existsSync(join(place.home, 'sayso/folders'))).toBe(false);
});

test('a terminal gets progress, and is asked for input without showing a password', async () => {
  const terminal = `import os, pty, sys
def read(fd):
    text = os.read(fd, 1024)
    if b"Key: " in text: os.write(fd, b"hunter2\\r")
    return text
sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:], read)))`;
  const cells = { a: 'import getpass\nprint(len(getpass.getpass("key: ".title())))' };
  const { place, texts } = inFolder({ 'n.ipynb': notebookText(cells) });
  const through = [PYTHON, '-c', terminal];
  const { code, stdout } = await startCommand(['run', 'n.ipynb', '--python', PYTHON], { ...place, through }).ended;
  expect([code, texts()]).toEqual([0, ['Key: ········\n7\n']]);
  expect(stdout).toMatch(/\[1\/1\] n\.ipynb: cell 1[\s\S]*Ran 1 cell, and saved n\.ipynb/);
  expect(stdout).not.toContain('hunter2');
});

test('run saves what widgets show, as nbconvert reads it and with nothing private, and the export has it', async () => {
  const cells = {
    draw: `import ipywidgets as w
unshown = w.Text("orphan")
@w.interact(n=(1, 9))
def square(n=3): print("square", n * n); return 1 / 0`,
    form: 'w.VBox([w.Password("hunter" + "2"), w.FileUpload(), w.Dropdown(options=["a", "b"], value="b", description="pick")])',
    bars: 'from tqdm import tqdm\nfor i in tqdm(range(3)):\n  for j in tqdm(range(2), leave=False): pass',
  };
  const { run, sayso, read, texts, path } = inFolder({ 'n.ipynb': notebookText(cells) });
  await run('run n.ipynb');
  const first = read('n.ipynb');
  expect(JSON.stringify(JSON.parse(first).metadata)).not.toMatch(/orphan|hunter2/);
  expect(texts()[2]).toMatch(/^100%[^\n]*3\/3[^\n]*\n$/);
  const convert = 'import nbconvert, sys; print(nbconvert.HTMLExporter().from_filename(sys.argv[1])[0])';
  expect(execFileSync(PYTHON, ['-c', convert, path('n.ipynb')], { encoding: 'utf8' })).toContain('square 9');

  const { stdout } = await sayso('export n.ipynb --to html --no-code');
  for (const shown of ['n: 3', 'square 9', 'ZeroDivisionError', 'pick: b']) expect(stdout).toContain(shown);
  expect(stdout).not.toMatch(/n \* n|left out/);

  // Only the id that each output names is new.
  await run('run n.ipynb');
  const modelsOf = (text) =>
    Object.entries(JSON.parse(text).metadata.widgets['application/vnd.jupyter.widget-state+json'].state)
      .map((entry) => JSON.stringify(entry).replace(/^\["[\da-f]{32}"/, 'id'))
      .sort();
  expect(modelsOf(read('n.ipynb'))).toEqual(modelsOf(first));
});
