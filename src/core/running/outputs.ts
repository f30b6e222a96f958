import { sameJson } from '../json.ts';
import type { ExecutionEvent } from '../kernel.ts';
import type { Cell, CellResult } from '../notebook/cell.ts';
import type { NotebookDocument, Transaction } from '../notebook/document.ts';
import type { Output } from '../notebook/output.ts';
import type { Unsubscribe } from '../signal.ts';
import { OutputList } from './output-list.ts';

export type OutputEvent = Exclude<ExecutionEvent, { type: 'input' }>;

/** Takes what one execution of a cell sends. */
export interface Recording {
  add(event: OutputEvent): void;
  /** Writes what is waiting, and returns all that the cell has so far. */
  flush(): CellResult;
}

interface Draft {
  readonly cellId: string;
  readonly outputs: OutputList;
  executionCount: number | null;
  /** What the document was last given. */
  written: readonly Output[];
  hasShown?: boolean;
}

const BATCH_MS = 25;

/** Turns kernels' events into cells' outputs, writes them to the document in batches, and knows them again. */
export class OutputWriter {
  readonly #document: NotebookDocument;
  readonly #drafts = new Map<string, Draft>();
  readonly #dirty = new Set<Draft>();
  /** The cells that have shown a display which can be updated. */
  readonly #showing = new Set<string>();
  /** Those whose cell was not in the notebook when they were last to be written. */
  readonly #undelivered = new Set<Draft>();
  /** By cell id, what its last run has shown. */
  readonly #latest = new Map<string, readonly Output[]>();
  readonly #fromFile = new WeakSet<readonly Output[]>();
  readonly #subscriptions: readonly Unsubscribe[];
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(document: NotebookDocument) {
    this.#document = document;
    this.#subscriptions = [
      document.resultChanged.on((cellId) => this.#latest.set(cellId, document.get(cellId).outputs)),
      document.changed.on((change) => this.#noteChange(change)),
    ];
  }

  /** Where the cell's outputs came from. An undo or a Restore brings back those of an `earlier run`. */
  originOf({ id, outputs }: Cell): 'last run' | 'earlier run' | 'file' {
    if (outputs.length === 0 || showTheSame(outputs, this.#latest.get(id) ?? [])) return 'last run';
    return this.#fromFile.has(outputs) ? 'file' : 'earlier run';
  }

  /** What it gives makes the cell's last run, as of now, count as its last again. */
  remember(cellId: string): () => void {
    const latest = this.#latest.get(cellId) ?? [];
    return () => {
      this.#latest.set(cellId, latest);
      this.#dropDraft(cellId);
    };
  }

  begin(cellId: string): Recording {
    const written = this.#document.find(cellId)?.outputs ?? [];
    const draft: Draft = { cellId, outputs: new OutputList(), executionCount: null, written };
    this.#dropDraft(cellId);
    this.#drafts.set(cellId, draft);
    // The old output goes with the first batch, so a quick cell swaps its output without a flicker.
    this.#touch(draft);
    return {
      add: (event) => {
        // A thread from an earlier run of the cell must not write into the new output.
        if (this.#drafts.get(cellId) === draft) this.#add(draft, event);
      },
      flush: () => {
        this.#flush();
        return { outputs: draft.written, executionCount: draft.executionCount };
      },
    };
  }

  dispose(): void {
    this.#flush();
    this.#drafts.clear();
    for (const unsubscribe of this.#subscriptions) unsubscribe();
  }

  #noteChange({ author, operations }: Transaction): void {
    for (const operation of author.kind === 'disk' ? operations : []) {
      const outputs =
        operation.kind === 'insert' ? operation.cell.outputs : 'fields' in operation && operation.fields.outputs;
      if (outputs) this.#fromFile.add(outputs);
    }
    // The person has undone the delete or the merge of a running cell, and it gets what it missed.
    for (const draft of this.#undelivered) {
      if (!this.#isPresent(draft)) continue;
      this.#undelivered.delete(draft);
      if (author.kind === 'person') this.#writeSoon(draft);
    }
  }

  #dropDraft(cellId: string): void {
    const draft = this.#drafts.get(cellId);
    if (draft) for (const drafts of [this.#dirty, this.#undelivered]) drafts.delete(draft);
    this.#drafts.delete(cellId);
  }

  #isPresent({ cellId }: Draft): boolean {
    return this.#document.find(cellId)?.type === 'code';
  }

  #add(draft: Draft, event: OutputEvent): void {
    if (event.type === 'update') {
      for (const cellId of this.#showing) {
        const showing = this.#drafts.get(cellId);
        if (!showing?.outputs.shows(event.displayId)) continue;
        this.#touch(showing);
        showing.outputs.add(event);
      }
      return;
    }
    if (event.type === 'output' && event.displayId !== undefined && 'data' in event.output) {
      // A display that is shown again is thereby updated wherever it shows already.
      const { displayId, output } = event;
      this.#add(draft, { type: 'update', displayId, data: output.data, metadata: output.metadata });
      this.#showing.add(draft.cellId);
    }
    this.#touch(draft);
    if (event.type === 'count') draft.executionCount = event.executionCount;
    else draft.outputs.add(event);
    // The person is waiting for the first output. Only what follows it is worth gathering.
    if (event.type !== 'output' || draft.hasShown) return;
    draft.hasShown = true;
    this.#flush();
  }

  #touch(draft: Draft): void {
    if (this.#dirty.has(draft)) return;
    const wasCleared = this.#document.find(draft.cellId)?.outputs.length === 0 && draft.written.length > 0;
    if (wasCleared && this.#isPresent(draft)) draft.outputs.items = [];
    this.#writeSoon(draft);
  }

  #writeSoon(draft: Draft): void {
    this.#dirty.add(draft);
    this.#timer ??= setTimeout(() => this.#flush(), BATCH_MS);
  }

  #flush(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    for (const draft of this.#dirty) {
      this.#dirty.delete(draft);
      draft.written = [...draft.outputs.items];
      this.#latest.set(draft.cellId, draft.written);
      if (!this.#isPresent(draft)) this.#undelivered.add(draft);
      this.#document.setResult(draft.cellId, { outputs: draft.written, executionCount: draft.executionCount });
    }
  }
}

/** A result has its run's number, which is no part of what it shows. */
function showTheSame(one: readonly Output[], other: readonly Output[]): boolean {
  const unnumbered = (output: Output) => ({ ...output, execution_count: undefined });
  return sameJson(one, other) || sameJson(one.map(unnumbered), other.map(unnumbered));
}
