// What the person can do to the selected cells. Each is one step of undo.

import type { CellType } from '../../../core/notebook/cell.ts';
import { newId } from '../../../core/text.ts';
import type { CellView, PersonChange } from '../../../protocol/notebook.ts';
import { report } from '../../attempt.ts';
import { toast } from '../../bridge.ts';
import { call } from '../../connection.ts';
import type { Notebook } from '../state/notebook.ts';
import { caretAt, editCell, neighbour, selectCell, selectedCells, selectedIds } from '../state/selection.ts';

type Insert = Extract<PersonChange, { kind: 'insert' }>;
type NewCell = Pick<Insert, 'type' | 'source' | 'copyOf'>;

let clipboard: readonly NewCell[] = [];

export function change(notebook: Notebook, changes: PersonChange[]): boolean {
  if (changes.length === 0) return false;
  const made = notebook.replica.change(changes);
  if (!made) toast.emit('Sayso is not connected just now. You can go on typing.');
  return made;
}

function inserts(cells: readonly NewCell[], after: string | null): Insert[] {
  const ids = cells.map(() => newId());
  return cells.map((cell, i) => ({ kind: 'insert', cellId: ids[i] as string, after: ids[i - 1] ?? after, ...cell }));
}

/** The cell that something goes under, to land on this side of the selection. */
function besideSelection(notebook: Notebook, side: 'above' | 'below'): string | null {
  const ids = selectedIds(notebook.state);
  return (side === 'below' ? ids.at(-1) : neighbour(notebook, ids[0], -1)) ?? null;
}

/** Adds an empty cell, ready to type in. */
export function addCell(notebook: Notebook, after: string | null, type: CellType = 'code'): void {
  const added = inserts([{ type, source: '' }], after);
  if (change(notebook, added)) editCell(notebook, added[0]?.cellId);
}

export function insertCells(notebook: Notebook, side: 'above' | 'below', cells?: readonly NewCell[]): void {
  const added = inserts(cells ?? [{ type: 'code', source: '' }], besideSelection(notebook, side));
  if (change(notebook, added)) selectCell(notebook, added.at(-1)?.cellId, added[0]?.cellId);
}

export function deleteCells(notebook: Notebook): void {
  const ids = selectedIds(notebook.state);
  const next = neighbour(notebook, ids.at(-1), 1) ?? neighbour(notebook, ids[0], -1);
  const deletes = ids.map((cellId) => ({ kind: 'delete', cellId }) as const);
  if (!change(notebook, deletes)) return;
  if (next) selectCell(notebook, next);
  else notebook.set({ focusWish: true });
}

function copies(notebook: Notebook): NewCell[] {
  const { path } = notebook;
  return selectedCells(notebook).map(({ id, type, source }) => ({ type, source, copyOf: { path, cellId: id } }));
}

export function copyCells(notebook: Notebook): void {
  clipboard = copies(notebook);
  // So that they can be pasted as text too. The browser may refuse, and the cells are copied all the same.
  navigator.clipboard.writeText(clipboard.map(({ source }) => source).join('\n\n')).catch(() => {});
}

export function cutCells(notebook: Notebook): void {
  copyCells(notebook);
  deleteCells(notebook);
}

export function pasteCells(notebook: Notebook, side: 'above' | 'below'): void {
  insertCells(notebook, side, clipboard);
}

export function duplicateCells(notebook: Notebook): void {
  insertCells(notebook, 'below', copies(notebook));
}

export function moveCellsUnder(notebook: Notebook, after: string | null): void {
  const ids = selectedIds(notebook.state);
  if (after === besideSelection(notebook, 'above') || ids.includes(after ?? '')) return;
  const moves = ids.map((cellId, i) => ({ kind: 'move', cellId, after: ids[i - 1] ?? after }) as const);
  if (change(notebook, moves)) notebook.set({ focusWish: true, scrollWish: { cellId: notebook.state.active ?? '' } });
}

export function moveCells(notebook: Notebook, direction: 'up' | 'down'): void {
  const ids = selectedIds(notebook.state);
  const after = direction === 'up' ? (neighbour(notebook, ids[0], -2) ?? null) : neighbour(notebook, ids.at(-1), 1);
  if (after !== undefined) moveCellsUnder(notebook, after);
}

function retyped(cells: readonly CellView[], type: CellType): PersonChange[] {
  return cells.filter((cell) => cell.type !== type).map(({ id }) => ({ kind: 'type', cellId: id, type }));
}

export function setCellType(notebook: Notebook, type: CellType): void {
  change(notebook, retyped(selectedCells(notebook), type));
}

export function rewritten({ id, source: base }: CellView, source: string): PersonChange {
  return { kind: 'source', cellId: id, source, base };
}

export function makeHeading(notebook: Notebook, level: number): void {
  const cells = selectedCells(notebook);
  const headings = cells.map((cell) => rewritten(cell, cell.source.replace(/^#*[ \t]*/, `${'#'.repeat(level)} `)));
  change(notebook, [...retyped(cells, 'markdown'), ...headings]);
}

/** Splits at the cursor, or at both ends of the selected text. */
export function splitCell(notebook: Notebook): void {
  const cell = notebook.activeCell;
  const editor = cell && notebook.editorStates.get(cell.id);
  if (!cell || !editor) return;
  const { from, to } = editor.selection.main;
  const [first = '', ...rest] = [
    editor.sliceDoc(0, from),
    ...(from === to ? [] : [editor.sliceDoc(from, to)]),
    editor.sliceDoc(to),
  ].map((part) => part.replace(/^\n+|\n+$/g, ''));
  const parts = rest.map((source) => ({ type: cell.type, source }));
  const added = inserts(parts, cell.id);
  if (change(notebook, [rewritten(cell, first), ...added])) editCell(notebook, added[0]?.cellId, caretAt(0));
}

/** Merges the selected cells, or a single one with its neighbour on `side`. */
export function mergeCells(notebook: Notebook, side: 'above' | 'below'): void {
  const cells = selectedCells(notebook);
  const other = notebook.state.cells.get(neighbour(notebook, cells[0]?.id, side === 'above' ? -1 : 1) ?? '');
  if (cells.length === 1 && other) cells.splice(side === 'above' ? 0 : 1, 0, other);
  // Attachments stay with their cell, so the one that has some is the one to keep.
  const holders = cells.filter(({ attachments = {} }) => Object.keys(attachments).length > 0);
  const kept = holders[0] ?? cells[0];
  if (!kept || cells.length < 2) return;
  const deletes = cells.filter((cell) => cell !== kept).map(({ id }) => ({ kind: 'delete', cellId: id }) as const);
  const source = cells.map((cell) => cell.source).join('\n\n');
  if (holders.length > 1) toast.emit('These cells each have attachments, which merging would lose.');
  else if (change(notebook, [rewritten(kept, source), ...deletes])) selectCell(notebook, kept.id);
}

export function toggleFold(notebook: Notebook, part: 'source' | 'output'): void {
  const folded = !notebook.activeCell?.[part === 'source' ? 'folded' : 'outputFolded'];
  const cells = selectedCells(notebook).filter(({ type }) => part === 'source' || type === 'code');
  const folds = cells.map(({ id }) => ({ kind: 'fold', cellId: id, part, folded }) as const);
  if (change(notebook, folds) && notebook.state.editing) selectCell(notebook, notebook.activeCell?.id);
}

export function toggleByHand(notebook: Notebook): void {
  const byHand = !notebook.activeCell?.byHand;
  const cells = selectedCells(notebook).filter(({ type }) => type === 'code');
  const marks = cells.map(({ id }) => ({ kind: 'by-hand', cellId: id, byHand }) as const);
  change(notebook, marks);
}

export function clearOutputs(notebook: Notebook, cellIds: readonly string[]): void {
  const code = cellIds.filter((id) => notebook.state.cells.get(id)?.type === 'code');
  const clears = code.map((cellId) => ({ kind: 'clear-output', cellId }) as const);
  change(notebook, clears);
}

export function undoChange(notebook: Notebook, redo: boolean): void {
  call('notebook.undo', { path: notebook.path, redo }).then(({ cellId }) => {
    const { order, active } = notebook.state;
    selectCell(notebook, cellId !== null && order.includes(cellId) ? cellId : (active ?? undefined));
  }, report);
}
