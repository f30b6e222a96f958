import type { Cell } from '../notebook/cell.ts';
import type { NotebookDocument } from '../notebook/document.ts';
import { analyse } from './analysis/analyse.ts';
import type { Facts } from './analysis/facts.ts';
import type { Parse } from './analysis/syntax.ts';

const SLICE_MS = 4;

/** Each cell's facts, worked out once for each source. */
export class Analyses {
  readonly #parse: Parse;
  readonly #document: NotebookDocument;
  /** By cell id: the latest, and the one before, as a card may be drawn for a source that the cell doesn't have yet. */
  readonly #known = new Map<string, { latest: Facts; earlier: Facts | undefined }>();
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(parse: Parse, document: NotebookDocument) {
    this.#parse = parse;
    this.#document = document;
  }

  of({ id, source }: Cell): Facts {
    const known = this.#known.get(id);
    if (known?.latest.source === source) return known.latest;
    const latest = known?.earlier?.source === source ? known.earlier : analyse(source, this.#parse);
    this.#known.set(id, { latest, earlier: known?.latest });
    return latest;
  }

  /** Works through the notebook in idle moments, so that the first plan doesn't have to. */
  prepare(from = 0): void {
    this.dispose();
    this.#timer = setTimeout(() => {
      const { cells } = this.#document;
      const end = performance.now() + SLICE_MS;
      for (let index = from; index < cells.length; index++) {
        if (performance.now() > end) return this.prepare(index);
        const cell = cells[index];
        if (cell?.type === 'code') this.of(cell);
      }
    });
  }

  dispose(): void {
    clearTimeout(this.#timer);
  }
}
