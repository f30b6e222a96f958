import type { JsonObject } from '../json.ts';
import type { RanCell, Run } from '../running/types.ts';
import { counted } from '../text.ts';
import { elide, ROW_BUDGET, rowsThatFit, shrinkToFit } from './budget.ts';
import { errorFields, outOfDateFields } from './cell-rows.ts';
import { effectsOf } from './effects.ts';
import type { NotebookReader } from './notebook-reader.ts';
import { IMAGE_LIMIT } from './outputs.ts';
import { type News, newsOf } from './run-outputs.ts';
import type { Reply } from './tool.ts';

const OUTPUT_CHARACTERS = 6000;
/** The rows of the cells that weren't named are cut to fit in this many bytes together. */
const OTHERS_BUDGET = 900;
/** However many they are, such a cell's output is given if it is as short as a score or a count. */
const BRIEF_OUTPUT = 40;
/** The two ends of an output that is cut shorter than this say nothing. */
const SHORTEST_CUT = 200;
const LISTED_CELLS = 30;

type Row = RanCell & News;

/** What a run has done so far: a row for each cell, its plots, and what it leaves out of date. See `newsOf` for `again`. */
export function reportRun(
  notebook: NotebookReader,
  run: Run | null,
  { budget = ROW_BUDGET, again = false } = {},
): Reply & { status: Run['status'] } {
  const ran = (run?.ran ?? [])
    .filter(({ cellId }) => notebook.find(cellId))
    .map((cell) => ({ ...cell, ...newsOf(notebook, cell, again), outputs: notebook.outputs(cell) }));
  const status = run?.status ?? 'ok';
  const failedUnseen = status === 'error' && !ran.some((cell) => cell.status === 'error');
  const reason = failedUnseen ? wordUnseenFailure(run) : notebook.lastWords(run?.reason);

  const rows = rowsFor(notebook, ran, budget);
  // Where even bare rows don't all fit, the last ones matter most: that is where a run stops.
  const results = rowsThatFit(rows.toReversed(), (kept) => kept, budget).reverse();

  const namedFirst = ran.toSorted((a, b) => Number(isTold(b)) - Number(isTold(a)));
  const plots = [...namedFirst.flatMap((cell) => cell.changedPlots), ...ran.flatMap((cell) => cell.otherPlots)];
  const leftOut = [
    results.length < rows.length && `the rows of the first ${counted(rows.length - results.length, 'cell')}`,
    rows.some(({ outputSummary = '' }, index) => outputSummary !== ran[index]?.text) && 'some output',
    plots.length > IMAGE_LIMIT && counted(plots.length - IMAGE_LIMIT, 'plot'),
  ].filter(Boolean);
  const asking = status === 'running' && notebook.asking();
  const goesOn = asking ? `The cell ${asking} waits for the person to type an answer.` : 'The run goes on.';
  const notRun = (run?.skipped ?? []).filter((cellId) => notebook.find(cellId)).slice(0, LISTED_CELLS);

  const payload = {
    results,
    effects: run ? effectsOf(notebook.report(run.ran, run.intent.scratch)) : undefined,
    notRun: notRun.length > 0 ? notRun.map((cellId) => ({ cellId, state: notebook.state(cellId).state })) : undefined,
    reason,
    next: status === 'running' ? `${goesOn} Call jupyter_wait for the results; do not run it again.` : undefined,
    ...outOfDateFields(notebook, LISTED_CELLS),
    leftOut:
      leftOut.length > 0 ? `Left out: ${leftOut.join(', ')}. Use jupyter_get_cells with includeOutputs.` : undefined,
  };
  return { status, payload, plots: plots.slice(0, IMAGE_LIMIT) };
}

/** It is told in full. */
function isTold({ role, status }: RanCell): boolean {
  return role === 'named' || status !== 'ok';
}

function rowsFor(notebook: NotebookReader, ran: readonly Row[], budget: number): JsonObject[] {
  const head = ({ cellId, status, executionCount, isSame, loaded }: Row): JsonObject => {
    return {
      cellId,
      status,
      executionCount,
      same: isSame || undefined,
      loaded: loaded && true,
      did: notebook.did(cellId),
    };
  };
  const briefRow = (cell: Row, characters: number): JsonObject => {
    const isWhole = cell.text.length <= Math.max(characters, BRIEF_OUTPUT);
    const text = isWhole ? cell.text : characters >= SHORTEST_CUT && elide(cell.text, characters);
    return { ...head(cell), outputSummary: text || undefined };
  };
  const fullRow = (cell: Row, characters: number): JsonObject => ({
    ...head(cell),
    index: notebook.indexOf(cell.cellId),
    outputSummary: cell.isSame ? undefined : characters === 0 ? '' : elide(cell.text, characters),
    ...errorFields(cell.outputs, Math.max(characters, 1000)),
  });
  const others = ran.filter((cell) => !isTold(cell));
  const brief = shrinkToFit((most) => others.map((cell) => briefRow(cell, most)), OTHERS_BUDGET, OTHERS_BUDGET);
  const briefRows = new Map(others.map((cell, index) => [cell, brief[index]]));
  return shrinkToFit(
    (most) => ran.map((cell) => briefRows.get(cell) ?? fullRow(cell, most)),
    OUTPUT_CHARACTERS,
    budget,
  );
}

/** The cell that failed is hidden, or has been deleted. */
function wordUnseenFailure(run: Run | null): string {
  const failed = run?.ran.find(({ status }) => status === 'error');
  return failed?.role === 'first' ? 'Another cell had to run first, and failed.' : 'Another cell ran too, and failed.';
}
