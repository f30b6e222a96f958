// biome-ignore-all lint/a11y/useSemanticElements: a fieldset is for the fields of a form

import { ChevronDown, Crosshair, Maximize2, Minimize2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { offeredIn } from '../../core/approval/amendment.ts';
import { wordSubject, wouldRunCode } from '../../core/approval/card.ts';
import { Visible } from '../code/index.ts';
import { IconButton, Menu, MenuItem, markMore, Tooltip } from '../controls/index.ts';
import { takesYes } from './amending.ts';
import { useIsBannerInView } from './banner-in-view.ts';
import { Consequences } from './Consequences.tsx';
import { AnswerButton, ReasonField } from './controls.tsx';
import { isDeliberate } from './keys.ts';
import { Worded } from './Name.tsx';
import { ProposedChanges } from './ProposedChanges.tsx';
import { notebookOf } from './places.ts';
import { acceptance, allowance, type CardProps, denial } from './props.ts';
import { SubjectView } from './SubjectView.tsx';
import { useSubjectScroller } from './scroller.ts';
import { Why } from './Why.tsx';
import { describeStanding } from './wording.ts';

const NEXT_NAMED = 10;

interface ApprovalCardProps extends CardProps {
  /** How many cards of this round have had their answer. */
  readonly answered: number;
  /** The questions that follow this one. */
  readonly next: readonly string[];
  /** The notebook in front. A question about another one names that, so as not to be taken for one about this. */
  readonly frontPath: string | null | undefined;
  /** There is no room for a notebook beside it, so no banner is in view. */
  readonly coversNotebook?: boolean;
  /** Leads to the request's banner. */
  onFind(notebookPath: string): void;
}

export function ApprovalCard({
  answered,
  next,
  frontPath,
  coversNotebook,
  onFind,
  ...props
}: ApprovalCardProps): ReactNode {
  const { card, draft, onAnswer, Try } = props;
  const { subject } = card;
  const path = notebookOf(card);
  const total = answered + 1 + next.length;
  const [enlarged, setEnlarged] = useState(false);
  const isRepeated = useIsBannerInView(card.id) && !enlarged && !coversNotebook;
  const standing = describeStanding(card);
  const [scroller, overflows] = useSubjectScroller();
  return (
    <div
      role="group"
      aria-label="Approval request"
      className="card stack"
      data-enlarged={enlarged}
      data-repeats={isRepeated && subject.kind === 'cells' && offeredIn(subject).length === 1}
      onKeyDown={({ key, nativeEvent }) => {
        // A menu or a tooltip that closes has used the key already.
        if (key === 'Escape' && isDeliberate(nativeEvent) && !nativeEvent.defaultPrevented) onAnswer(denial(draft));
      }}
    >
      <div className="card-head row">
        <h2 className="card-question">
          <Worded phrase={wordSubject(card.subject).phrase} />?
        </h2>
        {path && path !== frontPath && (
          <span className="card-aside small-print truncate">
            <Visible text={`in ${path}`} />
          </span>
        )}
        {path && <IconButton small icon={Crosshair} label={`Find it in ${path}`} onClick={() => onFind(path)} />}
        {total > 1 && <span className="card-count">{`${answered + 1} of ${total}`}</span>}
        {(overflows || enlarged) && (
          <IconButton
            small
            icon={enlarged ? Minimize2 : Maximize2}
            label={enlarged ? 'Make smaller' : 'Make larger'}
            onClick={() => setEnlarged(!enlarged)}
          />
        )}
      </div>
      <Why text={card.why} />
      <div className="card-subject" ref={scroller} tabIndex={overflows ? 0 : undefined}>
        <div>
          <SubjectView subject={subject}>
            {subject.kind === 'cells' && <ProposedChanges {...props} subject={subject} isRepeated={isRepeated} />}
          </SubjectView>
        </div>
      </div>
      {standing && <p className="card-note">{standing}</p>}
      <Consequences {...props} />
      {subject.kind === 'cells' && wouldRunCode(card) && <Try {...props} subject={subject} isRepeated={isRepeated} />}
      {card.always && (
        <p className="card-note card-covers" ref={markMore}>
          Always: <Visible text={card.always.covers} />
        </p>
      )}
      <ReasonField {...props} />
      <div className="card-answers">
        {subject.kind === 'plan' ? <PlanAnswers {...props} /> : <Answers {...props} />}
      </div>
      {next.length > 0 && (
        <p className="card-next">
          Then: <Visible text={next.slice(0, NEXT_NAMED).join(' · ')} />
          {next.length > NEXT_NAMED && ` · and ${next.length - NEXT_NAMED} more`}
        </p>
      )}
    </div>
  );
}

function Answers({ card, draft, ready, onAnswer }: CardProps): ReactNode {
  const noYes = !ready || !takesYes(card, draft);
  const more = <IconButton bare variant="plain" icon={ChevronDown} label="More ways to allow" disabled={noYes} />;
  return (
    <>
      <AnswerButton keys="Escape" disabled={!ready} onAnswer={() => onAnswer(denial(draft))}>
        {card.subject.kind === 'keep' ? 'Undo' : 'Deny'}
      </AnswerButton>
      {card.always && (
        <span className="card-always">
          <Tooltip text="Yes, and to requests like it" keys="Mod-Enter">
            <AnswerButton disabled={noYes} onAnswer={() => onAnswer(allowance(draft, 'session'))}>
              Always this session
            </AnswerButton>
          </Tooltip>
          {card.always.inFolder && (
            <Menu align="end" trigger={more}>
              <MenuItem disabled={noYes} onSelect={() => onAnswer(allowance(draft, 'folder'))}>
                In this folder
              </MenuItem>
            </Menu>
          )}
        </span>
      )}
      <AnswerButton variant="accent" keys="Enter" disabled={noYes} onAnswer={() => onAnswer(acceptance(card, draft))}>
        {card.acceptLabel}
      </AnswerButton>
    </>
  );
}

function PlanAnswers({ card, draft, ready, onAnswer }: CardProps): ReactNode {
  return (
    <>
      <AnswerButton keys="Escape" disabled={!ready} onAnswer={() => onAnswer(denial(draft))}>
        Keep planning
      </AnswerButton>
      <Tooltip text="Changes and runs happen without asking.">
        <AnswerButton disabled={!ready} onAnswer={() => onAnswer({ kind: 'start', mode: 'auto' })}>
          Start in Auto
        </AnswerButton>
      </Tooltip>
      <Tooltip text="Starts in Ask to run: changes happen at once, and runs ask first.">
        <AnswerButton
          variant="accent"
          keys="Enter"
          disabled={!ready}
          onAnswer={() => onAnswer(acceptance(card, draft))}
        >
          Start
        </AnswerButton>
      </Tooltip>
    </>
  );
}
