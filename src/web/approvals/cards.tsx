import { type ReactNode, useLayoutEffect } from 'react';
import type { Amendment } from '../../core/approval/amendment.ts';
import type { Card } from '../../core/approval/card.ts';
import type { CardProps } from '../../ui/card/index.ts';
import { ApprovalCard, answerForKey, Banner, useCardGuard, useDraft, useSentAmendments } from '../../ui/card/index.ts';
import { warnedCellOf } from '../../ui/card/places.ts';
import { hasMod } from '../../ui/controls/index.ts';
import { stopAll } from '../../ui/listening.ts';
import { report } from '../attempt.ts';
import { returnOnBackground, reveal, useFront } from '../bridge.ts';
import { draftOf, focusMessageBox } from '../chat/drafts.ts';
import { call, useConnection } from '../connection.ts';
import { isShown, useRoom } from '../shell/width.ts';
import { CardTry } from '../trying/tries.tsx';
import { keyInEmptyBox } from './store.ts';

/** The card that the keys answer. Its guard starts only now, when its code has come and it is on the screen. */
export function KeyedCard({ card, ...round }: { card: Card; answered: number; next: readonly string[] }): ReactNode {
  const guard = useCardGuard(card);
  const props = useCardProps(card, guard.ready);
  const frontPath = useFront(({ notebookPath }) => notebookPath);
  const coversNotebook = useRoom((room) => !isShown('notebook', room));

  // Bound with each render, so that a key answers only the version that is on the screen.
  useLayoutEffect(() => {
    const answer = (event: KeyboardEvent): void => {
      const given = answerForKey(event, card, props.draft, guard);
      if (given) props.onAnswer(given);
    };
    const onReturn = (event: KeyboardEvent): void => {
      if (!hasMod(event) && isShown('session') && draftOf(card.sessionId).text === '') answer(event);
    };
    return stopAll([keyInEmptyBox.on(answer), returnOnBackground.on(onReturn)]);
  });

  return (
    <ApprovalCard
      {...props}
      {...round}
      frontPath={frontPath}
      coversNotebook={coversNotebook}
      onFind={(notebookPath) => {
        const cellId = warnedCellOf(card);
        reveal.emit(cellId ? { notebookPath, cellId } : { notebookPath, cardId: card.id });
      }}
      onAnswer={(answer) => {
        props.onAnswer(answer);
        // The card is about to go, and the keyboard would be left nowhere.
        focusMessageBox.emit();
      }}
    />
  );
}

export function CardBanner({ card }: { readonly card: Card }): ReactNode {
  const { ready } = useCardGuard(card);
  return <Banner {...useCardProps(card, ready)} />;
}

/** Connects a card or a banner to the server. */
function useCardProps(card: Card, guardIsOver: boolean): CardProps {
  const connected = useConnection((connection) => connection.status === 'open');
  const drafting = useDraft(card);
  const send = (index: number, amendment: Amendment) => call('card.amend', { cardId: card.id, index, amendment });
  useSentAmendments(card, drafting.draft, connected ? send : undefined);
  return {
    card,
    ...drafting,
    ready: guardIsOver && connected,
    Try: CardTry,
    onAnswer: (answer) => void call('card.answer', { cardId: card.id, version: card.version, answer }).catch(report),
    onShowCell: (cellId) => {
      if ('notebookPath' in card.subject) reveal.emit({ notebookPath: card.subject.notebookPath, cellId });
    },
  };
}
