// biome-ignore-all lint/a11y/useSemanticElements: a fieldset is for the fields of a form

import type { ReactNode } from 'react';
import type { PlannedCell } from '../../core/running/types.ts';
import { Visible } from '../code/index.ts';
import { markMoreOnFoot } from '../controls/index.ts';
import { Consequences } from './Consequences.tsx';
import { AnswerButton, ReasonField } from './controls.tsx';
import { acceptance, type CardProps, denial } from './props.ts';
import { CellsView } from './SubjectView.tsx';
import { Why } from './Why.tsx';

/** The cell that the banner is under shows its own code. */
const isUnread = ({ role, needs }: PlannedCell): boolean => role !== 'named' && needs.includes('agent-code');

/** A card's request, under the first cell that it is about. Accept covers every change, so it shows them all. */
export function Banner(props: CardProps): ReactNode {
  const { card, draft, ready, onAnswer } = props;
  const cells = card.subject.kind === 'cells' ? card.subject : undefined;
  return (
    <div role="group" aria-label="Proposed change" className="card banner stack">
      <div className="card-head row">
        <p className="card-question">
          <Visible text={card.question} />
        </p>
        <span className="card-aside small-print truncate">
          <Visible text={card.agentName} />
        </span>
      </div>
      <Why text={card.why} />
      <div className="card-subject">{cells && <CellsView subject={cells} shows={isUnread} />}</div>
      {cells?.applied && !card.outdated && <p className="card-note">The change is made. Only the run waits.</p>}
      <Consequences {...props} />
      <div className="card-answers">
        <ReasonField {...props} />
        <AnswerButton disabled={!ready} onAnswer={() => onAnswer(denial(draft))}>
          Deny
        </AnswerButton>
        <AnswerButton variant="accent" disabled={!ready} onAnswer={() => onAnswer(acceptance(card, draft))}>
          Accept
        </AnswerButton>
      </div>
      <div className="banner-end" ref={markMoreOnFoot} />
    </div>
  );
}
