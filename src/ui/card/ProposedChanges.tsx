// The changes of a waiting request, which the person can rewrite or leave out.

import { UnfoldVertical } from 'lucide-react';
import { type ReactNode, useId, useRef, useState } from 'react';
import { type Amendment, areAlike, canBeRewritten, hasTicks, offeredIn } from '../../core/approval/amendment.ts';
import type { CellsSubject, ShownChange } from '../../core/approval/card.ts';
import { sharedEnds } from '../../core/notebook/shared-ends.ts';
import { Diff } from '../code/index.ts';
import { onDemand } from '../lazy-module.tsx';
import { pendingOn, withAmendment } from './amending.ts';
import { isComposing } from './keys.ts';
import { Worded } from './Name.tsx';
import type { CardProps } from './props.ts';
import { languageOf, lengthOf } from './SubjectView.tsx';
import { describeChange } from './wording.ts';

const SourceEditor = onDemand(async () => (await import('../code/SourceEditor.tsx')).SourceEditor);

/** Past so many lines, a batch whose banner is in view is only listed on the card. */
const SHORT = 12;

interface ProposedChangesProps extends Pick<CardProps, 'card' | 'draft' | 'onDraft'> {
  readonly subject: CellsSubject;
  /** The banner is in view. */
  readonly isRepeated?: boolean;
}

export function ProposedChanges({ card, subject, draft, onDraft, isRepeated }: ProposedChangesProps): ReactNode {
  const [unfolded, setUnfolded] = useState(false);
  const offered = offeredIn(subject);
  const pending = pendingOn(card, draft);
  const running = new Set(subject.plan?.cells.map(({ cellId }) => cellId));
  const lines = offered.reduce((sum, { proposed }) => sum + (proposed.after || proposed.before).split('\n').length, 0);
  const folded = Boolean(isRepeated) && !unfolded && offered.length > 1 && lines > SHORT;
  return (
    <>
      {offered.map(({ proposed, source, leftOut }, index) => {
        const earlier = offered.slice(0, index).filter((each) => areAlike(each.proposed, proposed));
        const now = subject.changes.filter((change) => areAlike(change, proposed))[earlier.length];
        return (
          <ProposedChange
            // biome-ignore lint/suspicious/noArrayIndexKey: the index is what an amendment names its change by
            key={index}
            proposed={proposed}
            now={now ?? proposed}
            amendment={pending.get(index)?.amendment ?? { source, leftOut }}
            refusal={pending.get(index)?.refusal}
            language={languageOf(proposed.cellType, subject.language)}
            runs={running.has(proposed.cellId)}
            ticked={hasTicks(subject)}
            alone={offered.length === 1}
            outdated={Boolean(card.outdated)}
            folded={folded}
            onAmend={(amendment) => onDraft(withAmendment(draft, index, { amendment }))}
          />
        );
      })}
      {folded && (
        <button type="button" className="diff-fold row pale" onClick={() => setUnfolded(true)}>
          <UnfoldVertical />
          The code is in the notebook. Show it here too
        </button>
      )}
    </>
  );
}

interface ProposedChangeProps {
  readonly proposed: ShownChange;
  /** With the name and the place that it has after the amendments. */
  readonly now: ShownChange;
  readonly amendment: Amendment;
  readonly refusal: string | undefined;
  readonly language: string | undefined;
  /** No line of a cell that runs is folded away. */
  readonly runs: boolean;
  /** It has a tick. */
  readonly ticked: boolean;
  /** The question has named it already. */
  readonly alone: boolean;
  readonly outdated: boolean;
  readonly folded: boolean;
  onAmend(amendment: Amendment): void;
}

function ProposedChange(props: ProposedChangeProps): ReactNode {
  const { proposed, now, amendment, refusal, language, runs, ticked, alone, outdated, folded, onAmend } = props;
  const { before } = proposed;
  const { source = proposed.after, leftOut } = amendment;
  const [opened, setOpened] = useState(false);
  const toggle = useRef<HTMLButtonElement>(null);
  const titleId = useId();
  const isEdited = source !== proposed.after;
  const editing = opened && !leftOut;
  const title = (
    <span id={titleId}>{alone && !now.place ? 'Proposed' : <Worded phrase={describeChange(now, alone)} />}</span>
  );
  const note = leftOut ? 'left out' : isEdited ? 'edited by you' : lengthOf(source || before);
  return (
    <div className="excerpt" data-left-out={leftOut}>
      <div className="excerpt-title">
        {ticked ? (
          <label className="excerpt-tick">
            <input type="checkbox" checked={!leftOut} onChange={() => onAmend({ ...amendment, leftOut: !leftOut })} />
            {title}
          </label>
        ) : (
          title
        )}
        <span className="excerpt-note">
          {note}
          {isEdited && !leftOut && (
            <button
              type="button"
              className="link"
              aria-describedby={titleId}
              onClick={() => {
                onAmend({});
                toggle.current?.focus();
              }}
            >
              Revert
            </button>
          )}
          {canBeRewritten(proposed) && !leftOut && (editing || !outdated) && (
            <button
              ref={toggle}
              type="button"
              className="link"
              aria-describedby={titleId}
              onClick={() => setOpened(!opened)}
            >
              {editing ? 'Done' : 'Edit'}
            </button>
          )}
        </span>
      </div>
      {editing ? (
        <div
          // Escape would otherwise deny, and throw the person's text away.
          onKeyDownCapture={(event) => {
            if (event.key !== 'Escape' || isComposing(event.nativeEvent)) return;
            event.stopPropagation();
            setOpened(false);
            toggle.current?.focus();
          }}
        >
          <SourceEditor
            label="Proposed source"
            text={source}
            language={language}
            cursor={source.length - sharedEnds(before, source).tail}
            onChange={(text) => onAmend({ source: text })}
          />
        </div>
      ) : (
        !leftOut && !folded && <Diff before={before} after={source} language={language} whole={runs} />
      )}
      {refusal && (
        <p className="excerpt-refusal" role="alert">
          {refusal}
        </p>
      )}
    </div>
  );
}
