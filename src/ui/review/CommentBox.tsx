import { type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from 'react';
import { messageOf } from '../../core/errors.ts';
import { isComposing } from '../card/keys.ts';
import { Button, hasMod } from '../controls/index.ts';
import { keptStore } from '../kept-store.ts';

/** Unsent text outlasts its box, which goes when its cell scrolls away or an agent resolves its thread. */
const useDrafts = keptStore<Record<string, string | undefined>>('sessionStorage', 'sayso.comment-drafts', {});

interface CommentBoxProps {
  readonly draftKey: string;
  /** The name of the field, and of the button that sends it. */
  readonly label: 'Comment' | 'Reply';
  /** Absent where no agent can be asked. */
  readonly agentName?: string;
  /** Return asks the agent. */
  readonly asks?: boolean;
  /** It takes the keyboard, and shows its buttons, as it comes and whenever this is another object. */
  readonly opened?: object;
  send(text: string, asks: boolean): Promise<void>;
  onClose(): void;
}

export function CommentBox({ draftKey, label, agentName, opened, send, onClose, ...rest }: CommentBoxProps): ReactNode {
  const text = useDrafts((drafts) => drafts[draftKey] ?? '');
  const setText = (value: string) => useDrafts.setState({ [draftKey]: value || undefined });
  const [isBusy, setBusy] = useState(false);
  const [failure, setFailure] = useState('');
  const field = useRef<HTMLTextAreaElement>(null);
  useEffect(() => {
    if (!opened) return;
    // A menu that is closing holds on to the keyboard until it has gone.
    const frame = requestAnimationFrame(() => field.current?.focus());
    field.current?.focus();
    return () => cancelAnimationFrame(frame);
  }, [opened]);

  const asksFirst = Boolean(rest.asks && agentName);
  const disabled = isBusy || text.trim() === '';
  const submit = (asks: boolean): void => {
    if (disabled) return;
    setBusy(true);
    setFailure('');
    field.current?.focus();
    send(text, asks)
      .then(
        () => setText(''),
        (error) => setFailure(messageOf(error)),
      )
      .finally(() => setBusy(false));
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (isComposing(event.nativeEvent)) return;
    if (event.key === 'Escape') onClose();
    else if (event.key === 'Enter' && !event.shiftKey) submit(asksFirst || Boolean(hasMod(event) && agentName));
    else return;
    event.preventDefault();
    event.stopPropagation();
  };
  const cancel = (): void => {
    setText('');
    setFailure('');
    onClose();
  };

  return (
    <div className="comment-box stack">
      <textarea
        ref={field}
        className="field"
        rows={1}
        aria-label={label}
        placeholder={asksFirst ? `Ask ${agentName}…` : `${label}…`}
        value={text}
        readOnly={isBusy}
        onChange={({ target }) => setText(target.value)}
        onKeyDown={onKeyDown}
      />
      {(opened || text !== '') && (
        <div className="comment-buttons row">
          <Button small variant={asksFirst ? 'plain' : 'primary'} disabled={disabled} onClick={() => submit(false)}>
            {label}
          </Button>
          {agentName && (
            <Button
              small
              variant={asksFirst ? 'primary' : 'plain'}
              keys={asksFirst ? undefined : 'Mod-Enter'}
              disabled={disabled}
              onClick={() => submit(true)}
            >
              Ask {agentName}
            </Button>
          )}
          <Button small variant="quiet" onClick={cancel}>
            Cancel
          </Button>
        </div>
      )}
      {failure && (
        <p className="form-problem" role="alert">
          {failure}
        </p>
      )}
    </div>
  );
}
