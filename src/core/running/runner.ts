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
import type { Parse } from '../python/analysis/syntax.ts';
import { putBackFiles } from '../python/put-back.ts';
import { findUnbound } from '../python/unbound.ts';
import type { NotebookRecord } from '../record/notebook-record.ts';
import type { Baseline } from '../report/evidence.ts';
import type { Report } from '../report/report.ts';
import { Reporter } from '../report/reporter.ts';
import type { Listenable, Unsubscribe } from '../signal.ts';
import type { TryRequest, TryScript } from '../trying/types.ts';
import { CellStates, NOT_CODE } from './cell-states.ts';
import type { Consent } from './consent.ts';
import { EarlierRuns } from './earlier-runs.ts';
import type { FilePlaces, FileRecord, FilesPutBack } from './file-undo.ts';
import { Holds } from './holds.ts';
import { InOrder } from './in-order.ts';
import { OutputWriter } from './outputs.ts';
import { planFor, scriptForTry } from './plans.ts';
import { type QueueHost, RunQueue } from './queue.ts';
import { QueuedRun } from './queued-run.ts';
import { isScratchOf, withScratch } from './scratch.ts';
import { StatusBoard } from './statuses.ts';
import type { Tracker, UnnamedLink } from './tracker.ts';
import { Tracking } from './tracking.ts';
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

const NOT_FOLLOWED_YET =
  'Sayso has seen no cell run in this kernel, so it knows none of its variables. Run the cells that make them.';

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
  readonly #tracking: Tracking;
  readonly #parts: QueueHost;
  #hasSeenRestart = false;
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
      basisOf: (cell) => this.#states.basisOf(cell, this.#tracking.latest),
      writersOf: (cellId) => this.#tracking.latest.writersOf(cellId),
      setOverdue: (files) => this.#tracking.latest.setOverdue?.(files),
      analysed: () => this.analysed,
      folder: () => this.#tracking.latest.folder,
      view: (folder) => viewDisk?.(folder),
      isBusy: () => this.#isBusy,
      changed: () => board.refresh(),
    });
    this.#tracking = new Tracking(document, kernel, this.#analyses, {
      watchFolder,
      filePlaces,
      valueStore,
      lastMs: (cellId) => holds.past.lastMs(cellId),
      isBusy: () => this.#isBusy,
      changed: () => {
        this.#marks.noteChange();
        board.refresh();
      },
      moved: (resources) => rerunsDependents(document.metadata) && followWidget(this, resources),
      ended: () => {
        this.#earlier.endKernel();
        this.#marks.endKernel();
      },
    });
    const name = (cellId: string, pending?: readonly Operation[]) => this.name(cellId, pending);
    const reporter = new Reporter(document, name, record);
    this.#reporter = reporter;
    const tracker = () => this.#tracker;
    const earlier = new EarlierRuns({ document, holds, outputs, reporter, tracker });
    this.#earlier = earlier;
    const host = { document, kernel, holds, board, outputs, reporter, earlier, name, tracker };
    this.#parts = host;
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
        this.#hasSeenRestart = true;
        this.#tracking.renew();
        const overtaken = this.#queue.runs.filter((run) => run !== this.#restartingFor);
        this.#queue.abort(overtaken, kernel.info.note ?? 'The kernel was restarted.');
      }),
      kernel.infoChanged.on(() => {
        if (kernel.info.language !== this.#tracking.language) this.#tracking.renew();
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
    return this.#tracking.nameOf(cellId, pending);
  }

  unbound(pending: readonly Operation[], lost: readonly string[]): readonly UnboundName[] {
    if (this.#tracking.language !== 'python') return [];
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
    return planFor(this.#parts, intent, pending);
  }

  scriptForTry(request: TryRequest, path: string): Promise<TryScript> {
    return scriptForTry(this.#parts, request, path);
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
    if (variables.length === 0 && this.#mayHaveRunUnseen) throw new SaysoError('KERNEL_UNAVAILABLE', NOT_FOLLOWED_YET);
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
    for (const part of [this.#outputs, this.#board, this.#analyses, this.#tracking.latest, this.#marks, this.#reporter])
      part.dispose?.();
  }

  get #isBusy(): boolean {
    return this.runs.length > 0 || this.#witness.busy;
  }

  /** The kernel may be older than this runner, and the outputs from it. */
  get #mayHaveRunUnseen(): boolean {
    const { cells } = this.#document;
    if (!this.#kernel.mayBeFollowed || this.#hasSeenRestart) return false;
    return (
      cells.some(({ executionCount }) => executionCount !== null) && !cells.some((cell) => this.#tracker.basisOf(cell))
    );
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

  /** A yes to a slow dependent was only for loading it. */
  #slowAllowed(intent: RunIntent, permitted: readonly string[]): ReadonlySet<string> {
    const slow = permitted.filter((cellId) => this.#holds.isSlow(cellId));
    if (slow.length === 0 || !this.#valueStore?.()) return new Set(slow);
    const needed = this.plan(intent).cells.filter(({ role }) => role !== 'after');
    return new Set(needed.map(({ cellId }) => cellId));
  }

  get #tracker(): Tracker {
    return this.#tracking.tracker;
  }
}
