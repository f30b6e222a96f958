import { cellNotFound } from '../errors.ts';
import type { JsonObject } from '../json.ts';
import { Signal } from '../signal.ts';
import type { Cell, Notebook } from './cell.ts';
import { applyOperations, type Operation } from './operations.ts';

export type Author =
  | { readonly kind: 'person'; readonly pageId?: string }
  | { readonly kind: 'agent'; readonly sessionId: string }
  /** The person, taking back a turn of that session. */
  | { readonly kind: 'restore'; readonly sessionId: string }
  | { readonly kind: 'disk' }
  | { readonly kind: 'kernel' };

export interface DocumentChange {
  readonly author: Author;
  readonly operations: readonly Operation[];
  readonly before: Notebook;
}

export type CellResult = Pick<Cell, 'outputs' | 'executionCount'>;

/** The one live copy of an open notebook. */
export class NotebookDocument {
  /** `apply` is about to make this the notebook. A listener that throws refuses the change. */
  readonly changing = new Signal<{ readonly author: Author; readonly after: Notebook }>();
  /** Cells, sources or metadata changed. */
  readonly changed = new Signal<DocumentChange>();
  /** `setResult` changed this cell. Kept apart because a busy cell does so many times a second. */
  readonly resultChanged = new Signal<string>();
  #notebook: Notebook;
  #indexes: Map<string, number> | undefined;
  #revision = 0;

  constructor(notebook: Notebook) {
    this.#notebook = notebook;
  }

  get notebook(): Notebook {
    return this.#notebook;
  }

  get cells(): readonly Cell[] {
    return this.#notebook.cells;
  }

  get metadata(): JsonObject {
    return this.#notebook.metadata;
  }

  /** Counts the calls of `apply`. */
  get revision(): number {
    return this.#revision;
  }

  /** -1 where there is no such cell. */
  indexOf(cellId: string): number {
    this.#indexes ??= new Map(this.cells.map((cell, index) => [cell.id, index]));
    return this.#indexes.get(cellId) ?? -1;
  }

  find(cellId: string): Cell | undefined {
    return this.cells[this.indexOf(cellId)];
  }

  get(cellId: string): Cell {
    const cell = this.find(cellId);
    if (!cell) throw cellNotFound(cellId);
    return cell;
  }

  /** Applies all of the operations or none, and returns those that undo them. */
  apply(operations: readonly Operation[], author: Author): readonly Operation[] {
    if (operations.length === 0) return [];
    const before = this.#notebook;
    const { notebook, inverse } = applyOperations(before, operations);
    this.changing.emit({ author, after: notebook });
    this.#notebook = notebook;
    this.#revision++;
    if (operations.some(({ kind }) => kind !== 'update' && kind !== 'metadata')) this.#indexes = undefined;
    this.changed.emit({ author, operations, before });
    return inverse;
  }

  /** Does nothing for a cell that was deleted while it ran. */
  setResult(cellId: string, result: Partial<CellResult>): void {
    const index = this.indexOf(cellId);
    const cell = this.cells[index];
    if (cell?.type !== 'code') return;
    this.#notebook = { ...this.#notebook, cells: this.cells.with(index, { ...cell, ...result }) };
    this.resultChanged.emit(cellId);
  }
}
