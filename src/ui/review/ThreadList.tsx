import { type ReactNode, useRef, useState } from 'react';
import { locate } from '../../core/review/anchor.ts';
import type { ShownThread } from '../../core/review/shown.ts';
import type { Focus } from '../../core/session/open-pages.ts';
import { Visible } from '../code/Visible.tsx';
import { Kbd } from '../controls/index.ts';
import { ResolvedToggle } from './CellThreads.tsx';
import type { CommentedCell, ReviewHost } from './host.ts';
import { ThreadCard } from './ThreadCard.tsx';

interface ThreadListProps {
  readonly host: Omit<ReviewHost, 'refocus'>;
  readonly threads: readonly ShownThread[];
  /** Undefined for a cell that has been deleted. */
  cellOf(cellId: string): (CommentedCell & { readonly index: number }) | undefined;
  onShow(focus: Focus): void;
}

/** All of a notebook's threads, in the order of their cells. It is the only place for those whose cell has gone. */
export function ThreadList({ threads, cellOf, onShow, ...rest }: ThreadListProps): ReactNode {
  const [showsResolved, setShowsResolved] = useState(false);
  const element = useRef<HTMLDivElement>(null);
  const host = { ...rest.host, refocus: () => element.current?.focus({ preventScroll: true }) };
  const rows = threads
    .map((thread) => ({ thread, cell: cellOf(thread.anchor.cellId) }))
    .sort((a, b) => (a.cell?.index ?? Number.MAX_VALUE) - (b.cell?.index ?? Number.MAX_VALUE));
  const [open, resolved] = [
    rows.filter(({ thread }) => thread.status === 'open'),
    rows.filter(({ thread }) => thread.status === 'resolved'),
  ];

  const row = ({ thread, cell }: (typeof rows)[number]) => (
    <div key={thread.id} className="comment-row stack">
      {cell ? (
        <button
          type="button"
          className="comment-cell row small-print pale"
          onClick={() => onShow({ cellId: cell.id, selection: locate(thread.anchor, cell.source).range })}
        >
          <span className="link">Cell {cell.index + 1}</span> {/* A thread on some of the source quotes that itself. */}
          {thread.anchor.kind !== 'source-range' && (
            <code className="truncate">
              <Visible text={/\S.{0,100}/.exec(cell.source)?.[0] ?? ''} />
            </code>
          )}
        </button>
      ) : (
        <p className="comment-cell small-print">A deleted cell</p>
      )}
      <ThreadCard {...{ host, thread, cell }} />
    </div>
  );
  return (
    <div ref={element} className="comment-list stack" tabIndex={-1} data-panel-focus>
      {open.map(row)}
      {open.length === 0 && (
        <p className="faint">
          No open comments. To comment on a cell, its selected text or an output, press <Kbd keys="Mod-Alt-M" />.
        </p>
      )}
      {resolved.length > 0 && (
        <ResolvedToggle
          count={resolved.length}
          isOpen={showsResolved}
          onToggle={() => setShowsResolved(!showsResolved)}
        />
      )}
      {showsResolved && resolved.map(row)}
    </div>
  );
}
