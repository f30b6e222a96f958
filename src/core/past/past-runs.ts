import { fieldOf, type JsonObject, objectOrEmpty, patchBetween } from '../json.ts';
import type { Cell } from '../notebook/cell.ts';
import type { NotebookDocument } from '../notebook/document.ts';
import type { NotebookRecord } from '../record/notebook-record.ts';
import type { SeenEffect } from '../running/types.ts';
import { Signal } from '../signal.ts';
import { hashSource } from '../text.ts';
import type { LastRun, PastCell } from './stored.ts';

const MAX_EFFECTS = 20;
const NO_EFFECTS: readonly SeenEffect[] = [];
/** So many cells that have gone are remembered, as an undo or a checkout can bring them back. */
const MAX_GONE = 200;

/** What outlasts a restart: how long each cell took, what it did outside, and what its output was made from. */
export class PastRuns {
  readonly cellRan = new Signal();
  /** The notebook's folder, as the last kernel named it. */
  folder: string | undefined;
  readonly #document: NotebookDocument;
  readonly #record: NotebookRecord | undefined;
  readonly #unstored = new Set<string>();
  #loaded: Map<string, PastCell> | undefined;

  constructor(document: NotebookDocument, record?: NotebookRecord) {
    this.#document = document;
    this.#record = record;
  }

  /** The record is read when it is first needed. */
  get isLoaded(): boolean {
    return this.#loaded !== undefined;
  }

  get lastRuns(): (readonly [string, LastRun])[] {
    return [...this.#cells].flatMap(([cellId, { last }]) => (last ? [[cellId, last] as const] : []));
  }

  lastMs(cellId: string): number | undefined {
    return this.#cells.get(cellId)?.ms;
  }

  effectsOf(cellId: string): readonly SeenEffect[] {
    return this.#cells.get(cellId)?.did?.effects ?? NO_EFFECTS;
  }

  lastRunOf(cellId: string): LastRun | undefined {
    return this.#cells.get(cellId)?.last;
  }

  /** A cell that fails at once is no cheaper for that. */
  noteDuration(cellId: string, ms: number, succeeded: boolean): void {
    this.#set(cellId, { ms: succeeded ? ms : Math.max(ms, this.lastMs(cellId) ?? 0) });
  }

  /** Code that had an effect once may have it again, so only an edit that runs through without it is let off. */
  noteEffects({ id, source }: Cell, effects: readonly SeenEffect[] | undefined, succeeded: boolean): void {
    const known = this.#cells.get(id)?.did;
    if (effects?.length)
      this.#set(id, { did: { effects: effects.slice(0, MAX_EFFECTS), sourceHash: hashSource(source) } });
    else if (effects && succeeded && known && known.sourceHash !== hashSource(source))
      this.#set(id, { did: undefined });
    this.cellRan.emit();
  }

  /** What it gives puts back what the cell is known to cost as of now, for when the code that came since is undone. */
  remember(cellId: string): () => void {
    const { ms, did } = this.#cells.get(cellId) ?? {};
    return () => {
      const seen = this.#cells.get(cellId)?.did;
      const isOfThisCode = seen?.sourceHash === hashSource(this.#document.find(cellId)?.source ?? '');
      this.#set(cellId, { ms, did: isOfThisCode ? seen : did });
    };
  }

  noteLastRun(cellId: string, last: LastRun): void {
    this.#set(cellId, { last });
  }

  /** Writes what has changed, all at once. */
  store(): void {
    if (!this.#record || this.#unstored.size === 0) return;
    const stored = objectOrEmpty(this.#record.get('runs')?.cells);
    const patches = [...this.#unstored].map((cellId) => {
      const now = this.#cells.get(cellId);
      return [cellId, now ? patchBetween(objectOrEmpty(fieldOf(stored, cellId)), now as JsonObject) : null];
    });
    this.#unstored.clear();
    this.#record.update('runs', { folder: this.folder, cells: Object.fromEntries(patches) });
    this.#record.flush();
  }

  #set(cellId: string, part: PastCell): void {
    this.#cells.set(cellId, { ...this.#cells.get(cellId), ...part });
    this.#unstored.add(cellId);
  }

  get #cells(): Map<string, PastCell> {
    this.#loaded ??= this.#load();
    return this.#loaded;
  }

  #load(): Map<string, PastCell> {
    const stored = this.#record?.get('runs');
    this.folder ??= stored?.folder;
    const cells = new Map(Object.entries(stored?.cells ?? {}));
    for (const cellId of [...cells.keys()].filter((id) => !this.#document.find(id)).slice(0, -MAX_GONE)) {
      cells.delete(cellId);
      this.#unstored.add(cellId);
    }
    return cells;
  }
}
