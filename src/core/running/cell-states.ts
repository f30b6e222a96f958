import type { Cell } from '../notebook/cell.ts';
import type { NotebookDocument } from '../notebook/document.ts';
import { isInterruption } from '../notebook/output.ts';
import type { Marks } from '../past/marks.ts';
import type { Reporter } from '../report/reporter.ts';
import { DELETED } from './cell-names.ts';
import type { Holds } from './holds.ts';
import type { OutputWriter } from './outputs.ts';
import type { RunQueue } from './queue.ts';
import type { Basis, Freshness, Tracker } from './tracker.ts';
import type { CellStatus } from './types.ts';
import type { Witness } from './witness.ts';

export const NOT_CODE: CellStatus = { state: 'fresh' };

interface CellStatesHost {
  readonly document: NotebookDocument;
  readonly queue: RunQueue;
  readonly witness: Witness;
  readonly outputs: OutputWriter;
  readonly marks: Marks;
  readonly holds: Holds;
  readonly reporter: Reporter;
  name(cellId: string): string;
  tracker(): Tracker;
}

/** Works out a cell's status from the runs under way, this kernel's runs and the marks of earlier ones. */
export class CellStates {
  readonly #host: CellStatesHost;

  constructor(host: CellStatesHost) {
    this.#host = host;
  }

  of(cell: Cell): CellStatus {
    if (cell.type !== 'code') return NOT_CODE;
    const { past } = this.#host.holds;
    const lastMs = past.isLoaded ? past.lastMs(cell.id) : undefined;
    const underWay = this.#host.queue.statusOf(cell.id) ?? this.#host.witness.statusOf(cell.id);
    if (underWay) return { ...underWay, lastMs };

    const freshness = this.#freshnessOf(cell, this.#host.tracker());
    const recalled = freshness.state === 'unrun' ? this.#recalled(cell) : undefined;
    const { state, cause, candidate, needsRestart, loaded } = recalled ?? freshness;
    const hold = candidate && this.#host.holds.holdOf(candidate);
    const did = past.isLoaded && past.effectsOf(cell.id).length > 0 ? past.effectsOf(cell.id) : undefined;
    const agentCode = this.#host.holds.replacedIn(cell) !== undefined || undefined;
    const byAgent =
      ((state === 'edited' || state === 'unrun') &&
        (agentCode || this.#host.document.authorship.isNewFromAgent(cell.id))) ||
      undefined;
    const blocker = state === 'blocked' && cause?.cellId ? this.#host.document.find(cause.cellId) : undefined;
    const stopped = (state === 'error' ? cell : blocker)?.outputs.some(isInterruption) || undefined;
    // One literal, as this runs for every cell, and a spread takes several times as long.
    return {
      state,
      cause: cause && this.#causeOf(cause),
      stopped,
      hold,
      agentCode,
      byAgent,
      needsRestart,
      lastMs,
      effects: hold === 'costly' ? candidate?.effects : undefined,
      did,
      isRecalled: recalled && true,
      loaded,
      report: this.#host.reporter.newsOf(cell.id),
    };
  }

  basisOf(cell: Cell, tracker: Tracker): Basis | undefined {
    // The output of a cell that its kernel's end cuts short is no longer that of its last run.
    const basis = this.isRunning(cell.id) ? undefined : tracker.basisOf(cell);
    if (!basis) return undefined;
    const { state, cause } = this.#freshnessOf(cell, tracker);
    if (state === 'unrun') return undefined;
    const { cellId, file, isItselfStale } = cause ?? {};
    const outdated = state === 'edited' ? state : 'stale';
    return {
      ...basis,
      state: state === 'fresh' || state === 'error' ? 'fresh' : outdated,
      cause: { cellId, file, isItselfStale },
    };
  }

  isRunning(cellId: string): boolean {
    return this.#host.queue.executing?.cellId === cellId || this.#host.witness.statusOf(cellId)?.state === 'running';
  }

  /** Of the output that the cell shows, which need not be that of its last run. */
  #freshnessOf(cell: Cell, tracker: Tracker): Freshness {
    const freshness = tracker.freshness(cell);
    const isAsItRan = freshness.state === 'fresh' || freshness.state === 'error';
    const origin = isAsItRan ? this.#host.outputs.originOf(cell) : 'last run';
    return origin === 'last run' ? freshness : { ...freshness, state: origin === 'file' ? 'unrun' : 'stale' };
  }

  #recalled(cell: Cell): Freshness | undefined {
    const verdict = this.#host.marks.of(cell);
    if (verdict?.state !== 'stale') return verdict;
    const { cause } = verdict;
    return { state: 'stale', cause: (cause.cellId ?? cause.file) === undefined ? undefined : cause };
  }

  #causeOf({ cellId, formerName, ...rest }: NonNullable<Freshness['cause']>): CellStatus['cause'] {
    if (cellId === undefined) return { ...rest, name: rest.file ?? '' };
    return this.#host.document.indexOf(cellId) >= 0
      ? { ...rest, cellId, name: this.#host.name(cellId) }
      : { ...rest, name: formerName ?? DELETED };
  }
}
