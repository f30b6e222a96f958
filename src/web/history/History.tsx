import './entries.css';
import { type ReactNode, useMemo } from 'react';
import { isTakenBack } from '../../core/session/entries.ts';
import type { SessionSummary } from '../../core/session/summary.ts';
import { Visible } from '../../ui/code/index.ts';
import { HistoryList } from '../../ui/history/index.ts';
import { ReportHostContext } from '../../ui/report/index.ts';
import { messageSent } from '../chat/send.ts';
import { call } from '../connection.ts';
import { EntryView } from './EntryView.tsx';
import { useEntries } from './entries.ts';
import { reportHostOf } from './report-host.ts';

export function History({ session }: { readonly session: SessionSummary }): ReactNode {
  const recorded = useEntries(session.id);
  const entries = useMemo(() => recorded?.filter((entry) => !isTakenBack(entry)), [recorded]);
  const latest = entries?.findLast((entry) => entry.kind !== 'changes');
  const host = useMemo(
    () => reportHostOf((key) => call('session.outputs', { sessionId: session.id, key })),
    [session.id],
  );
  return (
    <ReportHostContext value={host}>
      <HistoryList
        entries={entries ?? []}
        toEnd={messageSent}
        renderEntry={(entry) => (
          <EntryView
            key={entry.id}
            entry={entry}
            sessionId={session.id}
            canRetry={entry === latest && !session.closed}
          />
        )}
      >
        {entries?.length === 0 && !session.chat && (
          <p className="history-empty">
            What <Visible text={session.agentName} /> does shows here, step by step.
          </p>
        )}
        {session.chat && session.activity === 'working' && <p className="history-working">Working…</p>}
      </HistoryList>
    </ReportHostContext>
  );
}
