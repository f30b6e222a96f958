import type { Cell } from '../../core/notebook/cell.ts';
import type { NotebookDocument } from '../../core/notebook/document.ts';

const MOST_KEPT = 10_000;

/** By cell id. */
export type Deletions = Map<string, { readonly cell: Cell; readonly after: string | null }>;

/** The cells that left a notebook, and where each was: for a paste after a cut, and for bringing one back. */
export class DeletedCells {
  readonly #document: NotebookDocument;
  readonly #deleted: Deletions;

  constructor(document: NotebookDocument, deletions: Deletions) {
    this.#deleted = deletions;
    this.#document = document;
    document.changed.on(({ operations, before: { cells } }) => {
      const ids = new Set(operations.flatMap((operation) => (operation.kind === 'delete' ? operation.cellId : [])));
      if (ids.size === 0) return;
      for (const [index, cell] of cells.entries()) {
        if (!ids.has(cell.id)) continue;
        this.#deleted.delete(cell.id);
        this.#deleted.set(cell.id, { cell, after: cells[index - 1]?.id ?? null });
      }
      for (const id of [...this.#deleted.keys()].slice(0, -MOST_KEPT)) this.#deleted.delete(id);
    });
  }

  find(cellId: string): Cell | undefined {
    return this.#deleted.get(cellId)?.cell;
  }

  /** `cellId` if it is there, else the nearest cell above where it was, else the last cell. Null is the top. */
  anchor(cellId: string | null, isThere = (id: string) => this.#document.indexOf(id) !== -1): string | null {
    const passed = new Set<string>();
    let id: string | null | undefined = cellId;
    while (typeof id === 'string' && !isThere(id)) {
      if (passed.has(id)) id = undefined;
      else {
        passed.add(id);
        id = this.#deleted.get(id)?.after;
      }
    }
    return id !== undefined ? id : (this.#document.cells.findLast((cell) => isThere(cell.id))?.id ?? null);
  }
}
