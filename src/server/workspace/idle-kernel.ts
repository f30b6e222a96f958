import type { Runner } from '../../core/running/types.ts';
import type { Unsubscribe } from '../../core/signal.ts';
import type { NotebookKernel } from '../../kernels/index.ts';

/** Long enough for a reload. */
const UNWATCHED_MS = 10_000;
/** A kernel's start takes a core, which the page needs more until it has drawn its first cells. */
const WARM_AFTER_MS = 300;
/** One for each of two notebooks side by side. */
const MOST_SPARE = 2;

export function hasProcess({ info }: NotebookKernel): boolean {
  return info.status !== 'off' && info.status !== 'dead';
}

/** The kernels that were started ahead and have run nothing. An agent can open any number of notebooks. */
export class SpareKernels {
  /** The oldest first. */
  #kernels: readonly IdleKernel[] = [];

  add(kernel: IdleKernel): void {
    const spare = [...this.#kernels.filter((each) => each !== kernel), kernel].filter(({ isSpare }) => isSpare);
    this.#kernels = spare.slice(-MOST_SPARE);
    for (const surplus of spare.slice(0, -MOST_SPARE)) surplus.endIfSpare();
  }
}

/** Warms a kernel while a page shows its notebook, and ends it afterwards unless it has run something. */
export class IdleKernel {
  readonly #kernel: NotebookKernel;
  readonly #runner: Runner;
  readonly #spares: SpareKernels;
  #watchers = 0;
  #holdsWork = false;
  #timer: NodeJS.Timeout | undefined;
  #warming: NodeJS.Timeout | undefined;

  constructor(kernel: NotebookKernel, runner: Runner, spares: SpareKernels) {
    this.#spares = spares;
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

  get isSpare(): boolean {
    return hasProcess(this.#kernel) && !this.#holdsWork && this.#runner.runs.length === 0;
  }

  endIfSpare(): void {
    if (this.isSpare) void this.#kernel.shutdown();
  }

  watch(): Unsubscribe {
    if (this.#watchers++ === 0) this.#warming = setTimeout(() => this.#warm(), WARM_AFTER_MS).unref();
    this.#endIfUnwanted();
    return () => {
      if (--this.#watchers === 0) clearTimeout(this.#warming);
      this.#endIfUnwanted();
    };
  }

  #warm(): void {
    this.#kernel.warm();
    this.#spares.add(this);
  }

  #endIfUnwanted(): void {
    clearTimeout(this.#timer);
    if (this.#watchers > 0 || this.#holdsWork || !hasProcess(this.#kernel)) return;
    this.#timer = setTimeout(() => this.endIfSpare(), UNWATCHED_MS).unref();
  }
}
