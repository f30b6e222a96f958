import { type Cell, runsOnlyByHand } from '../notebook/cell.ts';
import type { PastRuns } from '../past/past-runs.ts';
import type { Consent } from './consent.ts';
import type { QueuedRun } from './queued-run.ts';
import type { Candidate, Limits } from './tracker.ts';
import type { Costs, Hold, PlannedCell, RunIntent } from './types.ts';

/** A cell that last took longer is costly. */
const COSTLY_MS = 30_000;

/** A cell that is loaded takes no time. */
export function isCostly({ effects, did, lastMs = 0 }: Costs, isLoaded = false): boolean {
  return effects.length + did.length > 0 || (!isLoaded && lastMs > COSTLY_MS);
}

/** Decides what never runs by implication. */
export class Holds {
  readonly past: PastRuns;
  readonly #consent: Consent;

  constructor(consent: Consent, past: PastRuns) {
    this.past = past;
    this.#consent = consent;
  }

  /** What the cell's source replaced, if it is an agent's and no one has allowed it. */
  replacedIn(cell: Cell): string | undefined {
    return this.#consent.replacedBy(cell);
  }

  /** Why it is left when a cell that it depends on runs. */
  holdOf(candidate: Candidate): Hold | undefined {
    if (this.replacedIn(candidate.cell) !== undefined) return 'agent-code';
    if (candidate.edited) return 'person-edit';
    if (runsOnlyByHand(candidate.cell)) return 'by-hand';
    return this.#isCostly(candidate) ? 'costly' : undefined;
  }

  /** Why it needs a yes of its own to run in this role. */
  needsOf(candidate: Candidate, role: PlannedCell['role']): PlannedCell['needs'] {
    const { cell } = candidate;
    const needs: PlannedCell['needs'][number][] = this.replacedIn(cell) === undefined ? [] : ['agent-code'];
    if (runsOnlyByHand(cell)) needs.push('by-hand');
    if (role === 'named') return needs;
    if (this.#isCostly(candidate) && !this.#consent.allowsCostly(cell.id, cell.source)) needs.push('costly');
    return needs;
  }

  /** For a plan that has yet to get its yes. */
  limitsOfPlan({ isWaitedOn }: RunIntent, rerunsDependents: boolean): Limits {
    const holdOf: Limits['holdOf'] = (candidate) =>
      isWaitedOn?.(candidate.cell.id) ? 'waiting' : this.holdOf(candidate);
    // A half-typed edit doesn't run for the sake of a cell that the person didn't ask for.
    const isUnready = (candidate: Candidate) => ['person-edit', 'waiting'].includes(holdOf(candidate) ?? '');
    return { rerunsDependents, holdOf, mayRunFirst: (candidate, forNamed) => forNamed || !isUnready(candidate) };
  }

  /** For a run that has its yes. That lifts the holds of the cells that it covers, for one turn each. */
  limitsOfRun({ intent, permit, ran }: QueuedRun, rerunsDependents: boolean): Limits {
    const isCovered = ({ cell }: Candidate) => permit.sources.get(cell.id) === cell.source;
    const isFree = (candidate: Candidate) => !candidate.edited && this.needsOf(candidate, 'first').length === 0;
    const mayJoin = ({ cell }: Candidate) =>
      !permit.sources.has(cell.id) && !intent.isWaitedOn?.(cell.id) && permit.alsoRuns();
    return {
      rerunsDependents,
      holdOf: (candidate) => {
        if (isCovered(candidate)) return undefined;
        return this.holdOf(candidate) ?? (mayJoin(candidate) ? undefined : 'waiting');
      },
      mayRunFirst: (candidate) => {
        if (!isCovered(candidate)) return isFree(candidate) && mayJoin(candidate);
        return isFree(candidate) || !ran.some(({ cellId }) => cellId === candidate.cell.id);
      },
    };
  }

  costsOf({ cell, effects }: Candidate): Costs {
    return { lastMs: this.past.lastMs(cell.id), effects, did: this.past.effectsOf(cell.id) };
  }

  /** Whatever its code is, it runs only if the person says so. */
  waitsForPerson(candidate: Candidate): boolean {
    return runsOnlyByHand(candidate.cell) || this.#isCostly(candidate);
  }

  isSlow(cellId: string): boolean {
    return (this.past.lastMs(cellId) ?? 0) > COSTLY_MS;
  }

  #isCostly(candidate: Candidate): boolean {
    return isCostly(this.costsOf(candidate), candidate.isLoaded);
  }
}
