import './chat.css';
import { ArrowUp, AtSign, Square, X } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useEffect, useId, useRef } from 'react';
import { canBeStopped, type SessionSummary } from '../../core/session/summary.ts';
import { isComposing } from '../../ui/card/keys.ts';
import { spellInvisible } from '../../ui/code/invisible.ts';
import { IconButton } from '../../ui/controls/index.ts';
import { keyInEmptyBox, useCards } from '../approvals/store.ts';
import { attempt } from '../attempt.ts';
import { pickMode, stepMode } from '../sessions/modes.ts';
import { toast } from '../toasts.ts';
import { draftOf, editDraft, focusMessageBox, useDrafts } from './drafts.ts';
import { MentionChip } from './MentionChip.tsx';
import { openModeMenu } from './ModeBar.tsx';
import { useMention } from './mention.ts';
import { readModeCommand } from './mode-command.ts';
import { sendMessage, useAgentName } from './send.ts';

/** With no session, its message starts one. It stays the same element, and so keeps the keyboard. */
export function MessageBox({ session }: { readonly session: SessionSummary | undefined }): ReactNode {
  const box = useRef<HTMLTextAreaElement>(null);
  const help = useId();
  const sessionId = session?.id;
  const outside = session?.chat === null;
  const { text } = useDrafts((drafts) => draftOf(sessionId, drafts));
  const { mention, pointAtSelection, dropMention, leaveOut } = useMention(sessionId);
  const planWaits = useCards(({ cards }) =>
    cards.some((card) => card.sessionId === sessionId && card.subject.kind === 'plan'),
  );
  const placeholder = placeholderFor(session, useAgentName(), planWaits);

  // A frame later, once a menu or dialog that asked for it has let go of the keyboard.
  useEffect(() => focusMessageBox.on(() => requestAnimationFrame(() => box.current?.focus())), []);

  const submit = (): void => {
    const command = readModeCommand(text);
    if (command === 'unknown' || (!command && outside)) {
      toast(command ? 'The modes are manual, ask, auto and plan.' : 'An outside agent takes messages in its own app.');
      return;
    }
    editDraft(sessionId, { text: '' });
    if (command === 'menu') openModeMenu.emit();
    else if (command) void pickMode(command);
    else {
      void sendMessage(sessionId, { text: text.trim(), mention });
      dropMention();
    }
  };

  const onKeyDown = (event: KeyboardEvent): void => {
    if (isComposing(event.nativeEvent)) return;
    const sends = event.key === 'Enter' && !event.shiftKey && !event.altKey;
    if (sends) event.preventDefault();
    if (event.key === 'Tab' && event.shiftKey) {
      event.preventDefault();
      if (!event.repeat) stepMode();
    } else if (text === '' && event.key === 'ArrowUp') {
      event.preventDefault();
      focusAbove(event.currentTarget);
    } else if (text === '') keyInEmptyBox.emit(event.nativeEvent);
    else if (sends && !event.repeat && text.trim()) submit();
  };

  return (
    <div className="message-box">
      {mention && !outside && (
        <div className="message-mention row">
          <MentionChip mention={mention} />
          <IconButton small icon={X} label="Leave out of the message" onClick={leaveOut} />
        </div>
      )}
      {/^\/(m(o(de?)?)?)?$|^\/mode /.test(text) && (
        <p className="message-hint small-print">
          <code>/mode</code> opens the mode menu. Add manual, ask, auto or plan to pick one.
        </p>
      )}
      <div className="message-line">
        <div className="message-sizer" data-text={text}>
          <textarea
            ref={box}
            className="message-text"
            aria-label="Message"
            aria-describedby={help}
            rows={1}
            placeholder={placeholder}
            value={text}
            onChange={(event) => editDraft(sessionId, { text: event.target.value })}
            onKeyDown={onKeyDown}
          />
        </div>
        {!outside && pointAtSelection && !mention && (
          <IconButton icon={AtSign} label="Mention the selected cell" onClick={pointAtSelection} />
        )}
        {session && canBeStopped(session) && (
          <IconButton
            variant="plain"
            className="message-stop"
            icon={Square}
            label="Stop"
            onClick={() => attempt('chat.stop', { sessionId: session.id })}
          />
        )}
        {!outside && (text.trim() !== '' || (session?.activity ?? 'idle') === 'idle') && (
          <IconButton
            variant="primary"
            icon={ArrowUp}
            label="Send"
            keys="Enter"
            disabled={!text.trim()}
            onClick={submit}
          />
        )}
      </div>
      <span id={help} hidden>
        Shift-Tab changes the mode. Tab leaves the box, and so does Up while it is empty.
      </span>
    </div>
  );
}

function placeholderFor(session: SessionSummary | undefined, agentName: string, planWaits: boolean): string {
  if (!session) return `Ask ${agentName}…`;
  if (!session.chat) return `Write to ${spellInvisible(session.agentName)} in its own app`;
  if (planWaits) return 'Say what to change in the plan…';
  return session.activity === 'idle' ? `Reply to ${agentName}…` : 'Queue a message…';
}

/** Shift-Tab is taken, so Up leads to what lies before the box: the card if there is one. */
function focusAbove(box: Element): void {
  const column = box.closest('.session');
  const targets = ['.card-reason', '.history-scroller', 'button'].map((selector) =>
    column?.querySelector<HTMLElement>(selector),
  );
  targets.find(Boolean)?.focus();
}
