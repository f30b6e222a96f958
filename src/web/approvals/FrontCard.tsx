import type { ReactNode } from 'react';
import type { SessionSummary } from '../../core/session/summary.ts';
import { onDemand } from '../../ui/lazy-module.tsx';
import { useCards } from './store.ts';

const KeyedCard = onDemand(async () => (await import('./cards.tsx')).KeyedCard);

/** The session's oldest waiting card, with the others named under it. */
export function FrontCard({ session }: { readonly session: SessionSummary }): ReactNode {
  const [card, ...later] = useCards().cards.filter(({ sessionId }) => sessionId === session.id);
  const next = [...later.map(({ question }) => question), ...session.upcoming];
  return (
    <>
      <p className="visually-hidden" aria-live="polite">
        {card && `${card.agentName} is waiting for an answer.`}
      </p>
      {card && <KeyedCard key={card.id} card={card} answered={session.answered} next={next} />}
    </>
  );
}
