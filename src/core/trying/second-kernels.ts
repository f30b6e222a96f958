import { newCell } from '../notebook/cell.ts';
import { NotebookDocument } from '../notebook/document.ts';
import { askHelper } from '../python/helper.ts';
import type { Runner } from '../running/types.ts';
import type { ConfinedKernel } from './types.ts';

/** A spare that no try has taken in this long is let go. */
const IDLE_MS = 5 * 60_000;

/** A confined kernel, with an empty notebook of its own and the usual runner. */
export interface SecondKernel {
  readonly kernel: ConfinedKernel;
  readonly document: NotebookDocument;
  readonly runner: Runner;
  dispose(): void;
}

export interface SecondKernelHost {
  startKernel(): Promise<ConfinedKernel>;
  /** One that keeps no record, stores no values and watches no files. */
  createRunner(document: NotebookDocument, kernel: ConfinedKernel): Promise<Runner>;
  /** What the notebook's cells have imported. */
  modules(): readonly string[];
}

/** Each try gets a process that has run no one's code. Once there has been a try, the next one's is kept ready. */
export class SecondKernels {
  readonly #host: SecondKernelHost;
  #spare: Promise<SecondKernel> | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(host: SecondKernelHost) {
    this.#host = host;
  }

  async take(): Promise<SecondKernel> {
    const spare = this.#spare;
    this.#spare = undefined;
    // One that failed to start has been tried for no one, and this one will say why.
    const ready = await spare?.catch(() => undefined);
    if (ready?.kernel.info.status === 'idle') return ready;
    ready?.dispose();
    return this.#start([]);
  }

  /** Resolves once the spare is ready, or has failed. */
  async keepOneReady(): Promise<void> {
    this.#spare ??= this.#start(this.#host.modules());
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.letGo(), IDLE_MS);
    await this.#spare.catch(() => undefined);
  }

  /** For when the spare is of no more use, as after a change of kernel, folder or packages. */
  letGo(): void {
    clearTimeout(this.#timer);
    this.#spare?.then(
      ({ dispose }) => dispose(),
      () => undefined,
    );
    this.#spare = undefined;
  }

  async #start(modules: readonly string[]): Promise<SecondKernel> {
    const kernel = await this.#host.startKernel();
    const end = () => void kernel.end('The try was cancelled.');
    try {
      await askHelper(kernel, 'trying.warm', { modules });
      // Its first cell starts the helper.
      const first = newCell('code', 'pass');
      const document = new NotebookDocument({ cells: [first], metadata: {} });
      const runner = await this.#host.createRunner(document, kernel);
      const sources = new Map([[first.id, first.source]]);
      await runner.start({ cellIds: [first.id] }, { sessionId: null, sources, alsoRuns: () => false }).done;
      const dispose = (): void => {
        end();
        runner.dispose();
      };
      return { kernel, document, runner, dispose };
    } catch (error) {
      end();
      throw error;
    }
  }
}
