import { cellNotFound } from '../errors.ts';
import type { Cell } from '../notebook/cell.ts';
import type { Facts } from './analysis/facts.ts';
import { type Above, ANY_NAME, type CellRun, isName, isSetting, type Key, type Supply } from './history.ts';
import { placeCell, type Step } from './step.ts';

/** A notebook and what its cells did in the kernel, at one moment. */
export interface Snapshot {
  readonly cells: readonly Cell[];
  readonly runs: ReadonlyMap<string, CellRun>;
  readonly named: ReadonlySet<string>;
}

/** The supplies of one key, from the top down, and the index of the cell that gave each. */
interface Chain {
  readonly supplies: Supply[];
  readonly indexes: number[];
}

/** A step, with all that it was worked out from. It holds for as long as those chains end as they did. */
interface Placed {
  readonly step: Step;
  readonly consulted: readonly Chain[];
  readonly found: readonly (Supply | undefined)[];
  /** It rests on more than its chains show. */
  readonly fleeting: boolean;
  /** The chain of each of its outputs. */
  readonly extended: readonly Chain[];
  index: number;
}

function positionAbove({ indexes }: Chain, index: number): number {
  let position = indexes.length - 1;
  while (position >= 0 && (indexes[position] ?? 0) >= index) position--;
  return position;
}

function lastOf({ supplies }: Chain): Supply | undefined {
  return supplies.length === 0 ? undefined : supplies[supplies.length - 1];
}

/**
 * A snapshot as a run from the top would go through it. Cells are placed only when asked for. A new snapshot keeps the
 * steps above its first difference, and each step below that whose inputs the difference doesn't reach.
 */
export class Flow {
  readonly #factsOf: (cell: Cell) => Facts;
  #snapshot: Snapshot = { cells: [], runs: new Map(), named: new Set() };
  /** By the index of the cell. */
  readonly #placed: (Placed | undefined)[] = [];
  readonly #latest = new Map<string, Placed>();
  readonly #chains = new Map<Key, Chain>();
  readonly #wildcards = this.#chainOf(ANY_NAME);
  readonly #settingsWithCode = new Set<Key>();
  // What the cell that is being placed has looked up so far.
  #consulted: Chain[] = [];
  #fleeting = false;
  readonly #frontier = this.above(2 ** 30);

  constructor(factsOf: (cell: Cell) => Facts) {
    this.#factsOf = factsOf;
  }

  get cells(): readonly Cell[] {
    return this.#snapshot.cells;
  }

  show(snapshot: Snapshot): void {
    this.#snapshot = snapshot;
    const first = this.#placed.findIndex((placed, index) => {
      const cell = snapshot.cells[index];
      return cell?.type === 'code' ? !placed || !this.#isOf(placed.step, cell) : placed !== undefined || !cell;
    });
    while (first >= 0 && this.#placed.length > first) {
      for (const { supplies, indexes } of this.#placed.pop()?.extended ?? []) {
        supplies.pop();
        indexes.pop();
      }
    }
  }

  /** Nothing for a cell that isn't code. */
  at(index: number): Step | undefined {
    const { cells } = this.#snapshot;
    for (let next = this.#placed.length; next <= index && next < cells.length; next++) {
      const cell = cells[next];
      this.#placed.push(cell?.type === 'code' ? this.#place(cell, next) : undefined);
    }
    return this.#placed[index]?.step;
  }

  /** Only for a cell that has been placed, as each one has that supplies another. */
  indexOf(cellId: string): number {
    return this.#latest.get(cellId)?.index ?? -1;
  }

  cellOf({ cellId }: Step): Cell {
    const cell = this.cells[this.indexOf(cellId)];
    if (!cell) throw cellNotFound(cellId);
    return cell;
  }

  /** The cells above `index` must have been placed. */
  above(index: number): Above {
    const get = (key: Key) => {
      const chain = this.#chainOf(key);
      const position = positionAbove(chain, index);
      this.#consulted.push(chain);
      return position < 0 ? undefined : chain.supplies[position];
    };
    const writerIndex = (chain: Chain) => chain.indexes[positionAbove(chain, index)] ?? -1;
    return {
      get,
      shadowing: (name) => {
        if (this.#wildcards.indexes.length === 0) return undefined;
        this.#fleeting = true;
        return writerIndex(this.#wildcards) > writerIndex(this.#chainOf(name)) ? get(ANY_NAME) : undefined;
      },
      settingsWithCode: () => [...this.#settingsWithCode].filter((key) => get(key)?.write.keys.length),
      names: () => {
        this.#fleeting = true;
        return [...this.#chains.keys()].filter((key) => isName(key) && get(key));
      },
    };
  }

  #chainOf(key: Key): Chain {
    let chain = this.#chains.get(key);
    if (!chain) {
      chain = { supplies: [], indexes: [] };
      this.#chains.set(key, chain);
    }
    return chain;
  }

  #isOf(step: Step, { id, source }: Cell): boolean {
    const { runs, named } = this.#snapshot;
    return (
      id === step.cellId && source === step.facts.source && runs.get(id) === step.run && named.has(id) === step.named
    );
  }

  #stillHolds({ step, consulted, found, fleeting }: Placed, cell: Cell): boolean {
    if (fleeting || this.#wildcards.indexes.length > 0 || !this.#isOf(step, cell)) return false;
    // A cell that has yet to run goes by the code in settings, of which there may be more by now.
    if (!step.current && this.#settingsWithCode.size > 0) return false;
    return consulted.every((chain, at) => lastOf(chain) === found[at]);
  }

  #place(cell: Cell, index: number): Placed {
    const latest = this.#latest.get(cell.id);
    const placed = latest && this.#stillHolds(latest, cell) ? latest : this.#workOut(cell);
    placed.index = index;
    placed.step.outputs.forEach((supply, at) => {
      placed.extended[at]?.supplies.push(supply);
      placed.extended[at]?.indexes.push(index);
    });
    return placed;
  }

  #workOut(cell: Cell): Placed {
    const { runs, named } = this.#snapshot;
    const run = runs.get(cell.id);
    const facts = run?.facts.source === cell.source ? run.facts : this.#factsOf(cell);
    const consulted: Chain[] = [];
    this.#consulted = consulted;
    this.#fleeting = false;
    const step = placeCell({ cellId: cell.id, facts, run, named: named.has(cell.id) }, this.#frontier);
    this.#consulted = [];
    const extended = step.outputs.map(({ key, write }) => {
      if (isSetting(key) && write.keys.length > 0) this.#settingsWithCode.add(key);
      return this.#chainOf(key);
    });
    const placed = { step, consulted, found: consulted.map(lastOf), fleeting: this.#fleeting, extended, index: -1 };
    this.#latest.set(cell.id, placed);
    return placed;
  }
}
