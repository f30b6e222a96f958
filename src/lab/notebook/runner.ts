import type { Change } from '../../core/notebook/change.ts';
import { isInterruption } from '../../core/notebook/output.ts';
import type { Parse } from '../../core/python/analysis/syntax.ts';
import type { Consent } from '../../core/running/consent.ts';
import type { FileRecord } from '../../core/running/file-undo.ts';
import { NotebookRunner, type Surroundings } from '../../core/running/runner.ts';
import type { BroughtBack, CellStatus } from '../../core/running/types.ts';
import type { LabKernel } from '../kernel/kernel.ts';
import type { Mirror } from './mirror.ts';

/** A kernel or a disk that is slower than this keeps no reader waiting. */
const PATIENCE_MS = 2000;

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

  /** Nothing here watches the disk, and an agent may have changed a file with its own tools. */
  override async recall(): Promise<void> {
    if (this.#kernel.isBusyWithCell || this.runs.length > 0) return super.recall();
    await Promise.race([this.checkDisk(), new Promise((resolve) => setTimeout(resolve, PATIENCE_MS))]);
  }

  /** JupyterLab knows only of the last run, and takes the code of the one before for an edit. */
  override async bringBack(change: Change, records: readonly FileRecord[]): Promise<BroughtBack> {
    const brought = await super.bringBack(change, records);
    for (const { cellId, after } of change.cells)
      if (after?.type === 'code' && this.status(cellId).state === 'fresh') this.#mirror.markUnedited(cellId);
    return brought;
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
    if (run?.ran.at(-1)?.outputs.some(isInterruption) && run.reason === undefined) void this.interrupt();
  }
}
