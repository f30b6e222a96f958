import { SaysoError } from '../errors.ts';
import type { JsonObject } from '../json.ts';
import { type Cell, idsOf, type Notebook } from './cell.ts';
import { CellChain } from './cell-chain.ts';
import { type CellChange, type Change, withoutSameOutputs } from './change.ts';

export type CellFields = Partial<Omit<Cell, 'id'>>;

/** `after: null` is the top of the notebook. */
export type CellOperation =
  | { readonly kind: 'insert'; readonly cell: Cell; readonly after: string | null }
  | { readonly kind: 'delete'; readonly cellId: string }
  | { readonly kind: 'move'; readonly cellId: string; readonly after: string | null }
  | { readonly kind: 'update'; readonly cellId: string; readonly fields: CellFields };

/** All that can be done to a notebook comes down to these. */
export type Operation = CellOperation | { readonly kind: 'metadata'; readonly metadata: JsonObject };

/** Takes operations one by one, so that each can depend on those before it. The notebook that went in is untouched. */
export class WorkingCopy {
  readonly start: Notebook;
  readonly operations: Operation[] = [];
  readonly #cells: CellChain;
  readonly #changed = new Map<string, CellChange>();
  #metadata: JsonObject;

  constructor(start: Notebook) {
    this.start = start;
    this.#cells = new CellChain(start.cells);
    this.#metadata = start.metadata;
  }

  get cells(): Pick<CellChain, 'find' | 'get' | 'above' | 'toArray'> {
    return this.#cells;
  }

  get metadata(): JsonObject {
    return this.#metadata;
  }

  get notebook(): Notebook {
    return { cells: this.#cells.toArray(), metadata: this.#metadata };
  }

  /** What the operations have come to. */
  get change(): Change {
    const { start, metadata } = this;
    const displaces = this.operations.some(({ kind }) => kind === 'delete' || kind === 'move');
    return {
      cells: [...this.#changed.values()].map(withoutSameOutputs),
      order: displaces ? { before: idsOf(start.cells), after: idsOf(this.#cells.toArray()) } : undefined,
      metadata: metadata === start.metadata ? undefined : { before: start.metadata, after: metadata },
    };
  }

  apply(operation: Operation): void {
    if (operation.kind === 'metadata') this.#metadata = operation.metadata;
    else {
      const cellId = targetOf(operation);
      const { before, moved } = this.#changed.get(cellId) ?? { before: this.#cells.find(cellId) ?? null, moved: false };
      const after = this.#applyToCell(operation);
      const isPutBack = operation.kind === 'insert' && before !== null;
      this.#changed.set(cellId, { cellId, before, after, moved: moved || isPutBack || operation.kind === 'move' });
    }
    this.operations.push(operation);
  }

  /** Returns the cell as it is afterwards. */
  #applyToCell(operation: CellOperation): Cell | null {
    const cells = this.#cells;
    if (operation.kind === 'insert') {
      const { cell, after } = operation;
      if (cells.find(cell.id)) {
        throw new SaysoError('INVALID_ARGUMENT', `The notebook already has a cell with the id ${cell.id}.`);
      }
      return cells.put(cell, after);
    }
    const cell = cells.get(operation.cellId);
    if (operation.kind === 'update') return cells.replace({ ...cell, ...operation.fields });
    if (operation.kind === 'move' && operation.after === cell.id) return cell;
    cells.take(cell.id);
    return operation.kind === 'move' ? cells.put(cell, operation.after) : null;
  }
}

export function applyOperations(notebook: Notebook, operations: readonly Operation[]): WorkingCopy {
  const copy = new WorkingCopy(notebook);
  for (const operation of operations) copy.apply(operation);
  return copy;
}

/** The id of the cell that an operation or an edit is about. */
export function targetOf(about: { readonly cellId: string } | { readonly cell: Cell }): string {
  return 'cell' in about ? about.cell.id : about.cellId;
}
