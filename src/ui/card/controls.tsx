import type { ComponentProps, ReactNode } from 'react';
import type { Subject } from '../../core/approval/card.ts';
import { Button } from '../controls/index.ts';
import { noteClickedAnswer } from './guard.ts';
import { isDeliberate } from './keys.ts';
import { type CardProps, denial } from './props.ts';

const PROMPTS: Partial<Record<Subject['kind'], string>> = { plan: 'What should change?', keep: 'Reason, if you undo' };

export function AnswerButton({ onAnswer, ...rest }: ComponentProps<typeof Button> & { onAnswer(): void }): ReactNode {
  return (
    <Button
      {...rest}
      onClick={({ detail: clicks }) => {
        if (clicks > 0) noteClickedAnswer();
        onAnswer();
      }}
    />
  );
}

/** Return in it denies, with the reason. It never says yes. */
export function ReasonField({ card, draft, onDraft, onAnswer }: CardProps): ReactNode {
  return (
    <input
      className="field card-reason"
      aria-label="Reason"
      placeholder={`${PROMPTS[card.subject.kind] ?? 'Reason, if you deny'} (optional)`}
      autoComplete="off"
      value={draft.reason}
      onChange={(event) => onDraft({ ...draft, reason: event.target.value })}
      onKeyDown={({ key, nativeEvent }) => {
        if (key === 'Enter' && isDeliberate(nativeEvent) && draft.reason.trim()) onAnswer(denial(draft));
      }}
    />
  );
}
