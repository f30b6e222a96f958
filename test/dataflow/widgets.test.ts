import { expect, onTestFinished, test, vi } from 'vitest';
import { modelShownBy } from '../../src/core/widgets/state.ts';
import { isolateMachine } from '../kernels/support.ts';
import { sharedKernel } from './support.ts';

isolateMachine();
const open = sharedKernel();

function drag({ document, kernel }, cellId, value) {
  const modelId = modelShownBy(document.get(cellId).outputs[0].data);
  const message = { method: 'update', modelId, state: { value }, buffers: [] };
  return kernel.tellWidget({ message, messageId: `${value}`, rootId: modelId });
}

test("the readers of what a widget's callback changed go stale, and then see the person's choice", async () => {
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
