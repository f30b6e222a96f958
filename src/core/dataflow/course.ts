import type { NotebookDocument } from '../notebook/document.ts';
import type { Course, CourseRules, Performed, Turn } from '../running/tracker.ts';
import type { Hold, RunIntent } from '../running/types.ts';
import type { Flow } from './flow.ts';
import { candidateOf, type Ledger } from './ledger.ts';
import { Changes, type Plan, sharesObjects, withNeeds } from './plan.ts';
import type { Step } from './step.ts';

/** A cell runs more than once in a run only where it turned out to need, or to undo, more than could be foreseen. */
const MAX_TURNS = 3;

export interface CourseSetting extends CourseRules {
  readonly document: NotebookDocument;
  readonly ledger: Ledger;
  readonly intent: RunIntent;
  readonly rerunsDependents: boolean;
  readonly plan: Plan;
  holdOf(step: Step): Hold | undefined;
}

/** Goes down the notebook, and decides on each cell from what those above it really did. */
export class DataflowCourse implements Course {
  /** The named cells that have yet to run. */
  named: Set<string>;
  readonly #setting: CourseSetting;
  readonly #changes = new Changes();
  readonly #turns = new Map<string, number>();
  readonly #shared: Set<string>;
  readonly #dropped = new Set<string>();
  readonly #planned: ReadonlySet<string>;
  readonly #helpers: Set<string>;
  readonly #setup: ReadonlySet<string>;
  #cursor = 0;
  #revision = -1;

  constructor(setting: CourseSetting) {
    const { intent, shared, plan, ledger } = setting;
    this.#setting = setting;
    this.named = new Set(intent.cellIds.filter((cellId) => !shared.has(cellId)));
    this.#shared = new Set(shared);
    this.#planned = new Set(plan.cells.map(({ step }) => step.cellId));
    this.#helpers = new Set(plan.cells.flatMap(({ step, role }) => (role === 'first' ? step.cellId : [])));
    this.#setup = new Set(plan.setup.map(({ cellId }) => cellId));
    for (const cellId of [...(intent.deletedIds ?? []), ...shared]) this.#changes.add(cellId, ledger.runs.get(cellId));
  }

  next(): ReturnType<Course['next']> {
    const { document, ledger, intent } = this.#setting;
    const flow = ledger.flow(ledger.cells, this.named);
    if (this.#revision !== document.revision) this.#cursor = 0;
    this.#revision = document.revision;
    for (; this.#cursor < flow.cells.length; this.#cursor++) {
      const { id } = flow.cells[this.#cursor] ?? { id: '' };
      if (!this.named.has(id) && !this.#planned.has(id) && !ledger.runs.has(id)) continue;
      const target = flow.at(this.#cursor);
      const isNamed = target !== undefined && (target.named || (this.#shared.has(id) && !target.current));
      if (!target || !(isNamed || this.#isDue(target))) continue;
      const order = intent.only ? [target] : this.#withNeeds(flow, target);
      const missing = order.find((step) => step !== target && !this.#mayRunFirst(step, isNamed));
      if (missing && isNamed) return { missing: missing.cellId };
      if (missing) continue;
      const [step = target] = order;
      const role = step !== target ? 'first' : isNamed ? 'named' : 'after';
      const failedBefore = step.current && step.run?.failure !== undefined;
      return { cellId: step.cellId, role, failedBefore, blockedBy: step.blockedBy?.cellId };
    }
    return undefined;
  }

  async take({ cellId, role }: Turn, perform: () => Promise<Performed>): Promise<void> {
    const { document, ledger, intent } = this.#setting;
    const place = { cells: ledger.cells, named: this.named, index: document.indexOf(cellId) };
    const step = ledger.flow(place.cells, place.named).at(place.index);
    const wasAffected = step !== undefined && this.#changes.affects(step);
    await ledger.run(place, intent.only === true, perform);

    this.#turns.set(cellId, (this.#turns.get(cellId) ?? 0) + 1);
    this.#helpers.delete(cellId);
    this.#shared.delete(cellId);
    const [before, now] = [step?.run, ledger.runs.get(cellId)];
    // A cell that ran only to bring back its values may have made others, as one that reads the clock does.
    const cameOutDifferently =
      step?.current &&
      (before?.writes.size !== now?.writes.size ||
        [...(before?.writes ?? [])].some(([key, { version }]) => now?.writes.get(key)?.version !== version));
    if (role !== 'first' || wasAffected || cameOutDifferently) {
      this.#changes.add(cellId, before);
      this.#cursor = Math.min(this.#cursor, place.index + 1);
    }
    await ledger.catchUp();
  }

  dropNamed(): void {
    for (const cellId of [...this.named, ...this.#shared]) this.#dropped.add(cellId);
    this.named = new Set();
    this.#shared.clear();
  }

  async end(): Promise<void> {
    const { ledger, intent } = this.#setting;
    this.named = new Set();
    await ledger.tidy(intent.only !== true);
  }

  #isDue(step: Step): boolean {
    const { intent, rerunsDependents, holdOf } = this.#setting;
    const { cellId } = step;
    if (step.current || step.blockedBy || intent.only || !rerunsDependents) return false;
    if (this.#turns.has(cellId) || this.#dropped.has(cellId) || (this.#helpers.has(cellId) && !step.run)) return false;
    // Of the cells that never ran, the plan has only those that were blocked.
    return (!step.run || this.#changes.affects(step)) && holdOf(step) === undefined && this.#mayRun(step);
  }

  #withNeeds(flow: Flow, target: Step): Step[] {
    const { ledger } = this.#setting;
    const order = withNeeds(flow, ledger.memory, [target]);
    const early = this.#cannotWait(flow, order);
    if (early.length === 0) return order;
    const wider = withNeeds(flow, ledger.memory, [target, ...early]);
    const needed = new Set(order);
    return wider.every((step) => needed.has(step) || this.#mayRunFirst(step, false)) ? wider : order;
  }

  /** Cells further up that a later one will need, and whose inputs could afterwards be had only by going back. */
  #cannotWait(flow: Flow, order: readonly Step[]): Step[] {
    const { document, ledger } = this.#setting;
    const stepOf = (cellId: string) => flow.at(document.indexOf(cellId)) ?? [];
    const above = [...this.#helpers].filter((cellId) => document.indexOf(cellId) < this.#cursor).flatMap(stepOf);
    const setup = above.filter(({ cellId }) => this.#setup.has(cellId));
    const sharing = above.filter((step) => !order.includes(step) && sharesObjects(step, order));
    if (sharing.length === 0) return setup;
    const later = [...this.#planned].filter((id) => document.indexOf(id) > this.#cursor && !this.#helpers.has(id));
    const needed = new Set(
      withNeeds(flow, ledger.memory, [...order, ...later.flatMap(stepOf).filter(({ current }) => !current)]),
    );
    return [...setup, ...sharing.filter((step) => needed.has(step))];
  }

  #mayRun(step: Step): boolean {
    const { document, mayRun } = this.#setting;
    return mayRun(candidateOf(step, document.get(step.cellId)));
  }

  #mayRunFirst(step: Step, forNamed: boolean): boolean {
    if ((this.#turns.get(step.cellId) ?? 0) >= MAX_TURNS || !this.#mayRun(step)) return false;
    return (
      forNamed || (!step.blockedBy && !this.#dropped.has(step.cellId) && this.#setting.holdOf(step) !== 'person-edit')
    );
  }
}
