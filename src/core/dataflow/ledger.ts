import { messageOf } from '../errors.ts';
import type { CellKernel, ExecutionResult } from '../kernel.ts';
import type { Cell } from '../notebook/cell.ts';
import type { NotebookDocument } from '../notebook/document.ts';
import type { Analyses } from '../python/analyses.ts';
import { isAddress } from '../python/analysis/effects.ts';
import { askHelper, helperInstaller, type Report } from '../python/helper.ts';
import type { Candidate, Performed } from '../running/tracker.ts';
import { afterCallbacks } from './callbacks.ts';
import { DependencyGraph } from './graph.ts';
import { type CellRun, isRegion, isSameList, type Key, UNSET } from './history.ts';
import { Memory } from './memory.ts';
import { Attempt, type Outcome } from './record.ts';
import type { Step } from './step.ts';
import { StepCache } from './step-cache.ts';
import { detailsOf, type Effect } from './traits.ts';

const NO_CELLS: ReadonlySet<string> = new Set();

function effectsOf({ traits, facts, inputs }: Step): string[] {
  const found = new Set(detailsOf(traits, 'effect'));
  const values = traits.has('opens') ? [...facts.binds.values(), ...inputs.map(({ write }) => write)] : [];
  if (values.some(({ statement }) => isAddress(statement))) found.add('use the network' satisfies Effect);
  if (traits.has('writes-sql') && traits.has('external')) found.add('write to a database' satisfies Effect);
  return [...found];
}

export function candidateOf(graph: DependencyGraph, index: number): Candidate {
  const [step, cell] = [graph.get(index), graph.cells[index] as Cell];
  step.effects ??= effectsOf(step);
  return { cell, edited: step.run !== undefined && step.run.facts !== step.facts, effects: step.effects };
}

function statusOf(succeeded: boolean, result: ExecutionResult): Outcome['status'] {
  if (succeeded || result.status === 'ok') return 'ok';
  return result.status === 'error' && result.ename !== 'KeyboardInterrupt' ? 'error' : 'interrupted';
}

/** What has run in one kernel process and what it holds, kept in step with the helper inside it. */
export class Ledger {
  readonly memory = new Memory();
  /** Those of deleted cells stay, as the delete may be undone. */
  readonly runs = new Map<string, CellRun>();
  /** The ids of the cells whose last run failed. */
  readonly failed = new Set<string>();
  /** The helper failed, so the books can no longer be trusted. */
  fault: string | undefined;
  readonly #document: NotebookDocument;
  #sources: { revision: number; cells: readonly Cell[] };
  readonly #kernel: CellKernel;
  readonly #steps: StepCache;
  #named = new Set<string>();
  #graph: DependencyGraph | undefined;
  #installed: Promise<unknown> | undefined;
  /** The runs of the notebook's cells when the kernel was last tidied. */
  #tidied: readonly CellRun[] = [];
  /** The cells that `witness` has sent, and not yet heard of. */
  readonly #witnessed = new Set<string>();
  /** A callback has been sent since the helper was last asked about them. */
  #calledBack = false;
  #takingIn: Promise<void> | undefined;

  constructor(document: NotebookDocument, kernel: CellKernel, analyses: Analyses) {
    this.#document = document;
    this.#sources = { revision: document.revision, cells: document.cells };
    this.#kernel = kernel;
    this.#steps = new StepCache((cell) => analyses.of(cell));
  }

  /** The notebook's cells, in an array that stays the same while only their outputs change. */
  get cells(): readonly Cell[] {
    const { revision, cells } = this.#document;
    if (revision !== this.#sources.revision) this.#sources = { revision, cells };
    return this.#sources.cells;
  }

  get hasHelper(): boolean {
    // To ask a kernel that has ended would start another.
    const { status } = this.#kernel.info;
    return this.#installed !== undefined && this.fault === undefined && status !== 'off' && status !== 'dead';
  }

  /** The cells that the run in progress has been asked to run, and has yet to. */
  get named(): Iterable<string> {
    return this.#named;
  }

  set named(cellIds: Iterable<string>) {
    this.#named = new Set(cellIds);
    this.#graph = undefined;
  }

  /** Of the notebook as it is. */
  get graph(): DependencyGraph {
    const { cells } = this;
    if (this.#graph?.cells !== cells) this.#graph = this.graphOf(cells, this.#named);
    return this.#graph;
  }

  graphOf(cells: readonly Cell[], named: ReadonlySet<string>): DependencyGraph {
    return new DependencyGraph(cells, this.runs, named, this.#steps);
  }

  async install(): Promise<void> {
    this.#installed ??= this.#guarded(this.#kernel.evaluate(helperInstaller()));
    await this.#installed;
  }

  /** Runs the cell under the helper's eye. With `asItIs`, nothing is put back for it first. */
  async run(cellId: string, asItIs: boolean, perform: () => Promise<Performed>): Promise<void> {
    const attempt = this.#attempt(this.graph, cellId);
    const request = {
      ...this.memory.arrange(asItIs ? [] : attempt.wanted()),
      drop: this.memory.takeUnwanted(),
      ...attempt.briefing(),
    };
    const [before, { result, showed }, prompt] = await Promise.all([
      this.#guarded(askHelper(this.#kernel, 'before', request)),
      perform(),
      this.#guarded(askHelper(this.#kernel, 'after', {})),
    ]);
    if (!before || !this.hasHelper) return;
    this.memory.lose(before.lost);
    const succeeded = result.status === 'ok';
    const report = prompt ?? (await this.#guarded(askHelper(this.#kernel, 'after', { succeeded })));
    if (!report) return;

    this.#named.delete(cellId);
    this.#keep(cellId, attempt, report, { ...showed, status: statusOf(succeeded, result), stuck: before.stuck });
  }

  /**
   * Sends the helper's requests and the cell all at once, so that the kernel can work through its queue with no page
   * open. The helper only looks on: it hides no name, and keeps no value alive.
   */
  async witness(cellId: string, perform: () => Promise<Performed>): Promise<void> {
    const { cells, memory } = this;
    const briefing = this.#attempt(this.graphOf(cells, this.#witnessed.add(cellId)), cellId).briefing();
    void this.install();
    void this.catchUp();
    const request = { ...briefing, names: [], settings: [], drop: memory.takeUnwanted(), mayBind: [], replaces: [] };
    const [before, { result, showed }, report] = await Promise.all([
      this.#guarded(askHelper(this.#kernel, 'mark', request)),
      perform(),
      this.#guarded(askHelper(this.#kernel, 'review', {})),
    ]);
    this.#witnessed.delete(cellId);
    // The briefing went by guesses about the cells that were ahead of it. The record goes by what they did.
    const attempt = this.#attempt(this.graphOf(cells, new Set([cellId])), cellId);
    if (!before || !report) return;
    // IPython doesn't count a blank cell.
    const ran = report.ran || result.status === 'ok';
    memory.lose([...before.lost, ...(ran ? [] : report.lost)]);
    if (!ran) return;
    this.#keep(cellId, attempt, report, { ...showed, status: statusOf(report.succeeded, result), stuck: [] });
  }

  expectCallback(): void {
    this.#calledBack = true;
    // An interrupt that is meant for a callback can take this with it, and no harm is done.
    if (this.hasHelper) askHelper(this.#kernel, 'expect_callback', {}).catch(() => {});
  }

  takeInCallbacks(): Promise<void> {
    this.#calledBack = false;
    this.#takingIn = this.#renew();
    return this.#takingIn;
  }

  /** Has to come before a cell does, or that would seem to have read what a callback has already replaced. */
  catchUp(): Promise<void> | undefined {
    return this.#calledBack ? this.takeInCallbacks() : this.#takingIn;
  }

  async #renew(): Promise<void> {
    const report = this.hasHelper && (await this.#guarded(askHelper(this.#kernel, 'called_back', {})));
    if (!report) return;
    const renewals = this.memory.renew(report.changed);
    this.memory.lose(report.lost);
    for (const cell of renewals.size > 0 ? this.#document.cells : []) {
      const run = this.runs.get(cell.id);
      if (run) this.runs.set(cell.id, afterCallbacks(cell, run, renewals));
    }
    this.#graph = undefined;
  }

  /**
   * Takes out of the kernel what no cell makes any more. With `wholly`, it also brings back what is lowest in the
   * notebook, where that needs no run, so that completions and widgets see what a run from the top leaves.
   */
  async tidy(wholly: boolean): Promise<void> {
    if (!this.hasHelper) return;
    const { memory, cells } = this;
    const runs = cells.map(({ id, type }) => (type === 'code' ? this.runs.get(id) : undefined));
    const [earlier, present] = [this.#tidied, runs.filter((run) => run !== undefined)];
    this.#tidied = present;
    if (!wholly && isSameList(earlier, present)) return;
    const graph = this.#named.size === 0 ? this.graph : this.graphOf(cells, NO_CELLS);
    const made = new Map<Key, Set<string>>();
    const lowest = new Map<Key, string>();
    for (const [index, run] of runs.entries()) {
      for (const [key, write] of run?.writes ?? []) {
        if (isRegion(key)) continue;
        made.set(key, (made.get(key) ?? new Set<string>()).add(write.version));
        const inPlace = memory.versionOf(key);
        const fillsGap = inPlace === UNSET && !lowest.has(key);
        if (memory.has(key, write) && (inPlace === write.version || fillsGap || graph.at(index)?.current))
          lowest.set(key, write.version);
        else if (inPlace === undefined) lowest.delete(key);
      }
    }
    const isMade = (key: Key, version: string) => made.get(key)?.has(version) ?? false;
    const orphans = [...memory.present()].filter(([key, version]) => !isMade(key, version));
    const wanted = orphans.map(([key]) => [key, lowest.get(key) ?? UNSET] as const);
    const request = memory.arrange(wholly ? new Map([...wanted, ...lowest]) : wanted, isMade);
    // What is only to be let go of is within the helper's budget, and can wait for the next cell.
    if (request.names.length + request.settings.length === 0) return;
    const drop = memory.takeUnwanted();
    const arranged = await this.#guarded(askHelper(this.#kernel, 'arrange', { ...request, drop }));
    memory.lose(arranged?.lost ?? []);
  }

  #attempt(graph: DependencyGraph, cellId: string): Attempt {
    const index = graph.indexOf(cellId);
    return new Attempt(graph.get(index), graph.above(index), this.memory);
  }

  #keep(cellId: string, attempt: Attempt, report: Report, outcome: Outcome): void {
    const run = attempt.finish(report, outcome, (id) => this.runs.get(id)?.needsRestart);
    this.runs.set(cellId, run);
    this.#graph = undefined;
    if (run.failure) this.failed.add(cellId);
    else this.failed.delete(cellId);
  }

  async #guarded<T>(answer: Promise<T>): Promise<T | undefined> {
    try {
      return await answer;
    } catch (error) {
      this.fault ??= messageOf(error);
      return undefined;
    }
  }
}
