import { DependencyGraph } from '../dataflow/graph.ts';
import { type CellRun, UNSET } from '../dataflow/history.ts';
import { NodeCache } from '../dataflow/node-cache.ts';
import type { PlanRequest } from '../dataflow/planner.ts';
import { isInObjects, isName, isOnDisk, isRegionOf, type Resource } from '../dataflow/resource.ts';
import { messageOf } from '../errors.ts';
import type { CellKernel, ExecutionResult } from '../kernel.ts';
import { isSameList } from '../lists.ts';
import type { Cell } from '../notebook/cell.ts';
import type { NotebookDocument } from '../notebook/document.ts';
import type { Limits, Performed } from '../running/tracker.ts';
import type { RunIntent } from '../running/types.ts';
import { Signal } from '../signal.ts';
import type { Analyses } from './analyses.ts';
import { afterCallbacks } from './callbacks.ts';
import { candidateOf } from './candidate.ts';
import { askHelper } from './helper.ts';
import { Memory } from './memory.ts';
import type { DiskCheck, DiskNews, Observation } from './observation.ts';
import { placeCell } from './place-cell.ts';
import { type Ending, Recorder } from './record.ts';
import { isOvertaken, withoutDisk } from './record-disk.ts';
import { findSetup } from './setup-cells.ts';

const NO_CELLS: ReadonlySet<string> = new Set();

function statusOf(succeeded: boolean, result: ExecutionResult): Ending['status'] {
  if (succeeded || result.status === 'ok') return 'ok';
  return result.status === 'error' && result.ename !== 'KeyboardInterrupt' ? 'error' : 'interrupted';
}

/** What has run in one kernel process and what it holds, kept in step with the helper inside it. */
export class KernelState {
  readonly memory = new Memory();
  /** Those of deleted cells stay, as the delete may be undone. */
  readonly runs = new Map<string, CellRun>();
  /** The ids of the cells whose last run failed. */
  readonly failed = new Set<string>();
  /** By name or region, the cells that have had a part in what the kernel holds there, deleted ones too. */
  readonly authors = new Map<Resource, ReadonlySet<string>>();
  readonly observed = new Signal<Observation>();
  /** The helper has work left for when the kernel is idle. */
  hasChores = false;
  /** Some that cells have started are still at work. */
  hasThreads = false;
  /** The installed packages that have been replaced since they were imported. */
  replacedPackages: readonly string[] = [];
  /** The helper failed, so the books can no longer be trusted. */
  fault: string | undefined;
  readonly #document: NotebookDocument;
  #sources: { revision: number; cells: readonly Cell[] };
  readonly #kernel: CellKernel;
  readonly #nodes: NodeCache;
  #named = new Set<string>();
  /** The cells of the run in progress that have read from the disk. */
  readonly #readersInRun = new Set<string>();
  #graph: DependencyGraph | undefined;
  #installed: Promise<unknown> | undefined;
  /** The runs of the notebook's cells when the kernel was last tidied. */
  #tidied: readonly CellRun[] = [];
  /** The cells that `witness` has sent, and not yet heard of. */
  readonly #witnessed = new Set<string>();
  /** A callback has been sent since the helper was last asked about them. */
  #calledBack = false;
  #takingIn: Promise<unknown> | undefined;

  constructor(document: NotebookDocument, kernel: CellKernel, analyses: Analyses) {
    this.#document = document;
    this.#sources = { revision: document.revision, cells: document.cells };
    this.#kernel = kernel;
    this.#nodes = new NodeCache((cell, above) => {
      const { cellId: id, source, run } = cell;
      return placeCell(cell, run?.facts.source === source ? run.facts : analyses.of({ id, source }), above);
    });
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
    if (this.#graph?.cells !== cells || this.#graph.given !== this.memory.disk.given)
      this.#graph = this.graphOf(cells, this.#named);
    return this.#graph;
  }

  /**
   * The same, but what has happened on disk is not held against the cells that the run in progress has run. Otherwise a
   * file that keeps changing would have it go back to them for ever.
   */
  get graphOfRun(): DependencyGraph {
    const { graph, runs, memory } = this;
    const overtaken = [...this.#readersInRun].flatMap((cellId) => {
      const run = runs.get(cellId);
      return run && isOvertaken(run, memory.disk) ? [[cellId, withoutDisk(run)] as const] : [];
    });
    return overtaken.length === 0 ? graph : this.graphOf(graph.cells, this.#named, new Map([...runs, ...overtaken]));
  }

  graphOf(cells: readonly Cell[], named: ReadonlySet<string>, runs = this.runs): DependencyGraph {
    return new DependencyGraph(cells, runs, named, this.memory.disk.given, this.#nodes);
  }

  /** Puts a run's intent and limits as the planner takes them. */
  termsOf(graph: DependencyGraph, { only = false }: RunIntent, limits: Limits): Omit<PlanRequest, 'changed'> {
    return {
      only,
      rerunsDependents: limits.rerunsDependents,
      holdOf: (index) => limits.holdOf(candidateOf(graph, index)),
      mayRunFirst: (index, forNamed) => limits.mayRunFirst(candidateOf(graph, index), forNamed),
      setupFor: (order) => findSetup(graph, order),
    };
  }

  async install(): Promise<void> {
    this.#installed ??= this.#guarded(askHelper(this.#kernel, 'start', {}));
    await this.#installed;
  }

  /** Runs the cell under the helper's eye. With `asItIs`, nothing is put back for it first. */
  async run(cellId: string, asItIs: boolean, perform: () => Promise<Performed>): Promise<void> {
    const recorder = this.#recorder(this.graphOfRun, cellId);
    const request = {
      ...this.memory.arrange(asItIs ? [] : recorder.wanted()),
      drop: this.memory.takeUnwanted(),
      ...recorder.expectations(),
    };
    const [before, { result, showed }, prompt] = await Promise.all([
      this.#guarded(askHelper(this.#kernel, 'before', request)),
      perform(),
      this.#guarded(askHelper(this.#kernel, 'after', {})),
    ]);
    if (!before || !this.hasHelper) return;
    this.memory.lose(before.lost);
    const succeeded = result.status === 'ok';
    const observed = prompt ?? (await this.#guarded(askHelper(this.#kernel, 'after', { succeeded })));
    if (!observed) return;

    this.#named.delete(cellId);
    if (observed.disk.reads.length > 0) this.#readersInRun.add(cellId);
    this.#keep(cellId, recorder, observed, { ...showed, status: statusOf(succeeded, result), stuck: before.stuck });
  }

  /**
   * Sends the helper's requests and the cell all at once, so that the kernel can work through its queue with no page
   * open. The helper only looks on: it hides no name, and keeps no value alive.
   */
  async witness(cellId: string, perform: () => Promise<Performed>): Promise<void> {
    const { cells, memory } = this;
    const expectations = this.#recorder(this.graphOf(cells, this.#witnessed.add(cellId)), cellId).expectations();
    void this.install();
    void this.catchUp();
    if (this.#witnessed.size === 1 && memory.disk.given.size > 0) void this.checkDisk(false);
    const request = {
      ...expectations,
      names: [],
      settings: [],
      drop: memory.takeUnwanted(),
      mayBind: [],
      replaces: [],
    };
    const [before, { result, showed }, observed] = await Promise.all([
      this.#guarded(askHelper(this.#kernel, 'mark', request)),
      perform(),
      this.#guarded(askHelper(this.#kernel, 'review', {})),
    ]);
    this.#witnessed.delete(cellId);
    // The expectations went by guesses about the cells that were ahead of it. The record goes by what they did.
    const recorder = this.#recorder(this.graphOf(cells, new Set([cellId])), cellId);
    if (!before || !observed) return;
    // IPython doesn't count a blank cell.
    const ran = observed.ran || result.status === 'ok';
    memory.lose([...before.lost, ...(ran ? [] : observed.lost)]);
    if (!ran) return;
    this.#keep(cellId, recorder, observed, { ...showed, status: statusOf(observed.succeeded, result), stuck: [] });
  }

  async endRun(wholly: boolean): Promise<void> {
    this.named = [];
    await this.tidy(wholly);
    this.#readersInRun.clear();
  }

  expectCallback(): void {
    this.#calledBack = true;
    // An interrupt that is meant for a callback can take this with it, so the books still hold if it fails.
    const note = (error: unknown) => console.error(`sayso: could not watch a callback: ${messageOf(error)}`);
    if (this.hasHelper) askHelper(this.#kernel, 'expect_callback', {}).catch(note);
  }

  takeInCallbacks(): Promise<void> {
    this.#calledBack = false;
    return this.#takeIn(this.#renew());
  }

  /** After a thorough check, it gives all the places to watch. */
  async checkDisk(thorough: boolean): Promise<DiskCheck['places'] | undefined> {
    const look = async () => {
      const check = this.hasHelper && (await this.#guarded(askHelper(this.#kernel, 'check_disk', { thorough })));
      if (!check) return undefined;
      this.#takeNews(check);
      this.replacedPackages = check.replacedPackages;
      return check.places;
    };
    return this.#takeIn(look());
  }

  async doChores(): Promise<void> {
    const news = this.hasHelper && (await this.#guarded(askHelper(this.#kernel, 'disk_chores', {})));
    this.#takeNews(news || { changed: [], hasChores: false });
  }

  #takeNews({ changed, hasChores }: DiskNews): void {
    this.memory.disk.take(changed);
    this.hasChores = hasChores;
  }

  /** Answers come in order, so the last one asked for is the one to wait for. */
  #takeIn<T>(answer: Promise<T>): Promise<T> {
    this.#takingIn = answer;
    return answer;
  }

  /** Has to come before a cell does, or that would seem to have read what a callback has already replaced. */
  catchUp(): Promise<unknown> | undefined {
    return this.#calledBack ? this.takeInCallbacks() : this.#takingIn;
  }

  async #renew(): Promise<void> {
    const observed = this.hasHelper && (await this.#guarded(askHelper(this.#kernel, 'called_back', {})));
    this.hasThreads = observed ? observed.atWork : false;
    if (!observed) return;
    const renewals = this.memory.renew(observed.changed);
    this.memory.lose(observed.lost);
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
    const graph = this.#named.size === 0 ? this.graphOfRun : this.graphOf(cells, NO_CELLS);
    const made = new Map<Resource, Set<string>>();
    const lowest = new Map<Resource, string>();
    for (const [index, run] of runs.entries()) {
      for (const [resource, write] of run?.writes ?? []) {
        if (isInObjects(resource) || isOnDisk(resource)) continue;
        made.set(resource, (made.get(resource) ?? new Set<string>()).add(write.version));
        const inPlace = memory.versionOf(resource);
        const fillsGap = inPlace === UNSET && !lowest.has(resource);
        if (memory.has(resource, write) && (inPlace === write.version || fillsGap || graph.at(index)?.current))
          lowest.set(resource, write.version);
        else if (inPlace === undefined) lowest.delete(resource);
      }
    }
    const isMade = (resource: Resource, version: string) => made.get(resource)?.has(version) ?? false;
    const orphans = [...memory.present()].filter(([resource, version]) => !isMade(resource, version));
    const wanted = orphans.map(([resource]) => [resource, lowest.get(resource) ?? UNSET] as const);
    const request = memory.arrange(wholly ? new Map([...wanted, ...lowest]) : wanted, isMade);
    // What is only to be let go of is within the helper's budget, and can wait for the next cell.
    if (request.names.length + request.settings.length === 0) return;
    const drop = memory.takeUnwanted();
    const arranged = await this.#guarded(askHelper(this.#kernel, 'arrange', { ...request, drop }));
    memory.lose(arranged?.lost ?? []);
  }

  #recorder(graph: DependencyGraph, cellId: string): Recorder {
    const index = graph.indexOf(cellId);
    return new Recorder(graph.get(index), graph.above(index), this.memory);
  }

  #keep(cellId: string, recorder: Recorder, observed: Observation, ending: Ending): void {
    const run = recorder.finish(observed, ending, (id) => this.runs.get(id)?.needsRestart);
    this.runs.set(cellId, run);
    this.#graph = undefined;
    for (const resource of run.writes.keys()) {
      const isMadeAnew = isName(resource) || isRegionOf(resource, cellId);
      this.authors.set(resource, new Set(isMadeAnew ? [] : this.authors.get(resource)).add(cellId));
    }
    if (run.failure) this.failed.add(cellId);
    else this.failed.delete(cellId);
    this.hasChores = observed.disk.news.hasChores;
    this.#calledBack ||= observed.threads.changed;
    this.observed.emit(observed);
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
