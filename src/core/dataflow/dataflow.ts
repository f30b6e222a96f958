import type { CellKernel } from '../kernel.ts';
import type { Cell } from '../notebook/cell.ts';
import type { NotebookDocument } from '../notebook/document.ts';
import type { Analyses } from '../python/analyses.ts';
import { askHelper } from '../python/helper.ts';
import type { Course, Limits, Link, Outline, Performed, Standing, Tracker } from '../running/tracker.ts';
import type { RunIntent, Variable } from '../running/types.ts';
import { isRegion, type Key, type Supply, spoken } from './history.ts';
import { candidateOf, Ledger } from './ledger.ts';
import { planRun } from './planner.ts';
import { changesBy, requestFor, Scheduler } from './scheduler.ts';
import type { Step } from './step.ts';

const UNRUN: Standing = { state: 'unrun' };
const EDITED: Standing = { state: 'edited' };
const FRESH: Standing = { state: 'fresh' };

/** What a failed cell didn't get to write is owed by it. */
function supplierOf({ cellId, sure, failure }: Supply): string | undefined {
  return (sure && failure?.cellId) || cellId;
}

function linkOf(cellId: string, supplies: readonly Supply[]): Link {
  return { cellId, via: [...new Set(supplies.map(({ key }) => spoken(key)))].sort() };
}

/** Tracks a Python kernel by what its cells read and write. */
export class Dataflow implements Tracker {
  readonly #document: NotebookDocument;
  readonly #kernel: CellKernel;
  readonly #analyses: Analyses;
  readonly #ledger: Ledger;

  constructor(document: NotebookDocument, kernel: CellKernel, analyses: Analyses) {
    this.#document = document;
    this.#kernel = kernel;
    this.#analyses = analyses;
    this.#ledger = new Ledger(document, kernel, analyses);
  }

  get fault(): string | undefined {
    return this.#ledger.fault;
  }

  standing(cell: Cell): Standing {
    const run = this.#ledger.runs.get(cell.id);
    if (run && run.facts.source !== cell.source) return EDITED;
    if (!run && this.#ledger.failed.size === 0) return UNRUN;
    const [{ graph }, index] = [this.#ledger, this.#document.indexOf(cell.id)];
    const step = graph.at(index);
    if (step?.blockedBy) return { state: 'blocked', cause: { cellId: step.blockedBy.cellId } };
    if (!run || !step) return UNRUN;
    const { needsRestart, failure } = run;
    if (step.mismatches.length === 0)
      return failure || needsRestart ? { state: failure ? 'error' : 'fresh', needsRestart } : FRESH;
    return { state: 'stale', cause: this.#causeOf(step), candidate: candidateOf(graph, index), needsRestart };
  }

  nameOf(cell: Cell): string | undefined {
    return this.#analyses.of(cell).name;
  }

  links(cellId: string): ReturnType<Tracker['links']> {
    const { graph } = this.#ledger;
    const index = this.#document.indexOf(cellId);
    const inputs = graph.at(index)?.inputs ?? [];
    const suppliers = [...new Set(inputs.flatMap((supply) => supplierOf(supply) ?? []))];
    const from = (supplies: readonly Supply[], id: string) => supplies.filter((supply) => supplierOf(supply) === id);
    const dependents: Link[] = [];
    for (let below = index + 1; index >= 0 && below < graph.cells.length; below++) {
      const step = graph.at(below);
      const supplies = from(step?.inputs ?? [], cellId);
      if (step && supplies.length > 0) dependents.push(linkOf(step.cellId, supplies));
    }
    suppliers.sort((a, b) => graph.indexOf(a) - graph.indexOf(b));
    return { dependsOn: suppliers.map((id) => linkOf(id, from(inputs, id))), dependents };
  }

  outline(cells: readonly Cell[], intent: RunIntent, limits: Limits): Outline {
    const { runs, memory } = this.#ledger;
    const graph = this.#ledger.graphOf(cells, new Set(intent.cellIds));
    const plan = planRun(graph, memory, requestFor(graph, intent, changesBy(intent.deletedIds ?? [], runs), limits));
    return {
      cells: plan.cells.map(({ index, role }) => ({ index, role, candidate: candidateOf(graph, index) })),
      left: plan.left,
    };
  }

  prepare(): void {
    void this.#ledger.install();
  }

  async begin(intent: RunIntent, shared: ReadonlySet<string>, limits: Limits): Promise<Course> {
    const ledger = this.#ledger;
    await Promise.all([ledger.install(), ledger.catchUp()]);
    await ledger.tidy(false);
    return new Scheduler(ledger, intent, shared, limits);
  }

  witness(cell: Cell, perform: () => Promise<Performed>): Promise<void> {
    return this.#ledger.witness(cell.id, perform);
  }

  expectCallback(): void {
    this.#ledger.expectCallback();
  }

  takeInCallbacks(): Promise<void> {
    return this.#ledger.takeInCallbacks();
  }

  async variables(names?: readonly string[]): Promise<readonly Variable[]> {
    const { hasHelper, runs } = this.#ledger;
    if (!hasHelper) return [];
    const variables = await askHelper(this.#kernel, 'variables', { names });
    const writers = new Map<Key, string[]>();
    for (const { id } of this.#document.cells) {
      for (const key of runs.get(id)?.writes.keys() ?? []) writers.set(key, [...(writers.get(key) ?? []), id]);
    }
    return variables.map((variable) => {
      const binders = writers.get(variable.name) ?? [];
      const regions = binders.flatMap((id) => runs.get(id)?.writes.get(variable.name)?.keys.filter(isRegion) ?? []);
      const cellIds = new Set([...binders, ...regions.flatMap((key) => writers.get(key) ?? [])]);
      return {
        ...variable,
        cellIds: [...cellIds].sort((a, b) => this.#document.indexOf(a) - this.#document.indexOf(b)),
      };
    });
  }

  #causeOf({ cellId, mismatches: [first] }: Step): Standing['cause'] {
    const { supply, read } = first ?? {};
    const former = read?.despite?.cellId ?? read?.from;
    // Where the cell that it read from has been replaced by one further up, that cell is the cause and not the new one.
    const isWithdrawn = former !== undefined && supply?.sure !== false && !this.#isBelow(supply?.cellId, former);
    const cause = (isWithdrawn ? former : (supply?.cellId ?? former)) ?? cellId;
    return { cellId: cause, formerName: this.#ledger.runs.get(cause)?.facts.name };
  }

  #isBelow(cellId: string | undefined, other: string): boolean {
    const otherIndex = this.#document.indexOf(other);
    return cellId !== undefined && otherIndex >= 0 && this.#document.indexOf(cellId) >= otherIndex;
  }
}
