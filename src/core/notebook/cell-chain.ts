import { cellNotFound } from '../errors.ts';
import type { Cell } from './cell.ts';

/** The place that is above the first cell and below the last. */
const END = 0;
/** A keystroke looks for one cell, and that is quicker than to index them all. */
const SEARCHES_BEFORE_INDEX = 8;

/** Cells as a linked list, so that finding, adding or taking one costs the same however many there are. */
export class CellChain {
  readonly #cells: (Cell | undefined)[];
  readonly #below: number[];
  readonly #above: number[];
  #places: Map<string, number> | undefined;
  #searches = 0;

  constructor(cells: readonly Cell[]) {
    this.#cells = [undefined, ...cells];
    this.#below = this.#cells.map((_, place) => (place === cells.length ? END : place + 1));
    this.#above = this.#cells.map((_, place) => (place === END ? cells.length : place - 1));
  }

  find(cellId: string): Cell | undefined {
    return this.#cells[this.#search(cellId)];
  }

  get(cellId: string): Cell {
    return this.#cells[this.#placeOf(cellId)] as Cell;
  }

  /** The id of the cell above this one, or with no `cellId` of the last cell. Null is the top. */
  above(cellId?: string): string | null {
    const place = cellId === undefined ? END : this.#placeOf(cellId);
    return this.#cells[this.#above[place] ?? END]?.id ?? null;
  }

  /** Puts the cell in the place of the one with its id. */
  replace(cell: Cell): Cell {
    this.#cells[this.#placeOf(cell.id)] = cell;
    return cell;
  }

  put(cell: Cell, after: string | null): Cell {
    const above = after === null ? END : this.#placeOf(after);
    const place = this.#cells.push(cell) - 1;
    this.#places?.set(cell.id, place);
    this.#link(place, this.#below[above] ?? END);
    this.#link(above, place);
    return cell;
  }

  take(cellId: string): void {
    const place = this.#placeOf(cellId);
    this.#link(this.#above[place] ?? END, this.#below[place] ?? END);
    this.#cells[place] = undefined;
    this.#places?.delete(cellId);
  }

  toArray(): Cell[] {
    const cells: Cell[] = [];
    for (let place = this.#below[END]; place; place = this.#below[place]) cells.push(this.#cells[place] as Cell);
    return cells;
  }

  #link(above: number, below: number): void {
    this.#below[above] = below;
    this.#above[below] = above;
  }

  #placeOf(cellId: string): number {
    const place = this.#search(cellId);
    if (place === -1) throw cellNotFound(cellId);
    return place;
  }

  #search(cellId: string): number {
    if (this.#searches++ < SEARCHES_BEFORE_INDEX) return this.#cells.findIndex((cell) => cell?.id === cellId);
    this.#places ??= new Map(this.#cells.flatMap((cell, place) => (cell ? [[cell.id, place]] : [])));
    return this.#places.get(cellId) ?? -1;
  }
}
