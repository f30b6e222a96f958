import { SaysoError } from '../../core/errors.ts';
import type { JsonObject } from '../../core/json.ts';
import type { NotebookDocument } from '../../core/notebook/document.ts';
import { mergeFields } from '../../core/notebook/merge.ts';
import { type Operation, targetOf } from '../../core/notebook/operations.ts';
import type { PersonChange } from '../../protocol/notebook.ts';
import { type OriginalOf, operationsFor } from './changes.ts';
import type { DeletedCells } from './deleted-cells.ts';

const MOST_STEPS = 200;

/** An operation that takes a change back, and the metadata that the change left on its cell or notebook. */
type Step = readonly { readonly operation: Operation; readonly metadataLeft: JsonObject }[];

export interface Steps {
  undo: Step[];
  redo: Step[];
}

/** One page's undo and redo in one notebook. What others have changed since stays as it is. */
export class History {
  readonly #document: NotebookDocument;
  readonly #deleted: DeletedCells;
  readonly #pageId: string;
  readonly #steps: Steps;

  constructor(document: NotebookDocument, deleted: DeletedCells, pageId: string, steps: Steps) {
    this.#document = document;
    this.#deleted = deleted;
    this.#pageId = pageId;
    this.#steps = steps;
  }

  change(changes: readonly PersonChange[], originalOf: OriginalOf): void {
    const operations = operationsFor(changes, this.#document, this.#deleted, originalOf);
    if (operations.length === 0) return;
    this.#steps.undo = [...this.#steps.undo, this.#apply(operations)].slice(-MOST_STEPS);
    this.#steps.redo = [];
  }

  /** Returns the cell to select. */
  undo(redo: boolean): string | null {
    const [from, to] = redo ? [this.#steps.redo, this.#steps.undo] : [this.#steps.undo, this.#steps.redo];
    const step = from.pop();
    if (!step) return null;
    const operations = this.#fitToNow(step);
    if (operations.length === 0) return this.undo(redo);
    try {
      to.push(this.#apply(operations));
    } catch (error) {
      if (!(error instanceof SaysoError && error.code === 'STALE_CELL')) throw error;
      throw new SaysoError(error.code, `That can't be ${redo ? 'redone' : 'undone'}: the cell has been edited since.`);
    }
    const targets = operations.flatMap((operation) => targetOf(operation) ?? []);
    const nearest = targets.find((id) => this.#document.find(id)) ?? targets[0];
    return nearest === undefined ? null : (this.#deleted.anchor(nearest) ?? this.#document.cells[0]?.id ?? null);
  }

  #apply(operations: readonly Operation[]): Step {
    const inverse = this.#document.apply(operations, { kind: 'person', pageId: this.#pageId });
    return inverse.map((operation) => ({ operation, metadataLeft: this.#metadataAt(operation) }));
  }

  #metadataAt(operation: Operation): JsonObject {
    const cellId = targetOf(operation);
    return cellId === undefined ? this.#document.metadata : (this.#document.find(cellId)?.metadata ?? {});
  }

  /** Leaves out what no longer applies, and finds a new place for a cell whose neighbour is gone. */
  #fitToNow(step: Step): Operation[] {
    const present = new Set(this.#document.cells.map(({ id }) => id));
    return step.flatMap(({ operation, metadataLeft }): Operation[] => {
      const takeBack = (metadata: JsonObject) => mergeFields(metadataLeft, this.#metadataAt(operation), metadata);
      if (operation.kind === 'metadata') return [{ ...operation, metadata: takeBack(operation.metadata) }];
      const cellId = operation.kind === 'insert' ? operation.cell.id : operation.cellId;
      if (present.has(cellId) === (operation.kind === 'insert')) return [];
      if (operation.kind === 'update') {
        const { fields } = operation;
        return [
          fields.metadata ? { ...operation, fields: { ...fields, metadata: takeBack(fields.metadata) } } : operation,
        ];
      }
      present.delete(cellId);
      if (operation.kind === 'delete') return [operation];
      const after = this.#deleted.anchor(operation.after, (id) => present.has(id));
      present.add(cellId);
      return [{ ...operation, after }];
    });
  }
}
