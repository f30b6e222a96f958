import { asSaysoError } from '../errors.ts';
import type { Kernel } from '../kernel.ts';
import type { Cell } from '../notebook/cell.ts';
import type { NotebookDocument } from '../notebook/document.ts';
import { applyOperations, type Operation } from '../notebook/operations.ts';
import { Signal, type Unsubscribe } from '../signal.ts';
import type { Consent } from './consent.ts';
import { OutputWriter } from './outputs.ts';
import type { CellLinks, CellStatus, Permit, RanCell, Run, RunIntent, Runner, RunPlan, Variable } from './types.ts';

interface QueuedRun extends Run {
  status: Run['status'];
  reason?: string;
  ran: RanCell[];
  waiting: string[];
  readonly intent: RunIntent;
  readonly permit: Permit;
  settle(error?: Error): void;
}

interface LastRun {
  readonly source: string;
  readonly failed: boolean;
  readonly ms: number;
  staleBy?: string;
}

export class NotebookRunner implements Runner {
  readonly statusChanged = new Signal<readonly string[]>();
  runs: QueuedRun[] = [];
  readonly #document: NotebookDocument;
  readonly #kernel: Kernel;
  readonly #consent: Consent;
  readonly #outputs: OutputWriter;
  readonly #last = new Map<string, LastRun>();
  readonly #shown = new Map<string, string>();
  readonly #subscriptions: Unsubscribe[];
  #current: { cellId: string; startedAt: number; input?: CellStatus['input']; reply?(text: string): void } | undefined;
  #working = false;

  constructor(document: NotebookDocument, kernel: Kernel, consent: Consent) {
    this.#document = document;
    this.#kernel = kernel;
    this.#consent = consent;
    this.#outputs = new OutputWriter(document);
    this.#subscriptions = [
      document.changed.on(() => this.#refresh()),
      consent.changed.on(() => this.#refresh()),
      kernel.cleared.on(() => {
        this.#last.clear();
        this.#refresh();
      }),
    ];
    this.#refresh();
  }

  status(cellId: string): CellStatus {
    const cell = this.#document.find(cellId);
    if (cell?.type !== 'code') return { state: 'fresh' };
    const last = this.#last.get(cellId);
    const rest = { lastMs: last?.ms, agentCode: this.#consent.replacedBy(cell.source) !== undefined || undefined };
    if (this.#current?.cellId === cellId) {
      return { state: 'running', startedAt: this.#current.startedAt, input: this.#current.input, ...rest };
    }
    if (this.runs.some((run) => run.waiting.includes(cellId))) return { state: 'queued', ...rest };
    if (!last) return { state: 'unrun', ...rest };
    if (last.source !== cell.source) return { state: 'edited', ...rest };
    if (last.staleBy)
      return { state: 'stale', cause: { cellId: last.staleBy, name: this.name(last.staleBy) }, ...rest };
    return { state: last.failed ? 'error' : 'fresh', ...rest };
  }

  name(cellId: string, pending: readonly Operation[] = []): string {
    return `cell ${this.#cells(pending).findIndex((cell) => cell.id === cellId) + 1}`;
  }

  links(): CellLinks {
    return { dependsOn: [], dependents: [] };
  }

  plan(intent: RunIntent, pending: readonly Operation[] = []): RunPlan {
    const named = new Set(intent.cellIds);
    const cells = this.#cells(pending).flatMap(({ id, type, source }, index) => {
      if (type !== 'code' || !named.has(id)) return [];
      const replaced = this.#consent.replacedBy(source);
      const needs = replaced === undefined ? [] : (['agent-code'] as const);
      const lastMs = this.#last.get(id)?.ms;
      return {
        cellId: id,
        name: `cell ${index + 1}`,
        role: 'named' as const,
        source,
        lastMs,
        effects: [],
        needs,
        replaced,
      };
    });
    return { cells, left: [] };
  }

  start(intent: RunIntent, permit: Permit): Run {
    let settle: QueuedRun['settle'] = () => {};
    const done = new Promise<void>((resolve, reject) => {
      settle = (error) => (error ? reject(error) : resolve());
    });
    done.catch(() => {});
    const run: QueuedRun = {
      sessionId: permit.sessionId,
      status: 'running',
      ran: [],
      waiting: this.plan(intent).cells.map(({ cellId }) => cellId),
      intent,
      permit,
      done,
      settle,
      cancel: async () => {
        const active = this.runs[0] === run && this.#current;
        this.#abort([run], 'The run was cancelled.');
        if (active) await this.#kernel.interrupt();
      },
    };
    this.runs.push(run);
    for (const source of permit.sources.values()) this.#consent.allow(source);
    this.#refresh();
    void this.#work();
    return run;
  }

  answerInput(text: string): void {
    const current = this.#current;
    if (!current?.reply) return;
    this.#current = { cellId: current.cellId, startedAt: current.startedAt };
    current.reply(text);
    this.#refresh();
  }

  async variables(): Promise<readonly Variable[]> {
    return [];
  }

  async interrupt(): Promise<void> {
    this.#abort(this.runs, 'The kernel was interrupted.');
    await this.#kernel.interrupt();
  }

  async restart(): Promise<void> {
    this.#abort(this.runs, 'The kernel was restarted.');
    await this.#kernel.restart();
  }

  dispose(): void {
    this.#abort(this.runs, 'The notebook was closed.');
    for (const unsubscribe of this.#subscriptions) unsubscribe();
    this.#outputs.dispose();
  }

  #cells(pending: readonly Operation[]): readonly Cell[] {
    return pending.length ? applyOperations(this.#document.notebook, pending).notebook.cells : this.#document.cells;
  }

  #abort(runs: readonly QueuedRun[], reason: string): void {
    for (const run of runs) {
      run.reason ??= reason;
      run.waiting = [];
    }
    this.#refresh();
  }

  async #work(): Promise<void> {
    if (this.#working) return;
    this.#working = true;
    for (let run = this.runs[0]; run; run = this.runs[0]) {
      let failure: Error | undefined;
      try {
        for (let id = run.waiting.shift(); id; id = run.waiting.shift()) await this.#execute(run, id);
      } catch (error) {
        failure = asSaysoError(error);
        run.reason = failure.message;
      }
      run.status = run.reason ? 'aborted' : run.ran.some(({ status }) => status === 'error') ? 'error' : 'ok';
      this.runs = this.runs.slice(1);
      this.#current = undefined;
      this.#refresh();
      run.settle(failure);
    }
    this.#working = false;
  }

  async #execute(run: QueuedRun, cellId: string): Promise<void> {
    const source = this.#document.find(cellId)?.source;
    if (source === undefined || source !== run.permit.sources.get(cellId)) {
      return this.#abort([run], `The source of ${this.name(cellId)} changed before its turn.`);
    }
    const sharing = this.runs.filter(
      (other) => other === run || (other.waiting[0] === cellId && other.permit.sources.get(cellId) === source),
    );
    for (const other of sharing) other.waiting = other.waiting.filter((id) => id !== cellId);
    const startedAt = Date.now();
    this.#current = { cellId, startedAt };
    this.#refresh();
    await this.#kernel.start();
    const recording = this.#outputs.begin(cellId);
    const result = await this.#kernel.execute(source, (event) => {
      if (event.type !== 'input') return recording.add(event);
      const { prompt, password, reply } = event;
      this.#current = { cellId, startedAt, input: { prompt, password }, reply };
      this.#refresh();
    });
    const ran = { cellId, status: result.status, ...recording.flush() };
    this.#current = undefined;
    for (const other of sharing) {
      other.ran.push(ran);
      if (result.status === 'error' && other.intent.stopOnError !== false) other.waiting = [];
    }
    if (result.status === 'aborted') return this.#abort(this.runs, result.reason);
    this.#last.set(cellId, { source, failed: result.status === 'error', ms: Date.now() - startedAt });
    for (const { id } of this.#document.cells.slice(this.#document.indexOf(cellId) + 1)) {
      const last = this.#last.get(id);
      if (last) last.staleBy = cellId;
    }
  }

  #refresh(): void {
    const changed: string[] = [];
    for (const { id } of this.#document.cells) {
      const status = JSON.stringify(this.status(id));
      if (this.#shown.get(id) !== status) changed.push(id);
      this.#shown.set(id, status);
    }
    if (changed.length > 0) this.statusChanged.emit(changed);
  }
}
