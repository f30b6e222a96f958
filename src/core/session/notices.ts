import { cellAccess, notebookAccess } from '../notebook/access.ts';
import type { Transaction } from '../notebook/document.ts';
import { type Operation, targetOf } from '../notebook/operations.ts';
import type { OpenNotebook, Workspace } from '../workspace.ts';
import type { Sessions } from './sessions.ts';

const VERBS = { insert: 'added', delete: 'deleted', move: 'moved', update: 'edited' } as const;

/** Keeps each agent informed of what the person does to the notebooks that it has seen. */
export function keepAgentsInformed(workspace: Workspace, sessions: Sessions): void {
  workspace.opened.on((notebook) => {
    notebook.document.changed.on((transaction) => {
      const { author } = transaction;
      if (author.kind === 'agent' || author.kind === 'kernel') return;
      const hidden = nowHidden(notebook, transaction);
      for (const session of sessions.all.filter(({ state }) => state.seenPaths.includes(notebook.path))) {
        const { closed, notices } = session.state;
        // A notice names its cell by what is in it, so one that hasn't been heard yet goes when the cell is hidden.
        const known = Object.entries(notices);
        const kept = known.filter(([, text]) => !hidden.some((mark) => text.includes(mark)));
        // A session hears of its own turn's Restore as a whole.
        const isToldApart = author.kind === 'restore' && author.sessionId === session.id;
        const news = closed || isToldApart ? [] : describe(notebook, transaction, (key) => key in notices);
        if (news.length > 0 || kept.length < known.length)
          session.update({ notices: Object.fromEntries([...kept, ...news]) });
      }
    });
  });

  workspace.removed.on(({ path, to, hidden }) => {
    for (const session of sessions.all.filter(({ state }) => state.seenPaths.includes(path))) {
      const { seenPaths, notebookPath } = session.state;
      if (!hidden)
        session.notify(`removed ${path}`, to ? `${path} is now ${to}.` : `${path} has been deleted or moved.`);
      if (!to) continue;
      session.update({
        seenPaths: seenPaths.map((seen) => (seen === path ? to : seen)),
        notebookPath: notebookPath === path ? to : notebookPath,
      });
      session.turns.followRename(path, to);
    }
  });
}

/** How notices speak of the cells, or the notebook, that this change leaves hidden. */
function nowHidden({ path, document }: OpenNotebook, { change }: Transaction): string[] {
  if (notebookAccess(document.metadata) === 'none') return [path];
  const touched = change.cells.flatMap(({ after }) => after ?? []);
  return touched.filter((cell) => cellAccess(cell) === 'none').map(({ id }) => `(${id}`);
}

function describe(
  notebook: OpenNotebook,
  { author, operations, before }: Transaction,
  isKnown: (key: string) => boolean,
): [string, string][] {
  const { path, document, runner } = notebook;
  if (notebookAccess(document.metadata) === 'none') return [];
  if (author.kind === 'disk') return [[`disk ${path}`, `${path} changed on disk. Read its cells again.`]];
  return operations.flatMap((operation) => {
    if (operation.kind === 'metadata' || !isNews(operation)) return [];
    const cellId = targetOf(operation);
    const key = `${operation.kind} ${path} ${cellId}`;
    const present = document.find(cellId);
    const cell = present ?? before.cells.find(({ id }) => id === cellId);
    if (isKnown(key) || !cell || cellAccess(cell) === 'none') return [];
    const what = present ? `${runner.name(cellId)} (${cellId})` : `the cell ${cellId}`;
    return [[key, `The person ${VERBS[operation.kind]} ${what} in ${path}.`]];
  });
}

function isNews(operation: Operation): boolean {
  return operation.kind !== 'update' || 'source' in operation.fields || 'type' in operation.fields;
}
