// What the person reads on the step that started a run.

import { quoted } from '../approval/phrase.ts';
import { messageOf } from '../errors.ts';
import { isInterruption, type Output } from '../notebook/output.ts';
import { type ReportSummary, summarise } from '../report/summary.ts';
import { isScratchOf } from '../running/scratch.ts';
import type { RanCell, Run } from '../running/types.ts';
import { counted, cutToBytes, listOf } from '../text.ts';
import { elide } from '../tools/budget.ts';
import { summarize, textOf } from '../tools/outputs.ts';
import type { OpenNotebook } from '../workspace.ts';
import { STEP_OUTPUT_LIMIT, type Step } from './entries.ts';
import { countOutdated } from './outdated.ts';
import type { Session } from './session.ts';

const CELL_OUTPUT_LIMIT = 1500;
const MOST_NAMED = 5;

const isError = (output: Output): boolean => output.output_type === 'error';

/** The step goes on for as long as its run, though the call may have returned. */
export function followRun(session: Session, stepId: string, notebook: OpenNotebook, run: Run): void {
  session.updateStep(stepId, { status: 'running' });
  run.done.then(
    () => session.updateStep(stepId, { ...describeRun(run, notebook), report: reportOf(run, notebook, session) }),
    (error: unknown) => session.updateStep(stepId, { status: 'failed', output: messageOf(error) }),
  );
}

function describeRun(run: Run, { runner }: OpenNotebook): Pick<Step, 'status' | 'note' | 'output' | 'failedCellId'> {
  const { intent, ran } = run;
  // Neither of these has an earlier output to be compared with.
  const apart = ran.find(({ cellId, outputs }) => isScratchOf(intent, cellId) || outputs.some(isInterruption));
  const output = (apart && printedBy(apart)) || undefined;
  if (run.wasStopped) return { status: 'stopped', output };
  if (run.status === 'aborted') return { status: 'failed', note: run.reason, output };

  const failures = run.status === 'error' ? run.ran.filter(({ status }) => status === 'error') : [];
  // What was asked for has been done, even if a cell that depends on it then fails.
  const own = failures.find(({ role }) => role === 'named') ?? (isCutShort(run) ? failures[0] : undefined);
  const failure = own ?? failures[0];
  const list = (cellIds: readonly string[]): string =>
    cellIds.length > MOST_NAMED
      ? counted(cellIds.length, 'cell')
      : listOf(cellIds.map((cellId) => quoted(runner.name(cellId))));
  const loaded = ran.flatMap(({ cellId, loaded }) => (loaded ? cellId : []));
  const culprit = failure && (isScratchOf(intent, failure.cellId) ? 'The code' : quoted(runner.name(failure.cellId)));
  const notes = [
    failure && `${own ? '' : 'Then '}${culprit} failed. ${errorOf(failure)}`,
    run.skipped.length > 0 && `Did not run: ${list(run.skipped)}.`,
    loaded.length > 0 && `Loaded from the store: ${list(loaded)}.`,
  ];
  return {
    status: own ? 'failed' : 'done',
    note: notes.filter(Boolean).join('\n') || undefined,
    output,
    failedCellId: failure?.cellId,
  };
}

function reportOf({ ran }: Run, notebook: OpenNotebook, { shelf }: Session): ReportSummary | undefined {
  const report = notebook.runner.reportOn(ran);
  const summary = summarise([{ notebookPath: notebook.path, ran, report }], shelf);
  const edited = report.flatMap(({ cellId, isInherited }) => (isInherited ? [] : cellId));
  return summary && { ...summary, outdated: countOutdated(notebook, edited) };
}

function isCutShort({ intent, ran }: Run): boolean {
  return intent.cellIds.length > 0 && !ran.some(({ role }) => role === 'named');
}

function errorOf({ outputs }: RanCell): string {
  const error = outputs.findLast(isError);
  return error ? elide(textOf(error).split('\n', 1)[0] ?? '', CELL_OUTPUT_LIMIT) : '';
}

/** Without its error, which the note gives. */
function printedBy({ outputs }: RanCell): string {
  const text = summarize(outputs.filter((output) => !isError(output))).trimEnd();
  return cutToBytes(elide(text, STEP_OUTPUT_LIMIT), STEP_OUTPUT_LIMIT);
}
