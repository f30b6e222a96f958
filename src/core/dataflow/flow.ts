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

/**
 * A snapshot as a run from the top would go through it. Cells are placed only when asked for, and a new snapshot keeps
 * the places above its first difference.
 */
export class Flow {
  readonly #factsOf: (cell: Cell) => Facts;
  #snapshot: Snapshot = { cells: [], runs: new Map(), named: new Set() };
  /** By the index of the cell. */
  readonly #steps: (Step | undefined)[] = [];
  readonly #indexes = new Map<string, number>();
  readonly #chains = new Map<Key, Chain>();
  readonly #settingsWithCode = new Set<Key>();
  readonly #frontier = this.above(Number.POSITIVE_INFINITY);

  constructor(factsOf: (cell: Cell) => Facts) {
    this.#factsOf = factsOf;
  }

  get cells(): readonly Cell[] {
    return this.#snapshot.cells;
  }

  show(snapshot: Snapshot): void {
    const { cells, runs, named } = snapshot;
    const first = this.#steps.findIndex((step, index) => {
      const cell = cells[index];
      if (!step || cell?.type !== 'code') return !cell || step !== undefined || cell.type === 'code';
      const { id, source } = cell;
      return (
        id !== step.cellId || source !== step.facts.source || runs.get(id) !== step.run || named.has(id) !== step.named
      );
    });
    this.#snapshot = snapshot;
    while (first >= 0 && this.#steps.length > first) {
      for (const { key } of this.#steps.pop()?.outputs ?? []) {
        const chain = this.#chains.get(key);
        chain?.supplies.pop();
        chain?.indexes.pop();
      }
    }
  }

  /** Nothing for a cell that isn't code. */
  at(index: number): Step | undefined {
    const { cells } = this.#snapshot;
    for (let next = this.#steps.length; next <= index && next < cells.length; next++) {
      const cell = cells[next];
      this.#steps.push(cell?.type === 'code' ? this.#place(cell, next) : undefined);
    }
    return this.#steps[index];
  }

  /** Only for a cell that has been placed, as each one has that supplies another. */
  indexOf(cellId: string): number {
    return this.#indexes.get(cellId) ?? -1;
  }

  cellOf({ cellId }: Step): Cell {
    const cell = this.cells[this.indexOf(cellId)];
    if (!cell) throw cellNotFound(cellId);
    return cell;
  }

  /** The cells above `index` must have been placed. */
  above(index: number): Above {
    const position = (chain: Chain | undefined): number => {
      let at = (chain?.indexes.length ?? 0) - 1;
      while (at >= 0 && (chain?.indexes[at] ?? 0) >= index) at--;
      return at;
    };
    const get = (key: Key) => {
      const chain = this.#chains.get(key);
      const at = position(chain);
      return at < 0 ? undefined : chain?.supplies[at];
    };
    const writerIndex = (key: Key) => {
      const chain = this.#chains.get(key);
      const at = position(chain);
      return at < 0 ? -1 : (chain?.indexes[at] ?? -1);
    };
    return {
      get,
      shadowing: (name) => {
        const wildcard = writerIndex(ANY_NAME);
        return wildcard >= 0 && wildcard > writerIndex(name) ? get(ANY_NAME) : undefined;
      },
      settingsWithCode: () => [...this.#settingsWithCode].filter((key) => get(key)?.write.keys.length),
      names: () => [...this.#chains.keys()].filter((key) => isName(key) && get(key)),
    };
  }

  #place(cell: Cell, index: number): Step {
    const { runs, named } = this.#snapshot;
    const run = runs.get(cell.id);
    const facts = run?.facts.source === cell.source ? run.facts : this.#factsOf(cell);
    const step = placeCell({ cellId: cell.id, facts, run, named: named.has(cell.id) }, this.#frontier);
    this.#indexes.set(cell.id, index);
    for (const supply of step.outputs) {
      if (supply.write.keys.length > 0 && isSetting(supply.key)) this.#settingsWithCode.add(supply.key);
      const chain = this.#chains.get(supply.key);
      if (chain) {
        chain.supplies.push(supply);
        chain.indexes.push(index);
      } else {
        this.#chains.set(supply.key, { supplies: [supply], indexes: [index] });
      }
    }
    return step;
  }
}
