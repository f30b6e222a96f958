import { quoted } from '../approval/phrase.ts';
import { asSaysoError } from '../errors.ts';
import type { CellKernel, ExecutionEvent } from '../kernel.ts';
import { cellAccess } from '../notebook/access.ts';
import { type Cell, type CellResult, rerunsDependents } from '../notebook/cell.ts';
import type { NotebookDocument } from '../notebook/document.ts';
import { isMeantToRaise } from '../notebook/labels.ts';
import type { Operation } from '../notebook/operations.ts';
import type { Output } from '../notebook/output.ts';
import type { Reporter } from '../report/reporter.ts';
import type { EarlierRuns } from './earlier-runs.ts';
import { type FilesChanged, NO_FILES } from './file-undo.ts';
import type { Holds } from './holds.ts';
import type { OutputWriter } from './outputs.ts';
import type { QueuedRun } from './queued-run.ts';
import { isScratchOf, SCRATCH_NAME } from './scratch.ts';
import type { StatusBoard } from './statuses.ts';
import { type Loading, type NextCell, type Performed, type Schedule, type Tracker, whatShowed } from './tracker.ts';
import type { CellStatus, RanCell } from './types.ts';
import type { StoredRun } from './value-store.ts';

export interface QueueHost {
  readonly document: NotebookDocument;
  readonly kernel: CellKernel;
  readonly holds: Holds;
  readonly board: StatusBoard;
  readonly outputs: OutputWriter;
  readonly reporter: Reporter;
  readonly earlier: EarlierRuns;
  tracker(): Tracker;
  name(cellId: string, pending?: readonly Operation[]): string;
}

interface Executing {
  readonly run: QueuedRun;
  readonly cellId: string;
  readonly startedAt: number;
  /** False once the kernel has answered. */
  busy: boolean;
  input?: CellStatus['input'];
  reply?(text: string): void;
}

const NO_INPUT = 'The code asked for input, which the person can give only to a cell.';

type Ended = Pick<RanCell, 'status' | 'outputs' | 'executionCount' | 'loaded'>;

/** Takes in what the tracker saw a cell do. `before` is the cell as its run found it. */
export function noteRun(
  host: QueueHost,
  before: Cell,
  outputs: readonly Output[],
  succeeded: boolean,
  isScratch = false,
): Pick<RanCell, 'evidence' | keyof FilesChanged> {
  const tracker = host.tracker();
  const changes = tracker.takeFileChanges?.(before.id) ?? NO_FILES;
  const ended = { outputs, succeeded, files: changes.files, moreFiles: changes.moreFiles };
  if (isScratch) return { ...changes, evidence: host.reporter.noteFilesOnly(before, ended, SCRATCH_NAME) };
  host.holds.past.noteEffects(before, tracker.effectsOf?.(before.id), succeeded);
  return { ...changes, evidence: host.reporter.note(before, ended, tracker.valuesOf?.(before.id)) };
}

/** Takes runs one at a time, and sends the kernel nothing that a run's permit doesn't cover. */
export class RunQueue {
  runs: readonly QueuedRun[] = [];
  executing: Executing | undefined;
  readonly #host: QueueHost;
  #active: QueuedRun | undefined;

  constructor(host: QueueHost) {
    this.#host = host;
  }

  add(run: QueuedRun): void {
    this.runs = [...this.runs, run];
    if (!this.#active) void this.#work();
  }

  /** Those that only wait end now, and the one in progress once its cell has. */
  abort(runs: readonly QueuedRun[], reason: string): void {
    for (const run of runs) run.abort(reason);
    const waiting = runs.filter((run) => run !== this.#active && run.status === 'running');
    this.runs = this.runs.filter((run) => !waiting.includes(run));
    for (const run of waiting) this.#end(run);
    this.#host.board.refresh();
  }

  /** The same, at someone's wish. */
  stop(runs: readonly QueuedRun[], reason: string): void {
    for (const run of runs) run.wasStopped ||= run.reason === undefined;
    this.abort(runs, reason);
  }

  /** For a cell that runs, or waits to. */
  statusOf(cellId: string): CellStatus | undefined {
    const { executing, runs } = this;
    if (executing?.cellId === cellId)
      return { state: 'running', startedAt: executing.startedAt, input: executing.input };
    return runs.length > 0 && runs.some(({ queued }) => queued.has(cellId)) ? { state: 'queued' } : undefined;
  }

  answerInput(text: string): void {
    const { executing } = this;
    const reply = executing?.reply;
    if (!reply) return;
    executing.input = executing.reply = undefined;
    reply(text);
    this.#host.board.refreshNext(executing.cellId);
  }

  async #work(): Promise<void> {
    for (let run = this.runs[0]; run; run = this.runs[0]) {
      this.#active = run;
      let failure: Error | undefined;
      try {
        await this.#follow(run);
      } catch (thrown) {
        const error = asSaysoError(thrown);
        if (error.code === 'KERNEL_UNAVAILABLE' && run.reason === undefined) failure = error;
        run.abort(error.message);
      }
      this.executing = undefined;
      this.runs = this.runs.filter((other) => other !== run);
      this.#end(run, failure);
      this.#host.board.refreshFirst(run.permit.sources.keys());
    }
    this.#active = undefined;
  }

  #end(run: QueuedRun, failure?: Error): void {
    const { document } = this.#host;
    const ran = new Set(run.ran.map(({ cellId }) => cellId));
    const unrun = [...run.permit.sources.keys()].flatMap((cellId) =>
      ran.has(cellId) ? [] : (document.find(cellId) ?? []),
    );
    const isBehind = (cell: Cell) => !['fresh', 'error'].includes(this.#host.tracker().freshness(cell).state);
    run.end(
      unrun.filter((cell) => cell.type === 'code' && isBehind(cell)).map(({ id }) => id),
      failure,
    );
  }

  async #follow(run: QueuedRun): Promise<void> {
    const { document, kernel, holds } = this.#host;
    if (run.queued.size === 0 && run.awaited.size === 0 && !run.intent.moved) return;
    await run.after;
    await kernel.start();
    const limits = holds.limitsOfRun(run, rerunsDependents(document.metadata));
    let tracker: Tracker;
    // A tracker that can't go on gives way to a simpler one, which takes the named cells that are left.
    do {
      tracker = this.#host.tracker();
      if (run.reason !== undefined) return;
      const schedule = await tracker.begin({ ...run.intent, cellIds: [...run.awaited] }, run.shared, limits);
      if (run.failed && run.stopsOnError) this.#dropNamed(run, schedule);
      while (run.reason === undefined && tracker.fault === undefined && (await this.#advance(run, schedule)));
      if (tracker === this.#host.tracker()) await schedule.end();
    } while (tracker.fault !== undefined);
    const [gone] = run.awaited;
    if (gone !== undefined) run.abort('A cell was deleted, or is no longer code, before its turn came.');
  }

  /** Runs one cell, and says whether there may be another. */
  async #advance(run: QueuedRun, schedule: Schedule): Promise<boolean> {
    const { document } = this.#host;
    const next = schedule.next();
    if (!next) return false;
    if ('missing' in next) {
      run.abort(
        `${this.#mention(next.missing)} has to run first, and was not part of what was allowed. Run again to include it.`,
      );
      return false;
    }
    const cell = isScratchOf(run.intent, next.cellId) ? run.intent.scratch?.cell : document.find(next.cellId);
    if (!cell || (next.role === 'named' && cell.source !== run.permit.sources.get(cell.id))) {
      run.abort(`${this.#mention(next.cellId)} was changed before its turn came, so it did not run.`);
      return false;
    }
    if (next.role === 'named' && run.stopsOnError && run.failures.has(next.blockedBy ?? '')) {
      if (!run.failed)
        run.abort(`${this.#mention(cell.id)} depends on ${this.#mention(next.blockedBy ?? '')}, which failed.`);
      this.#dropNamed(run, schedule);
      return true;
    }
    await this.#execute(run, schedule, next, cell);
    return true;
  }

  /** An agent reads why a run stopped, and a cell's name comes from its source. */
  #mention(cellId: string): string {
    if (this.#active && isScratchOf(this.#active.intent, cellId)) return 'The code';
    const cell = this.#host.document.find(cellId);
    return quoted(cell && cellAccess(cell) === 'none' ? 'another cell' : this.#host.name(cellId));
  }

  #dropNamed(run: QueuedRun, schedule: Schedule): void {
    for (const cellId of run.awaited) run.queued.delete(cellId);
    run.awaited.clear();
    schedule.dropNamed();
  }

  async #execute(run: QueuedRun, schedule: Schedule, next: NextCell, cell: Cell): Promise<void> {
    const { id: cellId, source } = cell;
    const { document, board, holds } = this.#host;
    const placeOf = (id: string) => (isScratchOf(run.intent, id) ? document.cells.length : document.indexOf(id));
    // The cells above it that were queued have turned out not to be affected.
    for (const queued of run.queued) {
      if (placeOf(queued) > placeOf(cellId)) break;
      run.queued.delete(queued);
    }
    run.awaited.delete(cellId);
    const sharing = this.runs.filter((other) => other !== run && other.awaits(cellId, source));
    for (const other of sharing) other.queued.delete(cellId);
    const mayBeUndone = [run, ...sharing].some(({ keepsReplaced }) => keepsReplaced);
    if (mayBeUndone && !isScratchOf(run.intent, cellId)) this.#host.earlier.keep(cell, next.role === 'first');
    const executing: Executing = { run, cellId, startedAt: Date.now(), busy: true };
    this.executing = executing;
    document.authorship.noteRun(cellId);
    board.refreshNext(cellId);

    let ended: Ended | undefined;
    const perform = async (): Promise<Performed> => {
      const performed = await this.#perform(executing, source);
      ended = performed.ended;
      return performed;
    };
    const loading: Loading = {
      mayCompute: next.role !== 'after' || !holds.isSlow(cellId) || run.slowAllowed.has(cellId),
      onLoaded: (shown, about) => {
        ended = this.#showLoaded(cellId, shown, about);
      },
    };
    const mayLoad = next.role === 'named' ? run.intent.loads : sharing.length === 0;
    await schedule.take(next, perform, mayLoad ? loading : undefined);
    this.executing = undefined;
    const noted =
      ended && noteRun(this.#host, cell, ended.outputs, ended.status === 'ok', isScratchOf(run.intent, cellId));
    if (noted && run.intent.moved && sharing.length === 0) this.#host.reporter.noteMove(cellId);
    const effects = this.#host.tracker().effectsOf?.(cellId);
    const ran = ended && noted && { cellId, role: next.role, before: cell, ...ended, ...noted, effects };
    if (ran) {
      run.ran.push(ran);
      for (const other of sharing) if (other.status === 'running') other.share(ran);
    }
    // A cell that failed before, and runs only to bring back what it made, is no news.
    if (ran?.status === 'error' && !next.failedBefore && !isMeantToRaise(cell)) {
      run.failed = true;
      for (const each of this.runs) each.failures.add(cellId);
      if (run.stopsOnError && next.role !== 'after') this.#dropNamed(run, schedule);
    }
    // A host may end the run on hearing of an error, before another cell is sent.
    if (ran?.status === 'error') board.refreshFirst([cellId]);
    else board.refreshNext(cellId);
  }

  #showLoaded(cellId: string, { outputs, executionCount }: CellResult, { storedAt, names, ms }: StoredRun): Ended {
    const recording = this.#host.outputs.begin(cellId);
    if (executionCount !== null) recording.add({ type: 'count', executionCount });
    for (const output of outputs) recording.add({ type: 'output', output });
    this.#host.holds.past.noteDuration(cellId, ms, true);
    return { status: 'ok', ...recording.flush(), loaded: { storedAt, names } };
  }

  async #perform(executing: Executing, source: string): Promise<Performed & { ended: Ended }> {
    const { kernel, board, holds } = this.#host;
    const { run, cellId, startedAt } = executing;
    const scratch = isScratchOf(run.intent, cellId) ? run.intent.scratch : undefined;
    const recording = scratch ?? this.#host.outputs.begin(cellId);
    const onEvent = (event: ExecutionEvent): void => {
      if (event.type !== 'input') {
        recording.add(event);
        return;
      }
      // No page has a place for the answer to an agent's scratch code.
      if (scratch && run.sessionId !== null) {
        run.abort(NO_INPUT);
        kernel.interrupt().catch(console.error);
        return;
      }
      executing.input = { prompt: event.prompt, password: event.password };
      executing.reply = (answer) => {
        // As in Jupyter, the question and its answer stay in the output.
        const text = `${event.prompt}${event.password ? '········' : answer}\n`;
        recording.add({ type: 'output', output: { output_type: 'stream', name: 'stdout', text } });
        event.reply(answer);
      };
      recording.flush();
      scratch?.resultChanged.emit();
      board.refreshNext(cellId);
    };
    const result = await kernel.execute(source, onEvent, scratch ? undefined : cellId);
    executing.busy = false;
    executing.input = executing.reply = undefined;
    if (result.status === 'aborted') run.reason = result.reason;
    else if (!scratch) holds.past.noteDuration(cellId, Date.now() - startedAt, result.status === 'ok');
    const { outputs, executionCount } = recording.flush();
    return {
      result,
      showed: whatShowed(outputs),
      shown: { outputs, executionCount },
      ended: { status: result.status, outputs, executionCount },
    };
  }
}
