import type { Mention } from '../../core/session/entries.ts';
import { Signal } from '../../core/signal.ts';
import { keptStore } from '../../ui/kept-store.ts';

export interface MessageDraft {
  readonly text: string;
  /** A cell that the person pointed the message at. */
  readonly mention?: Mention;
}

const EMPTY: MessageDraft = { text: '' };
const NEW_SESSION = 'new';

/** Unsent messages, by session. They outlast a reload. */
export const useDrafts = keptStore<Readonly<Record<string, MessageDraft>>>('sessionStorage', 'sayso.drafts', {});

/** With no id, the first message of the session that is about to start. */
export function draftOf(sessionId: string | undefined, drafts = useDrafts.getState()): MessageDraft {
  return drafts[sessionId ?? NEW_SESSION] ?? EMPTY;
}

export function editDraft(sessionId: string | undefined, change: Partial<MessageDraft>): void {
  useDrafts.setState({ [sessionId ?? NEW_SESSION]: { ...draftOf(sessionId), ...change } });
}

/** Puts a message back in the box, ahead of whatever has been typed since. */
export function returnToDraft(sessionId: string | undefined, { text, mention }: MessageDraft): void {
  const since = draftOf(sessionId);
  editDraft(sessionId, { text: [text, since.text].filter(Boolean).join('\n'), mention: mention ?? since.mention });
}

/** What was typed while a session started is its next message. */
export function handDraftTo(sessionId: string): void {
  useDrafts.setState({ [sessionId]: draftOf(undefined), [NEW_SESSION]: EMPTY });
}

export const focusMessageBox = new Signal();
