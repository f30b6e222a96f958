import { rm } from 'node:fs/promises';
import { presetOf } from '../../agents/acp/presets/index.ts';
import { SaysoError } from '../../core/errors.ts';
import type { Session } from '../../core/session/session.ts';
import type { ChatDetails } from '../../core/session/summary.ts';
import { byteLength } from '../../core/text.ts';
import type { Handlers, Method, Params } from '../../protocol/calls.ts';
import { logFault } from '../../system/errors.ts';
import { agentDataPath } from './agent-keeper.ts';
import { Chat } from './chat.ts';
import type { Surroundings } from './surroundings.ts';

const MESSAGE_LIMIT = 256 * 1024;
const TITLE_LENGTH = 60;

interface ChatService {
  readonly handlers: Handlers<Extract<Method, `chat.${string}`>>;
  /** Ends every agent's process. */
  close(): Promise<void>;
}

export function createChatService(around: Surroundings): ChatService {
  const { root, sessions, settings, workspace } = around;
  const chats = new Map<Session, Chat>();

  function chatOf(sessionId: string): Chat {
    const session = sessions.get(sessionId);
    if (!session.state.chat) throw invalid('This session belongs to an outside agent. Write to it in its own window.');
    if (session.state.closed) throw invalid('This session is closed. Reopen it first.');
    // A history that can't be read fails this call, and not the middle of a turn.
    void session.entries;
    const chat = chats.get(session) ?? new Chat(session, around);
    chats.set(session, chat);
    return chat;
  }

  // A chat that is taken up tells of the turn that a kill cut short.
  for (const session of sessions.all.filter(({ state }) => state.chat?.inTurn)) {
    try {
      chats.set(session, new Chat(session, around));
    } catch (error) {
      logFault('tell of a turn that was cut short', error);
    }
  }

  sessions.ended.on((session) => void chats.get(session)?.close('session'));
  sessions.deleted.on(async (session) => {
    await chats.get(session)?.close('session');
    chats.delete(session);
    await rm(agentDataPath(root, session), { recursive: true, force: true, maxRetries: 5 }).catch(console.error);
  });

  return {
    handlers: {
      async 'chat.start'({ agentId, model, notebookPath, mode, stopsOnLoss, triesCards, message }) {
        checkMessage(message);
        const { agents, acpAgents } = settings.view();
        const agent = agents.find(({ id }) => id === agentId);
        if (!agent) throw invalid('That agent is not set up. Add it in Settings.');
        checkModel(agent, model);
        const setting = acpAgents.find(({ id }) => id === agentId);
        const session = sessions.create({
          agentName: agent.name,
          title: titleFrom(message.text),
          mode,
          stopsOnLoss,
          triesCards,
          notebookPath: notebookPath === null ? null : (await workspace.openForPerson(notebookPath)).path,
          chat: {
            agentId,
            model,
            models: agent.models,
            queued: [],
            caveat: setting && presetOf(setting).caveat?.(setting.name),
          },
        });
        await chatOf(session.id).send(message);
        return { sessionId: session.id };
      },
      'chat.send'({ sessionId, message }) {
        checkMessage(message);
        return chatOf(sessionId).send(message);
      },
      'chat.setModel'({ sessionId, model }) {
        const chat = chatOf(sessionId);
        checkModel(chat.details, model);
        chat.setModel(model);
      },
      'chat.unqueue': ({ sessionId, messageId }) => chatOf(sessionId).unqueue(messageId),
      async 'chat.stop'({ sessionId }) {
        const session = sessions.get(sessionId);
        const chat = chats.get(session);
        if (chat) chat.stop();
        else await around.gate.stop(session);
      },
      'chat.retry': ({ sessionId }) => chatOf(sessionId).retry(),
    },
    async close() {
      await Promise.all([...chats.values()].map((chat) => chat.close('sayso')));
    },
  };
}

function checkMessage({ text }: Params<'chat.send'>['message']): void {
  if (!text.trim()) throw invalid('The message is empty.');
  if (byteLength(text) > MESSAGE_LIMIT)
    throw invalid('The message is over 256 KiB. Save the text as a file in the folder, and name that.');
}

function checkModel({ models }: Pick<ChatDetails, 'models'>, model: string | null): void {
  if (model !== null && !models.some(({ id }) => id === model))
    throw invalid(`This agent has no model named ${model}.`);
}

/** The first line, cut between words. */
function titleFrom(text: string): string {
  const line = text.trim().replace(/\n.*/s, '').replace(/\s+/g, ' ').trim();
  const characters = [...line];
  if (characters.length <= TITLE_LENGTH) return line;
  return `${characters.slice(0, TITLE_LENGTH).join('').replace(/ \S*$/, '')}…`;
}

function invalid(message: string): SaysoError {
  return new SaysoError('INVALID_ARGUMENT', message);
}
