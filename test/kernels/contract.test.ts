import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { python } from '../../scripts/tools.js';
import { type Kernels, type NotebookKernel, openKernels } from '../../src/kernels/index.ts';
import { begin, beginAndWait, isolateMachine, run, sharedFolder, sharedJupyterServer, textOf } from './support.ts';

isolateMachine();

describe.each(['ipykernel', 'embedded', 'Jupyter Server'])('%s', (kind) => {
  const root = sharedFolder();
  const directory = join(root, 'my wörk');
  const server = kind === 'Jupyter Server' && sharedJupyterServer(root);
  let kernels: Kernels;
  let kernel: NotebookKernel;

  beforeAll(async () => {
    mkdirSync(directory);
    writeFileSync(join(directory, 'beside.py'), 'answer = 42\n');
    writeFileSync(join(root, 'above.txt'), 'from above');
    const local = { python: kind === 'embedded' ? kind : python };
    kernels = await openKernels({ root, ...(server ? { jupyterUrl: server.url, jupyterToken: server.token } : local) });
    kernel = await kernels.forNotebook({ directory, metadata: {} });
  });
  afterAll(() => kernels.shutdown());

  test('starts at the first run, and goes through its states', async () => {
    const states = [kernel.info.status];
    const stop = kernel.infoChanged.on(() => states.push(kernel.info.status));
    const { events, status } = await run(kernel, '6 * 7');
    stop();
    expect([...new Set(states)]).toEqual(['off', 'starting', 'busy', 'idle']);
    expect(status).toBe('ok');
    const output = { output_type: 'execute_result', data: { 'text/plain': '42' }, metadata: {}, execution_count: 1 };
    expect(events).toEqual([
      { type: 'count', executionCount: 1 },
      { type: 'output', output },
    ]);
  });

  test('keeps context variables from cell to cell', async () => {
    await run(kernel, 'import decimal\ndecimal.getcontext().prec = 5');
    expect(await kernel.evaluate('str(decimal.Decimal(1) / 3)')).toBe('0.33333');
    expect(await textOf(kernel, 'print(decimal.Decimal(1) / 3)')).toBe('0.33333\n');
  });

  test('keeps the two streams apart', async () => {
    const { outputs } = await run(kernel, 'import sys\nprint("é😀", flush=True)\nprint("bad", file=sys.stderr)');
    const of = (name) => outputs.flatMap((output) => (output.name === name ? output.text : [])).join('');
    expect([of('stdout'), of('stderr')]).toEqual(['é😀\n', 'bad\n']);
  });

  test('reports an error with the lines of source that led to it', async () => {
    await run(kernel, 'def divide(a):\n    return a / 0');
    const failed = await run(kernel, 'divide(1)');
    expect(failed).toMatchObject({ status: 'error', ename: 'ZeroDivisionError', evalue: 'division by zero' });
    expect(failed.text).toMatch(/divide\(1\)[\s\S]*return a \/ 0/);
  });

  test('evaluates in order with cells, after an error too, and leaves no trace', async () => {
    const [, before, failed, after, next] = await Promise.all([
      run(kernel, 'step = 1'),
      kernel.evaluate('str(step)'),
      run(kernel, 'step = 2; 1 / 0'),
      kernel.evaluate(`f"{step} 'é😀\\\\\\n" # a comment`),
      run(kernel, 'In[-2]'),
    ]);
    expect([before, after]).toEqual(['1', "2 'é😀\\\n"]);
    expect(next.events[0].executionCount).toBe(failed.events[0].executionCount + 1);
    expect(next.text).toBe("'step = 2; 1 / 0'");
  });

  test('says why an expression could not be evaluated', async () => {
    await expect(kernel.evaluate('nowhere')).rejects.toThrow(/NameError/);
    await expect(kernel.evaluate('1')).rejects.toThrow(/no text/);
  });

  test('shows rich output, updates it and clears it', async () => {
    const { events } = await run(
      kernel,
      `from IPython.display import HTML, clear_output
handle = display(HTML("<b>1</b>"), display_id="bar")
handle.update(HTML("<b>2</b>"))
clear_output(wait=True)`,
    );
    const data = (html) => ({ 'text/html': html, 'text/plain': '<IPython.core.display.HTML object>' });
    expect(events.slice(1)).toEqual([
      {
        type: 'output',
        displayId: 'bar',
        output: { output_type: 'display_data', data: data('<b>1</b>'), metadata: {} },
      },
      { type: 'update', displayId: 'bar', data: data('<b>2</b>'), metadata: {} },
      { type: 'clear', wait: true },
    ]);
  });

  test('loses nothing of a flood', async () => {
    const printed = await textOf(kernel, 'for i in range(100_000): print(i)');
    expect(printed === Array.from({ length: 100_000 }, (_, i) => `${i}\n`).join('')).toBe(true);
    expect((await run(kernel, 'for i in range(2500): display({"text/plain": "x"}, raw=True)')).text).toHaveLength(2500);
  });

  test('asks for input and for passwords', async () => {
    const code = 'import getpass\ninput("Name? ") + getpass.getpass("Word? ")';
    const answer = (event) => event.type === 'input' && event.reply(`${event.prompt}${event.password};`);
    expect((await run(kernel, code, answer)).text).toBe("'Name? false;Word? true;'");
  });

  test.each([
    ['a loop', 'while True: pass'],
    ['a sleep', 'import time; time.sleep(600)'],
    ['a prompt', 'input()'],
    ['an await', 'import asyncio; await asyncio.sleep(600)'],
  ])('interrupts %s and keeps the variables', async (_, code) => {
    await run(kernel, `kept = ${JSON.stringify(code)}`);
    const running = await beginAndWait(kernel, code);
    await kernel.interrupt();
    expect((await running.done).ename).toMatch(/KeyboardInterrupt|CancelledError/);
    expect(await kernel.evaluate('kept')).toBe(code);
  });

  test('interrupts a cell that was sent a moment ago, and never the next one', async () => {
    for (let round = 0; round < 5; round++) {
      const running = begin(kernel, 'while True: pass');
      await kernel.interrupt();
      expect((await running.done).status).toBe('error');
      await kernel.interrupt();
      expect((await run(kernel, 'sum(range(1000))')).status).toBe('ok');
    }
  });

  test.runIf(kind !== 'embedded')('is through with a widget that is used while a cell awaits', async () => {
    const made = `import asyncio, ipywidgets
slider, button, clicked = ipywidgets.IntSlider(), ipywidgets.Button(), asyncio.Event()
button.on_click(lambda _: clicked.set())
print(slider.model_id, button.model_id, end="")`;
    const [slider, button] = (await textOf(kernel, made)).split(' ');
    const tell = (modelId, message) =>
      kernel.tellWidget({ message: { modelId, buffers: [], ...message }, messageId: 'm', rootId: modelId });
    // Before version 7, ipykernel has widgets wait for the cell.
    const awaited = 'import ipykernel\nif ipykernel.version_info >= (7, 4): await clicked.wait()';
    const running = await beginAndWait(kernel, awaited);
    for (const value of [1, 2]) await tell(slider, { method: 'update', state: { value } });
    await tell(button, { method: 'custom', content: { event: 'click' } });
    await running.done;
    expect([kernel.info.status, await kernel.evaluate('str(slider.value)')]).toEqual(['idle', '2']);
  });

  test('delivers what a task prints after its cell has ended', async () => {
    const code = 'import asyncio\ngo = asyncio.Event()\nasync def later():\n    await go.wait()\n    print("late")';
    const finished = await run(kernel, `${code}\ntask = asyncio.ensure_future(later())`);
    await kernel.evaluate('str(go.set())');
    await expect.poll(() => finished.text).toBe('late\n');
  });

  test('completes and explains at a cursor that has emoji before it', async () => {
    await run(kernel, 'def measure(length):\n    "Says how long."');
    const code = '"😀😀"; measu + 1';
    const completions = await kernel.complete(code, code.indexOf(' +'));
    expect(completions).toEqual({ from: 8, to: 13, matches: [{ text: 'measure', type: 'function' }] });
    expect(await kernel.inspect('"😀😀😀😀"; measure; 1234', 19)).toContain('Says how long.');
    expect(await kernel.inspect('nowhere', 3)).toBeNull();
    expect(await textOf(kernel, 'measure?')).toContain('Says how long.');
  });

  test("works in the notebook's folder", async () => {
    const code =
      'import beside, pathlib\npathlib.Path("out.txt").write_text(open("../above.txt").read())\nbeside.answer';
    expect(await textOf(kernel, code)).toBe('42');
    expect(readFileSync(join(directory, 'out.txt'), 'utf8')).toBe('from above');
  });

  test('follows its notebook to another folder, unless a cell has chosen one', async () => {
    const [other, renamed, trash] = ['other', 'renamed', 'trash'].map((name) => join(root, name));
    const expectIn = async (folder) => expect(await textOf(kernel, 'print(os.getcwd(), end="")')).toBe(folder);
    for (const folder of [other, trash]) mkdirSync(folder);
    await run(kernel, 'import os');
    kernel.moveTo(other, trash);
    await expectIn(other);

    await run(kernel, 'os.mkdir("data"); os.chdir("data")');
    renameSync(other, renamed);
    kernel.moveTo(renamed, trash);
    await expectIn(join(renamed, 'data'));
    kernel.moveTo(directory, trash);
    await expectIn(join(renamed, 'data'));

    renameSync(renamed, join(trash, 'renamed'));
    kernel.moveTo(directory, trash);
    await expectIn(directory);
  });

  test('aborts a run at a restart, and forgets its variables', async () => {
    let cleared = 0;
    kernel.cleared.on(() => cleared++);
    const running = await beginAndWait(kernel, 'import time; old = 1; time.sleep(600)');
    await kernel.restart();
    expect(await running.done).toMatchObject({ status: 'aborted', reason: 'The kernel was restarted.' });
    expect(cleared).toBe(1);
    expect((await run(kernel, 'old')).ename).toBe('NameError');
  });

  test('aborts a run when the kernel dies, says so, and starts anew at the next', async () => {
    const dead = await run(kernel, 'import os; os._exit(3)');
    expect(dead).toMatchObject({ status: 'aborted', reason: expect.stringMatching(/code 3|died/) });
    expect(kernel.info).toMatchObject({ status: 'dead', note: dead.reason });
    expect((await run(kernel, '1')).events[0].executionCount).toBe(1);
    expect(kernel.info.note).toBeUndefined();
  });
});
