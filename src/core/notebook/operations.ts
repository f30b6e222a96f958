import { cellNotFound, SaysoError } from '../errors.ts';
import type { JsonObject } from '../json.ts';
import type { Cell, Notebook } from './cell.ts';
import { CellChain } from './cell-chain.ts';

export type CellFields = Partial<Omit<Cell, 'id'>>;

/** `after: null` is the top of the notebook. */
export type Operation =
  | { readonly kind: 'insert'; readonly cell: Cell; readonly after: string | null }
  | { readonly kind: 'delete'; readonly cellId: string }
  | { readonly kind: 'move'; readonly cellId: string; readonly after: string | null }
  | {
      readonly kind: 'update';
      readonly cellId: string;
      readonly fields: CellFields;
      /** The operation fails unless the cell still has this source. */
      readonly ifSource?: string;
    }
  | { readonly kind: 'metadata'; readonly metadata: JsonObject };

export interface Applied {
  readonly notebook: Notebook;
  /** Applied to `notebook`, these give back the one that went in. */
  readonly inverse: readonly Operation[];
}

/** All or nothing: the notebook that went in is untouched, also when an operation throws. */
export function applyOperations(notebook: Notebook, operations: readonly Operation[]): Applied {
  const cells = new CellChain(notebook.cells);
  let metadata = notebook.metadata;

  const apply = (operation: Operation): Operation => {
    switch (operation.kind) {
      case 'insert': {
        const { id } = operation.cell;
        if (cells.find(id)) {
          throw new SaysoError('INVALID_ARGUMENT', `The notebook already has a cell with the id ${id}.`);
        }
        cells.put(operation.cell, operation.after);
        return { kind: 'delete', cellId: id };
      }
      case 'delete':
        return { kind: 'insert', ...cells.take(operation.cellId) };
      case 'move': {
        const { cell, after } = cells.take(operation.cellId);
        cells.put(cell, operation.after === cell.id ? after : operation.after);
        return { kind: 'move', cellId: cell.id, after };
      }
      case 'update': {
        const { cellId, fields, ifSource } = operation;
        const cell = cells.find(cellId);
        if (!cell) throw cellNotFound(cellId);
        if (ifSource !== undefined && ifSource !== cell.source) {
          throw new SaysoError('STALE_CELL', 'The cell has been edited since.', { cellId });
        }
        cells.replace({ ...cell, ...fields });
        const before = Object.fromEntries(Object.keys(fields).map((key) => [key, cell[key as keyof Cell]]));
        return { kind: 'update', cellId, fields: before, ifSource: fields.source };
      }
      case 'metadata': {
        const before = metadata;
        metadata = operation.metadata;
        return { kind: 'metadata', metadata: before };
      }
    }
  };

  const inverse = operations.map(apply).reverse();
  return { notebook: { cells: cells.toArray(), metadata }, inverse };
}

export function targetOf(operation: Operation): string | undefined {
  if (operation.kind === 'metadata') return undefined;
  return operation.kind === 'insert' ? operation.cell.id : operation.cellId;
}
