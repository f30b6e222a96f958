import type { NotebookPatch, ResultView } from '../../protocol/notebook.ts';

type Changes = Omit<NotebookPatch, 'path'>;

const SLICE = 400;
const SLICE_MS = 30;

/** Outputs are most of a notebook's bytes. Those far from the view follow the rest, in slices that don't stall the page. */
export class LateResults {
  readonly #send: (changes: Changes) => void;
  readonly #late = new Map<string, () => ResultView>();
  #timer: NodeJS.Timeout | undefined;

  constructor(send: (changes: Changes) => void) {
    this.#send = send;
  }

  /** Has a cell's result follow later. It is only worked out when its turn comes. */
  putOff(cellId: string, result: () => ResultView): void {
    this.#late.set(cellId, result);
    this.#timer ??= setTimeout(() => this.#sendSlice(), SLICE_MS);
  }

  /** A new result builds on the cell's last, which therefore goes first. */
  send(changes: Changes): void {
    this.#sendLate(Object.keys(changes.results ?? {}));
    this.#send(changes);
  }

  stop(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#late.clear();
  }

  #sendSlice(): void {
    this.#sendLate([...this.#late.keys()].slice(0, SLICE));
    if (this.#late.size > 0) this.#timer?.refresh();
  }

  #sendLate(cellIds: readonly string[]): void {
    const due = cellIds.flatMap((id) => {
      const result = this.#late.get(id)?.();
      return result ? [[id, result] as const] : [];
    });
    for (const [id] of due) this.#late.delete(id);
    if (due.length > 0) this.#send({ results: Object.fromEntries(due) });
  }
}
