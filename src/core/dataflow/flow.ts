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

/** The supplies of one key, from the lowest cell upward. */
interface Chain {
  last: Link | undefined;
}

interface Link {
  readonly chain: Chain;
  readonly supply: Supply;
  /** Of the cell that gave it. */
  index: number;
  previous: Link | undefined;
}

/** A step, with all that it was worked out from. It holds for as long as those chains end as they did. */
interface Placed {
  readonly step: Step;
  readonly consulted: readonly Chain[];
  readonly found: readonly (Supply | undefined)[];
  /** It rests on more than its chains show. */
  readonly fleeting: boolean;
  readonly links: readonly Link[];
  /** The one that it took the place of. A flow goes back and forth between the notebook and what a card would make it. */
  spare: Placed | undefined;
}

function linkAbove(chain: Chain, index: number): Link | undefined {
  let link = chain.last;
  while (link && link.index >= index) link = link.previous;
  return link;
}

/**
 * A snapshot as a run from the top would go through it. Cells are placed only when asked for. A new snapshot keeps the
 * steps above its first difference, and each step below that whose inputs the difference doesn't reach.
 */
export class Flow {
  readonly #factsOf: (cell: Cell) => Facts;
  #snapshot: Snapshot = { cells: [], runs: new Map(), named: new Set() };
  /** By the index of the cell. Those from `#count` on are left from an earlier snapshot. */
  readonly #placed: (Placed | undefined)[] = [];
  #count = 0;
  readonly #latest = new Map<string, Placed>();
  readonly #chains = new Map<Key, Chain>();
  readonly #wildcards = this.#chainOf(ANY_NAME);
  readonly #settingsWithCode = new Set<Key>();
  // What the cell that is being placed has looked up so far.
  #consulted: Chain[] | undefined;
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
    for (let index = 0; index < this.#count; index++) {
      const [cell, placed] = [snapshot.cells[index], this.#placed[index]];
      const isSame = cell?.type === 'code' ? placed && this.#isOf(placed.step, cell) : cell && !placed;
      if (!isSame) this.rewind(index);
    }
  }

  /** For when the snapshot's runs or named cells have been changed in place, for the cell at `index`. */
  rewind(index: number): void {
    for (let at = this.#count - 1; at >= index; at--) {
      for (const link of this.#placed[at]?.links ?? []) link.chain.last = link.previous;
    }
    this.#count = Math.min(this.#count, index);
  }

  /** Nothing for a cell that isn't code. */
  at(index: number): Step | undefined {
    const { cells } = this.#snapshot;
    for (; this.#count <= index && this.#count < cells.length; this.#count++) {
      const cell = cells[this.#count];
      this.#placed[this.#count] = cell?.type === 'code' ? this.#place(cell, this.#count) : undefined;
    }
    return index >= 0 && index < this.#count ? this.#placed[index]?.step : undefined;
  }

  /** Only for a cell that has been placed, as each one has that supplies another. */
  indexOf(cellId: string): number {
    return this.#latest.get(cellId)?.step.index ?? -1;
  }

  cellOf({ cellId, index }: Step): Cell {
    const cell = this.cells[index];
    if (!cell) throw cellNotFound(cellId);
    return cell;
  }

  /** The cells above `index` must have been placed. */
  above(index: number): Above {
    const get = (key: Key) => {
      const chain = this.#chainOf(key);
      this.#consulted?.push(chain);
      return linkAbove(chain, index)?.supply;
    };
    const writerIndex = (chain: Chain) => linkAbove(chain, index)?.index ?? -1;
    return {
      get,
      shadowing: (name) => {
        if (!this.#wildcards.last) return undefined;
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
      chain = { last: undefined };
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
    if (fleeting || this.#wildcards.last || !this.#isOf(step, cell)) return false;
    // A cell that has yet to run goes by the code in settings, of which there may be more by now.
    if (!step.current && this.#settingsWithCode.size > 0) return false;
    for (let at = 0; at < consulted.length; at++) if (consulted[at]?.last?.supply !== found[at]) return false;
    return true;
  }

  #place(cell: Cell, index: number): Placed {
    const former = this.#placed[index];
    // A lookup is saved where the cell hasn't moved.
    const latest = former?.step.index === index && former.step.cellId === cell.id ? former : this.#latest.get(cell.id);
    const placed = latest && this.#stillHolds(latest, cell) ? latest : this.#replace(latest, cell);
    placed.step.index = index;
    for (const link of placed.links) {
      link.index = index;
      link.previous = link.chain.last;
      link.chain.last = link;
    }
    return placed;
  }

  #replace(latest: Placed | undefined, cell: Cell): Placed {
    const spare = latest?.spare;
    const placed = spare && this.#stillHolds(spare, cell) ? spare : this.#workOut(cell, [latest?.step, spare?.step]);
    if (latest) {
      latest.step.index = -1;
      latest.spare = undefined;
    }
    placed.spare = latest;
    this.#latest.set(cell.id, placed);
    return placed;
  }

  #workOut(cell: Cell, formers: readonly (Step | undefined)[]): Placed {
    const { runs, named } = this.#snapshot;
    const run = runs.get(cell.id);
    const facts = run?.facts.source === cell.source ? run.facts : this.#factsOf(cell);
    const consulted: Chain[] = [];
    this.#consulted = consulted;
    this.#fleeting = false;
    const step = placeCell({ cellId: cell.id, facts, run, named: named.has(cell.id) }, this.#frontier, formers);
    this.#consulted = undefined;
    const links = step.outputs.map((supply): Link => {
      if (isSetting(supply.key) && supply.write.keys.length > 0) this.#settingsWithCode.add(supply.key);
      return { chain: this.#chainOf(supply.key), supply, index: -1, previous: undefined };
    });
    const found = consulted.map(({ last }) => last?.supply);
    return { step, consulted, found, fleeting: this.#fleeting, links, spare: undefined };
  }
}
