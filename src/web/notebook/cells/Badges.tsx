import { Hand, Tag } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { ACCESS_NAMES } from '../../../core/notebook/access.ts';
import type { CellReport } from '../../../core/report/report.ts';
import type { CellStatus } from '../../../core/running/types.ts';
import { AccessIcon } from '../../../ui/card/index.ts';
import { formatDuration } from '../../../ui/duration.ts';
import { CellReportBadge } from '../../../ui/report/index.ts';
import { HIDING_LIMIT } from '../actions/access.ts';
import { flipOutputs, useEarlierOutputs } from '../outputs/earlier.ts';
import { useNotebook, useNotebookState } from '../state/notebook.ts';

/** Quicker than this, a time is only noise. */
const WORTH_SHOWING_MS = 100;

/** The small print on the lower edge of a cell's source. */
export function Badges({ cellId, status }: { readonly cellId: string; readonly status: CellStatus }): ReactNode {
  const { state, startedAt, lastMs } = status;
  const raw = useNotebookState(({ cells }) => cells.get(cellId)?.type === 'raw');
  const byHand = useNotebookState(({ cells }) => cells.get(cellId)?.byHand);
  const access = useNotebookState(({ cells }) => cells.get(cellId)?.access ?? 'write');
  const tags = useNotebookState(({ cells }) => cells.get(cellId)?.tags.join(', '));
  let time: ReactNode;
  if (state === 'queued') time = 'Queued';
  else if (state === 'running') time = startedAt && <Elapsed since={startedAt} />;
  else if (lastMs !== undefined && lastMs >= WORTH_SHOWING_MS) time = formatDuration(lastMs);
  return (
    <div className="nb-badges">
      {status.report && state !== 'queued' && state !== 'running' && <Reported report={status.report} />}
      {raw && <span>Raw</span>}
      {tags && (
        <span className="truncate">
          <Tag /> {tags}
        </span>
      )}
      {access !== 'write' && (
        <span className="nb-access" title={access === 'none' ? HIDING_LIMIT : undefined}>
          <AccessIcon level={access} /> {ACCESS_NAMES[access]}
        </span>
      )}
      {byHand && (
        <span>
          <Hand /> Only by hand
        </span>
      )}
      {time && <span>{time}</span>}
    </div>
  );
}

function Reported({ report }: { readonly report: CellReport }): ReactNode {
  const notebook = useNotebook();
  const showsEarlier = useEarlierOutputs(report) !== undefined;
  return (
    <CellReportBadge report={report} showsEarlier={showsEarlier} onFlip={() => flipOutputs(notebook.path, report)} />
  );
}

function Elapsed({ since }: { readonly since: number }): ReactNode {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 100);
    return () => clearInterval(timer);
  }, []);
  return <span role="timer">{formatDuration(Math.max(0, Math.round((now - since) / 100) * 100))}</span>;
}
