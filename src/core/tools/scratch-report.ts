import { isScratchOf, type Scratch } from '../running/scratch.ts';
import type { Run } from '../running/types.ts';
import { counted } from '../text.ts';
import { ROW_BUDGET, shrinkToFit } from './budget.ts';
import { OUTPUTS_PER_CELL, outputRow } from './cell-rows.ts';
import type { NotebookReader } from './notebook-reader.ts';
import { IMAGE_LIMIT, plotsOf } from './outputs.ts';
import { reportRun } from './run-report.ts';

const NAMES_STAY = "This kernel can't be put back as it was: what the code defined or changed stays.";

/** What scratch code has shown so far, and as for any run the cells that had to run first. */
export function reportScratch(notebook: NotebookReader, run: Run, scratch: Scratch): ReturnType<typeof reportRun> {
  const all = notebook.outputsOf(scratch);
  // An error comes last.
  const shown = all.length > OUTPUTS_PER_CELL ? [...all.slice(0, OUTPUTS_PER_CELL - 1), ...all.slice(-1)] : all;
  const budget = (ROW_BUDGET * 2) / 3;
  const outputs = shrinkToFit((most) => shown.map((output) => outputRow(output, most)), budget, budget);
  const plots = plotsOf(all, notebook.path);
  const leftOut = [
    shown.length < all.length && counted(all.length - shown.length, 'output'),
    outputs.some(({ truncated }) => truncated) && 'some text',
    plots.length > IMAGE_LIMIT && counted(plots.length - IMAGE_LIMIT, 'plot'),
  ].filter(Boolean);

  const { status, payload } = reportRun(notebook, run, { budget: ROW_BUDGET - budget });
  const own = run.ran.find(({ cellId }) => isScratchOf(run.intent, cellId));
  return {
    status,
    payload: {
      outputs,
      ...payload,
      ...(own?.status === 'error' && status === 'error' && { reason: undefined }),
      ...(leftOut.length > 0 && { leftOut: `Left out: ${leftOut.join(', ')}. Evaluate code that shows less.` }),
      note: own && notebook.language !== 'python' ? NAMES_STAY : undefined,
    },
    plots: plots.slice(0, IMAGE_LIMIT),
  };
}
