import { expect, test } from 'vitest';
import { isolateMachine } from '../kernels/support.ts';
import { edit, insert, ranIn, remove, runningAll, sharedKernel } from './support.ts';

isolateMachine();
const afterRunAll = runningAll(sharedKernel());

const PYPLOT = 'import matplotlib.pyplot as plt';

test('a figure has the format that the cells above it chose', async () => {
  const svg = '%config InlineBackend.figure_format = "svg"';
  const notebook = await afterRunAll([svg, PYPLOT, 'plt.figure(figsize=(1, 1)).text(0, 0, "a")\nplt.plot();']);
  const format = () => Object.keys(notebook.document.get('c2').outputs[0].data).find((type) => /image/.test(type));
  for (const [step, expected] of [
    [remove(0), 'image/png'],
    [insert(0, svg), 'image/svg+xml'],
    [edit(0, 'from matplotlib_inline.backend_inline import *\nset_matplotlib_formats("jpeg")'), 'image/jpeg'],
    [edit(0, 'pass'), 'image/png'],
  ]) {
    await notebook.act(step);
    expect([step, format()]).toEqual([step, expected]);
  }
});

test('a figure is drawn with the options that the cells above it chose', async () => {
  const colour = (name) => `%config InlineBackend.print_figure_kwargs = {"facecolor": "${name}"}`;
  const notebook = await afterRunAll([PYPLOT, 'pass', 'plt.figure(figsize=(1, 1))\nplt.plot();']);
  const pictures = [notebook.document.get('c2').outputs[0].data['image/png']];
  for (const source of [colour('red'), colour('blue'), 'pass']) {
    await notebook.act(edit(1, source));
    pictures.push(notebook.document.get('c2').outputs[0].data['image/png']);
  }
  expect(pictures.map((picture) => pictures.indexOf(picture))).toEqual([0, 1, 2, 0]);
});

test('where figures stay open, a cell that draws on the current one depends on the cell that began it', async () => {
  const notebook = await afterRunAll([
    `${PYPLOT}\nplt.switch_backend("agg")`,
    'plt.figure()\nplt.plot([1]);',
    'plt.plot([2])\nprint(len(plt.gca().lines))',
    'plt.figure()\nprint(len(plt.gca().lines))',
  ]);
  expect(ranIn(await notebook.act(edit(1, 'plt.figure()\nplt.plot([[1, 2]]);')))).toEqual(['c1', 'c2']);
  expect([notebook.texts[2], notebook.runner.status('c2').needsRestart]).toEqual(['3\n', undefined]);
  await notebook.act(edit(2, 'plt.title("a");'));
  expect(notebook.runner.status('c2').needsRestart).toMatch(/current figure.*restart/);
});
