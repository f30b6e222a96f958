import { z } from 'zod';
import type { NotebookDocument } from '../notebook/document.ts';
import type { NotebookRecord } from '../record/notebook-record.ts';
import type { Baseline } from './evidence.ts';
import { profile } from './profile.ts';

/** In characters. A cell with more to its tables is compared afresh after a restart of Sayso. */
const MAX_STORED = 50_000;
const STORE_MS = 1000;

export const storedBaselines = z.object({
  cells: z.record(z.string(), z.object({ sourceHash: z.string(), tables: z.array(z.tuple([z.string(), profile])) })),
});

/** For each cell, its values as its last good run left them. Those of tables outlast a restart of Sayso. */
export class Baselines {
  readonly #document: NotebookDocument;
  readonly #record: NotebookRecord | undefined;
  readonly #known = new Map<string, Baseline | undefined>();
  readonly #unstored = new Set<string>();
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(document: NotebookDocument, record?: NotebookRecord) {
    this.#document = document;
    this.#record = record;
  }

  of(cellId: string): Baseline | undefined {
    if (this.#known.has(cellId)) return this.#known.get(cellId);
    const stored = this.#storedFor(cellId);
    return stored && { sourceHash: stored.sourceHash, profiles: new Map(stored.tables) };
  }

  set(cellId: string, baseline: Baseline | undefined): void {
    this.#known.set(cellId, baseline);
    this.#unstored.add(cellId);
    this.#timer ??= setTimeout(() => this.store(), STORE_MS);
  }

  store(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (!this.#record || this.#unstored.size === 0) return;
    const gone = Object.keys(this.#record.get('values')?.cells ?? {}).filter((id) => !this.#document.find(id));
    const patches = [...this.#unstored, ...gone].flatMap((cellId) => {
      const { sourceHash, profiles = [] } = (this.#document.find(cellId) && this.of(cellId)) || {};
      const tables = [...profiles].filter(([, { kind }]) => kind === 'table');
      const isKept = tables.length > 0 && JSON.stringify(tables).length <= MAX_STORED;
      return isKept || this.#storedFor(cellId) ? [[cellId, isKept ? { sourceHash, tables } : null] as const] : [];
    });
    this.#unstored.clear();
    if (patches.length === 0) return;
    this.#record.update('values', { cells: Object.fromEntries(patches) });
    this.#record.flush();
  }

  #storedFor(cellId: string): z.infer<typeof storedBaselines>['cells'][string] | undefined {
    const cells = this.#record?.get('values')?.cells;
    return cells && Object.hasOwn(cells, cellId) ? cells[cellId] : undefined;
  }
}
