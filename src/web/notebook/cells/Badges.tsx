import { Hand, Tag } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { ACCESS_NAMES } from '../../../core/notebook/access.ts';
import type { CellReport } from '../../../core/report/report.ts';
import type { CellStatus } from '../../../core/running/types.ts';
import type { Stored } from '../../../core/running/value-store.ts';
import { describeStored } from '../../../ui/card/cell-wording.ts';
import { AccessIcon } from '../../../ui/card/index.ts';
import { formatDuration } from '../../../ui/duration.ts';
import { onDemand } from '../../../ui/lazy-module.tsx';
import { HIDING_LIMIT } from '../actions/access.ts';
import { runCells } from '../actions/running.ts';
import { flipOutputs, useEarlierOutputs } from '../outputs/earlier.ts';
import { useNotebook, useNotebookState } from '../state/notebook.ts';

/** Quicker than this, a time is only noise. */
const WORTH_SHOWING_MS = 100;

/** The small print on the lower edge of a cell's source. */
export function Badges({ cellId, status }: { readonly cellId: string; readonly status: CellStatus }): ReactNode {
  const { state, startedAt, lastMs, loaded } = status;
  const raw = useNotebookState(({ cells }) => cells.get(cellId)?.type === 'raw');
  const byHand = useNotebookState(({ cells }) => cells.get(cellId)?.byHand);
  const access = useNotebookState(({ cells }) => cells.get(cellId)?.access ?? 'write');
  const tags = useNotebookState(({ cells }) => cells.get(cellId)?.tags.join(', '));
  let time: ReactNode;
  if (state === 'queued') time = 'Queued';
  else if (state === 'running') time = startedAt && <Elapsed since={startedAt} />;
  else if (loaded) time = <Loaded cellId={cellId} stored={loaded} lastMs={lastMs} />;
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

interface LoadedProps extends Pick<CellStatus, 'lastMs'> {
  readonly cellId: string;
  readonly stored: Stored;
}

function Loaded({ cellId, stored, lastMs }: LoadedProps): ReactNode {
  const notebook = useNotebook();
  return (
    <>
      Loaded, {describeStored(stored)} ·{' '}
      <button
        type="button"
        className="link nb-compute"
        title={lastMs === undefined ? undefined : `It took ${formatDuration(lastMs)}`}
        onClick={() => runCells(notebook, [cellId])}
      >
        Compute
      </button>
    </>
  );
}

const CellReportBadge = onDemand(async () => (await import('../outputs/reports.ts')).CellReportBadge);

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
