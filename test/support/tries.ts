import { onTestFinished, vi } from 'vitest';
import { textOf } from '../../checks/reactivity/live-notebook.ts';
import { Tries } from '../../src/server/tries.ts';

/** Tries an edit of a cell, to its end. */
export async function tried(notebook, cell, source, { added, intent = { cellIds: [`c${cell}`] }, ...limits } = {}) {
  const tries = new Tries(notebook, limits);
  // No test here would use the spare.
  vi.spyOn(tries.seconds, 'keepOneReady').mockResolvedValue();
  onTestFinished(() => tries.close());
  const pending = [{ kind: 'update', cellId: `c${cell}`, fields: { source } }];
  const started = tries.start({ intent, pending, added });
  onTestFinished(() => started.cancel());
  await started.done;
  return started;
}

export const textsOf = ({ ran }) => Object.fromEntries(ran.map((cell) => [cell.cellId, textOf(cell)]));
