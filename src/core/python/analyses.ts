import type { Cell } from '../notebook/cell.ts';
import type { NotebookDocument } from '../notebook/document.ts';
import { analyse } from './analysis/analyse.ts';
import type { Facts } from './analysis/facts.ts';
import type { Parse } from './analysis/syntax.ts';

const SLICE_MS = 4;
/** To work through more cells than this would take the processor from the page that is drawing the first of them. */
const MANY_CELLS = 300;
const FIRST_VIEW_MS = 500;

/** Each cell's facts, worked out once for each source. */
export class Analyses {
  prepared = Promise.resolve();
  readonly #parse: Parse;
  readonly #document: NotebookDocument;
  /** By cell id: the latest, and the one before, as a card may be drawn for a source that the cell doesn't have yet. */
  readonly #known = new Map<string, { latest: Facts; earlier: Facts | undefined }>();
  #round = 0;

  constructor(parse: Parse, document: NotebookDocument) {
    this.#parse = parse;
    this.#document = document;
  }

  of({ id, source }: Pick<Cell, 'id' | 'source'>): Facts {
    const known = this.#known.get(id);
    if (known?.latest.source === source) return known.latest;
    const latest = known?.earlier?.source === source ? known.earlier : analyse(source, this.#parse);
    this.#known.set(id, { latest, earlier: known?.latest });
    return latest;
  }

  /** Works through the notebook in idle moments, so that the first plan doesn't have to. */
  prepare(): void {
    this.prepared = this.#workThrough(++this.#round);
  }

  dispose(): void {
    this.#round++;
  }

  async #workThrough(round: number): Promise<void> {
    const hasJustOpened = round === 1 && this.#document.cells.length > MANY_CELLS;
    if (hasJustOpened) await new Promise<void>((resolve) => setTimeout(resolve, FIRST_VIEW_MS));
    for (let index = 0, end = 0; index < this.#document.cells.length && round === this.#round; index++) {
      if (performance.now() > end) {
        await new Promise<void>((resolve) => setTimeout(resolve));
        end = performance.now() + SLICE_MS;
      }
      const cell = this.#document.cells[index];
      if (cell?.type === 'code') this.of(cell);
    }
  }
}
