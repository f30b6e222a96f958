import type { CellState, CellStatus } from '../../../core/running/types.ts';

/** A cell's state as the person reads it. */
export function stateWord(status: CellStatus | undefined): Exclude<CellState, 'error'> | 'failed' | 'stopped' {
  if (status?.state !== 'error') return status?.state ?? 'unrun';
  return status.stopped ? 'stopped' : 'failed';
}
