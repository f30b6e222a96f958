// What Sayso adds to running every cell of real notebooks, in a kernel that has started.

import { cpSync } from 'node:fs';
import { basename } from 'node:path';
import { PYTHON } from '../../checks/python.ts';
import { readNotebooks } from '../../checks/reactivity/notebooks.ts';
import { markdownTable } from '../harness/markdown.ts';
import { versionsIn } from '../harness/processes.ts';
import { describeRow, medianOf, type Results } from '../harness/results.ts';
import { describeFigure } from '../harness/statistics.ts';
import type { Suite } from '../harness/suite.ts';
import { describeRatio } from '../harness/verdicts.ts';
import { RUNNERS } from '../wide/reactivity.ts';

const ROW = 'Running all';
const SUBJECTS = Object.keys(RUNNERS);
const GOAL = 1.08;

export function overhead(folder: string): Suite {
  return {
    rounds: 3,
    page: 'reference/timings.md',
    trials: readNotebooks(folder).flatMap(({ name, sources }) =>
      Object.entries(RUNNERS).map(([subject, prepare]) => ({
        name: basename(name, '.ipynb'),
        subject,
        async run(stage) {
          cpSync(folder, stage.folder, { recursive: true });
          await stage.time(ROW, await prepare(stage, sources));
        },
      })),
    ),
    prepare: () => versionsIn(PYTHON, 'ipykernel'),
    table,
  };
}

function table(results: Results): string {
  const rows = Object.entries(results).map(([name, outcomes]) => [
    name,
    ...SUBJECTS.map((subject) => describeRow(outcomes[subject], ROW)),
  ]);
  const [sayso = NaN, floor = NaN] = SUBJECTS.map((subject) =>
    Object.values(results).reduce((sum, outcomes) => sum + medianOf(outcomes[subject], ROW), 0),
  );
  const sums = [sayso, floor].map((ms) => describeFigure({ unit: 'ms', samples: [ms] }));
  const figures = markdownTable(['Notebook', ...SUBJECTS], [...rows, ['**The medians together**', ...sums]]);
  return `${figures}\n\nWithin ${GOAL}× of the floor: ${describeRatio(sayso / floor, GOAL)}.`;
}
