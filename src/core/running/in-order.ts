import { SaysoError } from '../errors.ts';
import type { Cell } from '../notebook/cell.ts';
import type { NotebookDocument } from '../notebook/document.ts';
import { isScratchOf, withScratch } from './scratch.ts';
import type { Freshness, IndexedPlan, Performed, Schedule, Tracker } from './tracker.ts';
import type { RunIntent, Variable } from './types.ts';

interface LastRun {
  readonly source: string;
  readonly failed: boolean;
  staleBy?: string;
}

function indexesOf(cells: readonly Cell[], cellIds: Iterable<string>): number[] {
  const wanted = new Set(cellIds);
  return cells.flatMap(({ id, type }, index) => (type === 'code' && wanted.has(id) ? index : []));
}

/** For a kernel that can't be looked into: any cell may depend on any above it. */
export class InOrder implements Tracker {
  readonly fault = undefined;
  readonly #document: NotebookDocument;
  readonly #needsRestart: string | undefined;
  readonly #runs = new Map<string, LastRun>();
  /** The cells that have run, in the order that they had when this was last looked at. */
  #order: readonly string[] = [];
  #revision = -1;

  constructor(document: NotebookDocument, needsRestart?: string) {
    this.#document = document;
    this.#needsRestart = needsRestart;
  }

  freshness({ id, source }: Cell): Freshness {
    const run = this.#runs.get(id);
    if (!run) return { state: 'unrun' };
    if (run.source !== source) return { state: 'edited' };
    this.#noticeMoves();
    const needsRestart = this.#needsRestart;
    if (run.staleBy !== undefined) return { state: 'stale', cause: { cellId: run.staleBy }, needsRestart };
    return { state: run.failed ? 'error' : 'fresh', needsRestart };
  }

  basisOf({ id }: Cell): ReturnType<Tracker['basisOf']> {
    const run = this.#runs.get(id);
    return run && { run, source: run.source, writers: this.writersOf(id), read: [], written: [] };
  }

  /** The nearest that has an output of any run, and through it all above. */
  writersOf(cellId: string): readonly string[] {
    const { cells } = this.#document;
    for (let index = this.#document.indexOf(cellId) - 1; index >= 0; index--) {
      const cell = cells[index];
      if (cell?.type === 'code' && cell.executionCount !== null) return [cell.id];
    }
    return [];
  }

  links(): ReturnType<Tracker['links']> {
    return { dependsOn: [], dependents: [] };
  }

  plan(cells: readonly Cell[], { cellIds }: RunIntent): IndexedPlan {
    const candidateAt = (index: number) => ({ cell: cells[index] as Cell, edited: false, effects: [] });
    return {
      cells: indexesOf(cells, cellIds).map((index) => ({ index, role: 'named', candidate: candidateAt(index) })),
      left: [],
    };
  }

  async begin(intent: RunIntent, shared: ReadonlySet<string>): Promise<Schedule> {
    const cells = withScratch(this.#document.cells, intent.scratch);
    let waiting = indexesOf(cells, [...intent.cellIds, ...shared]).flatMap((index) => cells[index]?.id ?? []);
    return {
      next: () => {
        while (waiting[0] !== undefined && shared.has(waiting[0]) && !this.#runs.get(waiting[0])?.staleBy)
          waiting.shift();
        const cellId = waiting.shift();
        return cellId === undefined ? undefined : { cellId, role: 'named' };
      },
      take: async ({ cellId }, perform) => {
        await (isScratchOf(intent, cellId) ? perform() : this.witness(this.#document.get(cellId), perform));
      },
      dropNamed: () => {
        waiting = [];
      },
      end: async () => {},
    };
  }

  async witness({ id: cellId, source }: Cell, perform: () => Promise<Performed>): Promise<void> {
    const { result } = await perform();
    if (result.status === 'aborted') return;
    this.#noticeMoves();
    this.#runs.set(cellId, { source, failed: result.status !== 'ok' });
    this.#order = this.#presentOrder();
    this.#markStale(this.#order.slice(this.#order.indexOf(cellId) + 1), cellId);
  }

  async variables(): Promise<readonly Variable[]> {
    throw new SaysoError('KERNEL_UNAVAILABLE', this.#needsRestart ?? 'Sayso lists variables only for a Python kernel.');
  }

  #presentOrder(): string[] {
    return this.#document.cells.flatMap(({ id, type }) => (type === 'code' && this.#runs.has(id) ? id : []));
  }

  #noticeMoves(): void {
    if (this.#revision === this.#document.revision) return;
    this.#revision = this.#document.revision;
    const order = this.#presentOrder();
    const first = this.#order.findIndex((id, index) => id !== order[index]);
    const cause = this.#order[first];
    if (cause !== undefined) this.#markStale(order.slice(first), cause);
    this.#order = order;
  }

  #markStale(cellIds: readonly string[], cause: string): void {
    for (const run of cellIds.map((id) => this.#runs.get(id))) if (run) run.staleBy = cause;
  }
}
