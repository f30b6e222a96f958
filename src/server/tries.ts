import type { NotebookDocument } from '../core/notebook/document.ts';
import { Consent } from '../core/running/consent.ts';
import { NotebookRunner } from '../core/running/runner.ts';
import type { Runner } from '../core/running/types.ts';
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
  readonly #notebook: Triable;
  readonly #baseMs: number | undefined;
  readonly #going = new Set<Try>();
  #isClosed = false;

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
    kernel.cleared.on(() => this.seconds.letGo());
  }

  start(request: TryRequest): Try {
    const started = new Try(this.#notebook, request, this.seconds.take(), this.#baseMs);
    this.#going.add(started);
    void started.done.then(() => {
      this.#going.delete(started);
      if (!this.#isClosed && started.state.status !== 'failed') void this.seconds.keepOneReady();
    });
    return started;
  }

  close(): void {
    this.#isClosed = true;
    for (const each of this.#going) each.cancel();
    this.seconds.letGo();
  }
}
