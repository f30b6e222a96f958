import type { CellNode } from '../dataflow/graph.ts';
import type { Definition } from '../dataflow/history.ts';
import { planRun } from '../dataflow/planner.ts';
import { globalName, isInObjects, type Resource } from '../dataflow/resource.ts';
import { changesBy, Scheduler } from '../dataflow/scheduler.ts';
import type { CellKernel } from '../kernel.ts';
import type { Cell } from '../notebook/cell.ts';
import type { NotebookDocument } from '../notebook/document.ts';
import type { Freshness, IndexedPlan, Limits, Performed, Schedule, Tracker, UnnamedLink } from '../running/tracker.ts';
import type { RunIntent, Variable } from '../running/types.ts';
import type { Analyses } from './analyses.ts';
import { candidateOf } from './candidate.ts';
import { askHelper } from './helper.ts';
import { KernelState } from './kernel-state.ts';

const UNRUN: Freshness = { state: 'unrun' };
const EDITED: Freshness = { state: 'edited' };
const FRESH: Freshness = { state: 'fresh' };

/** What a failed cell didn't get to write is owed by it. */
function writerOf({ cellId, sure, failure }: Definition): string | undefined {
  return (sure && failure?.cellId) || cellId;
}

function linkOf(cellId: string, definitions: readonly Definition[]): UnnamedLink {
  return { cellId, via: [...new Set(definitions.map(({ resource }) => resource.name))].sort() };
}

/** Tracks a Python kernel by what its cells read and write. */
export class PythonTracker implements Tracker {
  readonly #document: NotebookDocument;
  readonly #kernel: CellKernel;
  readonly #analyses: Analyses;
  readonly #state: KernelState;

  constructor(document: NotebookDocument, kernel: CellKernel, analyses: Analyses) {
    this.#document = document;
    this.#kernel = kernel;
    this.#analyses = analyses;
    this.#state = new KernelState(document, kernel, analyses);
  }

  get fault(): string | undefined {
    return this.#state.fault;
  }

  freshness(cell: Cell): Freshness {
    const run = this.#state.runs.get(cell.id);
    if (run && run.facts.source !== cell.source) return EDITED;
    if (!run && this.#state.failed.size === 0) return UNRUN;
    const [{ graph }, index] = [this.#state, this.#document.indexOf(cell.id)];
    const node = graph.at(index);
    const blocker = node?.blockedBy?.cellId;
    if (blocker !== undefined && this.#showsFailure(blocker)) return { state: 'blocked', cause: { cellId: blocker } };
    if (!run || !node) return UNRUN;
    const { needsRestart, failure } = run;
    if (node.mismatches.length === 0)
      return failure || needsRestart ? { state: failure ? 'error' : 'fresh', needsRestart } : FRESH;
    return { state: 'stale', cause: this.#causeOf(node), candidate: candidateOf(graph, index), needsRestart };
  }

  nameOf(cell: Cell): string | undefined {
    return this.#analyses.of(cell).name;
  }

  links(cellId: string): ReturnType<Tracker['links']> {
    const { graph } = this.#state;
    const index = this.#document.indexOf(cellId);
    const inputs = graph.at(index)?.inputs ?? [];
    const writers = [...new Set(inputs.flatMap((definition) => writerOf(definition) ?? []))];
    const from = (definitions: readonly Definition[], id: string) =>
      definitions.filter((definition) => writerOf(definition) === id);
    const dependents: UnnamedLink[] = [];
    for (let below = index + 1; index >= 0 && below < graph.cells.length; below++) {
      const node = graph.at(below);
      const definitions = from(node?.inputs ?? [], cellId);
      if (node && definitions.length > 0) dependents.push(linkOf(node.cellId, definitions));
    }
    writers.sort((a, b) => graph.indexOf(a) - graph.indexOf(b));
    return { dependsOn: writers.map((id) => linkOf(id, from(inputs, id))), dependents };
  }

  plan(cells: readonly Cell[], intent: RunIntent, limits: Limits): IndexedPlan {
    const { runs, memory } = this.#state;
    const graph = this.#state.graphOf(cells, new Set(intent.cellIds));
    const changed = changesBy(intent.deletedIds ?? [], runs);
    const plan = planRun(graph, memory, { ...this.#state.termsOf(graph, intent, limits), changed });
    return {
      cells: plan.cells.map(({ index, role }) => ({ index, role, candidate: candidateOf(graph, index) })),
      left: plan.left,
    };
  }

  prepare(): void {
    void this.#state.install();
  }

  async begin(intent: RunIntent, shared: ReadonlySet<string>, limits: Limits): Promise<Schedule> {
    const state = this.#state;
    await Promise.all([state.install(), state.catchUp()]);
    await state.tidy(false);
    return new Scheduler(state, intent, shared, limits);
  }

  witness(cell: Cell, perform: () => Promise<Performed>): Promise<void> {
    return this.#state.witness(cell.id, perform);
  }

  expectCallback(): void {
    this.#state.expectCallback();
  }

  takeInCallbacks(): Promise<void> {
    return this.#state.takeInCallbacks();
  }

  async variables(names?: readonly string[]): Promise<readonly Variable[]> {
    const { hasHelper, runs, authors } = this.#state;
    if (!hasHelper) return [];
    const variables = await askHelper(this.#kernel, 'variables', { names });
    const writers = new Map<Resource, string[]>();
    for (const { id } of this.#document.cells) {
      for (const resource of runs.get(id)?.writes.keys() ?? [])
        writers.set(resource, [...(writers.get(resource) ?? []), id]);
    }
    const writersOf = (resource: Resource) => [...(writers.get(resource) ?? []), ...(authors.get(resource) ?? [])];
    return variables.map((variable) => {
      const name = globalName(variable.name);
      const held = writersOf(name).flatMap((id) => runs.get(id)?.writes.get(name)?.leadsTo ?? []);
      const cellIds = new Set([name, ...held.filter(isInObjects)].flatMap(writersOf));
      return {
        ...variable,
        cellIds: [...cellIds].sort((a, b) => this.#document.indexOf(a) - this.#document.indexOf(b)),
      };
    });
  }

  /** An undo may have taken away both the code that failed and its error. */
  #showsFailure(cellId: string): boolean {
    const cell = this.#document.find(cellId);
    const isAsItRan = cell?.source === this.#state.runs.get(cellId)?.facts.source;
    return isAsItRan || cell?.outputs.some(({ output_type }) => output_type === 'error') === true;
  }

  #causeOf({ cellId, mismatches: [first] }: CellNode): Freshness['cause'] {
    const { definition, read } = first ?? {};
    const former = read?.despite?.cellId ?? read?.from;
    // Where the cell that it read from has been replaced by one further up, that cell is the cause and not the new one.
    const isWithdrawn =
      former !== undefined && definition?.sure !== false && !this.#isBelow(definition?.cellId, former);
    const cause = (isWithdrawn ? former : (definition?.cellId ?? former)) ?? cellId;
    return { cellId: cause, formerName: this.#state.runs.get(cause)?.facts.name };
  }

  #isBelow(cellId: string | undefined, other: string): boolean {
    const otherIndex = this.#document.indexOf(other);
    return cellId !== undefined && otherIndex >= 0 && this.#document.indexOf(cellId) >= otherIndex;
  }
}
