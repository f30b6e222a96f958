import './column.css';
import { TriangleAlert } from 'lucide-react';
import { type ReactNode, useEffect, useRef } from 'react';
import type { SessionSummary } from '../../core/session/summary.ts';
import { FollowLink } from '../../ui/card/AgentText.tsx';
import { Visible } from '../../ui/code/index.ts';
import { Button } from '../../ui/controls/index.ts';
import { onDemand } from '../../ui/lazy-module.tsx';
import { FrontCard } from '../approvals/FrontCard.tsx';
import { useCards } from '../approvals/store.ts';
import { attempt } from '../attempt.ts';
import { focusMessageBox } from '../chat/drafts.ts';
import { MessageBox } from '../chat/MessageBox.tsx';
import { ModeBar } from '../chat/ModeBar.tsx';
import { Queued } from '../chat/Queued.tsx';
import { StartScreen } from '../start/StartScreen.tsx';
import { followLink } from './follow-link.ts';
import { useMarkRead, useOutsideAgentsComeForward } from './front.ts';
import { SessionHeader } from './SessionHeader.tsx';
import { frontSession, showSession, useSessions } from './store.ts';

const History = onDemand(async () => (await import('../history/History.tsx')).History);

export function SessionColumn(): ReactNode {
  const session = useSessions(frontSession);
  const loaded = useSessions((state) => state.loaded);
  useOutsideAgentsComeForward();
  useMarkRead(session);
  if (!loaded) return <div className="session stack" />;
  return (
    <section className="session stack" aria-label="Session">
      <SessionHeader session={session} />
      {session?.chat?.caveat && (
        <p className="session-caveat" role="note">
          <TriangleAlert /> {session.chat.caveat}
        </p>
      )}
      <FollowLink value={followLink}>
        {session ? <History key={session.id} session={session} /> : <StartScreen />}
        <div className="session-foot stack">
          <WaitingElsewhere frontId={session?.id} />
          {session && <FrontCard session={session} />}
          {session?.chat && <Queued sessionId={session.id} messages={session.chat.queued} />}
          {session?.closed ? (
            <Closed session={session} />
          ) : (
            <>
              <MessageBox session={session} />
              <ModeBar session={session} />
            </>
          )}
        </div>
      </FollowLink>
    </section>
  );
}

function WaitingElsewhere({ frontId }: { readonly frontId: string | undefined }): ReactNode {
  const card = useCards(({ cards }) => cards.find(({ sessionId }) => sessionId !== frontId));
  if (!card) return null;
  return (
    <button type="button" className="session-elsewhere row" onClick={() => showSession(card.sessionId)}>
      <span className="dot" />
      <span className="truncate">
        <Visible text={card.agentName} /> is waiting in another session
      </span>
      <span className="link">Go there</span>
    </button>
  );
}

function Closed({ session }: { readonly session: SessionSummary }): ReactNode {
  const reopening = useRef(false);
  const reopen = (): void => {
    reopening.current = true;
    void attempt('session.reopen', { sessionId: session.id });
  };
  // The message box comes only as this goes, and takes the keyboard from the button.
  useEffect(() => () => void (reopening.current && requestAnimationFrame(() => focusMessageBox.emit())), []);
  return (
    <div className="session-closed row">
      This session is closed.
      <Button onClick={reopen}>Reopen</Button>
    </div>
  );
}
