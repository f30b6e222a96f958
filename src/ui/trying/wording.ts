import type { Phrase } from '../../core/approval/phrase.ts';
import type { ReportSummary } from '../../core/report/summary.ts';
import type { LeftOut } from '../../core/trying/types.ts';
import type { TryView } from '../../protocol/tries.ts';
import { describeCosts } from '../card/cell-wording.ts';
import { headlineOfStep } from '../report/wording.ts';

export function isGoing({ state: { status } }: TryView): boolean {
  return status === 'starting' || status === 'waiting' || status === 'copying' || status === 'running';
}

/** How far it is, or how it ended. */
export function wordTry(view: TryView): Phrase {
  const { state, overtakenBy, failedIn, report, leftOut } = view;
  if (overtakenBy && !isGoing(view) && state.status !== 'failed')
    return [
      overtakenBy === 'edit' ? 'The code has changed since this try.' : 'The notebook has changed since this try.',
    ];
  switch (state.status) {
    case 'starting':
      return ['Starting a second kernel…'];
    case 'waiting':
      return ['Waiting for the notebook’s run to end…'];
    case 'copying':
      return ['Copying the values that it needs…'];
    case 'running':
      return ['Trying ', { name: state.name }, state.count > 1 ? `, ${state.position} of ${state.count}…` : '…'];
    case 'stopped':
      return ['The try stopped at ', { name: state.name }, `. It wanted to ${state.wish}.`];
    case 'failed':
      return [state.reason];
    case 'cancelled':
      return ['The try was cancelled.'];
    case 'done':
      if (leftOut.some(({ isNeeded }) => isNeeded)) return ['Not tried yet.'];
      // A warning would say it again.
      if (failedIn && !report?.rows.some(({ warnings }) => warnings.some(({ kind }) => kind === 'new-error')))
        return ['In the try, ', { name: failedIn }, ' failed.'];
      return [report ? 'Tried. The notebook is untouched.' : 'Tried. It ran through, with nothing to show.'];
  }
}

/** The line that opens to before and after. */
export function headlineOfTry(report: ReportSummary): string {
  const onlyFails =
    report.rows.length > 0 && report.rows.every(({ output }) => output?.of === 'error' && output.change !== 'gone');
  if (onlyFails) return report.rows.length === 1 ? 'The error' : 'The errors';
  return headlineOfStep(report) || 'What it added';
}

export function wordLeftOut(cell: LeftOut): Phrase {
  const why = describeCosts(cell)[0] ?? 'runs only by hand';
  return [cell.isNeeded ? 'It needs ' : 'Left out ', { name: cell.name }, `, which ${why}.`];
}
