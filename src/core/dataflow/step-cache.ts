import type { Cell } from '../notebook/cell.ts';
import type { Facts } from '../python/analysis/facts.ts';
import { type Above, ANY_NAME, type CellRun, isName, isSetting, type Key, type Supply } from './history.ts';
import { placeCell, type Step } from './step.ts';

/** All that a notebook's steps follow from. The lists go by the index of the cell. */
export interface Snapshot {
  readonly cells: readonly Cell[];
  /** What each cell did when it last ran in this kernel. */
  readonly runs: readonly (CellRun | undefined)[];
  /** Whether each has been asked to run, and has yet to. */
  readonly named: readonly boolean[];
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
}

/** A cell's last two steps, since the cache goes back and forth between the notebook and what a card would make it. */
interface Slot {
  readonly cellId: string;
  latest?: Placed;
  spare?: Placed;
}

const BELOW_ALL = 2 ** 30;

function linkAbove(chain: Chain, index: number): Link | undefined {
  let link = chain.last;
  while (link && link.index >= index) link = link.previous;
  return link;
}

/**
 * Saves working out steps twice; no answer depends on what was asked before. From one snapshot to the next it keeps the
 * steps above the first difference, and each step below that whose inputs the difference doesn't reach.
 */
export class StepCache {
  readonly #factsOf: (cell: Cell) => Facts;
  #snapshot: Snapshot = { cells: [], runs: [], named: [] };
  /** By the index of the cell. Those from `#count` on are left from an earlier snapshot. */
  readonly #slots: (Slot | undefined)[] = [];
  #count = 0;
  readonly #slotsById = new Map<string, Slot>();
  readonly #chains = new Map<Key, Chain>();
  readonly #wildcards = this.#chainOf(ANY_NAME);
  readonly #settingsWithCode = new Set<Key>();
  // What the cell that is being placed has looked up so far.
  #consulted: Chain[] | undefined;
  #fleeting = false;
  readonly #frontier = this.#lookUp(BELOW_ALL, () => {});

  constructor(factsOf: (cell: Cell) => Facts) {
    this.#factsOf = factsOf;
  }

  stepAt(snapshot: Snapshot, index: number): Step | undefined {
    this.#placeUpTo(snapshot, index);
    return index < this.#count ? this.#slots[index]?.latest?.step : undefined;
  }

  above(snapshot: Snapshot, index: number): Above {
    return this.#lookUp(index, () => this.#placeUpTo(snapshot, index - 1));
  }

  #placeUpTo(snapshot: Snapshot, index: number): void {
    if (snapshot !== this.#snapshot) this.#switchTo(snapshot);
    for (const { cells } = snapshot; this.#count <= index && this.#count < cells.length; this.#count++) {
      const cell = cells[this.#count];
      this.#slots[this.#count] = cell?.type === 'code' ? this.#place(cell, this.#count) : undefined;
    }
  }

  #switchTo(snapshot: Snapshot): void {
    const earlier = this.#snapshot;
    const isSame = (index: number): boolean => {
      const [was, now] = [earlier.cells[index], snapshot.cells[index]];
      const sameText = was === now || (was?.id === now?.id && was?.type === now?.type && was?.source === now?.source);
      return sameText && earlier.runs[index] === snapshot.runs[index] && earlier.named[index] === snapshot.named[index];
    };
    let kept = 0;
    while (kept < this.#count && isSame(kept)) kept++;
    while (this.#count > kept) {
      for (const link of this.#slots[--this.#count]?.latest?.links ?? []) link.chain.last = link.previous;
    }
    this.#snapshot = snapshot;
  }

  #lookUp(index: number, prepare: () => void): Above {
    const get = (key: Key) => {
      prepare();
      const chain = this.#chainOf(key);
      this.#consulted?.push(chain);
      return linkAbove(chain, index)?.supply;
    };
    const writerIndex = (chain: Chain) => linkAbove(chain, index)?.index ?? -1;
    return {
      get,
      shadowing: (name) => {
        prepare();
        if (!this.#wildcards.last) return undefined;
        this.#fleeting = true;
        return writerIndex(this.#wildcards) > writerIndex(this.#chainOf(name)) ? get(ANY_NAME) : undefined;
      },
      settingsWithCode: () => {
        prepare();
        return [...this.#settingsWithCode].filter((key) => get(key)?.write.keys.length);
      },
      names: () => {
        prepare();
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

  #slotOf(cellId: string, index: number): Slot {
    // A lookup is saved where the cell hasn't moved.
    const former = this.#slots[index];
    if (former?.cellId === cellId) return former;
    const slot = this.#slotsById.get(cellId) ?? { cellId };
    this.#slotsById.set(cellId, slot);
    return slot;
  }

  #place(cell: Cell, index: number): Slot {
    const slot = this.#slotOf(cell.id, index);
    let { latest } = slot;
    if (!latest || !this.#stillHolds(latest, cell, index)) {
      const { spare } = slot;
      slot.spare = latest;
      latest = spare && this.#stillHolds(spare, cell, index) ? spare : this.#workOut(cell, index, [latest, spare]);
      slot.latest = latest;
    }
    for (const link of latest.links) {
      link.index = index;
      link.previous = link.chain.last;
      link.chain.last = link;
    }
    return slot;
  }

  #stillHolds({ step, consulted, found, fleeting }: Placed, { source }: Cell, index: number): boolean {
    const { runs, named } = this.#snapshot;
    if (source !== step.facts.source || runs[index] !== step.run || named[index] !== step.named) return false;
    if (fleeting || this.#wildcards.last) return false;
    // A cell that has yet to run goes by the code in settings, of which there may be more by now.
    if (!step.current && this.#settingsWithCode.size > 0) return false;
    for (let at = 0; at < consulted.length; at++) if (consulted[at]?.last?.supply !== found[at]) return false;
    return true;
  }

  #workOut(cell: Cell, index: number, formers: readonly (Placed | undefined)[]): Placed {
    const run = this.#snapshot.runs[index];
    const facts = run?.facts.source === cell.source ? run.facts : this.#factsOf(cell);
    const subject = { cellId: cell.id, facts, run, named: this.#snapshot.named[index] === true };
    const consulted: Chain[] = [];
    this.#consulted = consulted;
    this.#fleeting = false;
    const step = placeCell(subject, this.#frontier, [formers[0]?.step, formers[1]?.step]);
    this.#consulted = undefined;
    const links = step.outputs.map((supply): Link => {
      if (isSetting(supply.key) && supply.write.keys.length > 0) this.#settingsWithCode.add(supply.key);
      return { chain: this.#chainOf(supply.key), supply, index: -1, previous: undefined };
    });
    const found = consulted.map(({ last }) => last?.supply);
    return { step, consulted, found, fleeting: this.#fleeting, links };
  }
}
