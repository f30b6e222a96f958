import type { ISessionContext } from '@jupyterlab/apputils';
import { type INotebookCellExecutor, type NotebookPanel, runCell } from '@jupyterlab/notebook';
import type { Kernel } from '@jupyterlab/services';
import { SaysoError } from '../../core/errors.ts';
import type {
  Callback,
  CellKernel,
  ExecutionEvent,
  ExecutionResult,
  KernelInfo,
  UnseenRuns,
} from '../../core/kernel.ts';
import type { CellStatus } from '../../core/running/types.ts';
import { Signal } from '../../core/signal.ts';
import { cellIn, holds } from '../jupyter.ts';
import type { Mirror } from '../notebook/mirror.ts';
import { KernelProcess } from './process.ts';
import { CHANGED, resultOf } from './result.ts';
import { ensureKernel, initialization } from './unstarted.ts';

const STATUSES: Record<Kernel.Status, KernelInfo['status']> = {
  unknown: 'starting',
  starting: 'starting',
  restarting: 'starting',
  autorestarting: 'starting',
  idle: 'idle',
  busy: 'busy',
  terminating: 'off',
  dead: 'dead',
};

/** The kernel of a notebook's session. JupyterLab runs each cell, so outputs, widgets and prompts are as usual. */
export class LabKernel implements CellKernel {
  readonly infoChanged = new Signal();
  readonly cleared = new Signal();
  readonly callingBack = new Signal<Callback>();
  readonly calledBack = new Signal<Callback>();
  readonly ranUnseen = new Signal<UnseenRuns>();
  readonly #context: NotebookPanel['context'];
  readonly #session: ISessionContext;
  readonly #mirror: Mirror;
  readonly #view: () => NotebookPanel | undefined;
  /** The ids of the kernels that were running before this page had the notebook. */
  readonly #earlier: ReadonlySet<string | undefined>;
  #process: KernelProcess | undefined;
  /** From a restart until its new connection. The old process still speaks meanwhile, and even says that it is idle. */
  #restarting: Kernel.IKernelConnection | undefined;

  constructor(context: NotebookPanel['context'], mirror: Mirror, view: () => NotebookPanel | undefined) {
    this.#earlier = new Set([...context.sessionContext.sessionManager.running()].map(({ kernel }) => kernel?.id));
    this.#context = context;
    this.#session = context.sessionContext;
    this.#mirror = mirror;
    this.#view = view;
    this.#session.kernelChanged.connect(() => this.#follow(this.#connection?.status));
    this.#session.statusChanged.connect((_, status) => this.#follow(status));
    this.#session.connectionStatusChanged.connect((_, status) => {
      if (status !== 'connected' || !this.#restarting) return;
      this.#restarting = undefined;
      this.#endProcess();
      this.infoChanged.emit();
    });
  }

  get info(): KernelInfo {
    const { kernelDisplayName: label, specsManager } = this.#session;
    const { model } = this.#context;
    const connection = this.#connection;
    const id = connection?.name ?? model.defaultKernelName;
    const language = specsManager.specs?.kernelspecs[id]?.language || model.defaultKernelLanguage || 'python';
    const told = connection ? STATUSES[connection.status] : 'off';
    const status = connection === this.#restarting && (told === 'idle' || told === 'busy') ? 'starting' : told;
    return { id, label, language: language.toLowerCase(), origin: 'server', detail: id, status };
  }

  get mayBeFollowed(): boolean {
    return this.#earlier.has(this.#connection?.id);
  }

  /** Unlike its status, this leaves out the helper's questions. */
  get isBusyWithCell(): boolean {
    return this.#connection?.status === 'busy' && this.#process?.hasCells === true;
  }

  /** What the running cell asks the person. */
  get input(): CellStatus['input'] {
    return this.#process?.input;
  }

  async start(): Promise<void> {
    await initialization(this.#session);
    await ensureKernel(this.#session);
    await this.#live().info;
  }

  async execute(code: string, onEvent: (event: ExecutionEvent) => void, cellId?: string): Promise<ExecutionResult> {
    if (cellId === undefined) return this.#processOf(this.#live()).runWithoutCell(code, onEvent);
    const view = this.#view();
    const cell = view && cellIn(view, cellId);
    if (!cell) return { status: 'aborted', reason: 'The notebook was closed.' };
    if (!holds(cell, code)) return CHANGED;
    this.#live();
    const running = this.send({
      cell,
      notebook: this.#context.model,
      notebookConfig: view.content.notebookConfig,
      sessionContext: this.#session,
      onCellExecutionScheduled: () => {},
      onCellExecuted: () => {},
    });
    const result = await resultOf(running);
    const { outputs = [], executionCount = null } = this.#mirror.resultOf(cellId) ?? {};
    onEvent({ type: 'clear', wait: false });
    for (const output of outputs) onEvent({ type: 'output', output });
    if (executionCount !== null) onEvent({ type: 'count', executionCount });
    return result;
  }

  /** JupyterLab's own run of a cell. It has read and sent the cell's code by the time that it returns. */
  send(options: INotebookCellExecutor.IRunCellOptions): Promise<boolean> {
    if (options.cell.isDisposed) return Promise.resolve(false);
    return this.#connection ? this.#processOf(this.#connection).run(options) : runCell(options);
  }

  async evaluate(expression: string): Promise<string> {
    return this.#processOf(this.#live()).evaluator.evaluate(expression);
  }

  async interrupt(): Promise<void> {
    await this.#connection?.interrupt();
  }

  async restart(): Promise<void> {
    if (this.#connection) await this.#session.restartKernel();
    await this.start();
  }

  get #connection(): Kernel.IKernelConnection | undefined {
    return this.#session.session?.kernel ?? undefined;
  }

  #live(): Kernel.IKernelConnection {
    const connection = this.#connection;
    if (connection && connection.status !== 'dead') return connection;
    throw new SaysoError('KERNEL_UNAVAILABLE', 'The notebook has no running kernel. Ask the person to select one.');
  }

  #processOf(connection: Kernel.IKernelConnection): KernelProcess {
    const { argv = [] } = this.#session.specsManager.specs?.kernelspecs[connection.name] ?? {};
    this.#process ??= new KernelProcess(connection, argv.includes('ipykernel_launcher') ? 'metadata' : 'comm', this);
    return this.#process;
  }

  #follow(status: Kernel.Status | undefined): void {
    const connection = this.#connection;
    const process = this.#process;
    // A restart from another page shows here only as a kernel that starts again.
    const hasEnded =
      status === 'starting'
        ? process?.evaluator.hasAnswered
        : status !== 'idle' && status !== 'busy' && status !== 'unknown';
    if (status === 'restarting' || status === 'autorestarting') this.#restarting = connection;
    if (hasEnded || process?.connection !== connection) this.#endProcess();
    this.infoChanged.emit();
  }

  #endProcess(): void {
    const process = this.#process;
    if (!process) return;
    this.#process = undefined;
    process.dispose();
    this.cleared.emit();
  }
}
