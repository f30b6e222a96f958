import type { ExecutionEvent } from '../kernel.ts';
import type { CellResult, NotebookDocument } from '../notebook/document.ts';
import type { Output } from '../notebook/output.ts';
import { writeStream } from './stream.ts';

export type OutputEvent = Exclude<ExecutionEvent, { type: 'input' }>;

/** Takes what one execution of a cell sends. */
export interface Recording {
  add(event: OutputEvent): void;
  /** Writes what is waiting, and returns all that the cell has so far. */
  flush(): CellResult;
}

interface Draft {
  readonly cellId: string;
  outputs: Output[];
  executionCount: number | null;
  /** What the document was last given. If it holds something else, someone cleared the cell. */
  written: readonly Output[];
  clearsAtNext: boolean;
}

const BATCH_MS = 25;

/** Turns kernels' events into cells' outputs, and writes them to the document in batches. */
export class OutputWriter {
  readonly #document: NotebookDocument;
  readonly #drafts = new Map<string, Draft>();
  readonly #dirty = new Set<Draft>();
  readonly #displayIds = new WeakMap<Output, string>();
  readonly #showing = new Map<string, Set<string>>();
  readonly #cursors = new WeakMap<Output, number>();
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(document: NotebookDocument) {
    this.#document = document;
  }

  begin(cellId: string): Recording {
    const written = this.#document.find(cellId)?.outputs ?? [];
    const draft: Draft = { cellId, outputs: [], executionCount: null, written, clearsAtNext: false };
    const earlier = this.#drafts.get(cellId);
    if (earlier) this.#dirty.delete(earlier);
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
  }

  #add(draft: Draft, event: OutputEvent): void {
    if (event.type === 'update') {
      this.#update(event.displayId, event);
      return;
    }
    this.#touch(draft);
    if (event.type === 'count') {
      draft.executionCount = event.executionCount;
    } else if (event.type === 'clear') {
      draft.clearsAtNext = event.wait;
      if (!event.wait) draft.outputs = [];
    } else {
      if (draft.clearsAtNext) draft.outputs = [];
      draft.clearsAtNext = false;
      this.#append(draft, event.output, event.displayId);
    }
  }

  #append(draft: Draft, output: Output, displayId: string | undefined): void {
    if (output.output_type === 'stream') {
      const last = draft.outputs.at(-1);
      const continues = last?.output_type === 'stream' && last.name === output.name;
      const before = continues ? { text: last.text, back: this.#cursors.get(last) ?? 0 } : { text: '', back: 0 };
      const { text, back } = writeStream(before, output.text);
      const merged = { ...output, text };
      if (back > 0) this.#cursors.set(merged, back);
      draft.outputs[draft.outputs.length - (continues ? 1 : 0)] = merged;
      return;
    }
    if (displayId !== undefined && 'data' in output) {
      this.#update(displayId, output);
      this.#displayIds.set(output, displayId);
      this.#showing.set(displayId, (this.#showing.get(displayId) ?? new Set<string>()).add(draft.cellId));
    }
    draft.outputs.push(output);
  }

  #update(displayId: string, { data, metadata }: Pick<Extract<Output, { data: unknown }>, 'data' | 'metadata'>): void {
    for (const cellId of this.#showing.get(displayId) ?? []) {
      const draft = this.#drafts.get(cellId);
      if (!draft) continue;
      this.#touch(draft);
      draft.outputs = draft.outputs.map((output) => {
        if (this.#displayIds.get(output) !== displayId) return output;
        const updated = { ...output, data, metadata };
        this.#displayIds.set(updated, displayId);
        return updated;
      });
    }
  }

  #touch(draft: Draft): void {
    if (this.#dirty.has(draft)) return;
    const cell = this.#document.find(draft.cellId);
    if (cell && cell.outputs !== draft.written) draft.outputs = [...cell.outputs];
    this.#dirty.add(draft);
    this.#timer ??= setTimeout(() => this.#flush(), BATCH_MS);
  }

  #flush(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    for (const draft of this.#dirty) {
      this.#dirty.delete(draft);
      draft.written = [...draft.outputs];
      this.#document.setResult(draft.cellId, { outputs: draft.written, executionCount: draft.executionCount });
    }
  }
}
