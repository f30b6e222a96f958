// Undo of a step, Restore of a turn, and Redo of either. Each takes back a list of changes, and runs nothing.

import { quoted } from '../approval/phrase.ts';
import { asSaysoError, SaysoError } from '../errors.ts';
import type { Transaction } from '../notebook/document.ts';
import { conflictsWith, inverseOf } from '../notebook/undo.ts';
import type { OpenNotebook } from '../workspace.ts';
import { DENIALS } from './automatic-denials.ts';
import type { Cards } from './cards.ts';
import { takeBackResolving } from './reopen-threads.ts';
import type { Asker } from './requests.ts';
import {
  changedCells,
  editsRunBy,
  isRestored,
  type NamedChange,
  type NotebookChange,
  type Reversal,
  reversalBy,
} from './turn.ts';
import type { Target } from './turns.ts';
import {
  describeForAgent,
  describeLeft,
  listConflicts,
  NOT_ALL_BACK,
  type Wording,
  wordingOf,
} from './undo-wording.ts';

export interface TakeBack {
  /** That of a step's entry, or of a turn's card. */
  readonly id: string;
  /** It is the Undo that is taken back. */
  readonly redo?: boolean;
  /** The cells that are in conflict stay as they are. Without it, one conflict stops all. */
  readonly rest?: boolean;
}

type Setting = Pick<Asker, 'session' | 'workspace' | 'pages'>;

/** By path: the notebook, or why it can't be had. */
type Notebooks = ReadonlyMap<string, OpenNotebook | SaysoError>;

interface Done {
  readonly change: NotebookChange;
  readonly reversal: Reversal;
  readonly notebook?: OpenNotebook;
  readonly transaction?: Transaction;
}

/** By id, what is still putting back files and values. */
const unfinished = new Map<string, Promise<unknown>>();

/** An edit and its run are one deed to the person, also where the agent made two calls. */
export async function takeBackWithEdits(asker: Setting, cards: Cards, wish: TakeBack): Promise<void> {
  const { turns } = asker.session;
  const { turn, step } = turns.get(wish.id);
  const edits = step ? editsRunBy(step, turn).map(({ id }) => id) : [];
  for (const id of wish.redo ? [...edits, wish.id] : [wish.id, ...edits.toReversed()]) {
    await takeBack(asker, cards, { ...wish, id });
    const isRefused = (turns.get(id).undone !== undefined) === Boolean(wish.redo);
    if (isRefused) return;
  }
}

/** The outcome shows on the step or the card. Where a kernel is busy, its files and values follow once it is free. */
export async function takeBack(asker: Setting, cards: Cards, wish: TakeBack): Promise<void> {
  const { session } = asker;
  const [{ turns }, { id, redo = false }] = [session, wish];
  const changesOf = ({ changes, undone = [] }: Target) => (redo ? undone : changes);
  const first = turns.get(id);
  if (!first.step && first.turn.isOpen) turns.end();
  if (redo) await unfinished.get(id);
  const notebooks = await openAll(changesOf(turns.get(id)), asker);

  // Nothing waits from here to the change, so what is checked is what is changed.
  const target = turns.get(id);
  const { turn, step, undone } = target;
  if (redo !== (undone !== undefined) || (step && isRestored(step, turn))) return;
  const [changes, wording] = [changesOf(target), wordingOf(target, redo)];
  const refuse = (why: string, offersRest?: boolean) =>
    turns.tell(id, { conflict: `${why} Nothing was ${wording.done}.`, offersRest });
  const again = step || redo ? undefined : turns.laterOverlap(turn);
  if (again) return refuse(`A later turn changed ${again} again. Restore that turn first.`);
  const conflicts = new Map(changes.flatMap((change) => conflictsIn(change, notebooks.get(change.path), wording)));
  if (conflicts.size > 0 && !wish.rest)
    return refuse(listConflicts(conflicts.values()), conflicts.size < changedCells(changes).length);

  // Its outputs would land under the code that comes back.
  const runs = turns.runsOf(id);
  if (runs.length > 0) {
    await Promise.allSettled(runs.flatMap((run) => [run.cancel(), run.done]));
    return takeBack(asker, cards, wish);
  }

  let done: Done[];
  try {
    done = changes.map((change) => reverse(change, notebooks.get(change.path), conflicts, session.id));
  } catch (error) {
    return turns.tell(id, { conflict: asSaysoError(error).message });
  }
  const reversals = done.map(({ reversal, notebook }) => {
    const reopened = notebook ? takeBackResolving(target, reversal, notebook, session.id) : [];
    return reopened.length > 0 ? { ...reversal, reopened } : reversal;
  });
  turns.setUndone(id, redo ? undefined : reversals);
  if (!redo) denyCardsOf(target, reversals, asker, cards);
  const documents = new Map(done.flatMap(({ notebook }) => (notebook ? [[notebook.path, notebook.document]] : [])));
  const notice = describeForAgent(changedCells(target.changes, reversals), documents, wording);
  if (notice) session.notify(`undo ${id}`, notice);

  const isBusy = done.some(({ notebook }) => notebook?.runner.runs.length);
  const finishing = Promise.all(done.map((each) => bringBack(each, asker, wish))).finally(() => unfinished.delete(id));
  unfinished.set(id, finishing);
  if (!isBusy) await finishing;
}

async function openAll(changes: readonly NotebookChange[], { workspace, pages }: Setting): Promise<Notebooks> {
  const open = async (path: string): Promise<OpenNotebook> => {
    const notebook = await workspace.open(path);
    await pages.collectTyping(path);
    return notebook;
  };
  const opened = changes.map(async ({ path }) => [path, await open(path).catch(asSaysoError)] as const);
  return new Map(await Promise.all(opened));
}

/** The cells that can't be put back, each with a sentence that says why. */
function conflictsIn(
  change: NotebookChange,
  notebook: OpenNotebook | SaysoError | undefined,
  { since }: Wording,
): [NamedChange, string][] {
  const { path, cells } = change;
  if (notebook && !(notebook instanceof SaysoError)) {
    const conflicts = conflictsWith(change, notebook.document.notebook);
    return [...conflicts].map(([cell, what]) => [cell, `${quoted(cell.name)} ${what} since ${since}, in ${path}.`]);
  }
  if (notebook?.code !== 'NOTEBOOK_NOT_FOUND') return cells.map((cell) => [cell, `${notebook?.message}`]);
  // The cells that it added have gone with their notebook.
  const lost = cells.filter(({ before }) => before);
  return lost.map((cell) => [cell, `${path} has been deleted or moved since ${since}.`]);
}

function reverse(
  change: NotebookChange,
  notebook: OpenNotebook | SaysoError | undefined,
  conflicts: ReadonlyMap<NamedChange, string>,
  sessionId: string,
): Done {
  const { path } = change;
  const kept = change.cells.flatMap((cell) => (conflicts.has(cell) ? cell.cellId : []));
  const notes = describeLeft({ lasting: change.lasting });
  if (!notebook || notebook instanceof SaysoError) return { change, reversal: { path, cells: [], kept, notes } };
  const { document } = notebook;
  const cells = change.cells.filter((cell) => !conflicts.has(cell));
  const operations = inverseOf({ ...change, cells }, document.notebook);
  const transaction = document.apply(operations, { kind: 'restore', sessionId });
  const names = new Map(cells.map(({ cellId, name }) => [cellId, name]));
  return { change, notebook, transaction, reversal: { ...reversalBy(path, transaction, names), kept, notes } };
}

/** Files and values, which take the kernel. */
async function bringBack({ change, notebook, transaction }: Done, { session }: Setting, { id, redo }: TakeBack) {
  if (!notebook || !transaction) return;
  const { lostNames, files } = await notebook.runner.bringBack(transaction.change, change.files ?? []);
  const notes = describeLeft({ lostNames, files });
  if (files.left.length + (change.lasting?.length ?? 0) > 0) session.notify(`undo ${id} left`, NOT_ALL_BACK);
  if (notes.length === 0 && !files.fileRecord) return;
  if (redo) return session.turns.tell(id, { notes });
  session.turns.amend(id, notebook.path, (reversal) => ({
    ...reversal,
    files: files.fileRecord && [files.fileRecord],
    notes: [...reversal.notes, ...notes],
  }));
}

/** A card that waits to run one of the changes, or asks whether to keep it, has nothing left to ask. */
function denyCardsOf({ turn, step }: Target, reversals: readonly Reversal[], { session }: Setting, { queue }: Cards) {
  const steps = new Set((step ? [step] : turn.steps).map(({ id }) => id));
  const kept = new Set(step ? [] : reversals.flatMap((reversal) => reversal.kept));
  queue.denyWhere(
    ({ asker, request }) => {
      if (asker.session !== session || !steps.has(asker.callId)) return false;
      return request.kind !== 'cells' || request.landed.some(({ cellId }) => !kept.has(cellId));
    },
    step ? DENIALS.undone : DENIALS.restored,
  );
}
