import { type Cell, isFolded, type Notebook } from '../notebook/cell.ts';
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
}

export interface NotebookTouches {
  readonly path: string;
  /** The cells' order before the turn first deleted or moved one. */
  readonly order: readonly string[];
  readonly touches: readonly Touch[];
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
  const earlier = turn.notebooks.find(({ path }) => path === edit.path);
  const touches = new Map(earlier?.touches.map((touch) => [touch.cellId, touch]));
  for (const cellId of new Set(edit.changes.map((change) => change.cellId))) {
    touches.set(cellId, touchAgain(touches.get(cellId), cellId, edit));
  }
  const displaces = edit.changes.some(({ kind }) => kind === 'delete' || kind === 'move');
  const order = displaces ? withNewcomers(earlier?.order ?? [], edit.before) : (earlier?.order ?? []);
  const backInPlace = displaces && inSameOrder(order, edit.after);
  const net = [...touches.values()].map((touch) => (backInPlace ? { ...touch, moved: false } : touch)).filter(changeOf);
  const others = turn.notebooks.filter((notebook) => notebook !== earlier);
  return { ...turn, notebooks: [...others, { path: edit.path, order, touches: net }] };
}

export function changedCells(turn: Turn): ChangedCell[] {
  return turn.notebooks.flatMap(({ path, touches }) =>
    touches.flatMap((touch) => {
      const { cellId, name, before, after } = touch;
      const change = changeOf(touch);
      const sources = { before: before?.source ?? '', after: after?.source ?? '' };
      return change ? [{ notebookPath: path, cellId, name, change, ...sources }] : [];
    }),
  );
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

/** Adds the cells that `order` doesn't have yet, each under the cell that is above it now. */
function withNewcomers(order: readonly string[], { cells }: Notebook): string[] {
  if (order.length === 0) return cells.map(({ id }) => id);
  const merged = [...order];
  const known = new Set(order);
  cells.forEach(({ id }, index) => {
    if (!known.has(id)) merged.splice(merged.indexOf(cells[index - 1]?.id ?? '') + 1, 0, id);
  });
  return merged;
}

function inSameOrder(order: readonly string[], { cells }: Notebook): boolean {
  const places = new Map(order.map((id, index) => [id, index]));
  const known = cells.flatMap(({ id }) => places.get(id) ?? []);
  return known.every((place, index) => place > (known[index - 1] ?? -1));
}
