import { expect, onTestFinished, test, vi } from 'vitest';
import { withRerunDependents } from '../../src/core/notebook/cell.ts';
import { modelShownBy, modelsIn } from '../../src/core/widgets/state.ts';
import { isolateMachine } from '../kernels/support.ts';
import { setSource, sharedKernel, untilInput, WAITS } from './support.ts';

isolateMachine();
const open = sharedKernel();

function drag({ document, kernel }, cellId, value, depth = 0) {
  const shown = modelShownBy(document.get(cellId).outputs[0].data);
  const modelId = depth ? modelsIn(kernel.widgets.models.get(shown).state.children)[0] : shown;
  const message = { method: 'update', modelId, state: { value }, buffers: [] };
  return kernel.tellWidget({ message, messageId: `${value}`, rootId: modelId });
}

const outputsOf = ({ texts }, ...indexes) => indexes.map((index) => texts[index]);
const untilQuiet = ({ runner }) => expect.poll(() => runner.runs.length).toBe(0);

test('moving a widget re-runs the cells that read it, and leaves those that are held', async () => {
  const notebook = await open([
    'import ipywidgets\nslider = ipywidgets.IntSlider()\nbeside = ipywidgets.IntSlider()',
    'ipywidgets.VBox([slider])',
    'double = 2 * slider.value',
    'print(double)',
    'open("kept.txt", "w").write(str(slider.value))',
    'print(slider.value, "typed")',
    'print(beside.value)',
    'base = 1',
    'print(base)',
  ]);
  await notebook.runAll();
  notebook.document.apply(setSource('c5', 'print(slider.value, "half typ'), { kind: 'person' });
  notebook.document.apply(setSource('c7', 'base = 2'), { kind: 'person' });
  await notebook.run({ cellIds: ['c7'], only: true });
  const counts = () => notebook.document.cells.map(({ executionCount }) => executionCount);
  const before = counts();
  for (const value of [3, 4, 5]) await drag(notebook, 'c1', value, 1);
  await expect.poll(() => notebook.texts[3]).toBe('10\n');
  await untilQuiet(notebook);
  expect(notebook.states.join(' ')).toBe('fresh fresh fresh fresh stale edited fresh fresh stale');
  expect(notebook.runner.status('c4').hold).toBe('costly');
  expect(counts().flatMap((count, index) => (count === before[index] ? [] : index))).toEqual([2, 3]);
});

test('a cell that shows a widget re-runs if it takes a value from the one that moved', async () => {
  const notebook = await open([
    'import ipywidgets\nfrom tqdm.notebook import tqdm\nsize = ipywidgets.IntSlider()\nsize',
    'pick = ipywidgets.Dropdown(options=range(size.value + 1))\npick',
    'print(pick.options)',
    'def steps():\n    return range(size.value)',
    'total = sum(tqdm(steps()))',
    'print(total)',
    'button = ipywidgets.Button()\nbutton.on_click(lambda _: print(size.value))\nbutton',
  ]);
  await notebook.runAll();
  const { executionCount } = notebook.document.get('c6');
  await drag(notebook, 'c0', 3);
  await expect.poll(() => outputsOf(notebook, 2, 5)).toEqual(['(0, 1, 2, 3)\n', '3\n']);
  await untilQuiet(notebook);
  expect([new Set(notebook.states), notebook.document.get('c6')]).toMatchObject([
    new Set(['fresh']),
    { executionCount },
  ]);
});

test('a cell with controls follows a widget that its functions read as it runs, and none that they only may', async () => {
  const notebook = await open([
    'import ipywidgets\nsize = ipywidgets.IntSlider()\nsize',
    'def choices():\n    return range(size.value + 1)',
    'pick = ipywidgets.Dropdown(options=choices())\npick',
    'print(pick.options)',
    'button = ipywidgets.Button()\nbutton.on_click(lambda _: choices())\nbutton',
  ]);
  await notebook.runAll();
  const { executionCount } = notebook.document.get('c4');
  await drag(notebook, 'c0', 2);
  await expect.poll(() => notebook.texts[3]).toBe('(0, 1, 2)\n');
  await untilQuiet(notebook);
  expect(notebook.document.get('c4').executionCount).toBe(executionCount);
});

test('what interact draws follows another widget that it reads, and stays for one that it was given', async () => {
  const notebook = await open([
    'import ipywidgets\ncut = ipywidgets.IntSlider()\ndef current():\n    return cut.value\ncut',
    'drawn = []\n@ipywidgets.interact(k=(0, 4))\ndef show(k):\n    drawn.append((k, current()))',
    'given = ipywidgets.IntSlider()\ngiven',
    'seen = []\nipywidgets.interact(lambda k: seen.append(given.value), k=given);',
    'print(drawn, seen[-1])',
  ]);
  await notebook.runAll();
  const { executionCount } = notebook.document.get('c3');
  await drag(notebook, 'c0', 3);
  await drag(notebook, 'c2', 4);
  await expect.poll(() => notebook.texts[4]).toMatch(/\(2, 3\)] 4/);
  await untilQuiet(notebook);
  expect(notebook.document.get('c3').executionCount).toBe(executionCount);
});

test('a name that only a callback binds reaches its readers, each time', async () => {
  const notebook = await open([
    'import ipywidgets\ndef note(change):\n    global chosen\n    chosen = change.new\nslider = ipywidgets.IntSlider()\nslider.observe(note, "value")\nslider',
    'print(chosen)',
  ]);
  await notebook.runAll();
  const { executionCount } = notebook.document.get('c0');
  for (const value of [3, 4]) {
    await drag(notebook, 'c0', value);
    await expect.poll(() => notebook.texts[1]).toBe(`${value}\n`);
    await untilQuiet(notebook);
  }
  expect([notebook.states, notebook.document.get('c0')]).toMatchObject([['fresh', 'fresh'], { executionCount }]);
});

test('a move gets no report, and the next edit is compared with where the widget was left', async () => {
  const filter = 'kept = rows[rows.a >= cut.value]\nprint(len(kept))';
  const notebook = await open([
    'import ipywidgets, pandas\nrows = pandas.DataFrame({"a": range(100)})\ncut = ipywidgets.IntSlider()\ncut',
    filter,
  ]);
  await notebook.runAll();
  await drag(notebook, 'c0', 60);
  await expect.poll(() => notebook.texts[1]).toBe('40\n');
  await untilQuiet(notebook);
  expect(notebook.runner.status('c1').report).toBeUndefined();
  notebook.document.apply(setSource('c1', filter.replace('cut.value', 'cut.value + 30')), { kind: 'person' });
  await notebook.run({ cellIds: ['c1'] });
  expect(notebook.runner.status('c1').report.warnings).toMatchObject([
    { kind: 'rows-lost', difference: { before: 40, after: 10 } },
  ]);
});

test("a re-run never makes a widget anew, which would lose the person's choice", async () => {
  const notebook = await open([
    'import ipywidgets\nrows = (each for each in range(9))\nslider = ipywidgets.IntSlider()\nslider',
    'print(sum(rows) + slider.value)',
    'print(slider.value)',
  ]);
  await notebook.runAll();
  await drag(notebook, 'c0', 3);
  await expect.poll(() => notebook.texts[2]).toBe('3\n');
  await untilQuiet(notebook);
  expect(notebook.states).toEqual(['fresh', 'stale', 'fresh']);
});

test('a move during a run is followed once that run is over', async () => {
  const notebook = await open([
    'import ipywidgets\nslider = ipywidgets.IntSlider()\nslider',
    'print(slider.value)',
    WAITS,
  ]);
  await notebook.run({ cellIds: ['c0', 'c1'] });
  const waiting = notebook.run({ cellIds: ['c2'] });
  await untilInput(notebook, 'c2');
  const dragged = drag(notebook, 'c0', 7);
  notebook.runner.answerInput('yes');
  await Promise.all([waiting, dragged]);
  await expect.poll(() => notebook.texts[1]).toBe('7\n');
});

test("with re-running off, the readers of what a callback changed go stale, and then see the person's choice", async () => {
  const notebook = await open([
    'import ipywidgets\nseen = []\nlast = 0\nother = [1]',
    'slider = ipywidgets.IntSlider()\nbeside = ipywidgets.IntSlider()',
    'def note(change):\n    global last\n    last = change.new\n    seen.append(last)\nslider.observe(note, "value")',
    'slider',
    'print(slider.value)',
    'print(seen)',
    'double = 2 * last',
    'print(double)',
    'print(other, beside.value)',
  ]);
  notebook.document.apply([{ kind: 'metadata', metadata: withRerunDependents({}, false) }], { kind: 'person' });
  await notebook.runAll();
  for (const [values, expected] of [
    [
      [3, 4],
      ['4\n', '[3, 4]\n', '', '8\n'],
    ],
    [[5], ['5\n', '[3, 4, 5]\n', '', '10\n']],
  ]) {
    for (const value of values) await drag(notebook, 'c3', value);
    await expect.poll(() => notebook.states.join(' ')).toBe('fresh fresh fresh fresh stale stale stale stale fresh');
    expect((await notebook.runStale()).ran.map(({ cellId }) => cellId)).toEqual(['c4', 'c5', 'c6', 'c7']);
    expect(notebook.texts.slice(4, 8)).toEqual(expected);
    expect(new Set(notebook.states)).toEqual(new Set(['fresh']));
  }
});

test('a cell that runs right after a callback has read the new value, and stays up to date', async () => {
  const notebook = await open(['import ipywidgets\nslider = ipywidgets.IntSlider()\nslider', 'print(slider.value)']);
  await notebook.run({ cellIds: ['c0'] });
  const asked = vi.spyOn(notebook.kernel, 'evaluate');
  onTestFinished(() => asked.mockRestore());
  await drag(notebook, 'c0', 3);
  await notebook.run({ cellIds: ['c1'] });
  const order = asked.mock.calls.flatMap(([expression]) => /'(called_back|before)'/.exec(expression)?.[1] ?? []);
  expect([order[0], notebook.states, notebook.texts[1]]).toEqual(['called_back', ['fresh', 'fresh'], '3\n']);
});

test('a cell that reads a widget follows it, though a cell below has wired it up since', async () => {
  const notebook = await open([
    'import ipywidgets\nslider = ipywidgets.IntSlider()\nslider',
    'print(slider.value)',
    'slider.observe(lambda _: None)',
  ]);
  await notebook.runAll();
  const counts = () => ['c0', 'c2'].map((id) => notebook.document.get(id).executionCount);
  const before = counts();
  for (const value of [3, 4]) {
    await drag(notebook, 'c0', value);
    await expect.poll(() => notebook.texts[1]).toBe(`${value}\n`);
    await untilQuiet(notebook);
  }
  expect([new Set(notebook.states), counts()]).toEqual([new Set(['fresh']), before]);
});
