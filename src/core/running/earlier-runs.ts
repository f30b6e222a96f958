import { sameJson } from '../json.ts';
import type { Cell, CellResult } from '../notebook/cell.ts';
import type { CellChange, Change } from '../notebook/change.ts';
import type { Transaction } from '../notebook/document.ts';
import type { QueueHost } from './queue.ts';
import type { KeptRun } from './tracker.ts';

/** How things stood with a cell, by what it showed then. */
interface Earlier extends CellResult {
  readonly cellId: string;
  /** It ends with its kernel. */
  run: KeptRun | undefined;
  /** Has the books on outputs, reports and costs go by that run again. */
  recall(): void;
}

type Host = Pick<QueueHost, 'document' | 'holds' | 'outputs' | 'reporter' | 'tracker'>;

const MOST_KEPT = 2000;

function isShownBy(cell: Cell, { cellId, executionCount, outputs }: Earlier): boolean {
  return cell.id === cellId && cell.executionCount === executionCount && sameJson(cell.outputs, outputs);
}

function changesResult({ before, after }: CellChange): boolean {
  return before?.executionCount !== after?.executionCount || before?.outputs !== after?.outputs;
}

/** Keeps the runs that an agent's steps replace, so that an output which is put back gets its values back with it. */
export class EarlierRuns {
  readonly #host: Host;
  /** The oldest first. */
  readonly #all: Earlier[] = [];

  constructor(host: Host) {
    this.#host = host;
  }

  /** For a cell that is not running. With `mayStay`, its first run in this kernel is no part of the step. */
  keep(cell: Cell, mayStay = false): void {
    if (cell.type !== 'code') return;
    const { id: cellId, executionCount, outputs } = cell;
    const [tracker, all] = [this.#host.tracker(), this.#all];
    const run = mayStay && !tracker.basisOf(cell) ? undefined : tracker.keepRun?.(cellId);
    const recallOutputs = this.#host.outputs.remember(cellId);
    const others = [this.#host.reporter.remember(cellId), this.#host.holds.past.remember(cellId)];
    const same = all.findIndex((each) => isShownBy(cell, each));
    if (same >= 0 || all.length >= MOST_KEPT) all.splice(Math.max(same, 0), 1)[0]?.run?.release();
    const recall = (): void => {
      if (earlier.run) recallOutputs();
      for (const each of others) each();
    };
    const earlier: Earlier = { cellId, executionCount, outputs, run, recall };
    all.push(earlier);
  }

  /** The cells as they were before an agent's change, an Undo or a Redo. */
  keepChanged({ author, change, before }: Transaction, isRunning: (cellId: string) => boolean): void {
    if (author.kind !== 'agent' && author.kind !== 'restore') return;
    const rewritten = change.cells.filter((each) => changesResult(each) || each.before?.source !== each.after?.source);
    const ids = new Set(rewritten.map(({ cellId }) => cellId));
    for (const cell of before.cells) if (ids.has(cell.id) && !isRunning(cell.id)) this.keep(cell);
  }

  endKernel(): void {
    for (const earlier of this.#all) earlier.run = undefined;
  }

  /** For after an Undo's change, while nothing runs. Gives the names whose values could not be put back. */
  async bringBack({ cells }: Change): Promise<readonly string[]> {
    const { document, reporter, tracker } = this.#host;
    const [runs, gone]: [KeptRun[], string[]] = [[], []];
    for (const { cellId, after } of cells.filter(changesResult)) {
      const cell = document.find(cellId);
      const earlier = cell && this.#all.find((each) => isShownBy(cell, each));
      if (!cell) gone.push(cellId);
      if (earlier?.run) runs.push(earlier.run);
      if (earlier) earlier.recall();
      else if (cell && cell.executionCount === after?.executionCount) reporter.forget(cellId);
    }
    return (await tracker().bringBack?.(runs, gone)) ?? [];
  }
}
