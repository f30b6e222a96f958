import { expect, onTestFinished, test, vi } from 'vitest';
import { modelShownBy } from '../../src/core/widgets/state.ts';
import { sharedKernel } from '../dataflow/support.ts';
import { isolateMachine } from '../kernels/support.ts';

isolateMachine();
const open = sharedKernel();

test('a cell that runs while the kernel is asked what a callback changed ends up to date', async () => {
  const notebook = await open(['import ipywidgets\nslider = ipywidgets.IntSlider()\nslider', 'slider']);
  const { kernel, document } = notebook;
  await notebook.run({ cellIds: ['c0'] });

  let run;
  const evaluate = kernel.evaluate.bind(kernel);
  const spy = vi.spyOn(kernel, 'evaluate').mockImplementation((expression, ...rest) => {
    if (expression.includes('called_back')) run ??= Promise.resolve().then(() => notebook.run({ cellIds: ['c1'] }));
    return evaluate(expression, ...rest);
  });
  onTestFinished(() => spy.mockRestore());
  const modelId = modelShownBy(document.cells[0].outputs[0].data);
  const message = { method: 'update', modelId, state: { value: 3 }, buffers: [] };
  await kernel.tellWidget({ message, messageId: 'm', rootId: modelId });
  await expect.poll(() => run).toBeDefined();
  expect([notebook.states, notebook.texts[1]]).toEqual([['fresh', 'fresh'], 'IntSlider(value=3)']);
});
