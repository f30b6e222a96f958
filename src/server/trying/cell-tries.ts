import { quoted } from '../../core/approval/phrase.ts';
import { SaysoError } from '../../core/errors.ts';
import type { Cards } from '../../core/session/cards.ts';
import type { FolderNotebook } from '../workspace/folder-notebook.ts';
import type { ShownTries } from './shown-tries.ts';

/** Tries the person's run of a cell. It is shown until they close it, or the cell runs or goes. */
export function tryCell(
  tries: ShownTries,
  cards: Cards,
  notebook: FolderNotebook,
  { cellId, added }: { readonly cellId: string; readonly added?: readonly string[] },
): void {
  const { document, runner } = notebook;
  const { type, source } = document.get(cellId);
  if (type !== 'code' || source.trim() === '')
    throw new SaysoError('INVALID_ARGUMENT', 'This cell has no code to try.');
  const intent = { cellIds: [cellId], isWaitedOn: (id: string) => cards.askingToRun(notebook, id, true) !== undefined };
  const unseen = runner.plan(intent).cells.find(({ role, needs }) => role !== 'named' && needs.includes('agent-code'));
  if (unseen)
    throw new SaysoError('INVALID_ARGUMENT', `It needs ${quoted(unseen.name)}, which has code that no one allowed.`);

  const shown = tries.start(notebook, { cellId }, { intent, added }, () => document.find(cellId)?.source !== source);
  shown?.subscriptions.push(
    document.changed.on(() => (document.find(cellId)?.type === 'code' ? tries.noteEdit(shown) : tries.drop(shown.id))),
    document.resultChanged.on((id) => id === cellId && tries.drop(shown.id)),
  );
}
