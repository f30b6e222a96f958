import type { JsonObject } from '../json.ts';
import type { RanCell, Run } from '../running/types.ts';
import { counted } from '../text.ts';
import { elide, ROW_BUDGET, rowsThatFit, shrinkToFit } from './budget.ts';
import { errorFields } from './cell-rows.ts';
import { effectsOf } from './effects.ts';
import type { NotebookReader } from './notebook-reader.ts';
import { IMAGE_LIMIT, imagesOf, summarize } from './outputs.ts';
import type { Reply } from './tool.ts';

const OUTPUT_CHARACTERS = 6000;
const LISTED_CELLS = 30;

/** What a run has done so far: a row for each cell, its plots, and what it leaves out of date. */
export function reportRun(
  notebook: NotebookReader,
  run: Run | null,
  budget = ROW_BUDGET,
): Reply & { status: Run['status'] } {
  const ran = (run?.ran ?? [])
    .filter(({ cellId }) => notebook.find(cellId))
    .map((cell) => ({ ...cell, outputs: notebook.outputs(cell) }));
  const status = run?.status ?? 'ok';
  const failedUnseen = status === 'error' && !ran.some((cell) => cell.status === 'error');
  const reason = failedUnseen ? wordUnseenFailure(run) : notebook.lastWords(run?.reason);
  const summaries = ran.map(({ outputs }) => summarize(outputs));

  const row = ({ cellId, status, executionCount, outputs }: RanCell, text: string, characters: number): JsonObject => ({
    cellId,
    index: notebook.indexOf(cellId),
    status,
    executionCount,
    did: notebook.did(cellId),
    outputSummary: characters === 0 ? '' : elide(text, characters),
    ...errorFields(outputs, Math.max(characters, 1000)),
  });
  const rows = shrinkToFit(
    (characters) => ran.map((cell, index) => row(cell, summaries[index] ?? '', characters)),
    OUTPUT_CHARACTERS,
    budget,
  );
  // Where even bare rows don't all fit, the last ones matter most: that is where a run stops.
  const results = rowsThatFit(rows.toReversed(), (kept) => kept, budget).reverse();

  const images = ran.flatMap(({ outputs }) => imagesOf(outputs));
  const leftOut = [
    results.length < rows.length && `the rows of the first ${counted(rows.length - results.length, 'cell')}`,
    rows.some(({ outputSummary }, index) => outputSummary !== summaries[index]) && 'some output',
    images.length > IMAGE_LIMIT && counted(images.length - IMAGE_LIMIT, 'plot'),
  ].filter(Boolean);
  const states = notebook.cells.map(({ id }) => ({ cellId: id, ...notebook.state(id) }));
  const asking = states.find(({ waitsForInput }) => waitsForInput);
  const goesOn = asking ? `The cell ${asking.cellId} waits for the person to type an answer.` : 'The run goes on.';
  const outOfDate = states.filter(({ state }) => state === 'stale' || state === 'blocked');
  const skipped = new Set(run?.skipped);
  const notRun = states.filter(({ cellId }) => skipped.has(cellId)).map(({ cellId, state }) => ({ cellId, state }));

  const payload = {
    results,
    effects: run ? effectsOf(notebook.report(run.ran, run.intent.scratch)) : undefined,
    notRun: notRun.length > 0 ? notRun.slice(0, LISTED_CELLS) : undefined,
    reason,
    next: status === 'running' ? `${goesOn} Call jupyter_wait for the results; do not run it again.` : undefined,
    outOfDate: outOfDate.length > 0 ? outOfDate.slice(0, LISTED_CELLS) : undefined,
    outOfDateCount: outOfDate.length > LISTED_CELLS ? outOfDate.length : undefined,
    leftOut:
      leftOut.length > 0 ? `Left out: ${leftOut.join(', ')}. Use jupyter_get_cells with includeOutputs.` : undefined,
  };
  return { status, payload, images: images.slice(0, IMAGE_LIMIT) };
}

/** The cell that failed is hidden, or has been deleted. */
function wordUnseenFailure(run: Run | null): string {
  const failed = run?.ran.find(({ status }) => status === 'error');
  return failed?.role === 'first' ? 'Another cell had to run first, and failed.' : 'Another cell ran too, and failed.';
}
