import { asSaysoError, messageOf } from '../../core/errors.ts';
import type { Gate } from '../../core/session/gate.ts';
import type { OpenPages } from '../../core/session/open-pages.ts';
import { runForPerson } from '../../core/session/person-run.ts';
import type { Session } from '../../core/session/session.ts';
import type { Sessions } from '../../core/session/sessions.ts';
import type { Handlers, Method } from '../../protocol/calls.ts';
import { logFault } from '../../system/errors.ts';
import type { Page } from '../page.ts';
import type { TryService } from '../trying/index.ts';
import type { FolderWorkspace } from '../workspace/index.ts';

type SessionCalls = Extract<Method, `${'session' | 'card'}.${string}`> | 'notebook.run';

/** What only the person can do to sessions and cards. */
export function sessionCalls(
  page: Page,
  {
    sessions,
    gate,
    workspace,
    pages,
    tries,
  }: { sessions: Sessions; gate: Gate; workspace: FolderWorkspace; pages: OpenPages; tries: TryService },
): Handlers<SessionCalls> {
  return {
    'card.answer': ({ cardId, version, answer }) => {
      const tried = answer.kind === 'deny' && answer.sendsTry ? tries.reportToSend(cardId, answer.sendsTry) : undefined;
      const taken = gate.cards.answer(cardId, version, answer, tried);
      if (!taken) page.send('toast', { text: gate.cards.explainRefusal(cardId) });
      return taken;
    },
    'card.amend': ({ cardId, index, amendment }) => gate.cards.amend(cardId, index, amendment),
    'notebook.run': async (wish) => {
      const notebook = await workspace.openForPerson(wish.path);
      // A yes may change cells, and another tab's keystrokes win over that.
      if (wish.confirm) await pages.collectTyping(notebook.path);
      const outcome = runForPerson(notebook, wish, gate.cards);
      if ('prompt' in outcome) return outcome.prompt;
      outcome.run.done.catch((error: unknown) => page.send('toast', { text: messageOf(error) }));
      return null;
    },
    'session.entries': ({ sessionId }) => sessions.get(sessionId).entries,
    'session.outputs': ({ sessionId, key }) => sessions.get(sessionId).shelf.read(key) ?? null,
    'session.findCell': ({ sessionId, cellId }) => findCell(sessions.get(sessionId), cellId, workspace),
    'session.setMode': ({ sessionId, mode }) => sessions.get(sessionId).setMode(mode),
    'session.setProposeMode': ({ sessionId, on }) => sessions.get(sessionId).setProposeMode(on),
    'session.setStopsOnLoss': ({ sessionId, on }) => sessions.get(sessionId).update({ stopsOnLoss: on }),
    'session.setTriesCards': ({ sessionId, on }) => sessions.get(sessionId).update({ triesCards: on }),
    'session.removeRule': ({ sessionId, ruleId }) => sessions.get(sessionId).removeRule(ruleId),
    'session.rename': ({ sessionId, title }) => sessions.get(sessionId).update({ title }),
    'session.markRead': ({ sessionId }) => sessions.get(sessionId).update({ unread: false }),
    'session.close': ({ sessionId }) => sessions.close(sessions.get(sessionId)),
    'session.reopen': ({ sessionId }) => sessions.get(sessionId).update({ closed: false }),
    'session.delete': ({ sessionId }) => sessions.delete(sessions.get(sessionId)),
    'session.restore': ({ sessionId, entryId, ...how }) =>
      gate.restore(sessions.get(sessionId), { id: entryId, ...how }),
  };
}

/** A link has only the cell's id. The session's notebook comes first, then the others that its agent has read. */
async function findCell({ state }: Session, cellId: string, workspace: FolderWorkspace): Promise<string | null> {
  const own = state.notebookPath === null ? [] : [state.notebookPath];
  for (const path of new Set([...own, ...state.seenPaths.toReversed()])) {
    try {
      if ((await workspace.open(path)).document.find(cellId)) return path;
    } catch (error) {
      if (asSaysoError(error).code !== 'NOTEBOOK_NOT_FOUND') logFault(`look for a cell in ${path}`, error);
    }
  }
  return null;
}
