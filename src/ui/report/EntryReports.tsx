import type { ReactNode } from 'react';
import type { Warning } from '../../core/report/report.ts';
import type { ReportSummary } from '../../core/report/summary.ts';
import type { Entry, Step, TurnChanges } from '../../core/session/entries.ts';
import { RunReport } from './RunReport.tsx';
import { hasNews, headlineOfStep, headlineOfTurn } from './wording.ts';

/** Where nothing differs from before, it shows only once the step is opened. */
export function StepReport({ step, isOpen }: { readonly step: Step; readonly isOpen: boolean }): ReactNode {
  const { id, report, failedCellId } = step;
  if (!report) return null;
  const isNews = hasNews(report, failedCellId);
  if (!isNews && !isOpen) return null;
  return (
    <RunReport
      id={id}
      summary={report}
      headline={headlineOfStep(report)}
      failedCellId={failedCellId}
      startsOpen={!isNews}
    />
  );
}

interface TurnReportProps {
  readonly changes: TurnChanges;
  /** The entries that are drawn just above its card. */
  readonly above: readonly Entry[];
}

/** That the outputs are the same is news here. That new cells have new outputs is not. */
export function TurnReport({ changes: { id, report, cells, status }, above }: TurnReportProps): ReactNode {
  if (!report || status === 'restored' || (!hasNews(report) && !report.outputs.same)) return null;
  const said = new Set(above.flatMap((entry) => (isStanding(entry) ? warningsIn(entry.report).map(keyOf) : [])));
  const shownAbove = warningsIn(report).filter((warning) => said.has(keyOf(warning)));
  return (
    <RunReport id={id} summary={report} headline={headlineOfTurn(report, cells)} shownAbove={shownAbove} canBeCopied />
  );
}

function isStanding(entry: Entry): entry is Step {
  return entry.kind === 'step' && entry.undo?.status === 'ready';
}

function warningsIn(report: ReportSummary | undefined): Warning[] {
  return report?.rows.flatMap(({ warnings }) => warnings) ?? [];
}

function keyOf(warning: Warning): string {
  const { kind, cellId, name } = warning;
  return JSON.stringify([kind, cellId, name, 'difference' in warning && warning.difference]);
}
