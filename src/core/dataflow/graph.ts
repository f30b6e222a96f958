import { cellNotFound } from '../errors.ts';
import type { Cell } from '../notebook/cell.ts';
import type { NodeNotes } from '../python/notes.ts';
import type { Above, CellRun, Definition, Failure, Read } from './history.ts';
import type { NodeCache, Snapshot } from './node-cache.ts';
import type { Resource } from './resource.ts';

/** One code cell's place in a run from the top. */
export interface CellNode extends NodeNotes {
  readonly cellId: string;
  readonly source: string;
  readonly run: CellRun | undefined;
  /** It was asked to run, so what it makes counts as new. */
  readonly named: boolean;
  /** Its last run is what a run from the top would do. */
  readonly current: boolean;
  readonly inputs: readonly Definition[];
  readonly outputs: readonly Definition[];
  readonly mismatches: readonly Mismatch[];
  readonly blockedBy: Failure | undefined;
}

/** One way in which a cell's inputs are not what they were when it ran. */
export interface Mismatch {
  readonly resource: Resource;
  readonly definition: Definition | undefined;
  readonly read: Read | undefined;
}

/**
 * A notebook at one moment, as a run from the top would go through it: where each cell gets its inputs, and whether its
 * last run had the same. It never changes. Nodes are worked out when they are asked for, in a cache that graphs share.
 */
export class DependencyGraph implements Snapshot {
  readonly cells: readonly Cell[];
  readonly runs: readonly (CellRun | undefined)[];
  readonly named: readonly boolean[];
  readonly given: Snapshot['given'];
  readonly #cache: NodeCache;
  readonly #nodes: (CellNode | undefined)[];
  #indexes: ReadonlyMap<string, number> | undefined;

  constructor(
    cells: readonly Cell[],
    runs: ReadonlyMap<string, CellRun>,
    named: ReadonlySet<string>,
    given: Snapshot['given'],
    cache: NodeCache,
  ) {
    this.cells = cells;
    this.runs = cells.map(({ id, type }) => (type === 'code' ? runs.get(id) : undefined));
    this.named = cells.map(({ id, type }) => type === 'code' && named.has(id));
    this.given = given;
    this.#cache = cache;
    this.#nodes = new Array(cells.length);
  }

  /** Nothing for a cell that isn't code. */
  at(index: number): CellNode | undefined {
    if (index < 0 || index >= this.cells.length) return undefined;
    this.#nodes[index] ??= this.#cache.nodeAt(this, index);
    return this.#nodes[index];
  }

  /** For an index that is known to be a code cell's. */
  get(index: number): CellNode {
    const node = this.at(index);
    if (!node) throw cellNotFound(this.cells[index]?.id ?? '');
    return node;
  }

  /** -1 where there is no such cell. */
  indexOf(cellId: string | undefined): number {
    this.#indexes ??= this.#cache.indexesOf(this.cells);
    return this.#indexes.get(cellId ?? '') ?? -1;
  }

  above(index: number): Above {
    return this.#cache.above(this, index);
  }
}
