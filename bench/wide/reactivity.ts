import { PYTHON } from '../../checks/python.ts';
import { LiveNotebook } from '../../checks/reactivity/live-notebook.ts';
import { openKernels } from '../../src/kernels/index.ts';
import { startBareKernel } from '../harness/bare-kernel.ts';
import { FIRST_SOURCE } from '../harness/notebooks.ts';
import {
  FIRST_CELL,
  openWorkplace,
  runAll,
  runCells,
  serveAgent,
  showLastCell,
  timeCard,
  update,
} from '../harness/sayso.ts';
import { type Stage, verify } from '../harness/stage.ts';
import { atTwoSizes, repeat } from './benchmark.ts';

const AUTO = { python: PYTHON, mode: 'auto' } as const;

/** Sections of ten cells that each hang on `base`, so that one edit can reach ten cells or all. */
function sectionAt(n: number): string[] {
  return [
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
}

export const planning = atTwoSizes(
  'planning',
  'Cells that have all run',
  [100, 1000, 'cells'],
  async (stage, length) => {
    const sources = [FIRST_SOURCE, 'base = 1', ...Array.from({ length: length / 10 }, (_, n) => sectionAt(n)).flat()];
    const cells = sources.map((source) => ({ source }));
    const workplace = await openWorkplace(stage, cells, { python: PYTHON });
    const { tab } = workplace;
    await tab.page.locator(FIRST_CELL.selector).click();
    await showLastCell(tab.page);
    const lastOutput = { selector: `[data-cell-id="c${sources.length - 1}"] .nb-outputs`, text: '!', mayBeBelow: true };
    stage.record('Run all, for each cell', (await tab.timeInput(() => runAll(tab.page), lastOutput)) / sources.length);
    await tab.calm();

    for (const [index, reach] of [
      [2, 'ten cells'],
      [1, 'all'],
    ] as const) {
      const before = sources[index] ?? '';
      await repeat(3, async (n) => {
        const edit = { ...update(`c${index}`, before, `${before} + 70${n}`), run: true };
        stage.record(`Call to card, for an edit that reaches ${reach}`, await timeCard(workplace, edit, `+ 70${n}`));
      });
    }
  },
);

/** The planner alone, with no server or page around it. */
export const planner = atTwoSizes('planner', 'Planning anew', [1000, 10_000, 'cells'], async (stage, length) => {
  const kernels = await openKernels({ root: stage.folder, python: PYTHON });
  stage.atEnd(() => kernels.shutdown());
  const sources = ['base = 1', ...Array.from({ length: length / 10 }, (_, n) => sectionAt(n)).flat()];
  const notebook = await LiveNotebook.open(
    await kernels.forNotebook({ directory: stage.folder, metadata: {} }),
    sources,
  );
  stage.atEnd(() => notebook.runner.dispose());
  await notebook.runAll();
  const timePlan = (row: string, cellIds: readonly string[], source?: string) => {
    const edits = source === undefined ? [] : [{ kind: 'update', cellId: 'c0', fields: { source } } as const];
    return stage.time(row, async () => verify(notebook.runner.plan({ cellIds }, edits).cells.length > length / 2, row));
  };
  await repeat(15, (n) => timePlan('An edit that reaches every cell', ['c0'], `base = 7${n}`));
  await repeat(15, () => timePlan('Run all', notebook.ids));
});

/** Each makes `big` with this many numbers or objects in it. */
const VALUES: Record<string, (size: number) => string> = {
  'a data frame of ten columns': (size) => `import numpy, pandas\nbig = pandas.DataFrame(numpy.ones((${size}, 10)))`,
  'an array': (size) => `import numpy\nbig = numpy.ones(${size})`,
  'a list of numbers': (size) => `big = list(range(${size}))`,
  'a list of dicts, a tenth as long': (size) => `big = [{"n": n} for n in range(${size} // 10)]`,
};

export const values = atTwoSizes(
  'values',
  'Running a cell that reads…',
  [100, 4_000_000, 'long'],
  async (stage, size) => {
    const cells = Object.values(VALUES).flatMap((make, n) =>
      [make(size), 'len(big)'].map((source) => ({ source: source.replace('big', `big${n}`) })),
    );
    const { agent } = await serveAgent(stage, cells, AUTO);
    for (const [n, value] of Object.keys(VALUES).entries()) {
      await runCells(agent, [2 * n]);
      await repeat(5, () => stage.time(value, () => runCells(agent, [2 * n + 1])));
    }
  },
);

/** Each starts a kernel, and gives what runs the cells in it. */
export const RUNNERS: Record<string, (stage: Stage, sources: string[]) => Promise<() => Promise<unknown>>> = {
  async Sayso(stage, sources) {
    const cells = ['pass', ...sources].map((source) => ({ source }));
    const { agent } = await serveAgent(stage, cells, AUTO);
    await runCells(agent, [0]);
    // Some public notebooks show an error on purpose.
    return () => runCells(agent, [...cells.keys()].slice(1), true);
  },
  async Floor(stage, sources) {
    const run = await startBareKernel(stage, PYTHON);
    return () => run(...sources);
  },
};
