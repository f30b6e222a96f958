// Times re-planning in a big notebook, and what the kernel helper adds. Give a folder to time its notebooks too.

import { cpSync } from 'node:fs';
import { PYTHON } from '../checks/python.ts';
import { LiveNotebook } from '../checks/reactivity/live-notebook.ts';
import { readNotebooks } from '../checks/reactivity/notebooks.ts';
import type { Kernel } from '../src/core/kernel.ts';
import { openKernels } from '../src/kernels/index.ts';
import { scratchFolder } from './sayso.ts';
import { median, printTable, timed } from './timing.ts';

const CELLS = 10_000;
const ROUNDS = 15;
const [folder] = process.argv.slice(2);
const root = scratchFolder();
const kernels = await openKernels({ root, python: PYTHON });

const figures: Record<string, number> = {};

function report(label: string, value: number): void {
  figures[label] = Number(value.toPrecision(3));
}

async function withKernel(work: (kernel: Kernel) => Promise<void>): Promise<void> {
  const kernel = await kernels.forNotebook({ directory: root, metadata: {} });
  await kernel.start();
  await work(kernel);
  await kernel.shutdown();
}

/** Runs all cells. All the time that the kernel did not spend on them is Sayso's: helper, messages and planning. */
async function runAll(notebook: LiveNotebook, kernel: Kernel): Promise<{ total: number; added: number }> {
  const { execute, evaluate } = kernel;
  let inCells = 0;
  let ready: Promise<unknown> = Promise.resolve();
  kernel.evaluate = (expression) => (ready = evaluate.call(kernel, expression));
  kernel.execute = async (code, onEvent) => {
    const result = execute.call(kernel, code, onEvent);
    await ready;
    inCells += await timed(() => result);
    return result;
  };
  const total = await timed(() => notebook.runAll());
  Object.assign(kernel, { execute, evaluate });
  return { total, added: total - inCells };
}

/** Sections of ten cells that each hang on the first cell, so that one edit can reach ten cells or all. */
function bigNotebook(): string[] {
  const section = (n: number) => [
    `size_${n} = ${n} + base`,
    `def scale_${n}(x):\n    return x * size_${n}`,
    `items = [scale_${n}(i) for i in range(5)]`,
    'items.append(len(items))',
    'table = {"items": items, "total": sum(items)}',
    'for item in items:\n    table["total"] += item',
    'mean = table["total"] / len(items)',
    'label = f"{mean:.1f}"',
    'if mean > 0:\n    label += "!"',
    'print(label)',
  ];
  return ['base = 1', ...Array.from({ length: CELLS / 10 }, (_, n) => section(n)).flat()];
}

await withKernel(async (kernel) => {
  const notebook = await LiveNotebook.open(kernel, bigNotebook());
  report(
    `First plan in ${CELLS} cells, with parsing`,
    await timed(() => notebook.runner.plan({ cellIds: notebook.ids })),
  );
  report('Run all, for each cell', (await timed(() => notebook.runAll())) / CELLS);
  for (const [label, cell] of [
    ['ten cells', 1],
    ['every cell', 0],
  ] as const) {
    const { id, source } = notebook.document.cells[cell] ?? { id: '', source: '' };
    const times = { 'states after the first key': [], 'states after a later key': [], 'the plan': [] } as Record<
      string,
      number[]
    >;
    const time = async (step: string, work: () => unknown) => times[step]?.push(await timed(work));
    for (let round = 0; round < ROUNDS; round++) {
      await time('states after the first key', () =>
        notebook.change({ do: 'edit', cell, source: `${source} + ${round}` }),
      );
      await time('states after a later key', () =>
        notebook.change({ do: 'edit', cell, source: `${source} + ${round}1` }),
      );
      await time('the plan', () => notebook.runner.plan({ cellIds: [id] }));
      notebook.change({ do: 'edit', cell, source });
    }
    for (const [step, each] of Object.entries(times)) report(`An edit that reaches ${label}, ${step}`, median(each));
  }
  notebook.runner.dispose();
});

const BIG_VALUES = {
  'a small list': ['big = [1]', 'big[0]', 'big[0] = 2'],
  'a 2 GB frame': [
    'import numpy as np, pandas as pd\nbig = pd.DataFrame(np.ones((25_000_000, 10)), copy=False)',
    'big.head()',
    'big.iloc[0, 0] = 2',
  ],
  'a list of 10 million numbers': ['big = list(range(10_000_000))', 'big[0]', 'big[0] = 2'],
  'a list of a million dicts': ['big = [{"n": n} for n in range(1_000_000)]', 'big[0]', 'big[0]["n"] = 2'],
  'an array just small enough to read in full': [
    'import numpy as np\nbig = np.ones(4_000_000)',
    'big[0]',
    'big[0] = 2',
  ],
  'objects just few enough to read in full': ['big = [{"n": n} for n in range(9_000)]', 'big[0]', 'big[0]["n"] = 2'],
};
for (const [label, sources] of Object.entries(BIG_VALUES)) {
  await withKernel(async (kernel) => {
    const notebook = await LiveNotebook.open(kernel, ['pass']);
    await notebook.runAll();
    notebook.change({ do: 'delete', cell: 0 });
    for (const [cell, source] of sources.entries()) notebook.change({ do: 'insert', cell, source });
    report(`Added to each cell with ${label}`, (await runAll(notebook, kernel)).added / sources.length);
    notebook.runner.dispose();
  });
}

if (folder) {
  cpSync(folder, root, { recursive: true });
  const sums = { total: 0, added: 0 };
  for (const { name, sources } of readNotebooks(folder)) {
    await withKernel(async (kernel) => {
      const notebook = await LiveNotebook.open(kernel, sources);
      const { total, added } = await runAll(notebook, kernel);
      console.log(`${name}: ${Math.round(added)} ms added to ${Math.round(total - added)} ms`);
      sums.total += total;
      sums.added += added;
      notebook.runner.dispose();
    });
  }
  report('Added to running these notebooks, in %', (100 * sums.added) / (sums.total - sums.added));
}

printTable('Re-running, in ms', figures);
await kernels.shutdown();
