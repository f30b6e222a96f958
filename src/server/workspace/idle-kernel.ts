import type { Runner } from '../../core/running/types.ts';
import type { Unsubscribe } from '../../core/signal.ts';
import type { NotebookKernel } from '../../kernels/index.ts';

/** Long enough for a reload. */
const UNWATCHED_MS = 10_000;
/** A kernel's start takes a core, which the page needs more until it has drawn its first cells. */
const WARM_AFTER_MS = 300;

export function hasProcess({ info }: NotebookKernel): boolean {
  return info.status !== 'off' && info.status !== 'dead';
}

/** Warms a kernel while a page shows its notebook, and ends it afterwards unless it has run something. */
export class IdleKernel {
  readonly #kernel: NotebookKernel;
  readonly #runner: Runner;
  #watchers = 0;
  #holdsWork = false;
  #timer: NodeJS.Timeout | undefined;
  #warming: NodeJS.Timeout | undefined;

  constructor(kernel: NotebookKernel, runner: Runner) {
    this.#kernel = kernel;
    this.#runner = runner;
    kernel.cleared.on(() => {
      this.#holdsWork = false;
    });
    kernel.infoChanged.on(() => {
      clearTimeout(this.#warming);
      this.#holdsWork ||= kernel.info.status === 'busy';
      this.#endIfUnwanted();
    });
  }

  get watched(): boolean {
    return this.#watchers > 0;
  }

  watch(): Unsubscribe {
    if (this.#watchers++ === 0) this.#warming = setTimeout(() => this.#kernel.warm(), WARM_AFTER_MS).unref();
    this.#endIfUnwanted();
    return () => {
      if (--this.#watchers === 0) clearTimeout(this.#warming);
      this.#endIfUnwanted();
    };
  }

  #endIfUnwanted(): void {
    clearTimeout(this.#timer);
    if (this.#watchers > 0 || this.#holdsWork || !hasProcess(this.#kernel)) return;
    this.#timer = setTimeout(() => {
      if (this.#runner.runs.length === 0) void this.#kernel.shutdown();
    }, UNWATCHED_MS).unref();
  }
}
