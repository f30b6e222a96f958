import { SaysoError } from '../errors.ts';
import type { CellKernel, ExecutionResult } from '../kernel.ts';
import { type Cell, rerunsDependents } from '../notebook/cell.ts';
import type { Change } from '../notebook/change.ts';
import type { NotebookDocument } from '../notebook/document.ts';
import { applyOperations, type Operation } from '../notebook/operations.ts';
import type { Output } from '../notebook/output.ts';
import { Marks } from '../past/marks.ts';
import { PastRuns } from '../past/past-runs.ts';
import type { DiskView } from '../past/sightings.ts';
import { Analyses } from '../python/analyses.ts';
import { leadingComment } from '../python/analysis/naming.ts';
import type { Parse } from '../python/analysis/syntax.ts';
import { putBackFiles } from '../python/put-back.ts';
import { PythonTracker } from '../python/python-tracker.ts';
import { findUnbound } from '../python/unbound.ts';
import type { NotebookRecord } from '../record/notebook-record.ts';
import type { Baseline } from '../report/evidence.ts';
import type { Report } from '../report/report.ts';
import { Reporter } from '../report/reporter.ts';
import type { Listenable, Unsubscribe } from '../signal.ts';
import { scriptFor } from '../trying/script.ts';
import type { TryRequest, TryScript } from '../trying/types.ts';
import { CellNames } from './cell-names.ts';
import { CellStates, NOT_CODE } from './cell-states.ts';
import type { Consent } from './consent.ts';
import { EarlierRuns } from './earlier-runs.ts';
import type { FilePlaces, FileRecord, FilesPutBack } from './file-undo.ts';
import { Holds } from './holds.ts';
import { InOrder } from './in-order.ts';
import { OutputWriter } from './outputs.ts';
import { RunQueue } from './queue.ts';
import { QueuedRun } from './queued-run.ts';
import { isScratchOf, SCRATCH_NAME, withScratch } from './scratch.ts';
import { StatusBoard } from './statuses.ts';
import type { Limits, Tracker, TrackerHost, UnnamedLink } from './tracker.ts';
import type {
  BroughtBack,
  CellLinks,
  CellStatus,
  Permit,
  RanCell,
  Run,
  RunIntent,
  Runner,
  RunPlan,
  UnboundName,
  Variable,
  WatchFolder,
} from './types.ts';
import type { ValueStore } from './value-store.ts';
import { followWidget } from './widget-runs.ts';
import { Witness } from './witness.ts';

/** What lasts as long as one kernel process. */
interface Tracked {
  tracker: Tracker;
  readonly language: string;
  readonly names: CellNames;
}

const AS_SCRATCH = { isScratch: true, name: SCRATCH_NAME, needs: [], replaced: undefined };
const NOT_FOLLOWED_YET =
  'This kernel was running before the page was opened, so Sayso knows none of its variables. Run the cells that make them.';

/** What a host may have to offer a runner. */
export interface Surroundings {
  /** Without it, marks last only as long as the runner. */
  readonly record?: NotebookRecord;
  readonly watchFolder?: WatchFolder;
  /** Nothing where values are not to be stored or loaded. */
  valueStore?(): ValueStore | undefined;
  /** The kernel's files. `folder` is the notebook's, as the last kernel named it. */
  viewDisk?(folder: string | undefined): DiskView | undefined;
  filePlaces?(): FilePlaces;
}

export class NotebookRunner implements Runner {
  readonly #document: NotebookDocument;
  readonly #kernel: CellKernel;
  readonly #consent: Consent;
  readonly #analyses: Analyses;
  readonly #watchFolder: WatchFolder | undefined;
  readonly #filePlaces: () => FilePlaces;
  readonly #valueStore: Surroundings['valueStore'];
  readonly #holds: Holds;
  readonly #marks: Marks;
  readonly #board: StatusBoard;
  readonly #outputs: OutputWriter;
  readonly #reporter: Reporter;
  readonly #earlier: EarlierRuns;
  /** Those that have files or values still to put back. They take turns with runs. */
  readonly #undos = new Set<Pick<Run, 'done' | 'status'>>();
  readonly #queue: RunQueue;
  readonly #witness: Witness;
  readonly #states: CellStates;
  readonly #subscriptions: readonly Unsubscribe[];
  #tracked: Tracked;
  /** The run that has asked for the restart in progress, and so outlives it. */
  #restartingFor: QueuedRun | undefined;

  constructor(
    document: NotebookDocument,
    kernel: CellKernel,
    consent: Consent,
    parse: Parse,
    { record, watchFolder, viewDisk, filePlaces = () => ({}), valueStore }: Surroundings = {},
  ) {
    this.#valueStore = valueStore;
    this.#watchFolder = watchFolder;
    this.#filePlaces = filePlaces;
    this.#document = document;
    this.#kernel = kernel;
    this.#consent = consent;
    this.#analyses = new Analyses(parse, document);
    const holds = new Holds(consent, new PastRuns(document, record));
    const board = new StatusBoard(document, (cell) => this.#states.of(cell));
    const outputs = new OutputWriter(document);
    this.#outputs = outputs;
    this.#holds = holds;
    this.#board = board;
    this.#marks = new Marks({
      document,
      past: holds.past,
      basisOf: (cell) => this.#states.basisOf(cell, this.#tracked.tracker),
      writersOf: (cellId) => this.#tracked.tracker.writersOf(cellId),
      setOverdue: (files) => this.#tracked.tracker.setOverdue?.(files),
      analysed: () => this.analysed,
      folder: () => this.#tracked.tracker.folder,
      view: (folder) => viewDisk?.(folder),
      isBusy: () => this.#isBusy,
      changed: () => board.refresh(),
    });
    this.#tracked = this.#track();
    const name = (cellId: string) => this.name(cellId);
    const reporter = new Reporter(document, name, record);
    this.#reporter = reporter;
    const tracker = () => this.#tracker;
    const earlier = new EarlierRuns({ document, holds, outputs, reporter, tracker });
    this.#earlier = earlier;
    const host = { document, kernel, holds, board, outputs, reporter, earlier, name, tracker };
    this.#queue = new RunQueue(host);
    this.#witness = new Witness(host);
    this.#states = new CellStates({ ...host, queue: this.#queue, witness: this.#witness, marks: this.#marks });
    this.#subscriptions = [
      document.resultChanged.on(() => this.#marks.noteChange()),
      document.changed.on((change) => {
        earlier.keepChanged(change, (cellId) => this.#states.isRunning(cellId));
        this.#marks.noteEdit();
        board.refreshFirst(change.operations.flatMap((operation) => ('cellId' in operation ? operation.cellId : [])));
      }),
      // A cell that comes back after its run has ended gets its outputs then.
      document.resultChanged.on((cellId) => this.runs.length === 0 && board.refreshNext(cellId)),
      consent.changed.on(() => board.refreshSoon()),
      kernel.cleared.on(() => {
        this.#tracked = this.#track();
        const overtaken = this.#queue.runs.filter((run) => run !== this.#restartingFor);
        this.#queue.abort(overtaken, kernel.info.note ?? 'The kernel was restarted.');
      }),
      kernel.infoChanged.on(() => {
        if (kernel.info.language !== this.#tracked.language) this.#tracked = this.#track();
        if (kernel.info.status === 'idle' && !kernel.mayBeFollowed) this.#tracker.prepare?.();
      }),
    ];
    board.refresh();
  }

  get statusChanged(): Listenable<readonly string[]> {
    return this.#board.changed;
  }

  get analysed(): Promise<void> {
    return this.#analyses.prepared;
  }

  get runs(): readonly Run[] {
    return this.#queue.runs;
  }

  get folder(): string | undefined {
    return this.#tracker.folder ?? this.#holds.past.folder;
  }

  recall(): Promise<void> {
    return this.#marks.ready();
  }

  status(cellId: string): CellStatus {
    const cell = this.#document.find(cellId);
    return cell ? this.#states.of(cell) : (this.#queue.statusOf(cellId) ?? NOT_CODE);
  }

  name(cellId: string, pending: readonly Operation[] = []): string {
    return this.#tracked.names.of(cellId, pending);
  }

  unbound(pending: readonly Operation[], lost: readonly string[]): readonly UnboundName[] {
    if (this.#tracked.language !== 'python') return [];
    return findUnbound(applyOperations(this.#document.notebook, pending).notebook.cells, lost, this.#analyses);
  }

  links(cellId: string): CellLinks {
    const { dependsOn, dependents } = this.#tracker.links(cellId);
    const named = (link: UnnamedLink) => ({ ...link, name: this.name(link.cellId) });
    return {
      dependsOn: dependsOn.map(named),
      dependents: dependents.map(named),
      files: this.#tracker.filesOf?.(cellId) ?? this.#marks.filesOf(cellId),
    };
  }

  plan(intent: RunIntent, pending: readonly Operation[] = []): RunPlan {
    const { cells, limits } = this.#asItWouldBe(intent, pending);
    const plan = this.#tracker.plan(cells, intent, limits);
    return {
      cells: plan.cells.map(({ role, candidate, stored }) => ({
        cellId: candidate.cell.id,
        name: this.name(candidate.cell.id, pending),
        role,
        source: candidate.cell.source,
        ...this.#holds.costsOf(candidate),
        needs: this.#holds.needsOf(stored && role === 'after' ? { ...candidate, isLoaded: true } : candidate, role),
        stored,
        replaced: this.#holds.replacedIn(candidate.cell),
        ...(isScratchOf(intent, candidate.cell.id) && AS_SCRATCH),
      })),
      restarts: intent.restarts,
      left: plan.left.map(({ index, hold, candidate }) => ({
        cellId: cells[index]?.id ?? '',
        name: this.name(candidate.cell.id, pending),
        hold,
        costs: hold === 'costly' ? this.#holds.costsOf(candidate) : undefined,
      })),
    };
  }

  scriptForTry(request: TryRequest, path: string): Promise<TryScript> {
    const { intent, pending = [] } = request;
    return scriptFor(request, path, {
      ...this.#asItWouldBe(intent, pending),
      tracker: this.#tracker,
      holds: this.#holds,
      baselines: this.#reporter.baselines,
      nameOf: (cellId) => (isScratchOf(intent, cellId) ? AS_SCRATCH.name : this.name(cellId, pending)),
    });
  }

  get modules(): readonly string[] {
    return this.#tracker.modules?.() ?? [];
  }

  compareWith(cellId: string, baseline: Baseline | undefined): void {
    this.#reporter.baselines.set(cellId, baseline);
  }

  start(intent: RunIntent, permit: Permit): Run {
    for (const [id, source] of permit.sources) if (!isScratchOf(intent, id)) this.#consent.allow({ id, source });
    const isPermitted = ({ id, type, source }: Cell) => type === 'code' && permit.sources.get(id) === source;
    const all = withScratch(this.#document.cells, intent.scratch)
      .filter(isPermitted)
      .map(({ id }) => id);
    // A permitted cell that is gone by now is named all the same, so that the run says why it didn't run.
    const named = intent.cellIds.filter((id) => this.#document.find(id)?.type === 'code' || permit.sources.has(id));
    const run: QueuedRun = new QueuedRun(intent, permit, { all, named }, async () => {
      const { executing } = this.#queue;
      if (run.status === 'running') this.#queue.stop([run], 'The run was cancelled.');
      if (executing?.run === run && executing.busy) await this.#kernel.interrupt();
    });
    const undos = [...this.#undos].map(({ done }) => done);
    run.after = intent.restarts ? this.#restartFor(run) : Promise.all([this.#witness.over, ...undos]);
    run.slowAllowed = this.#slowAllowed(intent, all);
    this.#queue.add(run);
    this.#board.refreshFirst(run.queued);
    return run;
  }

  witness(cellId: string, send: () => Promise<ExecutionResult>): Promise<void> {
    this.#consent.allow(this.#document.get(cellId));
    return this.#witness.watch(cellId, send, [...this.#queue.runs, ...this.#undos]);
  }

  async checkDisk(): Promise<void> {
    await Promise.all([this.#marks.checkDisk(), this.#tracker.checkDisk?.()]);
  }

  async putBackFiles(records: readonly FileRecord[]): Promise<FilesPutBack> {
    const outcome = await putBackFiles(this.#kernel, records, this.#filePlaces());
    if (records.length > 0) await Promise.all([this.#marks.checkDisk(), this.#tracker.notePutBack?.(outcome)]);
    return outcome;
  }

  storeRuns(): void {
    this.#reporter.baselines.store();
    if (this.#isBusy) this.#holds.past.store();
    else this.#marks.storeNow();
  }

  reportOn(ran: readonly RanCell[]): Report {
    return this.#reporter.reportOn(ran.map(({ evidence }) => evidence));
  }

  earlierOutputs(cellId: string): readonly Output[] | undefined {
    return this.#reporter.earlierOutputs(cellId);
  }

  bringBack(change: Change, records: readonly FileRecord[]): Promise<BroughtBack> {
    const ahead = [...this.runs, ...this.#undos].map(({ done }) => done);
    const brought = Promise.allSettled([...ahead, this.#witness.over]).then(async () => {
      const files = await this.putBackFiles(records);
      const bringing = this.#earlier.bringBack(change);
      this.#marks.noteChange();
      this.#board.refreshFirst(change.cells.map(({ cellId }) => cellId));
      return { files, lostNames: await bringing };
    });
    const forget = (): void => void this.#undos.delete(undo);
    const undo = { status: 'running', done: brought.then(forget, forget) } as const;
    this.#undos.add(undo);
    return brought;
  }

  authors(): (name: string) => readonly string[] {
    return this.#tracker.authors?.() ?? (() => []);
  }

  ranEarlier(): string[] {
    // Of a cell in another language, no one knows whether it would repeat a write.
    if (this.#tracker instanceof InOrder) return [];
    const isToRun = (cell: Cell) =>
      this.#tracker.basisOf(cell) === undefined && cell.outputs.every(({ output_type }) => output_type !== 'error');
    return this.#document.cells.filter((cell) => this.#marks.ranEarlier(cell) && isToRun(cell)).map(({ id }) => id);
  }

  whyNotStored(cellId: string): string | undefined {
    return this.#tracker.whyNotStored?.(cellId);
  }

  finishStoring(): Promise<unknown> | undefined {
    return this.#isBusy ? undefined : this.#tracker.finishStoring?.();
  }

  answerInput(text: string): void {
    this.#queue.answerInput(text);
  }

  async variables(names?: readonly string[]): Promise<readonly Variable[]> {
    const variables = await this.#tracker.variables(names);
    const hasNoRun = () => this.#document.cells.every((cell) => this.#tracker.basisOf(cell) === undefined);
    if (variables.length === 0 && this.#kernel.mayBeFollowed && hasNoRun())
      throw new SaysoError('KERNEL_UNAVAILABLE', NOT_FOLLOWED_YET);
    return variables;
  }

  async interrupt(): Promise<void> {
    const { runs, executing } = this.#queue;
    this.#queue.stop(runs, 'The kernel was interrupted.');
    // Between two cells there is nothing to stop. With no run at all, a widget's callback may be what is busy.
    if (runs.length === 0 || executing?.busy || this.#witness.busy) await this.#kernel.interrupt();
  }

  async restart(): Promise<void> {
    this.#queue.stop(this.#queue.runs, 'The kernel was restarted.');
    const storing = this.finishStoring();
    if (storing) await storing;
    await this.#kernel.restart();
  }

  dispose(): void {
    for (const unsubscribe of this.#subscriptions) unsubscribe();
    this.#queue.abort(this.#queue.runs, 'The notebook was closed.');
    for (const part of [this.#outputs, this.#board, this.#analyses, this.#tracked.tracker, this.#marks, this.#reporter])
      part.dispose?.();
  }

  get #isBusy(): boolean {
    return this.runs.length > 0 || this.#witness.busy;
  }

  #restartFor(run: QueuedRun): Promise<void> {
    this.#restartingFor = run;
    const restarted = this.restart().finally(() => {
      if (this.#restartingFor === run) this.#restartingFor = undefined;
    });
    // The run tells of a failure once its turn comes, unless it has been stopped by then.
    restarted.catch(() => {});
    return restarted;
  }

  #asItWouldBe(intent: RunIntent, pending: readonly Operation[]): { cells: readonly Cell[]; limits: Limits } {
    const before = this.#document.notebook;
    const notebook = pending.length > 0 ? applyOperations(before, pending).notebook : before;
    const deleted = new Set(intent.deletedIds);
    const kept = deleted.size > 0 ? notebook.cells.filter(({ id }) => !deleted.has(id)) : notebook.cells;
    return {
      cells: withScratch(kept, intent.scratch),
      limits: this.#holds.limitsOfPlan(intent, rerunsDependents(notebook.metadata)),
    };
  }

  /** A yes to a slow dependent was only for loading it. */
  #slowAllowed(intent: RunIntent, permitted: readonly string[]): ReadonlySet<string> {
    const slow = permitted.filter((cellId) => this.#holds.isSlow(cellId));
    if (slow.length === 0 || !this.#valueStore?.()) return new Set(slow);
    const needed = this.plan(intent).cells.filter(({ role }) => role !== 'after');
    return new Set(needed.map(({ cellId }) => cellId));
  }

  #endTracker(): void {
    this.#tracked?.tracker.dispose?.();
    this.#earlier?.endKernel();
    this.#marks.endKernel();
  }

  #track(): Tracked {
    const { language } = this.#kernel.info;
    this.#endTracker();
    const names = new CellNames(this.#document, (cell) => {
      if (language === 'python' && cell.type === 'code') return this.#analyses.of(cell).names;
      const comment = leadingComment(cell.source);
      return comment ? [comment] : [];
    });
    if (language !== 'python') return { tracker: new InOrder(this.#document), language, names };
    this.#analyses.prepare();
    const host: TrackerHost = {
      watchFolder: this.#kernel.info.origin === 'server' ? undefined : this.#watchFolder,
      filePlaces: this.#filePlaces,
      // The store's folder is on this machine, and only a kernel with threads can write to it meanwhile.
      valueStore: () =>
        ['environment', 'kernelspec'].includes(this.#kernel.info.origin) ? this.#valueStore?.() : undefined,
      lastMs: (cellId) => this.#holds.past.lastMs(cellId),
      isBusy: () => this.#isBusy,
      changed: () => {
        this.#marks.noteChange();
        this.#board.refresh();
      },
      moved: (resources) => rerunsDependents(this.#document.metadata) && followWidget(this, resources),
    };
    return { tracker: new PythonTracker(this.#document, this.#kernel, this.#analyses, host), language, names };
  }

  get #tracker(): Tracker {
    const { fault } = this.#tracked.tracker;
    if (fault !== undefined) {
      const note = `Sayso can't follow the values in this kernel until it is restarted. ${fault}`;
      this.#endTracker();
      this.#tracked.tracker = new InOrder(this.#document, note);
    }
    return this.#tracked.tracker;
  }
}
