import type { Parse } from '../../core/python/analysis/syntax.ts';
import type { Consent } from '../../core/running/consent.ts';
import { NotebookRunner, type Surroundings } from '../../core/running/runner.ts';
import type { CellStatus } from '../../core/running/types.ts';
import type { LabKernel } from '../kernel/kernel.ts';
import type { Mirror } from './mirror.ts';

/** The core's runner, where the prompts, the stop button and the `[*]` are JupyterLab's. */
export class LabRunner extends NotebookRunner {
  readonly #mirror: Mirror;
  readonly #kernel: LabKernel;
  readonly #starred = new Set<string>();

  constructor(mirror: Mirror, kernel: LabKernel, consent: Consent, parse: Parse, surroundings: Surroundings) {
    super(mirror.document, kernel, consent, parse, surroundings);
    this.#mirror = mirror;
    this.#kernel = kernel;
    this.statusChanged.on((cellIds) => {
      for (const cellId of cellIds) this.#showQueued(cellId);
      this.#heedInterrupt();
    });
  }

  override status(cellId: string): CellStatus {
    const status = super.status(cellId);
    return status.state === 'running' ? { ...status, input: this.#kernel.input } : status;
  }

  /** A cell that waits in the runner gets the `[*]` of one that waits in the kernel. */
  #showQueued(cellId: string): void {
    const { state } = this.status(cellId);
    if (state === 'queued') this.#starred.add(cellId);
    else if (state === 'running' || !this.#starred.delete(cellId)) return;
    const cell = this.#mirror.sharedCell(cellId);
    if (cell && 'executionState' in cell) cell.executionState = state === 'queued' ? 'running' : 'idle';
  }

  /** JupyterLab's button interrupts only the kernel, and the person means the cells that wait in the runner too. */
  #heedInterrupt(): void {
    const [run] = this.runs;
    const error = run?.ran.at(-1)?.outputs.findLast((output) => output.output_type === 'error');
    if (error?.ename === 'KeyboardInterrupt' && run?.reason === undefined) void this.interrupt();
  }
}
