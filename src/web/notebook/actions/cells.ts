// What the person can do to the selected cells. Each is undone as one.

import type { CellType } from '../../../core/notebook/cell.ts';
import type { PersonEdit, PersonInsert } from '../../../core/notebook/person-edits.ts';
import { newId } from '../../../core/text.ts';
import type { CellView } from '../../../protocol/notebook.ts';
import { showDialog } from '../../dialog.ts';
import { toast } from '../../toasts.ts';
import { cellsInOrder, FOLD_FIELDS, indexIn } from '../state/contents.ts';
import type { Notebook } from '../state/notebook.ts';
import { placePastSection } from '../state/sections.ts';
import {
  besideSelection,
  editCell,
  foldedUnder,
  neighbour,
  refocus,
  selectCell,
  selectedCells,
  selectedIds,
  shownSelection,
} from '../state/selection.ts';

export type NewCell = Omit<PersonInsert, 'kind' | 'cellId' | 'after'>;

export function change(notebook: Notebook, changes: PersonEdit[]): boolean {
  if (changes.length === 0) return false;
  const made = notebook.file.replica.change(changes);
  if (made) notebook.file.lastDone = 'change';
  else toast('Sayso is not connected just now. You can go on typing.');
  return made;
}

export function inserts(cells: readonly NewCell[], after: string | null): PersonInsert[] {
  const ids = cells.map(() => newId());
  return cells.map((cell, i) => ({ kind: 'insert', cellId: ids[i] as string, after: ids[i - 1] ?? after, ...cell }));
}

/** The cell that something goes under, to land on this side of the selection. */
export function placeOn(notebook: Notebook, side: 'above' | 'below'): string | null {
  return (side === 'below' ? selectedIds(notebook.state).at(-1) : besideSelection(notebook, side)) ?? null;
}

/** Adds an empty cell, ready to type in. */
export function addCell(notebook: Notebook, after: string | null, type: CellType = 'code'): void {
  const added = inserts([{ type, source: '' }], after);
  if (change(notebook, added)) editCell(notebook, added[0]?.cellId);
}

/** Adds cells, and selects them. */
export function insertCellsUnder(notebook: Notebook, after: string | null, cells: readonly NewCell[]): void {
  const added = inserts(cells, after);
  if (change(notebook, added)) selectCell(notebook, added.at(-1)?.cellId, added[0]?.cellId);
}

export function insertCells(notebook: Notebook, side: 'above' | 'below', cells?: readonly NewCell[]): void {
  insertCellsUnder(notebook, placeOn(notebook, side), cells ?? [{ type: 'code', source: '' }]);
}

export function deleteCells(notebook: Notebook): void {
  const ids = selectedIds(notebook.state);
  const next = besideSelection(notebook, 'below') ?? neighbour(notebook, ids[0], -1);
  const deletes = ids.map((cellId) => ({ kind: 'delete', cellId }) as const);
  if (!change(notebook, deletes)) return;
  if (next) selectCell(notebook, next);
  else refocus(notebook);
}

export function moveCellsUnder(notebook: Notebook, under: string | null): void {
  const { state } = notebook;
  const ids = selectedIds(state);
  // Under a folded heading is after its section.
  const after = under && (state.order[indexIn(state.order, under) + foldedUnder(state, under)] ?? under);
  if (after === placeOn(notebook, 'above') || ids.includes(after ?? '')) return;
  const moves = ids.map((cellId, i) => ({ kind: 'move', cellId, after: ids[i - 1] ?? after }) as const);
  if (change(notebook, moves)) notebook.set({ focusWish: true, scrollWish: { cellId: notebook.state.active ?? '' } });
}

export function moveCells(notebook: Notebook, direction: 'up' | 'down'): void {
  const { state } = notebook;
  const [first] = selectedIds(state);
  let under = direction === 'up' ? (neighbour(notebook, first, -2) ?? null) : besideSelection(notebook, 'below');
  // Amid the cells of another section, a folded one would take them in.
  if (first && foldedUnder(state, first) > 0) under = placePastSection(state, first, direction);
  if (under !== undefined) moveCellsUnder(notebook, under);
}

function retyped(cells: readonly CellView[], type: CellType): PersonEdit[] {
  return cells.filter((cell) => cell.type !== type).map(({ id }) => ({ kind: 'type', cellId: id, type }));
}

export function setCellType(notebook: Notebook, type: CellType): void {
  change(notebook, retyped(shownSelection(notebook), type));
}

export function rewritten({ id, source: base }: CellView, source: string): PersonEdit {
  return { kind: 'source', cellId: id, source, base };
}

export function makeHeading(notebook: Notebook, level: number): void {
  const cells = shownSelection(notebook);
  const headings = cells.map((cell) => rewritten(cell, cell.source.replace(/^#*[ \t]*/, `${'#'.repeat(level)} `)));
  change(notebook, [...retyped(cells, 'markdown'), ...headings]);
}

export function toggleFold(notebook: Notebook, part: 'source' | 'output'): void {
  const folded = !notebook.activeCell?.[FOLD_FIELDS[part]];
  const cells = shownSelection(notebook).filter(({ type }) => part === 'source' || type === 'code');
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

/** Folds or unfolds one part of every cell that has it. */
export function foldAll(notebook: Notebook, part: 'source' | 'output', folded: boolean): void {
  const cells = cellsInOrder(notebook.state).filter(
    (cell) => cell.type === 'code' && cell[FOLD_FIELDS[part]] !== folded,
  );
  const folds = cells.map(({ id }) => ({ kind: 'fold', cellId: id, part, folded }) as const);
  change(notebook, folds);
}

/** With several cells selected, it edits the tags that they all have, and leaves their others. */
export function editTags(notebook: Notebook): void {
  const cells = shownSelection(notebook);
  const shared = cells[0]?.tags.filter((tag) => cells.every(({ tags }) => tags.includes(tag))) ?? [];
  showDialog('FieldDialog', {
    title: 'Tags',
    description: 'For tools such as papermill and nbconvert. Put commas between them.',
    label: 'Tags',
    placeholder: 'parameters',
    verb: 'Save',
    initial: shared.join(', '),
    accepts: () => true,
    act(typed) {
      const wanted = typed.split(',').flatMap((tag) => tag.trim() || []);
      const changes = cells.map(({ id, tags }) => {
        const own = tags.filter((tag) => !shared.includes(tag));
        return { kind: 'tags' as const, cellId: id, tags: [...new Set([...own, ...wanted])] };
      });
      change(notebook, changes);
    },
  });
}
