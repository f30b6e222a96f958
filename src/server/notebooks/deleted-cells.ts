import type { Cell } from '../../core/notebook/cell.ts';
import type { NotebookDocument, Transaction } from '../../core/notebook/document.ts';

const MOST_KEPT = 10_000;

/** The cells that left a notebook, and where each was: for a paste after a cut, and for bringing one back. */
export class DeletedCells {
  readonly #deleted = new Map<string, { readonly cell: Cell; readonly after: string | null }>();

  note({ change, before: { cells } }: Transaction): void {
    const ids = new Set(change.cells.flatMap(({ cellId, after }) => (after ? [] : cellId)));
    if (ids.size === 0) return;
    for (const [index, cell] of cells.entries()) {
      if (!ids.has(cell.id)) continue;
      this.#deleted.delete(cell.id);
      this.#deleted.set(cell.id, { cell, after: cells[index - 1]?.id ?? null });
    }
    for (const id of [...this.#deleted.keys()].slice(0, -MOST_KEPT)) this.#deleted.delete(id);
  }

  find(cellId: string): Cell | undefined {
    return this.#deleted.get(cellId)?.cell;
  }

  /** `cellId` if it is there, else the nearest cell above where it was, else `lastId`. Null is the top. */
  anchor(cellId: string | null, cells: Pick<NotebookDocument, 'find'>, lastId: string | null): string | null {
    const passed = new Set<string>();
    let id: string | null | undefined = cellId;
    while (typeof id === 'string' && !cells.find(id) && !passed.has(id)) {
      passed.add(id);
      id = this.#deleted.get(id)?.after;
    }
    return id === null || (id !== undefined && cells.find(id)) ? id : lastId;
  }
}
