// biome-ignore-all lint/a11y/useSemanticElements: a fieldset is for the fields of a form

import type { ReactNode } from 'react';
import { wordSubject, wouldRunCode } from '../../core/approval/card.ts';
import type { PlannedCell } from '../../core/running/types.ts';
import { Visible } from '../code/index.ts';
import { markMoreOnFoot } from '../controls/index.ts';
import { takesYes } from './amending.ts';
import { useBannerWatch } from './banner-in-view.ts';
import { Consequences } from './Consequences.tsx';
import { AnswerButton, ReasonField } from './controls.tsx';
import { Worded } from './Name.tsx';
import { ProposedChanges } from './ProposedChanges.tsx';
import { acceptance, type CardProps, denial } from './props.ts';
import { CellsView } from './SubjectView.tsx';
import { Why } from './Why.tsx';
import { describeStanding } from './wording.ts';

/** The cell that the banner is under shows its own code. Scratch code is in no cell. */
const isUnread = ({ role, needs, isScratch }: PlannedCell): boolean =>
  isScratch === true || (role !== 'named' && needs.includes('agent-code'));

/** A card's request, under the first cell that it is about. Accept covers every change, so it shows them all. */
export function Banner(props: CardProps): ReactNode {
  const { card, draft, ready, onAnswer, Try } = props;
  const cells = card.subject.kind === 'cells' ? card.subject : undefined;
  const standing = describeStanding(card);
  return (
    <div ref={useBannerWatch(card.id)} role="group" aria-label="Proposed change" className="card banner stack">
      <div className="card-head row">
        <p className="card-question">
          <Worded phrase={wordSubject(card.subject).phrase} />?
        </p>
        <span className="card-aside small-print truncate">
          <Visible text={card.agentName} />
        </span>
      </div>
      <Why text={card.why} />
      <div className="card-subject">
        {cells && (
          <CellsView subject={cells} shows={isUnread}>
            <ProposedChanges {...props} subject={cells} />
          </CellsView>
        )}
      </div>
      {standing && <p className="card-note">{standing}</p>}
      <Consequences {...props} />
      {cells && wouldRunCode(card) && <Try {...props} subject={cells} />}
      <div className="card-answers">
        <ReasonField {...props} />
        <AnswerButton disabled={!ready} onAnswer={() => onAnswer(denial(draft))}>
          Deny
        </AnswerButton>
        <AnswerButton
          variant="accent"
          disabled={!ready || !takesYes(card, draft)}
          onAnswer={() => onAnswer(acceptance(card, draft))}
        >
          Accept
        </AnswerButton>
      </div>
      <div className="banner-end" ref={markMoreOnFoot} />
    </div>
  );
}
