// A name for each cell that no other cell has.

import { isHidden, nameByPosition } from '../notebook/access.ts';
import type { Cell } from '../notebook/cell.ts';
import type { NotebookDocument } from '../notebook/document.ts';
import { applyOperations, type Operation, targetOf } from '../notebook/operations.ts';

export const DELETED = 'a deleted cell';

/** Such a name is kept for the cell that is at that position. */
const BY_POSITION = /(^|\()(hidden |new )?cell \d+\)?$/;

/**
 * A cell takes the first name that its source suggests and that no cell above it has. So a name never depends on the
 * cells below, and only those down to the one that is asked for are looked at.
 */
export class CellNames {
  readonly #document: NotebookDocument;
  readonly #suggest: (cell: Cell) => readonly string[];
  #cells: readonly Cell[] = [];
  /** Those of the first cells. */
  readonly #names: string[] = [];
  readonly #taken = new Set<string>();
  /** A batch asks for the name of each of its cells, all with the same operations. */
  #draft: { pending: readonly Operation[]; cells: readonly Cell[]; names: ReadonlyMap<string, string> } | undefined;

  /** `suggest` gives the best name first. */
  constructor(document: NotebookDocument, suggest: (cell: Cell) => readonly string[]) {
    this.#document = document;
    this.#suggest = suggest;
  }

  /** A cell goes by the name that the person knows it by. One that has none yet is named as `pending` would leave it. */
  of(cellId: string, pending: readonly Operation[] = []): string {
    const drafted = pending.length > 0 && this.#isBlank(cellId) ? this.#draftNames(pending).get(cellId) : undefined;
    return drafted ?? this.#at(this.#document.indexOf(cellId)) ?? DELETED;
  }

  #isBlank(cellId: string): boolean {
    return !this.#document.find(cellId)?.source.trim();
  }

  #at(index: number): string | undefined {
    this.#follow();
    while (this.#names.length <= index) {
      const name = this.#choose(this.#cells, this.#names.length, (each) => this.#taken.has(each));
      this.#names.push(name);
      this.#taken.add(name);
    }
    return this.#names[index];
  }

  /** They differ from those of all the notebook's cells, also of the ones below. */
  #draftNames(pending: readonly Operation[]): ReadonlyMap<string, string> {
    const { notebook, cells } = this.#document;
    if (this.#draft?.pending === pending && this.#draft.cells === cells) return this.#draft.names;
    this.#at(cells.length - 1);
    const writes = pending.filter((operation) => operation.kind === 'insert' || operation.kind === 'update');
    const unnamed = new Set(writes.map(targetOf).filter((cellId) => this.#isBlank(cellId)));
    const kept = pending.filter(({ kind }) => kind !== 'delete');
    const draft = applyOperations(notebook, kept).notebook.cells;
    const [names, given] = [new Map<string, string>(), new Set<string>()];
    for (const [index, { id }] of draft.entries()) {
      if (!unnamed.has(id)) continue;
      const own = this.#names[this.#document.indexOf(id)];
      const isTaken = (name: string): boolean => given.has(name) || (name !== own && this.#taken.has(name));
      const chosen = this.#choose(draft, index, isTaken);
      const name = isTaken(chosen) ? chosen.replace(/(hidden )?cell \d+\)?$/, 'new $&') : chosen;
      names.set(id, name);
      given.add(name);
    }
    this.#draft = { pending, cells, names };
    return names;
  }

  /** A hidden cell takes no name from the others, or an agent could tell from theirs what it defines. */
  #choose(cells: readonly Cell[], index: number, isTaken: (name: string) => boolean): string {
    const cell = cells[index] as Cell;
    const suggested = this.#suggest(cell).filter((name) => !BY_POSITION.test(name));
    const free = isHidden(cell) ? undefined : suggested.find((name) => !isTaken(name));
    if (free) return free;
    const position = nameByPosition(cells, index);
    return suggested[0] ? `${suggested[0]} (${position})` : position;
  }

  /** Forgets the names from the first cell on that differs. New outputs make no difference. */
  #follow(): void {
    const { cells } = this.#document;
    if (cells === this.#cells) return;
    const first = this.#names.findIndex((_, index) => !isNamedAlike(this.#cells[index], cells[index]));
    if (first >= 0) for (const name of this.#names.splice(first)) this.#taken.delete(name);
    this.#cells = cells;
  }
}

function isNamedAlike(was: Cell | undefined, now: Cell | undefined): boolean {
  if (was === now || !was || !now) return was === now;
  return was.source === now.source && was.type === now.type && isHidden(was) === isHidden(now);
}
