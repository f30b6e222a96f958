import type { Course, Limits, Performed, Turn } from '../running/tracker.ts';
import type { RunIntent } from '../running/types.ts';
import { ChangedCells } from './changed-cells.ts';
import type { DependencyGraph } from './graph.ts';
import type { CellRun } from './history.ts';
import { candidateOf, type Ledger } from './ledger.ts';
import { type Plan, type PlanRequest, planRun } from './planner.ts';

/** Puts a run's intent and limits as the planner takes them. */
export function requestFor(
  graph: DependencyGraph,
  { only = false }: RunIntent,
  changed: ChangedCells,
  limits: Limits,
): PlanRequest {
  return {
    changed,
    only,
    rerunsDependents: limits.rerunsDependents,
    holdOf: (index) => limits.holdOf(candidateOf(graph, index)),
    mayRunFirst: (index, forNamed) => limits.mayRunFirst(candidateOf(graph, index), forNamed),
  };
}

export function changesBy(cellIds: Iterable<string>, runs: ReadonlyMap<string, CellRun>): ChangedCells {
  const changed = new ChangedCells();
  for (const cellId of cellIds) changed.add(cellId, runs.get(cellId));
  return changed;
}

function haveSameWrites(a: CellRun | undefined, b: CellRun | undefined): boolean {
  if (a?.writes.size !== b?.writes.size) return false;
  return [...(a?.writes ?? [])].every(([key, { version }]) => b?.writes.get(key)?.version === version);
}

/** Keeps track of one run, and asks the planner for each next cell. */
export class Scheduler implements Course {
  readonly #ledger: Ledger;
  readonly #intent: RunIntent;
  readonly #limits: Limits;
  readonly #changed: ChangedCells;
  readonly #begun: Record<'targets' | 'first' | 'setup' | 'done', Set<string>>;
  readonly #dropped = new Set<string>();
  /** For each cell that has run: how many different cells had run by then. */
  readonly #ranAt = new Map<string, number>();

  /** `shared` are named cells that another run has just run. They run again only if they are no longer up to date. */
  constructor(ledger: Ledger, intent: RunIntent, shared: ReadonlySet<string>, limits: Limits) {
    this.#ledger = ledger;
    this.#intent = intent;
    this.#limits = limits;
    this.#changed = changesBy([...(intent.deletedIds ?? []), ...shared], ledger.runs);
    ledger.named = intent.cellIds;
    const outdated = [...shared].filter((cellId) => ledger.graph.at(ledger.graph.indexOf(cellId))?.current === false);
    if (outdated.length > 0) ledger.named = [...intent.cellIds, ...outdated];

    const { graph, memory } = ledger;
    const { cells, setup } = planRun(graph, memory, requestFor(graph, intent, this.#changed, limits));
    const idOf = (index: number) => graph.get(index).cellId;
    const idsOf = (chosen: Plan['cells']) => new Set(chosen.map(({ index }) => idOf(index)));
    this.#begun = {
      targets: idsOf(cells.filter(({ role }) => role !== 'first')),
      first: idsOf(cells.filter(({ role }) => role === 'first')),
      setup: new Set(setup.map(idOf)),
      done: new Set(),
    };
  }

  next(): ReturnType<Course['next']> {
    const { graph, memory } = this.#ledger;
    const { cells, missing } = planRun(graph, memory, {
      ...requestFor(graph, this.#intent, this.#changed, { ...this.#limits, mayRunFirst: this.#mayRunFirst }),
      begun: this.#begun,
    });
    if (missing !== undefined) return { missing: graph.get(missing).cellId };
    const [next] = cells;
    if (!next) return undefined;
    const { cellId, current, run, blockedBy } = graph.get(next.index);
    return {
      cellId,
      role: next.role,
      failedBefore: current && run?.failure !== undefined,
      blockedBy: blockedBy?.cellId,
    };
  }

  async take({ cellId, role }: Turn, perform: () => Promise<Performed>): Promise<void> {
    const [ledger, { first, setup, done }] = [this.#ledger, this.#begun];
    const step = ledger.graph.get(ledger.graph.indexOf(cellId));
    const wasAffected = this.#changed.affects(step);
    await ledger.run(cellId, this.#intent.only === true, perform);

    this.#ranAt.set(cellId, this.#ranAt.size + (this.#ranAt.has(cellId) ? 0 : 1));
    first.delete(cellId);
    setup.delete(cellId);
    done.add(cellId);
    // A cell that ran only to bring back its values may have made others, as one that reads the clock does.
    const cameOutDifferently = step.current && !haveSameWrites(step.run, ledger.runs.get(cellId));
    if (role !== 'first' || wasAffected || cameOutDifferently) this.#changed.add(cellId, step.run);
    await ledger.catchUp();
  }

  dropNamed(): void {
    for (const cellId of this.#ledger.named) {
      this.#dropped.add(cellId);
      this.#begun.done.add(cellId);
    }
    this.#ledger.named = [];
  }

  async end(): Promise<void> {
    this.#ledger.named = [];
    await this.#ledger.tidy(this.#intent.only !== true);
  }

  /** To run a cell again can help only if a new one has run since. That is also why every run ends. */
  readonly #mayRunFirst: Limits['mayRunFirst'] = (candidate, forNamed) => {
    const { id } = candidate.cell;
    const isFutile = this.#ranAt.get(id) === this.#ranAt.size;
    return !isFutile && !this.#dropped.has(id) && this.#limits.mayRunFirst(candidate, forNamed);
  };
}
