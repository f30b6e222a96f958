import type { ReactNode } from 'react';
import type { Step, TurnChanges } from '../../core/session/entries.ts';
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

/** That the outputs are the same is news here. That new cells have new outputs is not. */
export function TurnReport({ changes: { id, report, cells, status } }: { readonly changes: TurnChanges }): ReactNode {
  if (!report || status === 'restored' || (!hasNews(report) && !report.outputs.same)) return null;
  return <RunReport id={id} summary={report} headline={headlineOfTurn(report, cells)} canBeCopied />;
}
