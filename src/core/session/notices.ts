import { cellAccess, notebookAccess } from '../notebook/access.ts';
import type { DocumentChange } from '../notebook/document.ts';
import { type Operation, targetOf } from '../notebook/operations.ts';
import type { OpenNotebook, Workspace } from '../workspace.ts';
import type { Sessions } from './sessions.ts';

const VERBS = { insert: 'added', delete: 'deleted', move: 'moved', update: 'edited' } as const;

/** Keeps each agent informed of what the person does to the notebooks that it has seen. */
export function keepAgentsInformed(workspace: Workspace, sessions: Sessions): void {
  workspace.opened.on((notebook) => {
    const stop = notebook.document.changed.on((change) => {
      if (change.author.kind !== 'person' && change.author.kind !== 'disk') return;
      if (notebookAccess(notebook.document.metadata) === 'none') return;
      for (const session of sessions.all) {
        const { closed, seenPaths, notices } = session.state;
        if (closed || !seenPaths.includes(notebook.path)) continue;
        const news = describe(notebook, change, (key) => key in notices);
        if (news.length > 0) session.update({ notices: { ...notices, ...Object.fromEntries(news) } });
      }
    });
    workspace.removed.on(({ path }) => path === notebook.path && stop());
  });

  workspace.removed.on(({ path, to }) => {
    for (const session of sessions.all.filter(({ state }) => state.seenPaths.includes(path))) {
      const { seenPaths, notebookPath } = session.state;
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

function describe(
  notebook: OpenNotebook,
  change: DocumentChange,
  isKnown: (key: string) => boolean,
): [string, string][] {
  const { path, document, runner } = notebook;
  if (change.author.kind === 'disk') return [[`disk ${path}`, `${path} changed on disk. Read its cells again.`]];
  return change.operations.flatMap((operation) => {
    const cellId = targetOf(operation);
    const key = `${operation.kind} ${path} ${cellId}`;
    if (operation.kind === 'metadata' || cellId === undefined || isKnown(key) || !isNews(operation)) return [];
    const present = document.find(cellId);
    const cell = present ?? change.before.cells.find(({ id }) => id === cellId);
    if (!cell || cellAccess(cell) === 'none') return [];
    const what = present ? `${runner.name(cellId)} (${cellId})` : `the cell ${cellId}`;
    return [[key, `The person ${VERBS[operation.kind]} ${what} in ${path}.`]];
  });
}

function isNews(operation: Operation): boolean {
  return operation.kind !== 'update' || 'source' in operation.fields || 'type' in operation.fields;
}
