import { SaysoError } from '../../core/errors.ts';
import type { Change } from '../../core/notebook/change.ts';
import type { NotebookDocument } from '../../core/notebook/document.ts';
import { inverseOf } from '../../core/notebook/undo.ts';

const MOST_CHANGES = 200;

/** One page's undo and redo in one notebook. What has been typed since, or changed by others, stays as it is. */
export class UndoStack {
  #done: Change[] = [];
  #undone: Change[] = [];

  push(change: Change): void {
    this.#done = [...this.#done, change].slice(-MOST_CHANGES);
    this.#undone = this.#undone.filter(tookContentAway).slice(-MOST_CHANGES);
  }

  /** Returns what it did. A change of which nothing is left to take back is passed over. */
  undo(document: NotebookDocument, redo: boolean): Change | undefined {
    const [from, to] = redo ? [this.#undone, this.#done] : [this.#done, this.#undone];
    const last = from.pop();
    if (!last) return undefined;
    const operations = inverseOf(last, document.notebook);
    if (operations.length === 0) return this.undo(document, redo);
    if (wouldLoseText(last, document)) {
      const refusal = `That can't be ${redo ? 'redone' : 'undone'}: the cell has been edited since, so it stays as it is.`;
      throw new SaysoError('STALE_CELL', refusal);
    }
    const { change } = document.apply(operations, { kind: 'person' });
    to.push(change);
    return change;
  }
}

/** Whether to take the change back would remove or rewrite text that came after it. */
function wouldLoseText({ cells }: Change, document: NotebookDocument): boolean {
  return cells.some(({ cellId, before, after }) => {
    const source = document.find(cellId)?.source;
    if (source === undefined || !after || source === after.source) return false;
    return before ? before.source !== after.source : source.trim() !== '';
  });
}

/** Such an undo may hold the only copy of what it removed, so its redo outlasts later changes. */
function tookContentAway({ cells }: Change): boolean {
  return cells.some(({ before, after }) => {
    if (!before) return false;
    if (!after) return before.source !== '';
    const hadAttachments = before.attachments !== undefined && before.attachments !== after.attachments;
    return before.source !== after.source || hadAttachments || before.outputs.length > 0;
  });
}
