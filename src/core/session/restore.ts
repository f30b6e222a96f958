import { quoted } from '../approval/phrase.ts';
import { asSaysoError, SaysoError } from '../errors.ts';
import { cellAccess, notebookAccess } from '../notebook/access.ts';
import { NotebookDocument } from '../notebook/document.ts';
import { conflictsWith, inverseOf } from '../notebook/undo.ts';
import { DENIALS } from './automatic-denials.ts';
import type { Cards } from './cards.ts';
import type { ChangedCell } from './entries.ts';
import type { Asker } from './requests.ts';
import { changedCells, changeIn, type NamedChange, type NotebookChange, type Turn } from './turn.ts';

const MOST_CONFLICTS_NAMED = 3;
const MOST_RESTORED_NAMED = 10;

/** By path: the notebook, or why it can't be had. */
type Documents = ReadonlyMap<string, NotebookDocument | SaysoError>;

/**
 * Puts back every cell that the turn changed, or none; with `rest`, those that are not in conflict. It runs nothing.
 * The outcome shows on the turn's card.
 */
export async function restoreTurn(asker: Asker, cards: Cards, turnId: string, rest: boolean): Promise<void> {
  const { session } = asker;
  const { turns } = session;
  const current = (): Turn => {
    const turn = turns.all.find(({ id }) => id === turnId);
    if (!turn) throw new SaysoError('INVALID_ARGUMENT', 'This session has no such turn.');
    return turn;
  };
  if (current().status === 'open') turns.end();
  const documents = await openAll(current(), asker);

  // Nothing waits from here to the change, so what is checked is what is changed.
  const turn = current();
  if (turn.status === 'restored') return;
  const again = turns.laterOverlap(turn);
  const refuse = (why: string, offersRest?: boolean) =>
    turns.show(turn, { conflict: `${why} Nothing was restored.`, offersRest });
  if (again) return refuse(`A later turn changed ${again} again. Restore that turn first.`);
  const conflicts = new Map(turn.notebooks.flatMap((change) => conflictsIn(change, documents.get(change.path))));
  if (conflicts.size > 0 && !rest) return refuse(listConflicts(conflicts), conflicts.size < changedCells(turn).length);

  // Its outputs would land under the code that comes back.
  const runs = turns.runsOf(turnId);
  if (runs.length > 0) {
    await Promise.allSettled(runs.flatMap((run) => [run.cancel(), run.done]));
    return restoreTurn(asker, cards, turnId, rest);
  }

  try {
    for (const change of turn.notebooks) {
      const document = documents.get(change.path);
      if (!(document instanceof NotebookDocument)) continue;
      const cells = change.cells.filter((cell) => !conflicts.has(cell));
      document.apply(inverseOf({ ...change, cells }, document.notebook), { kind: 'restore', sessionId: session.id });
    }
  } catch (error) {
    return turns.show(turn, { conflict: asSaysoError(error).message });
  }
  const marked = (cell: NamedChange): NamedChange => (conflicts.has(cell) ? { ...cell, kept: true } : cell);
  const notebooks = turn.notebooks.map((change) => ({ ...change, cells: change.cells.map(marked) }));
  const restored = { ...turn, notebooks, status: 'restored' } as const;
  denyRunsOf(restored, asker, cards);
  turns.settle(restored);
  const notice = describeRestore(restored, documents);
  if (notice) session.notify(`restore ${turn.id}`, notice);
}

async function openAll({ notebooks }: Turn, { workspace, pages }: Asker): Promise<Documents> {
  const open = async (path: string): Promise<NotebookDocument> => {
    const { document } = await workspace.open(path);
    await pages.collectTyping(path);
    return document;
  };
  const opened = notebooks.map(async ({ path }) => [path, await open(path).catch(asSaysoError)] as const);
  return new Map(await Promise.all(opened));
}

/** The cells that can't be restored, each with a sentence that says why. */
function conflictsIn(change: NotebookChange, document?: NotebookDocument | SaysoError): [NamedChange, string][] {
  const { path, cells } = change;
  if (document instanceof NotebookDocument) {
    const conflicts = conflictsWith(change, document.notebook);
    return [...conflicts].map(([cell, what]) => [cell, `${quoted(cell.name)} ${what} since this turn, in ${path}.`]);
  }
  if (document?.code !== 'NOTEBOOK_NOT_FOUND') return cells.map((cell) => [cell, `${document?.message}`]);
  // The cells that the turn added have gone with their notebook.
  const lost = cells.filter(({ before }) => before);
  return lost.map((cell) => [cell, `${path} has been deleted or moved since this turn.`]);
}

function listConflicts(conflicts: ReadonlyMap<NamedChange, string>): string {
  const distinct = [...new Set(conflicts.values())];
  const more = distinct.length - MOST_CONFLICTS_NAMED;
  return [...distinct.slice(0, MOST_CONFLICTS_NAMED), ...(more > 0 ? [`And ${more} more.`] : [])].join(' ');
}

/** A card that waits to run one of the changes has nothing left to ask. */
function denyRunsOf(turn: Turn, { session }: Asker, { queue }: Cards): void {
  queue.denyWhere(({ asker, request }) => {
    if (asker.session !== session || request.kind !== 'cells') return false;
    const { cells = [] } = changeIn(turn, request.notebook.path) ?? {};
    return cells.some(({ cellId, kept }) => !kept && request.landed.some((landed) => landed.cellId === cellId));
  }, DENIALS.restored);
}

function describeRestore(turn: Turn, documents: Documents): string | undefined {
  const isHidden = ({ notebookPath, cellId }: ChangedCell): boolean => {
    const found = documents.get(notebookPath);
    const document = found instanceof SaysoError ? undefined : found;
    const cell = document?.find(cellId);
    return notebookAccess(document?.metadata ?? {}) === 'none' || (cell !== undefined && cellAccess(cell) === 'none');
  };
  const cells = changedCells(turn)
    .filter((cell) => !cell.kept && !isHidden(cell))
    .map(({ name, cellId, notebookPath, change }) => `${name} (${cellId} in ${notebookPath}, which you had ${change})`);
  if (cells.length === 0) return undefined;
  const more = cells.length - MOST_RESTORED_NAMED;
  const listed = more > 0 ? [...cells.slice(0, MOST_RESTORED_NAMED), `${more} more`] : cells;
  return `The person restored one of your turns, which undid your changes to: ${listed.join('; ')}. Nothing was run.`;
}
