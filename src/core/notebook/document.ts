import { cellNotFound } from '../errors.ts';
import type { JsonObject } from '../json.ts';
import { Signal } from '../signal.ts';
import { type Author, Authorship } from './authorship.ts';
import type { Cell, CellResult, Notebook } from './cell.ts';
import type { Change } from './change.ts';
import { applyOperations, type Operation } from './operations.ts';

/** One call of `apply`: who did what, and what it came to. */
export interface Transaction {
  readonly author: Author;
  readonly operations: readonly Operation[];
  readonly change: Change;
  readonly before: Notebook;
  readonly after: Notebook;
}

/** The one live copy of an open notebook. */
export class NotebookDocument {
  readonly authorship = new Authorship();
  /** It is about to take effect. A listener that throws refuses it. */
  readonly changing = new Signal<Transaction>();
  /** Cells, sources or metadata changed. */
  readonly changed = new Signal<Transaction>();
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

  /** Applies all of the operations or none. */
  apply(operations: readonly Operation[], author: Author): Transaction {
    const before = this.#notebook;
    if (operations.length === 0) return { author, operations, change: { cells: [] }, before, after: before };
    const { notebook: after, change } = applyOperations(before, operations);
    const transaction = { author, operations, change, before, after };
    this.changing.emit(transaction);
    this.#notebook = after;
    this.#revision++;
    if (operations.some(({ kind }) => kind !== 'update' && kind !== 'metadata')) this.#indexes = undefined;
    this.authorship.note(author, change);
    this.changed.emit(transaction);
    return transaction;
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
