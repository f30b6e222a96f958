import { Crosshair } from 'lucide-react';
import { type ReactNode, useLayoutEffect } from 'react';
import type { Card } from '../../core/approval/card.ts';
import { ApprovalCard, answerForKey, useCardGuard } from '../../ui/card/index.ts';
import { Visible } from '../../ui/code/index.ts';
import { hasMod, IconButton } from '../../ui/controls/index.ts';
import { returnOnBackground, reveal, useFront } from '../bridge.ts';
import { draftOf, focusMessageBox } from '../chat/drafts.ts';
import { isShown } from '../shell/width.ts';
import { keyInEmptyBox, useCardProps } from './store.ts';

/** The card that the keys answer. Its guard starts only now, when its code has come and it is on the screen. */
export function KeyedCard({ card, ...round }: { card: Card; answered: number; next: readonly string[] }): ReactNode {
  const guard = useCardGuard(card);
  const props = useCardProps(card, guard.ready);

  // Bound with each render, so that a key answers only the version that is on the screen.
  useLayoutEffect(() => {
    const answer = (event: KeyboardEvent): void => {
      const given = answerForKey(event, card, props.draft, guard);
      if (given) props.onAnswer(given);
    };
    const stops = [
      keyInEmptyBox.on(answer),
      returnOnBackground.on((event) => {
        if (!hasMod(event) && isShown('session') && draftOf(card.sessionId).text === '') answer(event);
      }),
    ];
    return () => {
      for (const stop of stops) stop();
    };
  });

  const { subject } = card;
  const place = 'notebookPath' in subject && <Place notebookPath={subject.notebookPath} cardId={card.id} />;
  return (
    <ApprovalCard
      {...props}
      {...round}
      place={place}
      onAnswer={(answer) => {
        props.onAnswer(answer);
        // The card is about to go, and the keyboard would be left nowhere.
        focusMessageBox.emit();
      }}
    />
  );
}

/** Names the notebook where it is not the one in front, so that the question can't be taken for one about that. */
function Place(place: { readonly notebookPath: string; readonly cardId: string }): ReactNode {
  const { notebookPath } = place;
  const elsewhere = useFront((front) => front.notebookPath !== notebookPath);
  return (
    <>
      {elsewhere && (
        <span className="card-aside">
          <Visible text={`in ${notebookPath}`} />
        </span>
      )}
      <IconButton small icon={Crosshair} label={`Find it in ${notebookPath}`} onClick={() => reveal.emit(place)} />
    </>
  );
}
