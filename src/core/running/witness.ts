import type { ExecutionResult } from '../kernel.ts';
import { noteRun, type QueueHost } from './queue.ts';
import { whatShowed } from './tracker.ts';
import type { CellStatus, Run } from './types.ts';

type Ahead = Pick<Run, 'done' | 'status'>;

interface Watched {
  readonly cellId: string;
  /** When it was sent, or the cell ahead of it ended. */
  since?: number;
}

/** Follows the cells that a host sends to the kernel by itself. They take turns with the runner's own runs. */
export class Witness {
  /** Resolves once the cells so far are over. */
  over: Promise<unknown> = Promise.resolve();
  readonly #host: QueueHost;
  #watched: readonly Watched[] = [];

  constructor(host: QueueHost) {
    this.#host = host;
    host.kernel.ranUnseen?.on((runs) => host.holds.past.presume(runs, (cellId) => host.tracker().writersOf(cellId)));
  }

  /** One of its cells is with the kernel. */
  get busy(): boolean {
    return this.#watched[0]?.since !== undefined;
  }

  statusOf(cellId: string): Pick<CellStatus, 'state' | 'startedAt'> | undefined {
    const [first] = this.#watched;
    if (first?.cellId === cellId && this.busy) return { state: 'running', startedAt: first.since };
    return this.#watched.some((each) => each.cellId === cellId) ? { state: 'queued' } : undefined;
  }

  watch(cellId: string, send: () => Promise<ExecutionResult>, ahead: readonly Ahead[]): Promise<void> {
    const watched: Watched = { cellId };
    this.#watched = [...this.#watched, watched];
    const over = this.#follow(watched, send, ahead).finally(() => {
      this.#watched = this.#watched.filter((each) => each !== watched);
      const [next] = this.#watched;
      if (next?.since !== undefined) next.since = Date.now();
      this.#host.board.refreshNext(cellId);
    });
    this.over = Promise.allSettled([this.over, over]).then(() => undefined);
    this.#host.board.refreshNext(cellId);
    return over;
  }

  async #follow(watched: Watched, send: () => Promise<ExecutionResult>, ahead: readonly Ahead[]): Promise<void> {
    const { document, holds } = this.#host;
    const { cellId } = watched;
    if (ahead.length > 0) await Promise.allSettled(ahead.map(({ done }) => done));
    const cell = document.find(cellId);
    // As in Jupyter, an interrupt or a restart also drops what waits.
    if (cell?.type !== 'code' || ahead.some(({ status }) => status === 'aborted')) return;
    watched.since = Date.now();
    const tracker = this.#host.tracker();
    let succeeded = false;
    await tracker.witness(cell, async () => {
      const result = await send();
      succeeded = result.status === 'ok';
      if (succeeded) holds.past.noteDuration(cellId, Date.now() - (watched.since ?? 0), true);
      return { result, showed: whatShowed(document.find(cellId)?.outputs ?? []) };
    });
    noteRun(this.#host, cell, document.find(cellId)?.outputs ?? [], succeeded);
  }
}
