// A request that can no longer be shown, or could never be applied, is denied with a reason that the agent can act on.

import type { Denial, RequestQueue } from '../approval/queue.ts';
import type { SaysoError } from '../errors.ts';
import { notebookAccess } from '../notebook/access.ts';
import type { Workspace } from '../workspace.ts';
import type { WaitingRequest } from './cards.ts';
import type { OpenPages } from './open-pages.ts';
import { notebookOf, type Request } from './requests.ts';
import type { Sessions } from './sessions.ts';

export const DENIALS = {
  noPage: {
    reason: 'No Sayso page is open to show the request.',
    advice: 'Ask the person to open Sayso, then try again.',
  },
  inPlan: {
    reason: 'The session was switched to Plan.',
    advice: 'Read what you need, then call jupyter_propose_plan.',
  },
  nothingToRun: { reason: 'The cell to run is no longer code.', advice: 'Read the notebook again.' },
  restored: { reason: 'The turn that made the change was restored.', advice: 'Ask the person before you try again.' },
  undone: { reason: 'The step that made the change was undone.', advice: 'Ask the person before you try again.' },
  closed: { reason: 'The session was closed.', advice: 'The person closed this session, so make no more calls.' },
} satisfies Record<string, Denial>;

export function denyWhatCannotBeShown(
  queue: RequestQueue<WaitingRequest>,
  workspace: Workspace,
  pages: OpenPages,
  sessions: Sessions,
): void {
  const denyIn = (path: string, denial: Denial): void =>
    queue.denyWhere(({ card }) => 'notebookPath' in card.subject && card.subject.notebookPath === path, denial);

  workspace.removed.on(({ path, to }) => {
    const moved = { reason: `The notebook ${path} was renamed or moved to ${to}.`, advice: 'Ask again there.' };
    denyIn(path, to ? moved : isGone(path));
  });
  pages.lastViewClosed.on((path) => {
    const advice = 'Ask the person whether to go on before you try again.';
    denyIn(path, { reason: `The last view of ${path} was closed.`, advice });
  });
  pages.lastPageClosed.on(() => queue.denyWhere(() => true, DENIALS.noPage));
  sessions.ended.on((ended) => queue.denyWhere(({ asker }) => asker.session === ended, DENIALS.closed));
}

/** Why to deny a waiting request whose check now fails. What is hidden is spoken of as gone. */
export function reasonToDeny(request: Request, { code, details, message }: SaysoError): Denial | undefined {
  const notebook = notebookOf(request);
  if (notebook && notebookAccess(notebook.document.metadata) === 'none') return isGone(notebook.path);
  const advice = 'Leave it as it is.';
  switch (code) {
    case 'STALE_CELL':
      return undefined;
    case 'CELL_NOT_FOUND':
      return {
        reason: `The cell ${details.cellId} was deleted while the request waited.`,
        advice: 'Read the notebook again.',
      };
    case 'CELL_ACCESS_DENIED':
      return { reason: `The cell ${details.cellId} was made read-only for agents.`, advice };
    case 'NOTEBOOK_ACCESS_DENIED':
      return { reason: 'The notebook was made read-only for agents.', advice };
    default:
      return { reason: message };
  }
}

function isGone(path: string): Denial {
  return { reason: `The notebook ${path} was deleted, renamed or moved.`, advice: 'List the folder.' };
}
