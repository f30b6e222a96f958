import { DependencyGraph } from '../dataflow/graph.ts';
import type { CellRun } from '../dataflow/history.ts';
import { NodeCache } from '../dataflow/node-cache.ts';
import type { PlanRequest } from '../dataflow/planner.ts';
import { globalName, isInObjects, isName, isRegionOf, moduleState, type Resource } from '../dataflow/resource.ts';
import type { ExecutionResult } from '../kernel.ts';
import { groupBy, isSameList } from '../lists.ts';
import type { Cell } from '../notebook/cell.ts';
import type { NotebookDocument } from '../notebook/document.ts';
import { type Scratch, withScratch } from '../running/scratch.ts';
import {
  type KeptRun,
  type Limits,
  type Loading,
  type Performed,
  type TrackerHost,
  whatShowed,
} from '../running/tracker.ts';
import type { RunIntent } from '../running/types.ts';
import { Signal } from '../signal.ts';
import type { Analyses } from './analyses.ts';
import { afterCallbacks, afterStrayNames, hasWidgets, withEarlierWidgets } from './callbacks.ts';
import { candidateOf } from './candidate.ts';
import type { HelperLine } from './helper.ts';
import { Memory, type Reservation } from './memory.ts';
import type { Arrangement, CalledBack, Expectations, LateReads, Observation } from './observation.ts';
import { placeCell } from './place-cell.ts';
import { type Ending, Recorder } from './record.ts';
import { asByAnotherProgram, isOvertaken, withKeptFiles, withLateReads, withoutDisk } from './record-disk.ts';
import { type HeldResults, underscoreVersion, withResults } from './results.ts';
import { endsInStock, findLost } from './rewind.ts';
import { findSetup } from './setup-cells.ts';
import { type Loaded, StoredValues, type StoreWish } from './stored-values.ts';
import { tidy } from './tidy.ts';

interface Followed {
  readonly observed: Observation;
  readonly ending: Ending;
  readonly shown: Performed['shown'];
}

interface Kept {
  readonly cellId: string;
  readonly run: CellRun | undefined;
  readonly reservation: Reservation;
  readonly authors: readonly (readonly [Resource, ReadonlySet<string> | undefined])[];
}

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
  readonly stored: StoredValues;
  /** By cell id, what it made or used that an Undo could not put back. Such a cell is stale until it runs. */
  readonly lacking = new Map<string, readonly Resource[]>();
  readonly observed = new Signal<Observation>();
  /** That of the run in progress. Until `settle`, its cell is the notebook's last. */
  scratch: Scratch | undefined;
  readonly #document: NotebookDocument;
  #sources: { revision: number; scratch?: Scratch; cells: readonly Cell[] };
  readonly #helper: HelperLine;
  readonly #nodes: NodeCache;
  #named = new Set<string>();
  /** The cells of the run in progress that have read from the disk. */
  readonly #readersInRun = new Set<string>();
  /** The versions that were in place when the scratch cell began. */
  #beforeScratch: (readonly [Resource, string])[] = [];
  #graph: DependencyGraph | undefined;
  /** The runs of the notebook's cells when the kernel was last tidied. */
  #tidied: readonly CellRun[] = [];
  /** The cells that `witness` has sent, and not yet heard of. */
  readonly #witnessed = new Set<string>();
  readonly #kept = new WeakMap<KeptRun, Kept>();

  constructor(document: NotebookDocument, helper: HelperLine, analyses: Analyses, host: TrackerHost) {
    this.stored = new StoredValues(helper, this.memory, host);
    this.#document = document;
    this.#sources = { revision: document.revision, cells: document.cells };
    this.#helper = helper;
    this.#nodes = new NodeCache((cell, above) => {
      const { cellId: id, source, run } = cell;
      const facts = run?.facts.source === source ? run.facts : analyses.of({ id, source });
      return placeCell(cell, facts, withResults(above, facts));
    });
  }

  /** The notebook's cells, in an array that stays the same while only their outputs change. */
  get cells(): readonly Cell[] {
    const [{ revision, cells }, { scratch }] = [this.#document, this];
    if (revision !== this.#sources.revision || scratch !== this.#sources.scratch)
      this.#sources = { revision, scratch, cells: withScratch(cells, scratch) };
    return this.#sources.cells;
  }

  get isWitnessing(): boolean {
    return this.#witnessed.size > 0;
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
  termsOf(graph: DependencyGraph, { only = false, moved }: RunIntent, limits: Limits): Omit<PlanRequest, 'changed'> {
    return {
      only,
      rerunsDependents: limits.rerunsDependents,
      holdOf: (index) => {
        const candidate = candidateOf(graph, index);
        const hold = limits.holdOf(candidate);
        const isLoaded = hold === 'costly' && this.stored.likelyFor(graph, index) !== undefined;
        return isLoaded ? limits.holdOf({ ...candidate, isLoaded }) : hold;
      },
      mayRunFirst: (index, forNamed) => {
        const candidate = candidateOf(graph, index);
        // A widget that is made anew has lost the person's choice.
        const resets = moved && hasWidgets(this.#document.get(candidate.cell.id), graph.runs[index]);
        return !resets && limits.mayRunFirst(candidate, forNamed);
      },
      setupFor: (order) => findSetup(graph, order),
    };
  }

  /**
   * Runs the cell under the helper's eye, or loads it. With `asItIs`, nothing is put back for it first. False where it
   * could only be loaded, and wasn't.
   */
  async run(cellId: string, asItIs: boolean, perform: () => Promise<Performed>, loading?: Loading): Promise<boolean> {
    const graph = this.graphOfRun;
    const [node, recorder] = [graph.get(graph.indexOf(cellId)), this.#recorder(graph, cellId)];
    const expectations = recorder.expectations();
    let arrangement = this.memory.arrange(asItIs ? [] : recorder.wanted());
    const search = loading && this.stored.findRequest(graph, node, expectations.reads);
    const found =
      search && (await this.#helper.ask('find_stored', { ...arrangement, ...search, ...this.memory.takeUnwanted() }));
    if (found) {
      this.memory.lose(found.lost);
      // To ask for the settings again shows any that are stuck.
      arrangement = { ...arrangement, names: [] };
      const loaded = found.isFound && (await this.#load(recorder, { ...arrangement, ...expectations }));
      if (loaded) loading?.onLoaded(loaded.shown, loaded.about);
      if (loaded) return true;
      this.stored.noteMiss(graph, cellId);
    }
    if (loading?.mayCompute === false) return false;

    const isScratch = cellId === this.scratch?.cell.id;
    const store = isScratch ? undefined : this.stored.wishFor(graph, node, () => recorder.namesAtRisk());
    const settings = store ? this.stored.settingsInPlace() : [];
    const spared = isScratch ? [...expectations.replaces, ...node.facts.deletes] : undefined;
    if (isScratch) this.#beforeScratch = [...this.memory.present()];
    const results = this.#putResults(recorder, asItIs);
    const followed = await this.#follow({ ...arrangement, ...expectations, store, spared }, perform, results);
    if (followed) this.#finish(cellId, recorder, followed);
    if (followed?.observed.mayBeStored && followed.shown)
      await this.stored.store(this.graph, cellId, settings, followed.shown);
    return true;
  }

  async #load(
    recorder: Recorder,
    request: Expectations & Pick<Arrangement, 'names' | 'settings'>,
  ): Promise<Loaded | undefined> {
    let loaded: Loaded | undefined;
    const followed = await this.#follow(request, async () => {
      loaded = (await this.#helper.ask('load_stored', {})) ?? undefined;
      return { result: { status: 'ok' }, showed: whatShowed(loaded?.shown.outputs ?? []) };
    });
    if (!followed || !loaded) {
      this.memory.lose(followed?.observed.lost ?? []);
      return undefined;
    }
    const { storedAt, names } = loaded.about;
    this.#finish(request.cellId, recorder, {
      ...followed,
      ending: { ...followed.ending, loaded: { storedAt, names } },
    });
    return loaded;
  }

  #finish(cellId: string, recorder: Recorder, followed: Followed): void {
    this.#named.delete(cellId);
    if (followed.observed.disk.reads.length > 0) this.#readersInRun.add(cellId);
    this.#keep(cellId, recorder, followed);
  }

  /**
   * The same for a cell that the host sends by itself, perhaps behind others. The helper only looks on: it hides no
   * name, and keeps no value alive.
   */
  async witness(cellId: string, perform: () => Promise<Performed>): Promise<void> {
    const { cells } = this;
    const guessing = this.#recorder(this.graphOf(cells, this.#witnessed.add(cellId)), cellId);
    const request = { ...guessing.expectations(), names: [], settings: [], mayBind: [], replaces: [] };
    const followed = await this.#follow(request, perform, this.#putResults(guessing, true));
    this.#witnessed.delete(cellId);
    if (!followed) return;
    // The expectations went by guesses about the cells that were ahead of it. The record goes by what they did.
    const recorder = this.#recorder(this.graphOf(cells, new Set([cellId])), cellId);
    if (followed.observed.ran || followed.ending.status === 'ok') this.#keep(cellId, recorder, followed);
    else this.memory.lose(followed.observed.lost);
  }

  /** Takes in what code has changed outside any cell. */
  renew({ changed, rebound = [], lost }: CalledBack): Resource[] {
    const runs = this.#document.cells.flatMap(({ id }) => this.runs.get(id) ?? []);
    const renewals = withEarlierWidgets(this.memory.renew(changed), runs);
    this.memory.lose(lost);
    const names = rebound.map(globalName);
    for (const cell of renewals.size + names.length > 0 ? this.#document.cells : []) {
      const run = this.runs.get(cell.id);
      if (run) this.runs.set(cell.id, afterStrayNames(afterCallbacks(cell, run, renewals), names));
    }
    this.#graph = undefined;
    return [...renewals.keys(), ...names];
  }

  takeLateReads(reads: LateReads['reads']): void {
    for (const [cellId, late] of groupBy(reads, (each) => each.cellId)) {
      const [{ graph }, run] = [this, this.runs.get(cellId)];
      if (run) this.runs.set(cellId, withLateReads(run, late, graph.above(graph.indexOf(cellId)), this.memory.disk));
    }
    this.#graph = undefined;
  }

  keepRun(cellId: string): KeptRun {
    const run = this.runs.get(cellId);
    const writes = run?.writes ?? new Map();
    const reservation = this.memory.reserve(cellId, writes);
    const authors = [...writes.keys()].map((resource) => [resource, this.authors.get(resource)] as const);
    const kept = { release: () => this.memory.release(reservation) };
    this.#kept.set(kept, { cellId, run, reservation, authors });
    return kept;
  }

  /** See `Tracker`. The books are right by the time that it returns its promise. */
  async bringBack(runs: readonly KeptRun[], gone: readonly string[]): Promise<readonly string[]> {
    const kept = runs.flatMap((each) => this.#kept.get(each) ?? []);
    const went = [...gone, ...kept.map(({ cellId }) => cellId)].flatMap((cellId) => this.runs.get(cellId) ?? []);
    this.memory.bringBack(kept.map(({ reservation }) => reservation));
    for (const { cellId, run, authors } of kept) {
      this.#setRun(cellId, run);
      for (const [resource, cellIds = []] of authors)
        this.authors.set(resource, new Set([...(this.authors.get(resource) ?? []), ...cellIds]));
    }
    const { graph, memory, lacking } = this;
    for (const [cellId, resources] of lacking)
      if (resources.every((resource) => endsInStock(resource, graph, memory))) lacking.delete(cellId);
    const lost = findLost(new Map(kept.map(({ cellId, run }) => [cellId, run])), went, graph, memory);
    for (const [cellId, resources] of lost) lacking.set(cellId, resources);
    await this.settle(true);
    const values = [...lost.values()].flat().filter((resource) => isName(resource) || isInObjects(resource));
    return [...new Set(values.map(({ name }) => name))];
  }

  /** For before and after a run. See `tidy`. */
  async settle(wholly: boolean): Promise<void> {
    this.named = [];
    const hadScratch = this.#dropScratch();
    const graph = this.graphOfRun;
    this.#readersInRun.clear();
    const [earlier, present] = [this.#tidied, graph.runs.filter((run) => run !== undefined)];
    this.#tidied = present;
    if (!this.#helper.isOpen || (!wholly && !hadScratch && isSameList(earlier, present))) return;
    const back = this.memory.arrange(this.#beforeScratch.splice(0));
    const tidied = tidy(graph, this.memory, wholly);
    const request = { names: [...back.names, ...tidied.names], settings: [...back.settings, ...tidied.settings] };
    // What is only to be let go of is within the helper's budget, and can wait for the next cell.
    if (request.names.length + request.settings.length === 0) return;
    const arranged = await this.#helper.ask('arrange', { ...request, ...this.memory.takeUnwanted() });
    this.memory.lose(arranged?.lost ?? []);
  }

  /** For a cell that reads `_` or the like. With `asItIs`, the helper only tells what those hold. */
  #putResults(recorder: Recorder, asItIs: boolean): Promise<HeldResults | undefined> | undefined {
    const wanted = recorder.resultsWanted();
    if (wanted.length === 0) return undefined;
    if (!asItIs && wanted.some(([name]) => name === '_')) this.memory.underscore = undefined;
    return this.#helper.ask('results.put', { results: asItIs ? [] : wanted });
  }

  /** Sends the helper's two requests and the cell all at once, so that the kernel waits for no one in between. */
  async #follow(
    request: Expectations & Pick<Arrangement, 'names' | 'settings'> & { readonly store?: StoreWish },
    perform: () => Promise<Performed>,
    results?: Promise<HeldResults | undefined>,
  ): Promise<Followed | undefined> {
    const [heldResults, before, { result, showed, shown }, observed] = await Promise.all([
      results,
      this.#helper.ask('before', { ...request, ...this.memory.takeUnwanted() }),
      perform(),
      this.#helper.ask('after', {}),
    ]);
    if (!before || !observed) return undefined;
    this.memory.lose(before.lost);
    for (const name of before.unloaded ?? []) this.memory.remove(moduleState(name));
    return {
      observed,
      shown,
      ending: { ...showed, status: statusOf(observed.succeeded, result), stuck: before.stuck, heldResults },
    };
  }

  #dropScratch(): boolean {
    const cellId = this.scratch?.cell.id;
    this.scratch = undefined;
    if (cellId === undefined) return false;
    this.failed.delete(cellId);
    return this.runs.delete(cellId);
  }

  #recorder(graph: DependencyGraph, cellId: string): Recorder {
    const index = graph.indexOf(cellId);
    return new Recorder(graph.get(index), graph.above(index), this.memory);
  }

  #setRun(cellId: string, run: CellRun | undefined): void {
    if (run) this.runs.set(cellId, run);
    else this.runs.delete(cellId);
    if (run?.failure) this.failed.add(cellId);
    else this.failed.delete(cellId);
    this.lacking.delete(cellId);
    this.#graph = undefined;
  }

  #keep(cellId: string, recorder: Recorder, { observed, ending }: Followed): void {
    const seen = cellId === this.scratch?.cell.id ? { ...observed, disk: asByAnotherProgram(observed.disk) } : observed;
    const run = recorder.finish(seen, ending, (id) => this.runs.get(id)?.needsRestart);
    this.#setRun(cellId, run);
    if (run.facts.underscore && !run.loaded) this.memory.underscore = underscoreVersion(run);
    const kept = observed.disk.keptByModules;
    for (const [id, each] of kept.length > 0 ? this.runs : []) this.runs.set(id, withKeptFiles(each, kept));
    for (const resource of run.writes.keys()) {
      const isMadeAnew = isName(resource) || isRegionOf(resource, cellId);
      this.authors.set(resource, new Set(isMadeAnew ? [] : this.authors.get(resource)).add(cellId));
    }
    this.observed.emit(observed);
  }
}
