import { ArrowDown } from 'lucide-react';
import { createContext, type ReactElement, type ReactNode, useEffect, useEffectEvent, useMemo } from 'react';
import { Virtualizer } from 'virtua';
import type { Entry } from '../../core/session/entries.ts';
import type { Listenable } from '../../core/signal.ts';
import { IconButton } from '../controls/index.ts';
import { useFollowEnd } from './follow.ts';

/** The history that is being shown, in the order in which it is drawn. */
export const EntriesContext = createContext<readonly Entry[]>([]);

interface HistoryListProps {
  readonly entries: readonly Entry[];
  /** Takes the person back to the end, wherever they have scrolled to. */
  readonly toEnd?: Listenable<void>;
  /** Called only for the entries near the view. */
  renderEntry(entry: Entry): ReactElement;
  /** Goes under the entries. */
  readonly children?: ReactNode;
}

export function HistoryList({ entries, toEnd, renderEntry, children }: HistoryListProps): ReactNode {
  const { scroller, atEnd, goToEnd } = useFollowEnd();
  const onToEnd = useEffectEvent(goToEnd);
  useEffect(() => toEnd?.on(onToEnd), [toEnd]);
  // The card of a turn that is still going stays under its steps.
  const rows = useMemo(() => entries.toSorted((a, b) => Number(isOpenTurn(a)) - Number(isOpenTurn(b))), [entries]);
  return (
    <div className="history">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard scrolls it */}
      <div ref={scroller} className="history-scroller" role="log" aria-label="History" aria-live="off" tabIndex={0}>
        <div className="history-rows">
          <EntriesContext value={rows}>
            <Virtualizer data={rows} scrollRef={scroller} bufferSize={1200}>
              {renderEntry}
            </Virtualizer>
          </EntriesContext>
          {children}
        </div>
      </div>
      {!atEnd && (
        <IconButton
          variant="plain"
          className="history-end"
          icon={ArrowDown}
          label="Go to the latest"
          onClick={() => {
            scroller.current?.focus();
            goToEnd();
          }}
        />
      )}
    </div>
  );
}

function isOpenTurn(entry: Entry): boolean {
  return entry.kind === 'changes' && entry.open === true;
}
