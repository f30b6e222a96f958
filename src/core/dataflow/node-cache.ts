import type { Cell } from '../notebook/cell.ts';
import type { CellNode } from './graph.ts';
import type { Above, CellRun, Definition } from './history.ts';
import { ANY_NAME, isInLibrary, isName, type Resource } from './resource.ts';

export type CellToPlace = Pick<CellNode, 'cellId' | 'source' | 'run' | 'named'>;
/** Its answer may rest on nothing but the cell and what it asks of `above`. */
export type PlaceCell = (cell: CellToPlace, above: Above) => CellNode;

/** All that a notebook's nodes follow from. The lists go by the index of the cell. */
export interface Snapshot {
  readonly cells: readonly Cell[];
  /** What each cell did when it last ran in this kernel. */
  readonly runs: readonly (CellRun | undefined)[];
  /** Whether each has been asked to run, and has yet to. */
  readonly named: readonly boolean[];
  /** What the first cell would find. */
  readonly given: ReadonlyMap<Resource, Definition>;
}

/** The definitions of one resource, from the lowest cell upward. */
interface Chain {
  last: Link | undefined;
}

interface Link {
  readonly chain: Chain;
  readonly definition: Definition;
  /** Of the cell that gave it. */
  index: number;
  previous: Link | undefined;
}

/** A node, with all that it was worked out from. It holds for as long as those chains end as they did. */
interface Placed {
  readonly node: CellNode;
  readonly consulted: readonly Chain[];
  readonly found: readonly (Definition | undefined)[];
  /** It rests on more than its chains show. */
  readonly fleeting: boolean;
  readonly links: readonly Link[];
}

/** A cell's last two nodes, since the cache goes back and forth between the notebook and what a card would make it. */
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

function haveSameOutputs({ outputs }: CellNode, other: CellNode): boolean {
  const isSame = (a: Definition, b: Definition | undefined) => {
    const sameValue = a.resource === b?.resource && a.write === b.write && a.cellId === b.cellId;
    return sameValue && a.sure === b.sure && a.otherwise === b.otherwise && a.failure === b.failure;
  };
  return outputs.length === other.outputs.length && outputs.every((output, at) => isSame(output, other.outputs[at]));
}

/**
 * Saves working out nodes twice; no answer depends on what was asked before. From one snapshot to the next it keeps the
 * nodes above the first difference, and each node below that whose inputs the difference doesn't reach.
 */
export class NodeCache {
  readonly #placeCell: PlaceCell;
  #snapshot: Snapshot = { cells: [], runs: [], named: [], given: new Map() };
  /** By the index of the cell. Those from `#count` on are left from an earlier snapshot. */
  readonly #slots: (Slot | undefined)[] = [];
  #count = 0;
  #order = { cells: [] as readonly Cell[], indexes: new Map<string, number>() };
  readonly #slotsById = new Map<string, Slot>();
  readonly #chains = new Map<Resource, Chain>();
  readonly #wildcards = this.#chainOf(ANY_NAME);
  readonly #settingsWithCode = new Set<Resource>();
  // What the cell that is being placed has looked up so far.
  #consulted: Chain[] | undefined;
  #fleeting = false;
  readonly #frontier = this.#lookUp(BELOW_ALL, () => {});

  constructor(placeCell: PlaceCell) {
    this.#placeCell = placeCell;
  }

  nodeAt(snapshot: Snapshot, index: number): CellNode | undefined {
    this.#placeUpTo(snapshot, index);
    return index < this.#count ? this.#slots[index]?.latest?.node : undefined;
  }

  /** By cell id. Most changes leave the order as it was. */
  indexesOf(cells: readonly Cell[]): ReadonlyMap<string, number> {
    const known = this.#order.cells;
    const isSame =
      known === cells || (known.length === cells.length && cells.every(({ id }, at) => id === known[at]?.id));
    this.#order = { cells, indexes: isSame ? this.#order.indexes : new Map(cells.map(({ id }, at) => [id, at])) };
    return this.#order.indexes;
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
    while (kept < this.#count && earlier.given === snapshot.given && isSame(kept)) kept++;
    while (this.#count > kept) {
      for (const link of this.#slots[--this.#count]?.latest?.links ?? []) link.chain.last = link.previous;
    }
    if (earlier.given !== snapshot.given) {
      for (const resource of earlier.given.keys()) this.#chainOf(resource).last = undefined;
      for (const [resource, definition] of snapshot.given) {
        const chain = this.#chainOf(resource);
        chain.last = { chain, definition, index: -1, previous: undefined };
      }
    }
    this.#snapshot = snapshot;
  }

  #lookUp(index: number, prepare: () => void): Above {
    const get = (resource: Resource) => {
      prepare();
      const chain = this.#chainOf(resource);
      this.#consulted?.push(chain);
      return linkAbove(chain, index)?.definition;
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
        return [...this.#settingsWithCode].filter((resource) => get(resource)?.write.leadsTo.length);
      },
      nodes: () => {
        prepare();
        this.#fleeting = true;
        return this.#slots.slice(0, Math.min(index, this.#count)).flatMap((slot) => slot?.latest?.node ?? []);
      },
      names: () => {
        prepare();
        this.#fleeting = true;
        return [...this.#chains.keys()].filter((resource) => isName(resource) && get(resource));
      },
    };
  }

  #chainOf(resource: Resource): Chain {
    let chain = this.#chains.get(resource);
    if (!chain) {
      chain = { last: undefined };
      this.#chains.set(resource, chain);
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

  #stillHolds({ node, consulted, found, fleeting }: Placed, { source }: Cell, index: number): boolean {
    const { runs, named } = this.#snapshot;
    if (source !== node.source || runs[index] !== node.run || named[index] !== node.named) return false;
    if (fleeting || this.#wildcards.last) return false;
    // A cell that has yet to run goes by the code in settings, of which there may be more by now.
    if (!node.current && this.#settingsWithCode.size > 0) return false;
    for (let at = 0; at < consulted.length; at++) if (consulted[at]?.last?.definition !== found[at]) return false;
    return true;
  }

  #workOut(cell: Cell, index: number, formers: readonly (Placed | undefined)[]): Placed {
    const [run, named] = [this.#snapshot.runs[index], this.#snapshot.named[index] === true];
    const consulted: Chain[] = [];
    this.#consulted = consulted;
    this.#fleeting = false;
    const placed = this.#placeCell({ cellId: cell.id, source: cell.source, run, named }, this.#frontier);
    this.#consulted = undefined;
    // With the very same outputs as before, the nodes below still hold.
    const alike = formers.find((former) => former && haveSameOutputs(placed, former.node));
    const node = alike ? { ...placed, outputs: alike.node.outputs } : placed;
    const links = node.outputs.map((definition): Link => {
      if (isInLibrary(definition.resource) && definition.write.leadsTo.length > 0)
        this.#settingsWithCode.add(definition.resource);
      return { chain: this.#chainOf(definition.resource), definition, index: -1, previous: undefined };
    });
    const found = consulted.map(({ last }) => last?.definition);
    return { node, consulted, found, fleeting: this.#fleeting, links };
  }
}
