import type { NotebookDocument } from '../core/notebook/document.ts';
import { Consent } from '../core/running/consent.ts';
import { NotebookRunner } from '../core/running/runner.ts';
import type { Runner } from '../core/running/types.ts';
import { Signal } from '../core/signal.ts';
import { SecondKernels } from '../core/trying/second-kernels.ts';
import { Try } from '../core/trying/try.ts';
import type { TryRequest } from '../core/trying/types.ts';
import { type ConfinedLimits, usualLimits } from '../kernels/confined/limits.ts';
import type { NotebookKernel } from '../kernels/index.ts';
import { loadPythonParser } from './python-parser.ts';
import { saysoHome } from './storage/home.ts';

interface Triable {
  readonly document: NotebookDocument;
  readonly kernel: NotebookKernel;
  readonly runner: Runner;
}

/** One notebook's tries. Only the person starts one. */
export class Tries {
  readonly seconds: SecondKernels;
  /** The notebook's kernel has ended, or another has been picked. */
  readonly kernelChanged = new Signal();
  readonly closed = new Signal();
  readonly #notebook: Triable;
  readonly #baseMs: number | undefined;
  readonly #going = new Set<Try>();

  constructor(notebook: Triable, { baseMs, ...limits }: Partial<ConfinedLimits & { baseMs: number }> = {}) {
    const { kernel, runner } = notebook;
    this.#notebook = notebook;
    this.#baseMs = baseMs;
    this.seconds = new SecondKernels({
      startKernel: () => kernel.startConfined({ home: saysoHome(), limits: { ...usualLimits(), ...limits } }),
      createRunner: async (document, second) =>
        new NotebookRunner(document, second, new Consent(), await loadPythonParser()),
      modules: () => runner.modules,
    });
    kernel.cleared.on(() => this.#loseKernel());
    let { id } = kernel.info;
    kernel.infoChanged.on(() => {
      if (id !== kernel.info.id) this.#loseKernel();
      id = kernel.info.id;
    });
  }

  start(request: TryRequest): Try {
    const started = new Try(this.#notebook, request, this.seconds.take(), this.#baseMs);
    this.#going.add(started);
    void started.done.then(() => {
      if (this.#going.delete(started) && started.state.status !== 'failed') void this.seconds.keepOneReady();
    });
    return started;
  }

  close(): void {
    for (const each of this.#going) each.cancel();
    this.#going.clear();
    this.seconds.letGo();
    this.closed.emit();
  }

  #loseKernel(): void {
    for (const each of this.#going) each.loseKernel();
    this.#going.clear();
    this.seconds.letGo();
    this.kernelChanged.emit();
  }
}
