// A tracker's plan as a card shows it, or as a try takes it.

import { type Cell, rerunsDependents } from '../notebook/cell.ts';
import { applyOperations, type Operation } from '../notebook/operations.ts';
import { scriptFor } from '../trying/script.ts';
import type { TryRequest, TryScript } from '../trying/types.ts';
import type { QueueHost } from './queue.ts';
import { isScratchOf, SCRATCH_NAME, withScratch } from './scratch.ts';
import type { Limits } from './tracker.ts';
import type { RunIntent, RunPlan } from './types.ts';

type Host = Pick<QueueHost, 'document' | 'holds' | 'reporter' | 'tracker' | 'name'>;

const AS_SCRATCH = { isScratch: true, name: SCRATCH_NAME, needs: [], replaced: undefined };

export function planFor(host: Host, intent: RunIntent, pending: readonly Operation[]): RunPlan {
  const { holds, name } = host;
  const { cells, limits } = asItWouldBe(host, intent, pending);
  const plan = host.tracker().plan(cells, intent, limits);
  return {
    cells: plan.cells.map(({ role, candidate, stored }) => ({
      cellId: candidate.cell.id,
      name: name(candidate.cell.id, pending),
      role,
      source: candidate.cell.source,
      ...holds.costsOf(candidate),
      needs: holds.needsOf(stored && role === 'after' ? { ...candidate, isLoaded: true } : candidate, role),
      stored,
      isMalformed: candidate.isMalformed || undefined,
      replaced: holds.replacedIn(candidate.cell),
      ...(isScratchOf(intent, candidate.cell.id) && AS_SCRATCH),
    })),
    restarts: intent.restarts,
    left: plan.left.map(({ hold, candidate }) => ({
      cellId: candidate.cell.id,
      name: name(candidate.cell.id, pending),
      hold,
      costs: hold === 'costly' ? holds.costsOf(candidate) : undefined,
    })),
  };
}

export function scriptForTry(host: Host, request: TryRequest, path: string): Promise<TryScript> {
  const { intent, pending = [] } = request;
  return scriptFor(request, path, {
    ...asItWouldBe(host, intent, pending),
    tracker: host.tracker(),
    holds: host.holds,
    baselines: host.reporter.baselines,
    nameOf: (cellId) => (isScratchOf(intent, cellId) ? SCRATCH_NAME : host.name(cellId, pending)),
  });
}

function asItWouldBe(
  { document, holds }: Host,
  intent: RunIntent,
  pending: readonly Operation[],
): { cells: readonly Cell[]; limits: Limits } {
  const notebook = pending.length > 0 ? applyOperations(document.notebook, pending).notebook : document.notebook;
  const deleted = new Set(intent.deletedIds);
  const kept = deleted.size > 0 ? notebook.cells.filter(({ id }) => !deleted.has(id)) : notebook.cells;
  return {
    cells: withScratch(kept, intent.scratch),
    limits: holds.limitsOfPlan(intent, rerunsDependents(notebook.metadata)),
  };
}
