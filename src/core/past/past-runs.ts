import { fieldOf, type JsonObject, objectOrEmpty, patchBetween, sameJson } from '../json.ts';
import type { UnseenRuns } from '../kernel.ts';
import type { Cell } from '../notebook/cell.ts';
import type { NotebookDocument } from '../notebook/document.ts';
import type { NotebookRecord } from '../record/notebook-record.ts';
import type { SeenEffect } from '../running/types.ts';
import { Signal } from '../signal.ts';
import { hashSource } from '../text.ts';
import { hashOfShown } from './shown.ts';
import type { LastRun, PastCell, Sighting } from './stored.ts';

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
  /** The cells whose last runs are only presumed, each with the time up to which its files count as those that it read. */
  readonly #presumed = new Map<string, number>();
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
    const presumed = this.#presumedLike(cellId, last);
    this.#presumed.delete(cellId);
    this.#set(cellId, { last: presumed ? { ...last, version: presumed.version, since: presumed.since } : last });
  }

  /** Takes the outputs of runs that no one saw for those of a run from the top, so that later changes mark them. */
  presume({ cells, savedAt }: UnseenRuns, writersOf: (cellId: string) => readonly string[]): void {
    const kernel = this.lastRuns.reduce((most, [, last]) => Math.max(most, last.kernel), 0);
    for (const cell of cells) {
      const { id, executionCount } = cell;
      if (executionCount === null || this.#document.find(id)?.executionCount !== executionCount) continue;
      const [earlier, shown] = [this.lastRunOf(id), hashOfShown(cell)];
      if (executionCount === earlier?.executionCount && shown === (earlier.shown ?? shown)) continue;
      const sourceHash = hashSource(cell.source);
      const version = earlier?.sourceHash === sourceHash ? earlier.version : (earlier?.version ?? 0) + 1;
      const from: LastRun['from'] = writersOf(id).map((writer) => [writer, this.lastRunOf(writer)?.version ?? 0]);
      const last = { sourceHash, executionCount, shown, version, kernel, since: 0, from, read: [], written: [] };
      this.#set(id, { last });
      this.#presumed.set(id, savedAt);
    }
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

  /** The presumed run that this one only repeats, if any. */
  #presumedLike(cellId: string, last: LastRun): LastRun | undefined {
    const [presumed, savedAt] = [this.lastRunOf(cellId), this.#presumed.get(cellId)];
    if (!presumed || savedAt === undefined || presumed.sourceHash !== last.sourceHash) return undefined;
    const isAsItWas = (read: Sighting) =>
      read.kind === 'path' || (read.kind === 'file' && Math.floor(read.changed) <= savedAt);
    const hasSameWriters = sameJson(Object.fromEntries(presumed.from), Object.fromEntries(last.from));
    return hasSameWriters && last.read.every(isAsItWas) ? presumed : undefined;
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
