import './history.css';
import { ArrowDown } from 'lucide-react';
import { type ReactNode, useEffect, useEffectEvent } from 'react';
import { Virtualizer } from 'virtua';
import type { SessionSummary } from '../../core/session/summary.ts';
import { Visible } from '../../ui/code/index.ts';
import { IconButton } from '../../ui/controls/index.ts';
import { messageSent } from '../chat/send.ts';
import { EntryView } from './EntryView.tsx';
import { EntriesContext, useEntries } from './entries.ts';
import { useFollowEnd } from './follow.ts';

export function History({ session }: { readonly session: SessionSummary }): ReactNode {
  const entries = useEntries(session.id);
  const { scroller, atEnd, goToEnd } = useFollowEnd();
  const onSent = useEffectEvent(goToEnd);
  useEffect(() => messageSent.on(onSent), []);
  const latest = entries?.findLast((entry) => entry.kind !== 'changes');
  return (
    <div className="history">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard scrolls it */}
      <div ref={scroller} className="history-scroller" role="log" aria-label="History" aria-live="off" tabIndex={0}>
        <div className="history-rows">
          <EntriesContext value={entries ?? []}>
            <Virtualizer data={entries ?? []} scrollRef={scroller} bufferSize={1200}>
              {(entry) => (
                <EntryView
                  key={entry.id}
                  entry={entry}
                  sessionId={session.id}
                  canRetry={entry === latest && session.activity === 'idle' && !session.closed}
                />
              )}
            </Virtualizer>
          </EntriesContext>
          {entries?.length === 0 && !session.chat && (
            <p className="history-empty">
              What <Visible text={session.agentName} /> does shows here, step by step.
            </p>
          )}
          {session.chat && session.activity === 'working' && <p className="history-working">Working…</p>}
        </div>
      </div>
      {!atEnd && (
        <IconButton
          variant="plain"
          className="history-end"
          icon={ArrowDown}
          label="Go to the latest"
          onClick={goToEnd}
        />
      )}
    </div>
  );
}
