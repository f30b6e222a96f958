import { SaysoError } from '../../core/errors.ts';
import type { JsonObject } from '../../core/json.ts';
import type { NotebookDocument } from '../../core/notebook/document.ts';
import { mergeFields } from '../../core/notebook/merge.ts';
import { type Operation, targetOf } from '../../core/notebook/operations.ts';
import type { PersonChange } from '../../protocol/notebook.ts';
import { type OriginalOf, operationsFor } from './changes.ts';
import type { DeletedCells } from './deleted-cells.ts';

const MOST_STEPS = 200;

/** The operations that take a change back, each with what the change left in its cell or notebook. */
type Step = readonly {
  readonly operation: Operation;
  readonly metadataLeft: JsonObject;
  readonly sourceLeft: string | undefined;
}[];

export interface Steps {
  undo: Step[];
  redo: Step[];
}

/** One page's undo and redo in one notebook. What has been typed since, or changed by others, stays as it is. */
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
    this.#steps.redo = this.#steps.redo.filter(bringsContentBack).slice(-MOST_STEPS);
  }

  /** Returns the cell to select. */
  undo(redo: boolean): string | null {
    const [from, to] = redo ? [this.#steps.redo, this.#steps.undo] : [this.#steps.undo, this.#steps.redo];
    const step = from.pop();
    if (!step) return null;
    const operations = this.#fitToNow(step);
    if (operations.length === 0) return this.undo(redo);
    if (this.#losesText(step)) {
      const refusal = `That can't be ${redo ? 'redone' : 'undone'}: the cell has been edited since, so it stays as it is.`;
      throw new SaysoError('STALE_CELL', refusal);
    }
    to.push(this.#apply(operations));
    const targets = operations.flatMap((operation) => targetOf(operation) ?? []);
    const nearest = targets.find((id) => this.#document.find(id)) ?? targets[0];
    return nearest === undefined ? null : (this.#deleted.anchor(nearest) ?? this.#document.cells[0]?.id ?? null);
  }

  #apply(operations: readonly Operation[]): Step {
    const inverse = this.#document.apply(operations, { kind: 'person', pageId: this.#pageId });
    return inverse.map((operation) => ({
      operation,
      metadataLeft: this.#metadataAt(operation),
      sourceLeft: this.#sourceAt(operation),
    }));
  }

  /** Whether the step would remove or rewrite text that came after it. */
  #losesText(step: Step): boolean {
    return step.some(({ operation, sourceLeft }) => {
      const source = this.#sourceAt(operation);
      if (source === undefined || source === sourceLeft) return false;
      if (operation.kind === 'delete') return source.trim() !== '';
      return operation.kind === 'update' && operation.fields.source !== undefined;
    });
  }

  #sourceAt(operation: Operation): string | undefined {
    return this.#document.find(targetOf(operation) ?? '')?.source;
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

/** Such a step may hold the only copy of what an undo removed, so it outlasts later changes. */
function bringsContentBack(step: Step): boolean {
  return step.some(({ operation }) => {
    if (operation.kind === 'insert') return operation.cell.source !== '';
    if (operation.kind !== 'update') return false;
    const { source, attachments, outputs = [] } = operation.fields;
    return source !== undefined || attachments !== undefined || outputs.length > 0;
  });
}
