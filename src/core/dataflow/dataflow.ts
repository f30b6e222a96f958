import type { CellKernel } from '../kernel.ts';
import type { Cell } from '../notebook/cell.ts';
import type { NotebookDocument } from '../notebook/document.ts';
import type {
  Candidate,
  Course,
  CourseRules,
  Link,
  Outline,
  Performed,
  Standing,
  Tracker,
} from '../running/tracker.ts';
import type { Hold, RunIntent, Variable } from '../running/types.ts';
import type { Analyses } from './analyses.ts';
import { DataflowCourse } from './course.ts';
import type { Flow } from './flow.ts';
import { askHelper } from './helper.ts';
import { isRegion, type Key, type Supply, spoken } from './history.ts';
import { candidateOf, Ledger, NO_CELLS } from './ledger.ts';
import { Changes, type Plan, planRun } from './plan.ts';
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
  readonly #holdOf: (candidate: Candidate) => Hold | undefined;
  readonly #ledger: Ledger;
  #course: DataflowCourse | undefined;

  constructor(
    document: NotebookDocument,
    kernel: CellKernel,
    analyses: Analyses,
    holdOf: (candidate: Candidate) => Hold | undefined,
  ) {
    this.#document = document;
    this.#kernel = kernel;
    this.#analyses = analyses;
    this.#holdOf = holdOf;
    this.#ledger = new Ledger(document, kernel, analyses);
  }

  get fault(): string | undefined {
    return this.#ledger.fault;
  }

  standing(cell: Cell): Standing {
    const run = this.#ledger.runs.get(cell.id);
    if (run && run.facts.source !== cell.source) return EDITED;
    if (!run && this.#ledger.failed.size === 0) return UNRUN;
    const step = this.#present().at(this.#document.indexOf(cell.id));
    if (step?.blockedBy) return { state: 'blocked', cause: { cellId: step.blockedBy.cellId } };
    if (!run || !step) return UNRUN;
    const { needsRestart, failure } = run;
    if (step.mismatches.length === 0)
      return failure || needsRestart ? { state: failure ? 'error' : 'fresh', needsRestart } : FRESH;
    return { state: 'stale', cause: this.#causeOf(step), hold: this.#holdOf(candidateOf(step, cell)), needsRestart };
  }

  nameOf(cell: Cell): string | undefined {
    return this.#analyses.of(cell).name;
  }

  links(cellId: string): ReturnType<Tracker['links']> {
    const flow = this.#present();
    const index = this.#document.indexOf(cellId);
    const inputs = flow.at(index)?.inputs ?? [];
    const suppliers = [...new Set(inputs.flatMap((supply) => supplierOf(supply) ?? []))];
    const from = (supplies: readonly Supply[], id: string) => supplies.filter((supply) => supplierOf(supply) === id);
    const dependents: Link[] = [];
    for (let below = index + 1; index >= 0 && below < flow.cells.length; below++) {
      const step = flow.at(below);
      const supplies = from(step?.inputs ?? [], cellId);
      if (step && supplies.length > 0) dependents.push(linkOf(step.cellId, supplies));
    }
    suppliers.sort((a, b) => flow.indexOf(a) - flow.indexOf(b));
    return { dependsOn: suppliers.map((id) => linkOf(id, from(inputs, id))), dependents };
  }

  outline(cells: readonly Cell[], intent: RunIntent, rerunsDependents: boolean): Outline {
    const { flow, plan } = this.#plan(cells, intent, rerunsDependents);
    return {
      cells: plan.cells.map(({ step, role }) => {
        const { cell, edited, effects } = candidateOf(step, flow.cellOf(step));
        return { cell, edited, effects, role };
      }),
      left: plan.left.map(({ step, hold }) => ({ cell: flow.cellOf(step), hold })),
    };
  }

  prepare(): void {
    void this.#ledger.install();
  }

  async begin(intent: RunIntent, rerunsDependents: boolean, rules: CourseRules): Promise<Course> {
    const [document, ledger] = [this.#document, this.#ledger];
    await Promise.all([ledger.install(), ledger.catchUp()]);
    await ledger.tidy(false);
    const { plan } = this.#plan(ledger.cells, intent, rerunsDependents);
    const holdOf = (step: Step) => this.#holdOf(candidateOf(step, document.get(step.cellId)));
    this.#course = new DataflowCourse({ ...rules, document, ledger, intent, rerunsDependents, plan, holdOf });
    return this.#course;
  }

  witness(cell: Cell, perform: () => Promise<Performed>): Promise<void> {
    return this.#ledger.witness(this.#document.indexOf(cell.id), perform);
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

  #present(): Flow {
    return this.#ledger.flow(this.#ledger.cells, this.#course?.named ?? NO_CELLS);
  }

  #plan(cells: readonly Cell[], intent: RunIntent, rerunsDependents: boolean): { flow: Flow; plan: Plan } {
    const { memory, runs, failed } = this.#ledger;
    const ids = new Set(intent.cellIds);
    const flow = this.#ledger.flow(cells, ids);
    const named: Step[] = [];
    for (let index = 0; index < cells.length && named.length < ids.size; index++) {
      const step = ids.has(cells[index]?.id ?? '') && flow.at(index);
      if (step) named.push(step);
    }
    if (intent.only)
      return { flow, plan: { cells: named.map((step) => ({ step, role: 'named' })), left: [], setup: [] } };
    const changes = new Changes();
    for (const cellId of intent.deletedIds ?? []) changes.add(cellId, runs.get(cellId));
    const holdOf = (step: Step) => this.#holdOf(candidateOf(step, flow.cellOf(step)));
    // Below the last cell that has run there are no dependents, unless a failure has blocked some.
    const last = failed.size > 0 ? cells.length - 1 : cells.findLastIndex(({ id }) => runs.has(id));
    return {
      flow,
      plan: planRun(flow, memory, { named, changes, holdOf, lastDependent: rerunsDependents ? last : -1 }),
    };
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
