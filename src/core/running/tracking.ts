import type { CellKernel } from '../kernel.ts';
import type { NotebookDocument } from '../notebook/document.ts';
import type { Operation } from '../notebook/operations.ts';
import type { Analyses } from '../python/analyses.ts';
import { leadingComment } from '../python/analysis/naming.ts';
import { PythonTracker } from '../python/python-tracker.ts';
import { CellNames } from './cell-names.ts';
import { InOrder } from './in-order.ts';
import type { Tracker, TrackerHost } from './tracker.ts';

interface TrackingHost extends TrackerHost {
  /** A tracker has ended, and what it knew of the kernel with it. */
  ended(): void;
}

/** What lasts as long as one kernel process. */
interface Tracked {
  tracker: Tracker;
  readonly language: string;
  readonly names: CellNames;
}

/** Keeps the tracker that fits the kernel: a new one for each process, and a simpler one once that can't go on. */
export class Tracking {
  readonly #document: NotebookDocument;
  readonly #kernel: CellKernel;
  readonly #analyses: Analyses;
  readonly #host: TrackingHost;
  #tracked: Tracked;

  constructor(document: NotebookDocument, kernel: CellKernel, analyses: Analyses, host: TrackingHost) {
    this.#document = document;
    this.#kernel = kernel;
    this.#analyses = analyses;
    this.#host = host;
    this.#tracked = this.#begin();
  }

  get language(): string {
    return this.#tracked.language;
  }

  /** Even if it has failed. The marks ask it for the last time as it ends. */
  get latest(): Tracker {
    return this.#tracked.tracker;
  }

  get tracker(): Tracker {
    const { fault } = this.latest;
    if (fault !== undefined) {
      const note = `Sayso can't follow the values in this kernel until it is restarted. ${fault}`;
      this.#end();
      this.#tracked.tracker = new InOrder(this.#document, note);
    }
    return this.latest;
  }

  nameOf(cellId: string, pending: readonly Operation[] = []): string {
    return this.#tracked.names.of(cellId, pending);
  }

  renew(): void {
    this.#end();
    this.#tracked = this.#begin();
  }

  #end(): void {
    this.latest.dispose?.();
    this.#host.ended();
  }

  #begin(): Tracked {
    const { language, origin } = this.#kernel.info;
    const names = new CellNames(this.#document, (cell) => {
      if (language === 'python' && cell.type === 'code') return this.#analyses.of(cell).names;
      const comment = leadingComment(cell.source);
      return comment ? [comment] : [];
    });
    if (language !== 'python') return { tracker: new InOrder(this.#document), language, names };
    this.#analyses.prepare();
    const host: TrackerHost = {
      ...this.#host,
      watchFolder: origin === 'server' ? undefined : this.#host.watchFolder,
      // The store's folder is on this machine, and only a kernel with threads can write to it meanwhile.
      valueStore: () =>
        ['environment', 'kernelspec'].includes(this.#kernel.info.origin) ? this.#host.valueStore?.() : undefined,
    };
    return { tracker: new PythonTracker(this.#document, this.#kernel, this.#analyses, host), language, names };
  }
}
