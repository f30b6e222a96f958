import { type Cell, isFolded, type Notebook } from '../notebook/cell.ts';
import { idsInPlace } from '../notebook/compare.ts';
import type { RanCell } from '../running/types.ts';
import type { ChangedCell } from './entries.ts';

/** The net change that one turn made to one cell. */
export interface Touch {
  readonly cellId: string;
  readonly name: string;
  /** Null for a cell that the turn added. It keeps its outputs only once it is deleted. */
  readonly before: Cell | null;
  /** Null for a cell that the turn deleted. */
  readonly after: (Pick<Cell, 'type' | 'source'> & { readonly folded: boolean }) | null;
  readonly moved: boolean;
  /** The rest of the turn was restored without it. */
  readonly kept?: boolean;
}

/** What a cell showed before the turn edited it or ran it. */
export type EarlierResult = Pick<Cell, 'source' | 'outputs' | 'executionCount'> & { readonly cellId: string };

export interface NotebookTouches {
  readonly path: string;
  /** The cells' order before the turn first deleted or moved one. */
  readonly order: readonly string[];
  /** Their order after it last did. */
  readonly orderLeft?: readonly string[];
  readonly touches: readonly Touch[];
  readonly results?: readonly EarlierResult[];
  /** By cell, the execution count that the turn's runs left. Another one means that the person has run it since. */
  readonly counts?: Readonly<Record<string, number | null>>;
}

/** All that Restore needs to undo one turn. It is stored as it stands. */
export interface Turn {
  readonly id: string;
  readonly status: 'open' | 'ended' | 'restored';
  readonly notebooks: readonly NotebookTouches[];
}

/** One batch of an agent's changes, just applied. */
export interface AgentEdit {
  readonly path: string;
  readonly before: Notebook;
  readonly after: Notebook;
  readonly changes: readonly { readonly cellId: string; readonly name: string; readonly kind: string }[];
}

export function withEdit(turn: Turn, edit: AgentEdit): Turn {
  const earlier = turn.notebooks.find(({ path }) => path === edit.path) ?? { path: edit.path, order: [], touches: [] };
  const touches = new Map(earlier.touches.map((touch) => [touch.cellId, touch]));
  for (const cellId of new Set(edit.changes.map((change) => change.cellId))) {
    touches.set(cellId, touchAgain(touches.get(cellId), cellId, edit));
  }
  const displaces = edit.changes.some(({ kind }) => kind === 'delete' || kind === 'move');
  const orders = displaces
    ? { order: orderBefore(earlier, idsOf(edit.before)), orderLeft: idsOf(edit.after) }
    : earlier;
  const backInPlace = displaces && inSameOrder(orders.order, edit.after);
  const net = [...touches.values()].map((touch) => (backInPlace ? { ...touch, moved: false } : touch)).filter(changeOf);

  const edited = new Set(edit.changes.flatMap(({ kind, cellId }) => (kind === 'edit' ? cellId : [])));
  const asTheyBegan = (cell: Cell) => edited.has(cell.id) && touches.get(cell.id)?.before?.source === cell.source;
  const results = withResults(earlier.results, edit.before.cells.filter(asTheyBegan));
  return withNotebook(turn, { ...earlier, ...orders, touches: net, results });
}

/** Keeps what a run replaced, in a notebook that the turn has changed. */
export function withRun(turn: Turn, path: string, ran: readonly RanCell[]): Turn {
  const earlier = turn.notebooks.find((notebook) => notebook.path === path);
  if (!earlier) return turn;
  const rewritten = new Set(
    earlier.touches.filter((touch) => touch.before?.source !== touch.after?.source).map(({ cellId }) => cellId),
  );
  const results = withResults(
    earlier.results,
    ran.map(({ before }) => before).filter(({ id }) => !rewritten.has(id)),
  );
  const counts = { ...earlier.counts, ...Object.fromEntries(ran.map((cell) => [cell.cellId, cell.executionCount])) };
  return withNotebook(turn, { ...earlier, results, counts });
}

/** The cells that someone else has moved since the turn last deleted or moved one. */
export function movedSince({ orderLeft = [], touches }: NotebookTouches, now: readonly string[]): Set<string> {
  const [known, inPlace] = [new Set(orderLeft), idsInPlace(orderLeft, now, movedBy(touches))];
  return new Set(now.filter((id) => known.has(id) && !inPlace.has(id)));
}

export function movedBy(touches: readonly Touch[]): Set<string> {
  return new Set(touches.flatMap(({ cellId, moved }) => (moved ? cellId : [])));
}

export function idsOf({ cells }: Notebook): string[] {
  return cells.map(({ id }) => id);
}

export function changedCells(turn: Turn): ChangedCell[] {
  return turn.notebooks.flatMap(({ path, touches }) =>
    touches.flatMap((touch) => {
      const { cellId, name, before, after, kept } = touch;
      const change = changeOf(touch);
      const sources = { before: before?.source ?? '', after: after?.source ?? '' };
      return change ? [{ notebookPath: path, cellId, name, change, kept, ...sources }] : [];
    }),
  );
}

function withNotebook(turn: Turn, notebook: NotebookTouches): Turn {
  return { ...turn, notebooks: [...turn.notebooks.filter(({ path }) => path !== notebook.path), notebook] };
}

/** The first result that is known for a cell's source is the one to go back to. */
function withResults(known: readonly EarlierResult[] = [], cells: readonly Cell[]): EarlierResult[] {
  const results = new Map(known.map((result) => [result.cellId, result]));
  for (const { id: cellId, type, source, outputs, executionCount } of cells) {
    if (type === 'code' && results.get(cellId)?.source !== source) {
      results.set(cellId, { cellId, source, outputs, executionCount });
    }
  }
  return [...results.values()];
}

function changeOf({ before, after, moved }: Touch): ChangedCell['change'] | null {
  if (!before) return after ? 'added' : null;
  if (!after) return 'deleted';
  if (before.source !== after.source) return 'edited';
  if (moved) return 'moved';
  return isFolded(before) === after.folded ? null : 'folded';
}

function touchAgain(earlier: Touch | undefined, cellId: string, edit: AgentEdit): Touch {
  const was = edit.before.cells.find(({ id }) => id === cellId) ?? null;
  const now = edit.after.cells.find(({ id }) => id === cellId);
  const changes = edit.changes.filter((change) => change.cellId === cellId);
  // Where the person has typed since the agent's last change, Restore goes back to their text, and no further.
  const start = earlier && earlier.after?.source === was?.source ? earlier.before : was;
  return {
    cellId,
    name: changes.at(-1)?.name ?? cellId,
    before: start && {
      ...start,
      outputs: now ? [] : (was?.outputs ?? []),
      executionCount: was?.executionCount ?? null,
    },
    after: now ? { type: now.type, source: now.source, folded: isFolded(now) } : null,
    moved: earlier?.moved === true || changes.some(({ kind }) => kind === 'move'),
  };
}

/** A cell that is new, or that the person has moved in the middle of the turn, goes under the one that is above it now. */
function orderBefore(earlier: NotebookTouches, now: readonly string[]): readonly string[] {
  if (earlier.order.length === 0) return now;
  const moved = movedSince(earlier, now);
  const merged = earlier.order.filter((id) => !moved.has(id));
  const known = new Set(merged);
  now.forEach((id, index) => {
    if (!known.has(id)) merged.splice(merged.indexOf(now[index - 1] ?? '') + 1, 0, id);
  });
  return merged;
}

function inSameOrder(order: readonly string[], { cells }: Notebook): boolean {
  const places = new Map(order.map((id, index) => [id, index]));
  const known = cells.flatMap(({ id }) => places.get(id) ?? []);
  return known.every((place, index) => place > (known[index - 1] ?? -1));
}
