import { cellNotFound, SaysoError } from '../errors.ts';
import type { JsonObject } from '../json.ts';
import type { Cell, Notebook } from './cell.ts';

/** `after: null` is the top of the notebook. */
export type Operation =
  | { readonly kind: 'insert'; readonly cell: Cell; readonly after: string | null }
  | { readonly kind: 'delete'; readonly cellId: string }
  | { readonly kind: 'move'; readonly cellId: string; readonly after: string | null }
  | {
      readonly kind: 'update';
      readonly cellId: string;
      readonly fields: Partial<Omit<Cell, 'id'>>;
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
  const cells = [...notebook.cells];
  let metadata = notebook.metadata;

  const find = (cellId: string): [number, Cell] => {
    const index = cells.findIndex((cell) => cell.id === cellId);
    const cell = cells[index];
    if (!cell) throw cellNotFound(cellId);
    return [index, cell];
  };
  const put = (cell: Cell, after: string | null): void => {
    cells.splice(after === null ? 0 : find(after)[0] + 1, 0, cell);
  };
  const take = (cellId: string): { cell: Cell; after: string | null } => {
    const [index, cell] = find(cellId);
    cells.splice(index, 1);
    return { cell, after: cells[index - 1]?.id ?? null };
  };

  const apply = (operation: Operation): Operation => {
    switch (operation.kind) {
      case 'insert': {
        const { id } = operation.cell;
        if (cells.some((cell) => cell.id === id)) {
          throw new SaysoError('INVALID_ARGUMENT', `The notebook already has a cell with the id ${id}.`);
        }
        put(operation.cell, operation.after);
        return { kind: 'delete', cellId: id };
      }
      case 'delete':
        return { kind: 'insert', ...take(operation.cellId) };
      case 'move': {
        const { cell, after } = take(operation.cellId);
        put(cell, operation.after === cell.id ? after : operation.after);
        return { kind: 'move', cellId: cell.id, after };
      }
      case 'update': {
        const { cellId, fields, ifSource } = operation;
        const [index, cell] = find(cellId);
        if (ifSource !== undefined && ifSource !== cell.source) {
          throw new SaysoError('STALE_CELL', 'The cell has been edited since.', { cellId });
        }
        cells[index] = { ...cell, ...fields };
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
  return { notebook: { cells, metadata }, inverse };
}

export function targetOf(operation: Operation): string | undefined {
  if (operation.kind === 'metadata') return undefined;
  return operation.kind === 'insert' ? operation.cell.id : operation.cellId;
}
