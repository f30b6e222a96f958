import type { CellView } from '../../../protocol/notebook.ts';
import type { Caret, Notebook, NotebookState } from './notebook.ts';

export function selectedIds({ order, active, anchor }: NotebookState): readonly string[] {
  if (active === null) return [];
  if (active === anchor) return [active];
  const ends = [order.indexOf(active), order.indexOf(anchor ?? active)];
  return order.slice(Math.min(...ends), Math.max(...ends) + 1);
}

export function selectedCells({ state }: Notebook): CellView[] {
  return selectedIds(state).flatMap((id) => state.cells.get(id) ?? []);
}

/** The cell `steps` below this one, or above it for a negative number. */
export function neighbour({ state }: Notebook, cellId: string | null | undefined, steps: number): string | undefined {
  return state.order[state.order.indexOf(cellId ?? '') + steps];
}

/** Selects a cell, and leaves the keyboard and the scroll position alone. */
export function markActive(notebook: Notebook, cellId: string, editing = false): void {
  const cursor = notebook.state.active === cellId ? notebook.state.cursor : null;
  notebook.set({ active: cellId, anchor: cellId, editing, cursor });
}

/** Goes to a cell in command mode. With `anchor`, all the cells from there are selected too. */
export function selectCell(notebook: Notebook, cellId: string | undefined, anchor = cellId): void {
  if (cellId === undefined) return;
  notebook.set({ active: cellId, anchor, editing: false, cursor: null, focusWish: true, scrollWish: { cellId } });
}

export function extendSelection(notebook: Notebook, cellId: string | undefined): void {
  selectCell(notebook, cellId, notebook.state.anchor ?? cellId);
}

/** Goes to a cell in edit mode. The editor scrolls its own cursor into view. */
export function editCell(notebook: Notebook, cellId: string | null | undefined, caret?: Caret): void {
  if (!cellId) return;
  notebook.set({
    active: cellId,
    anchor: cellId,
    editing: true,
    focusWish: true,
    caretWish: caret ?? null,
    scrollWish: null,
  });
}

/** Gives the keyboard back to the notebook, in the mode that it was in. */
export function refocus(notebook: Notebook): void {
  notebook.set({ focusWish: true });
}

export function caretAt(offset: number): Caret {
  return { anchor: offset, head: offset };
}
