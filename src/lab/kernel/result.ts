import { KernelError } from '@jupyterlab/notebook';
import type { ExecutionResult } from '../../core/kernel.ts';

const DROPPED: ExecutionResult = {
  status: 'aborted',
  reason: 'The cell did not run to its end: it was dropped, moved or run again, or the kernel stopped.',
};

export const CHANGED = {
  status: 'aborted',
  reason: 'A cell was changed before its turn came, so it did not run.',
} as const satisfies ExecutionResult;

/** What came of a call of JupyterLab's `runCell`. */
export async function resultOf(running: Promise<boolean>): Promise<ExecutionResult> {
  try {
    return (await running) ? { status: 'ok' } : DROPPED;
  } catch (error) {
    if (!(error instanceof KernelError)) console.error('JupyterLab could not run a cell.', error);
    // A cell that the kernel drops, after an error in one ahead of it, fails with no name.
    if (!(error instanceof KernelError) || !error.errorName) return DROPPED;
    return { status: 'error', ename: error.errorName, evalue: error.errorValue, traceback: error.traceback };
  }
}
