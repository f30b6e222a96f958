import type { Permit, RanCell, Run, RunIntent } from './types.ts';

/** A run from the moment that it is asked for until it ends. */
export class QueuedRun implements Run {
  readonly intent: RunIntent;
  readonly permit: Permit;
  readonly ran: RanCell[] = [];
  readonly done: Promise<void>;
  readonly cancel: () => Promise<void>;
  /** The cells that it expects to run and hasn't yet, in order. */
  readonly queued: Set<string>;
  /** Its named cells that it has yet to run, or to share another run's result of. */
  readonly awaited: Set<string>;
  readonly shared = new Set<string>();
  /** The cells that have failed since it was asked for, in any run. */
  readonly failures = new Set<string>();
  /** What has to be over before it begins, besides the runs ahead of it. */
  after: Promise<unknown> | undefined;
  /** The slow cells that may be computed where no stored run fits. */
  slowAllowed: ReadonlySet<string> = new Set();
  status: Run['status'] = 'running';
  reason: string | undefined;
  wasStopped = false;
  skipped: readonly string[] = [];
  /** A cell of its own failed. */
  failed = false;
  keepsReplaced = false;
  #settle: (error?: Error) => void = () => {};

  constructor(
    intent: RunIntent,
    permit: Permit,
    planned: { all: string[]; named: string[] },
    cancel: () => Promise<void>,
  ) {
    this.intent = intent;
    this.permit = permit;
    this.queued = new Set(planned.all);
    this.awaited = new Set(planned.named);
    this.cancel = cancel;
    this.done = new Promise((resolve, reject) => {
      this.#settle = (error) => (error ? reject(error) : resolve());
    });
    // The person's runs have no one waiting on them.
    this.done.catch(() => {});
  }

  get sessionId(): string | null {
    return this.permit.sessionId;
  }

  get stopsOnError(): boolean {
    return this.intent.stopOnError !== false;
  }

  keepReplaced(): void {
    this.keepsReplaced = true;
  }

  /** Whether it waits to run just this code. */
  awaits(cellId: string, source: string): boolean {
    return this.reason === undefined && this.awaited.has(cellId) && this.permit.sources.get(cellId) === source;
  }

  share(result: RanCell): void {
    this.ran.push({ ...result, role: 'named' });
    this.shared.add(result.cellId);
    this.awaited.delete(result.cellId);
    this.failed ||= result.status === 'error';
    if (result.status === 'aborted') this.abort('The kernel stopped.');
  }

  abort(reason: string): void {
    this.reason ??= reason;
    this.queued.clear();
  }

  end(skipped: readonly string[], error?: Error): void {
    this.skipped = skipped;
    this.queued.clear();
    this.status = this.reason !== undefined ? 'aborted' : this.failed ? 'error' : 'ok';
    this.#settle(error);
  }
}
