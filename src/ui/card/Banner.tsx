// biome-ignore-all lint/a11y/useSemanticElements: a fieldset is for the fields of a form
import type { ReactNode } from 'react';
import { Visible } from '../code/index.ts';
import { Consequences } from './Consequences.tsx';
import { AnswerButton, ReasonField } from './controls.tsx';
import { acceptance, type CardProps, denial } from './props.ts';
import { ChangeView, PlannedCellView } from './SubjectView.tsx';

/** A card's request, under the first cell that it is about. Accept covers every change, so it shows them all. */
export function Banner(props: CardProps): ReactNode {
  const { card, draft, ready, onAnswer } = props;
  const cells = card.subject.kind === 'cells' ? card.subject : undefined;
  const planned = cells?.plan?.cells ?? [];
  const unread = planned.filter((cell) => cell.role !== 'named' && cell.needs.includes('agent-code'));
  const changes = cells?.changes ?? [];
  return (
    <div role="group" aria-label="Proposed change" className="card banner">
      <div className="card-head">
        <p className="card-question">
          <Visible text={card.question} />
        </p>
        <span className="card-aside">
          <Visible text={card.agentName} />
        </span>
      </div>
      <div className="card-subject">
        {changes.map((change) => (
          <ChangeView
            key={`${change.kind}${change.cellId}`}
            change={change}
            language={cells?.language}
            runs={planned.some((cell) => cell.cellId === change.cellId)}
            alone={changes.length + unread.length === 1}
          />
        ))}
        {unread.map((cell) => (
          <PlannedCellView key={cell.cellId} cell={cell} language={cells?.language} />
        ))}
      </div>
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
    </div>
  );
}
