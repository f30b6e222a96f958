import type { SessionSummary } from '../../core/session/summary.ts';
import { Signal } from '../../core/signal.ts';
import { report } from '../attempt.ts';
import { askAgent, useFront } from '../bridge.ts';
import { call } from '../connection.ts';
import { frontSession, showSession, untilListed, useSessions } from '../sessions/store.ts';
import { startChoices, useStartChoices, useStartPicks } from '../start/choices.ts';
import { editDraft, focusMessageBox, handDraftTo, type MessageDraft, returnToDraft } from './drafts.ts';

function openChatInFront(sessions = useSessions.getState()): SessionSummary | undefined {
  const session = frontSession(sessions);
  return session?.chat && !session.closed ? session : undefined;
}

export const messageSent = new Signal();

/** The id of the session that is being started. What is sent meanwhile goes there too. */
let starting: Promise<string> | undefined;

/** With no session, it starts one. A message that can't be sent goes back to the box. */
export async function sendMessage(sessionId: string | undefined, message: MessageDraft): Promise<void> {
  messageSent.emit();
  try {
    if (starting) sessionId ??= await starting;
    if (sessionId !== undefined) return await call('chat.send', { sessionId, message });
    starting = startChat(message).finally(() => {
      starting = undefined;
    });
    await starting;
  } catch (error) {
    report(error);
    returnToDraft(sessionId, message);
  }
}

async function startChat(message: MessageDraft): Promise<string> {
  const { agent, model, mode, needsKey } = startChoices();
  if (!agent || needsKey) throw new Error('Add an API key first, or choose another agent.');
  const notebookPath = message.mention?.notebookPath ?? useFront.getState().notebookPath;
  const { sessionId } = await call('chat.start', { agentId: agent.id, model, notebookPath, mode, message });
  await untilListed(sessionId);
  handDraftTo(sessionId);
  showSession(sessionId);
  // A freer mode was for that session alone.
  useStartPicks.setState({ mode: undefined });
  return sessionId;
}

/** The agent that a question about a cell would go to. */
export function useAgentName(): string {
  const inFront = useSessions((state) => openChatInFront(state)?.agentName);
  const { agent } = useStartChoices();
  return inFront ?? agent?.name ?? 'Claude';
}

askAgent.on(({ mention, send }) => {
  const sessionId = openChatInFront()?.id;
  showSession(sessionId ?? null);
  if (send) {
    void sendMessage(sessionId, { text: send, mention });
  } else {
    editDraft(sessionId, { mention });
    focusMessageBox.emit();
  }
});
