// `sayso run` beside `jupyter nbconvert --execute`, from the command until it has ended.

import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { PYTHON } from '../../checks/python.ts';
import { isNotebookName } from '../../src/core/paths.ts';
import { RUN_ALL_CELLS } from '../compare/work.ts';
import { markdownTable } from '../harness/markdown.ts';
import { BOOK, chainedCells, notebookText } from '../harness/notebooks.ts';
import { type Command, runToEnd, versionsIn } from '../harness/processes.ts';
import { describeRow, medianOf, type Results } from '../harness/results.ts';
import { saysoCommand } from '../harness/sayso.ts';
import { type Stage, verify } from '../harness/stage.ts';
import { rounded } from '../harness/statistics.ts';
import type { Suite } from '../harness/suite.ts';

const ROW = 'From the command to its end';
const SMALL_CELLS = 'small-cells';
const RESULT = 'result.ipynb';

/** Both use the same Python, which has nbconvert through jupyter-server. */
const COMMANDS: Record<'sayso' | 'nbconvert', Command> = {
  sayso: saysoCommand('run', BOOK, '--output', RESULT, '--python', PYTHON),
  nbconvert: [
    join(PYTHON, '../jupyter'),
    'nbconvert',
    '--execute',
    '--to=notebook',
    '--ExecutePreprocessor.kernel_name=python3',
    '--output',
    RESULT,
    BOOK,
  ],
};

/** On small cells, and on each notebook in `folder`. */
export function running(folder?: string): Suite {
  const setUps = new Map([
    [SMALL_CELLS, (stage: Stage) => stage.write(BOOK, notebookText(chainedCells(stage.scaled(RUN_ALL_CELLS))))],
  ]);
  for (const name of folder ? readdirSync(folder).filter(isNotebookName) : []) {
    setUps.set(basename(name, '.ipynb'), (stage) => {
      cpSync(resolve(folder ?? ''), stage.folder, { recursive: true });
      stage.write(BOOK, withErrorsExpected(readFileSync(join(stage.folder, name), 'utf8')));
    });
  }
  return {
    rounds: 5,
    page: 'reference/timings.md',
    trials: [...setUps].flatMap(([name, setUp]) =>
      Object.entries(COMMANDS).map(([subject, command]) => ({
        name,
        subject,
        run(stage: Stage) {
          setUp(stage);
          return time(stage, command);
        },
      })),
    ),
    prepare: () => versionsIn(PYTHON, 'ipykernel', 'nbconvert'),
    table,
  };
}

/** Both programs go on past a cell with this tag. A lesson may show an error on purpose. */
function withErrorsExpected(text: string): string {
  const notebook: { cells: { metadata: { tags?: string[] }; outputs?: { output_type: string }[] }[] } =
    JSON.parse(text);
  for (const cell of notebook.cells) {
    if (cell.outputs?.some(({ output_type }) => output_type === 'error'))
      cell.metadata.tags = [...new Set(cell.metadata.tags).add('raises-exception')];
  }
  return JSON.stringify(notebook, null, 1);
}

async function time(stage: Stage, command: Command): Promise<void> {
  await stage.time(ROW, () => runToEnd(stage, 'its end', command));
  const cells: { cell_type: string; source: string | string[]; execution_count?: number | null }[] = JSON.parse(
    readFileSync(join(stage.folder, RESULT), 'utf8'),
  ).cells;
  const counts = cells
    .filter(({ cell_type, source }) => cell_type === 'code' && [source].flat().join('').trim() !== '')
    .map(({ execution_count }) => execution_count);
  verify(counts.at(-1) === counts.length, 'Not every cell has run once.');
}

function table(results: Results): string {
  const rows = Object.entries(results).map(([name, { sayso, nbconvert }]) => {
    const ratio = medianOf(nbconvert, ROW) / medianOf(sayso, ROW);
    return [
      name === SMALL_CELLS ? `${RUN_ALL_CELLS} small cells` : name,
      describeRow(sayso, ROW),
      describeRow(nbconvert, ROW),
      Number.isNaN(ratio) ? '' : `${rounded(ratio)}×`,
    ];
  });
  return markdownTable(['Notebook', '`sayso run`', '`jupyter nbconvert --execute`', 'Times as fast'], rows);
}
