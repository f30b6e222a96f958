import { type Cell, isFolded, NO_RESULT } from '../notebook/cell.ts';
import type { CellChange, Change, EarlierResult } from '../notebook/change.ts';
import { compose, withEarlierResults } from '../notebook/compose.ts';
import type { Transaction } from '../notebook/document.ts';
import type { FileRecord } from '../running/file-undo.ts';
import type { RanCell, SeenEffect } from '../running/types.ts';
import type { ChangedCell, StepUndo, TurnChanges } from './entries.ts';

export interface NamedChange extends CellChange {
  readonly name: string;
}

/** All that a step, a turn or an Undo did in one notebook. */
export interface NotebookChange extends Change<NamedChange> {
  readonly path: string;
  /** In the order of running. */
  readonly files?: readonly FileRecord[];
  /** What its runs did that nothing takes back. */
  readonly lasting?: readonly SeenEffect[];
}

/** A review thread, with the number of messages that it had then. */
export interface ThreadStamp {
  readonly id: string;
  readonly messages: number;
}

/** What an Undo did. To take it back is Redo. */
export interface Reversal extends NotebookChange {
  /** The ids of the cells that it went without, or for which the host's own undo has taken it back. */
  readonly kept: readonly string[];
  /** A sentence for each thing that it could not put back. */
  readonly notes: readonly string[];
  readonly reopened?: readonly ThreadStamp[];
}

interface Undoable {
  /** That of its entry in the history. */
  readonly id: string;
  readonly undone?: readonly Reversal[];
}

export interface TurnStep extends Undoable {
  readonly change: NotebookChange;
  /** Its run had a warning or changed a file, so it can be undone even if it changed no cell. */
  readonly isWorthUndoing?: boolean;
  readonly resolved?: ThreadStamp;
}

export interface Turn extends Undoable {
  readonly isOpen: boolean;
  readonly steps: readonly TurnStep[];
  /** Its steps composed, less those that are undone. */
  readonly notebooks: readonly NotebookChange[];
}

/** An agent's change. `names` are those of its cells, by id. */
export function changeBy(path: string, transaction: Transaction, names: ReadonlyMap<string, string>): NotebookChange {
  const change = changeOf(path, transaction, names);
  const edited = new Set(change.cells.filter((each) => kindOf(each) === 'edited').map(({ cellId }) => cellId));
  return { ...change, results: resultsOf(transaction.before.cells.filter(({ id }) => edited.has(id))) };
}

/** An Undo's change, in which outputs count as the work of runs: one that the person makes later then stays. */
export function reversalBy(path: string, transaction: Transaction, names: ReadonlyMap<string, string>): NotebookChange {
  const updated = new Set(transaction.change.cells.flatMap((each) => (each.before && each.after ? each.cellId : [])));
  const among = (cells: readonly Cell[]) => cells.filter(({ id }) => updated.has(id));
  const change = changeOf(path, transaction, names);
  return {
    ...change,
    cells: change.cells.map(withoutResults),
    results: resultsOf(among(transaction.before.cells)),
    counts: Object.fromEntries(among(transaction.after.cells).map(({ id, executionCount }) => [id, executionCount])),
  };
}

/** What a run replaced. */
export function changeByRun(path: string, ran: readonly RanCell[]): NotebookChange {
  return {
    path,
    cells: [],
    results: resultsOf(ran.map(({ before }) => before)),
    counts: Object.fromEntries(ran.map(({ cellId, executionCount }) => [cellId, executionCount])),
    files: ran.flatMap(({ fileRecord }) => fileRecord ?? []),
    lasting: ran.flatMap(({ effects = [] }) => effects.filter(({ path }) => path === undefined)),
  };
}

/** Adds to a step, which may be a new one. */
export function withChange(turn: Turn, stepId: string, change: NotebookChange): Turn {
  const step = turn.steps.findLast(({ id }) => id === stepId);
  const grown = { ...step, id: stepId, change: joined(step?.change, change) };
  const steps = step ? turn.steps.map((each) => (each === step ? grown : each)) : [...turn.steps, grown];
  return { ...turn, steps, notebooks: withJoined(turn.notebooks, change) };
}

export function withSteps(turn: Omit<Turn, 'steps' | 'notebooks'>, steps: readonly TurnStep[]): Turn {
  const notebooks = steps
    .map((step, index) => whatStands({ ...step, change: changeToUndo(step, steps) }, steps.slice(index + 1)))
    .reduce(withJoined, []);
  return { ...turn, steps, notebooks };
}

/** Where the step replaced an output of one that has been undone since, it goes back to the output before that. */
export function changeToUndo(step: TurnStep, steps: readonly TurnStep[]): NotebookChange {
  const { change } = step;
  const undone = steps.slice(0, steps.indexOf(step)).filter((each) => each.undone && each.change.path === change.path);
  const before = (result: EarlierResult, { change: { counts, results } }: TurnStep): EarlierResult => {
    const isItsWork = result.executionCount !== null && counts?.[result.cellId] === result.executionCount;
    const isOfSameCode = ({ cellId, source }: EarlierResult) => cellId === result.cellId && source === result.source;
    return (isItsWork && results?.find(isOfSameCode)) || result;
  };
  return { ...change, results: change.results?.map((result) => undone.reduceRight(before, result)) };
}

/** For a step that only runs: the steps right before it that changed cells which it ran, and ran nothing. */
export function editsRunBy(step: TurnStep, { steps }: Turn): TurnStep[] {
  const { path, cells, counts = {} } = step.change;
  if (cells.length > 0) return [];
  const earlier = steps.slice(0, steps.indexOf(step));
  return earlier
    .slice(earlier.findLastIndex(({ change }) => change.counts) + 1)
    .filter(({ change }) => change.path === path && change.cells.some(({ cellId }) => Object.hasOwn(counts, cellId)));
}

/** `id` is the turn's, or that of one of its steps. */
export function withUndone(turn: Turn, id: string, undone: readonly Reversal[] | undefined): Turn {
  if (id === turn.id) return { ...turn, undone };
  return withSteps(
    turn,
    turn.steps.map((step) => (step.id === id ? { ...step, undone } : step)),
  );
}

export function changeIn<Each extends NotebookChange>(changes: readonly Each[], path: string): Each | undefined {
  return changes.find((each) => each.path === path);
}

export function changedCells(changes: readonly NotebookChange[], undone: readonly Reversal[] = []): ChangedCell[] {
  return changes.flatMap(({ path, cells }) =>
    cells.flatMap((each) => {
      const { cellId, name, before, after } = each;
      const [change, kept] = [kindOf(each), changeIn(undone, path)?.kept.includes(cellId) || undefined];
      const sources = { before: before?.source ?? '', after: after?.source ?? '' };
      return change ? [{ notebookPath: path, cellId, name, change, kept, ...sources }] : [];
    }),
  );
}

/** All of its card that follows from the turn alone. */
export function cardOf({ id, notebooks, undone, isOpen }: Turn): TurnChanges {
  const card = { kind: 'changes', id, cells: changedCells(notebooks, undone), open: isOpen } as const;
  return undone ? { ...card, status: 'restored', ...outcomeOf(undone) } : { ...card, status: 'ready' };
}

/** Nothing for a step that has no button. */
export function undoOf(step: TurnStep, turn: Turn): StepUndo | undefined {
  const { change, undone, isWorthUndoing } = step;
  if (change.cells.length === 0 && !isWorthUndoing && !undone) return undefined;
  if (!undone) return { status: isRestored(step, turn) ? 'restored' : 'ready' };
  const outcome = outcomeOf(undone);
  return { status: 'undone', ...outcome, canRedo: outcome.canRedo && !isRestored(step, turn) };
}

/** Restore leaves alone the runs from before the turn's first change to their notebook. */
export function isRestored(step: TurnStep, { steps, undone }: Turn): boolean {
  if (!undone) return false;
  const changesItsNotebook = (each: TurnStep, index: number) =>
    each.change.path === step.change.path && whatStands(each, steps.slice(index + 1)).cells.length > 0;
  return step.change.cells.length > 0 || steps.slice(0, steps.indexOf(step)).some(changesItsNotebook);
}

export function withStepFields(
  turn: Turn,
  stepId: string,
  fields: Pick<TurnStep, 'isWorthUndoing' | 'resolved'>,
): Turn {
  return { ...turn, steps: turn.steps.map((step) => (step.id === stepId ? { ...step, ...fields } : step)) };
}

function outcomeOf(undone: readonly Reversal[]): Pick<StepUndo, 'canRedo' | 'notes'> {
  const didAnything = ({ cells, results = [], files = [] }: Reversal) =>
    cells.length + results.length + files.length > 0;
  return { canRedo: undone.some(didAnything), notes: undone.flatMap(({ notes }) => notes) };
}

function changeOf(path: string, { change }: Transaction, names: ReadonlyMap<string, string>): NotebookChange {
  const cells = change.cells.filter(kindOf).map((each) => ({ ...each, name: names.get(each.cellId) ?? each.cellId }));
  return { path, cells, order: change.order };
}

function resultsOf(cells: readonly Cell[]): EarlierResult[] {
  return cells.flatMap(({ id: cellId, type, source, outputs, executionCount }) =>
    type === 'code' ? { cellId, source, outputs, executionCount } : [],
  );
}

function withoutResults(change: NamedChange): NamedChange {
  const { before, after } = change;
  return before && after
    ? { ...change, before: { ...before, ...NO_RESULT }, after: { ...after, ...NO_RESULT } }
    : change;
}

function joined(earlier: NotebookChange | undefined, later: NotebookChange): NotebookChange {
  const whole = withEarlierResults(compose(earlier ?? { cells: [] }, later), later.results ?? []);
  const lasting = [...(earlier?.lasting ?? []), ...(later.lasting ?? [])];
  return {
    path: later.path,
    cells: whole.cells.filter(kindOf),
    order: whole.order,
    results: whole.results,
    counts: later.counts ? { ...earlier?.counts, ...later.counts } : earlier?.counts,
    files: [...(earlier?.files ?? []), ...(later.files ?? [])],
    lasting: [...new Map(lasting.map((effect) => [effect.kind, effect])).values()],
  };
}

/** Runs count from the turn's first change to their notebook. */
function withJoined(notebooks: readonly NotebookChange[], change: NotebookChange): readonly NotebookChange[] {
  const earlier = changeIn(notebooks, change.path);
  if (!earlier && change.cells.length === 0) return notebooks;
  return [...notebooks.filter((each) => each !== earlier), joined(earlier, change)];
}

/** Of a step that is undone, the changes that Undo left: those in conflict, and those that a later step went on from. */
function whatStands({ change, undone }: TurnStep, later: readonly TurnStep[]): NotebookChange {
  const [reversal] = undone ?? [];
  if (!reversal) return change;
  const idsIn = ({ cells }: NotebookChange) => cells.map(({ cellId }) => cellId);
  const reversed = new Set(idsIn(reversal));
  const changedLater = later.flatMap((step) => (step.undone ? [] : idsIn(step.change)));
  const standing = new Set([...reversal.kept, ...changedLater.filter((cellId) => !reversed.has(cellId))]);
  const stands = ({ cellId }: { cellId: string }) => standing.has(cellId);
  const cells = change.cells.filter(stands);
  const order = cells.length > 0 ? change.order : undefined;
  return { path: change.path, cells, order, results: change.results?.filter(stands) };
}

/** Null where it has come to nothing. */
function kindOf({ before, after, moved }: CellChange): ChangedCell['change'] | null {
  if (!before) return after ? 'added' : null;
  if (!after) return 'deleted';
  if (before.source !== after.source) return 'edited';
  if (moved) return 'moved';
  return isFolded(before) === isFolded(after) ? null : 'folded';
}
