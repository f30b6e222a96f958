import { ChevronRight, EyeOff, Hand, Lock } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import type { CellType } from '../../../core/notebook/cell.ts';
import type { CellStatus } from '../../../core/running/types.ts';
import { counted } from '../../../core/text.ts';
import { formatDuration } from '../../../ui/duration.ts';
import { Markdown } from '../../../ui/markdown/index.ts';
import { change } from '../actions/cells.ts';
import { followLink, useImageResolver } from '../actions/links.ts';
import { Editor } from '../editor/Editor.tsx';
import { useFind } from '../find/store.ts';
import { useNotebook, useNotebookState } from '../state/notebook.ts';
import { preambleOf } from '../state/preamble.ts';
import { editCell } from '../state/selection.ts';

interface SourceProps {
  readonly cellId: string;
  readonly type: CellType;
  readonly status: CellStatus;
}

/** A folded cell and rendered markdown both open while they are edited, or hold the current match. */
export function Source({ cellId, type, status }: SourceProps): ReactNode {
  const editing = useNotebookState(({ active, editing }) => editing && active === cellId);
  const folded = useNotebookState(({ cells }) => cells.get(cellId)?.folded);
  const found = useFind(({ current }) => current?.cellId === cellId && current.part === 'source');
  const open = editing || found;
  if (type === 'markdown' && !open && !folded) return <Rendered cellId={cellId} />;
  return (
    <div className="nb-source">
      {folded && !open ? <Folded cellId={cellId} /> : <Editor cellId={cellId} type={type} />}
      <Badges cellId={cellId} type={type} status={status} />
    </div>
  );
}

function Rendered({ cellId }: { readonly cellId: string }): ReactNode {
  const notebook = useNotebook();
  const cell = useNotebookState(({ cells }) => cells.get(cellId));
  const preamble = useNotebookState(preambleOf);
  const resolveImage = useImageResolver(cell?.attachments);
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: Return on the cell does the same
    <div className="nb-markdown" onDoubleClick={() => editCell(notebook, cellId)}>
      {cell?.source.trim() ? (
        <Markdown
          source={cell.source}
          preamble={preamble}
          resolveImage={resolveImage}
          onLink={(href) => followLink(notebook, href)}
        />
      ) : (
        <span className="faint">Empty markdown. Double-click to write.</span>
      )}
    </div>
  );
}

function Folded({ cellId }: { readonly cellId: string }): ReactNode {
  const notebook = useNotebook();
  const lines = useNotebookState(({ cells }) => cells.get(cellId)?.source ?? '')
    .trim()
    .split('\n');
  const unfold = () => change(notebook, [{ kind: 'fold', cellId, part: 'source', folded: false }]);
  return (
    <button type="button" className="nb-folded" aria-label="Unfold the source" onClick={unfold}>
      <ChevronRight />
      <code className="truncate">{lines[0]}</code>
      <span>{counted(lines.length, 'line')}</span>
    </button>
  );
}

/** Quicker than this, a time is only noise. */
const WORTH_SHOWING_MS = 100;

function Badges({ cellId, type, status: { state, startedAt, lastMs } }: SourceProps): ReactNode {
  const byHand = useNotebookState(({ cells }) => cells.get(cellId)?.byHand);
  const access = useNotebookState(({ cells }) => cells.get(cellId)?.access);
  let time: ReactNode;
  if (state === 'queued') time = 'Queued';
  else if (state === 'running') time = startedAt && <Elapsed since={startedAt} />;
  else if (lastMs !== undefined && lastMs >= WORTH_SHOWING_MS) time = formatDuration(lastMs);
  return (
    <div className="nb-badges">
      {type === 'raw' && <span>Raw</span>}
      {access === 'read' && (
        <span>
          <Lock /> Read-only for agents
        </span>
      )}
      {access === 'none' && (
        <span>
          <EyeOff /> Hidden from agents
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

function Elapsed({ since }: { readonly since: number }): ReactNode {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 100);
    return () => clearInterval(timer);
  }, []);
  return <span role="timer">{formatDuration(Math.max(0, Math.round((now - since) / 100) * 100))}</span>;
}
