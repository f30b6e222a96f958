import type { ReviewAction } from '../../core/review/actions.ts';
import type { Anchor } from '../../core/review/thread.ts';
import type { SessionSummary } from '../../core/session/summary.ts';
import { newId } from '../../core/text.ts';
import { anchorOfFocus, noteAsked } from '../../ui/review/index.ts';
import { askAgent, selectionLeftOut } from '../bridge.ts';
import { sessionToAsk } from '../chat/send.ts';
import { call } from '../connection.ts';
import type { Notebook } from '../notebook/state/notebook.ts';
import { showSession } from '../sessions/store.ts';
import { startChoices } from '../start/choices.ts';
import { toast } from '../toasts.ts';

/** Opens the box for a comment on the selected cell. */
export function beginComment(notebook: Notebook, asks = false): void {
  const [cell, { cursor }] = [notebook.activeCell, notebook.state];
  if (!cell) return;
  const anchor = anchorOfFocus({ ...cursor, cellId: cell.id }, cell.source);
  notebook.set({ composing: { anchor, asks }, focusWish: false });
}

/** A question goes to a chat as a message, at once. An outside agent can only be told in its next result. */
export async function act({ path }: Notebook, action: ReviewAction, question?: Anchor): Promise<void> {
  const outside = question && outsideSessionToAsk();
  await call('review.act', { path, action, askedId: outside?.id });
  // The selection was for the comment, and not for the next message.
  if (action.kind === 'create' && action.target.kind !== 'cell') selectionLeftOut.emit();
  if (outside) {
    showSession(outside.id);
    noteAsked(action, outside.agentName);
  } else if (question) {
    const [{ cellId }, { threadId, message }] = [question, action];
    const { name } = await call('notebook.links', { path, cellId });
    askAgent.emit({ mention: { notebookPath: path, cellId, name, threadId }, send: message });
  }
}

/** Asks an outside agent about a cell: at once if there is a `message`, and else through the comment box. */
export async function askInThread(notebook: Notebook, cellId: string, message?: string): Promise<void> {
  const target = { kind: 'cell', cellId } as const;
  const waits = notebook.state.threads
    .get(cellId)
    ?.some(({ status, messages }) => status === 'open' && messages.at(-1)?.body === message);
  // In a hidden notebook, the box says why no one can be asked.
  if (message === undefined || notebook.state.info?.access === 'none') beginComment(notebook, true);
  else if (waits) toast('That is asked already, in a thread under the cell.');
  else await act(notebook, { kind: 'create', threadId: newId(), target, message }, target);
}

function outsideSessionToAsk(): SessionSummary | undefined {
  const session = sessionToAsk(startChoices().needsKey);
  return session?.chat ? undefined : session;
}
