// Decides which cells run. A card shows a whole plan; a run asks again after each cell, and takes only the first.
// Cells go by their indexes in the graph.

import type { LeftCell, PlannedCell } from '../running/types.ts';
import { ChangedCells } from './changed-cells.ts';
import type { CellNode, DependencyGraph } from './graph.ts';
import type { Definition } from './history.ts';
import { findNeeds, type Needs, type Stock, sharesObjects } from './needs.ts';

export interface PlanRequest {
  /** The cells that were deleted, and those that the run has changed so far. The graph knows the named ones. */
  readonly changed: ChangedCells;
  /** Plain Jupyter: nothing runs first or after. */
  readonly only: boolean;
  readonly rerunsDependents: boolean;
  /** Why the cell is left when one that it depends on runs. */
  holdOf(index: number): LeftCell['hold'];
  mayRunFirst(index: number, forNamed: boolean): boolean;
  /** The cells that never ran, and that prepare the kernel for these in ways which no resource shows. */
  setupFor(order: readonly number[]): readonly number[];
  /** What is left of the plan that the run began with. Given this, the plan ends at the first named cell or dependent. */
  readonly begun?: Begun;
}

/** Cells go by their ids here, since the notebook may be edited while they run. */
export interface Begun {
  /** Its named cells and dependents. */
  readonly targets: ReadonlySet<string>;
  /** The cells that they need, and those among them that only set up. */
  readonly first: ReadonlySet<string>;
  readonly setup: ReadonlySet<string>;
  /** The cells that have had their turn, or lost it to an error. */
  readonly done: ReadonlySet<string>;
}

export interface Plan {
  /** In notebook order. */
  readonly cells: readonly { readonly index: number; readonly role: PlannedCell['role'] }[];
  /** The dependents that stay stale. */
  readonly left: readonly { readonly index: number; readonly hold: LeftCell['hold'] }[];
  /** Those of `cells` that are there only to set up. */
  readonly setup: readonly number[];
  /** A cell that a named one needs, and that may not run. Only a run that has begun can meet one. */
  readonly missing?: number;
}

/** It changes nothing that it is given, and needs no kernel. */
export function planRun(graph: DependencyGraph, stock: Stock, request: PlanRequest): Plan {
  const planning = new Planning(graph, stock, request);
  return request.begun ? planning.untilFirstTarget(request.begun) : planning.whole();
}

/** A target is a cell that runs for its own sake: a named cell or a dependent. */
class Planning {
  readonly #graph: DependencyGraph;
  readonly #stock: Stock;
  readonly #request: PlanRequest;
  /** The cells that are sure to run. */
  readonly #chosen = new Set<number>();
  readonly #left = new Map<number, LeftCell['hold']>();
  /** Tells which cells depend on one that is left, and so are left with it. */
  readonly #dependsOnLeft = new ChangedCells();

  constructor(graph: DependencyGraph, stock: Stock, request: PlanRequest) {
    this.#graph = graph;
    this.#stock = stock;
    this.#request = request;
  }

  /** Every cell that may have to run, whatever each turns out to do. */
  whole(): Plan {
    const [graph, stock, chosen] = [this.#graph, this.#stock, this.#chosen];
    const named = [...graph.named.keys()].filter((index) => graph.named[index]);
    if (this.#request.only) return this.#plan(named, new Set());

    let { order } = findNeeds(graph, stock, named, { foresee: true });
    const setup = this.#request
      .setupFor(order)
      .filter((index) => !this.#request.holdOf(index) && !this.#isBlocked(index));
    if (setup.length > 0) order = findNeeds(graph, stock, [...named, ...setup], { foresee: true }).order;
    for (const index of order) chosen.add(index);

    const dependents = new Set([...this.#chooseTargets()].filter((index) => !graph.named[index]));
    if (dependents.size > 0)
      order = findNeeds(graph, stock, chosen, { foresee: true, mayRun: this.#mayRunFirst }).order;
    return { ...this.#plan(order, dependents), setup };
  }

  /** What later targets need is put off, since they may turn out not to be affected. */
  untilFirstTarget(begun: Begun): Plan {
    const [target] = this.#chooseTargets();
    if (target === undefined) return this.#plan([], new Set());
    if (this.#request.only) return this.#plan([target], new Set());

    const isNamed = this.#graph.named[target] === true;
    const mayRun = isNamed ? (index: number) => this.#request.mayRunFirst(index, true) : this.#mayRunFirst;
    const { order, missing } = findNeeds(this.#graph, this.#stock, [target], { mayRun });
    const plan = this.#plan(this.#withCellsDueNow(order, begun), new Set(isNamed ? [] : [target]));
    return { ...plan, missing };
  }

  /** Goes down the notebook, and takes it that each target runs. On the way it fills `#chosen` and `#left`. */
  *#chooseTargets(): Generator<number> {
    const graph = this.#graph;
    const { only, begun } = this.#request;
    const changed = new ChangedCells(this.#request.changed);
    const anyFailed = graph.runs.some((run) => run?.failure);
    for (const [index, { id }] of graph.cells.entries()) {
      const run = graph.runs[index];
      if (graph.named[index]) {
        changed.add(id, run);
        yield index;
        continue;
      }
      if (begun?.done.has(id)) continue;
      // A dependent that the first plan promised runs unless it turns out to be up to date.
      const isPromised = begun?.targets.has(id);
      // A cell that never ran is left alone, unless a failure blocked it.
      const node = !only && (run || isPromised || anyFailed) ? graph.at(index) : undefined;
      if (!node || node.current || this.#isBlocked(index)) continue;
      const isDependent = isPromised || ((run || node.blockedBy) && changed.affects(node));
      if (!isDependent) continue;
      changed.add(id, run);
      if (this.#reruns(index)) yield index;
    }
  }

  /** Chooses a dependent with all that it needs, or leaves it. */
  #reruns(index: number): boolean {
    const [chosen, { holdOf, rerunsDependents }] = [this.#chosen, this.#request];
    const hold = holdOf(index);
    const mayRerun = rerunsDependents && hold === undefined;
    // A named cell needs it, so it runs. With a hold, it is not listed as a dependent too.
    if (chosen.has(index)) return mayRerun;

    const node = this.#graph.get(index);
    const isFree = mayRerun && (this.#left.size === 0 || !this.#dependsOnLeft.affects(node));
    const needs = isFree && this.#needsOfDependent(index, node);
    if (!needs || needs.missing !== undefined) {
      this.#left.set(index, hold);
      this.#dependsOnLeft.add(node.cellId, node.run);
      return false;
    }
    // A run that has begun stops at this target, and works out its needs anew.
    if (!this.#request.begun) for (const needed of needs.order) chosen.add(needed);
    return true;
  }

  #needsOfDependent(index: number, { inputs }: CellNode): Needs {
    const [graph, stock, alreadyRun] = [this.#graph, this.#stock, this.#chosen];
    // Most need no search.
    const isSeenTo = ({ cellId, sure, resource, write }: Definition) =>
      sure ? stock.has(resource, write) : alreadyRun.has(graph.indexOf(cellId));
    if (inputs.every(isSeenTo)) return { order: [index], missing: undefined };
    return findNeeds(graph, stock, [index], { alreadyRun, mayRun: this.#mayRunFirst });
  }

  /** For the sake of a dependent, which no one asked for. */
  readonly #mayRunFirst = (index: number): boolean =>
    !this.#left.has(index) && !this.#isBlocked(index) && this.#request.mayRunFirst(index, false);

  /** It depends on a cell that failed, and that isn't about to run again. */
  #isBlocked(index: number): boolean {
    const { blockedBy } = this.#graph.get(index);
    return blockedBy !== undefined && !this.#chosen.has(this.#graph.indexOf(blockedBy.cellId));
  }

  /**
   * A later target may need a cell above this one, which shares objects with it or sets up for it. To run that cell
   * afterwards would mean running this target again, so it is moved forward.
   */
  #withCellsDueNow(order: readonly number[], { targets, first, setup }: Begun): readonly number[] {
    const [graph, stock] = [this.#graph, this.#stock];
    const target = order.at(-1) ?? 0;
    const indexesOf = (cellIds: Iterable<string>) =>
      [...cellIds].map((cellId) => graph.indexOf(cellId)).filter((index) => graph.cells[index]?.type === 'code');
    const isPutOff = (index: number) => index < target && !order.includes(index);
    const dueNow = indexesOf(setup).filter(isPutOff);

    const nodes = order.map((index) => graph.get(index));
    const sharing = indexesOf(first).filter((index) => isPutOff(index) && sharesObjects(graph.get(index), nodes));
    if (sharing.length > 0) {
      const due = indexesOf(targets).filter((index) => index > target && !graph.get(index).current);
      const needed = new Set(findNeeds(graph, stock, [...order, ...due]).order);
      dueNow.push(...sharing.filter((index) => needed.has(index)));
    }
    if (dueNow.length === 0 || !dueNow.every(this.#mayRunFirst)) return order;
    const wider = findNeeds(graph, stock, [...order, ...dueNow], { mayRun: this.#mayRunFirst });
    return wider.missing === undefined ? wider.order : order;
  }

  #plan(order: readonly number[], dependents: ReadonlySet<number>): Plan {
    const roleOf = (index: number): PlannedCell['role'] => {
      if (this.#graph.named[index]) return 'named';
      return dependents.has(index) ? 'after' : 'first';
    };
    return {
      cells: order.map((index) => ({ index, role: roleOf(index) })),
      left: Array.from(this.#left, ([index, hold]) => ({ index, hold })),
      setup: [],
    };
  }
}
