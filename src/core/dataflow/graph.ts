import { cellNotFound } from '../errors.ts';
import type { Cell } from '../notebook/cell.ts';
import type { Above, CellRun } from './history.ts';
import type { Step } from './step.ts';
import type { Snapshot, StepCache } from './step-cache.ts';

const indexes = new WeakMap<readonly Cell[], ReadonlyMap<string, number>>();

/**
 * A notebook at one moment, as a run from the top would go through it: where each cell gets its inputs, and whether its
 * last run had the same. It never changes. Steps are worked out when they are asked for, in a cache that graphs share.
 */
export class DependencyGraph implements Snapshot {
  readonly cells: readonly Cell[];
  readonly runs: readonly (CellRun | undefined)[];
  readonly named: readonly boolean[];
  readonly #cache: StepCache;

  constructor(
    cells: readonly Cell[],
    runs: ReadonlyMap<string, CellRun>,
    named: ReadonlySet<string>,
    cache: StepCache,
  ) {
    this.cells = cells;
    this.runs = cells.map(({ id, type }) => (type === 'code' ? runs.get(id) : undefined));
    this.named = cells.map(({ id, type }) => type === 'code' && named.has(id));
    this.#cache = cache;
  }

  /** Nothing for a cell that isn't code. */
  at(index: number): Step | undefined {
    return this.#cache.stepAt(this, index);
  }

  /** For an index that is known to be a code cell's. */
  get(index: number): Step {
    const step = this.at(index);
    if (!step) throw cellNotFound(this.cells[index]?.id ?? '');
    return step;
  }

  /** -1 where there is no such cell. */
  indexOf(cellId: string | undefined): number {
    let known = indexes.get(this.cells);
    if (!known) {
      const found = new Map<string, number>();
      this.cells.forEach(({ id }, index) => void found.set(id, index));
      known = found;
      indexes.set(this.cells, known);
    }
    return known.get(cellId ?? '') ?? -1;
  }

  above(index: number): Above {
    return this.#cache.above(this, index);
  }
}
