import { sameJson } from '../../core/json.ts';
import { notebookAccess } from '../../core/notebook/access.ts';
import { type Cell, rerunsDependents } from '../../core/notebook/cell.ts';
import { type ShownThread, shownThreads } from '../../core/review/shown.ts';
import { asShown } from '../../core/running/as-shown.ts';
import type { Run } from '../../core/running/types.ts';
import type { Unsubscribe } from '../../core/signal.ts';
import type { CellView, NotebookInfo, NotebookPatch, ResultView } from '../../protocol/notebook.ts';
import type { Page } from '../page.ts';
import type { FolderNotebook } from '../workspace/folder-notebook.ts';
import { LateResults } from './late-results.ts';
import type { Views } from './views.ts';

/** After a burst of patches that go at once, there is one in this time. */
const PACE_MS = 50;
const BURST = 8;
/** More cells than a screen holds, on either side of the first in view. */
const NEAR = 60;

/** Keeps one page's copy of one notebook up to date, by comparing the notebook with what the page already has. */
export class Feed {
  readonly notebook: FolderNotebook;
  readonly #page: Page;
  readonly #late: LateResults;
  readonly #views: Views;
  readonly #subscriptions: readonly Unsubscribe[];
  readonly #held = new Map<string, Cell>();
  #order: readonly Cell[] = [];
  #info: NotebookInfo | undefined;
  #threads: readonly ShownThread[] = [];
  readonly #staleCells = new Set<string>();
  readonly #staleStatuses = new Set<string>();
  #cancelFlush: (() => void) | undefined;
  #freeAt = 0;
  #latestRun: Run | undefined;

  constructor(notebook: FolderNotebook, page: Page, views: Views) {
    this.notebook = notebook;
    // The page goes by this path until it has heard of a move.
    const { path } = notebook;
    this.#late = new LateResults((changes) => page.send('notebook', { path, ...changes }));
    this.#page = page;
    this.#views = views;
    const { document, kernel, runner, file, idleKernel } = notebook;
    const signals = [document.changed, document.resultChanged, kernel.infoChanged, file.stateChanged];
    this.#subscriptions = [
      ...signals.map((signal) => signal.on(() => this.#flushSoon())),
      runner.statusChanged.on((cellIds) => {
        for (const cellId of cellIds) this.#staleStatuses.add(cellId);
        this.#flushSoon();
      }),
      idleKernel.watch(),
    ];
  }

  /** With `around`, the outputs far from that cell come afterwards. */
  sendWhole(around?: string): void {
    this.#late.stop();
    this.#held.clear();
    this.#info = undefined;
    this.#threads = [];
    const order = this.notebook.document.cells.map(({ id }) => id);
    const at = Math.max(0, order.indexOf(around ?? ''));
    const isFar = (index: number): boolean => around !== undefined && Math.abs(index - at) > NEAR;
    this.#send({ whole: true, cells: [], results: {}, statuses: {}, ...this.#takeChanges(isFar), order });
  }

  flush(): void {
    const changes = this.#takeChanges();
    if (Object.keys(changes).length > 0) this.#send(changes);
  }

  /** The page has this source already, since it typed it. */
  noteTyped(cellId: string, source: string): void {
    const held = this.#held.get(cellId);
    if (held) this.#held.set(cellId, { ...held, source });
  }

  /** For when what the page has is in doubt. */
  resend(cellId: string): void {
    this.#staleCells.add(cellId);
    this.flush();
  }

  stop(): void {
    this.#late.stop();
    this.#cancelFlush?.();
    for (const unsubscribe of this.#subscriptions) unsubscribe();
  }

  #send(changes: Omit<NotebookPatch, 'path'>): void {
    this.#freeAt = Math.max(this.#freeAt, performance.now() - BURST * PACE_MS) + PACE_MS;
    this.#late.send(changes);
  }

  #flushSoon(): void {
    const run = this.notebook.runner.runs.at(-1);
    if (run !== this.#latestRun) {
      // Someone is waiting for a run to start or end, however many patches went just before it.
      this.#latestRun = run;
      this.#freeAt = 0;
      this.#cancelFlush?.();
      this.#cancelFlush = undefined;
    }
    if (this.#cancelFlush) return;
    this.#flushIn(Math.min(this.#freeAt - performance.now(), PACE_MS));
  }

  /** A page that is behind gets nothing more until it has caught up, and then one patch for all that it missed. */
  #flushIn(ms: number): void {
    const flush = (): void => (this.#page.isBehind ? this.#flushIn(PACE_MS) : this.flush());
    if (ms > 0) {
      const timer = setTimeout(flush, ms);
      this.#cancelFlush = () => clearTimeout(timer);
    } else {
      const immediate = setImmediate(flush);
      this.#cancelFlush = () => clearImmediate(immediate);
    }
  }

  #takeChanges(isFar?: (index: number) => boolean): Omit<NotebookPatch, 'path'> {
    this.#cancelFlush?.();
    this.#cancelFlush = undefined;
    const { document, runner } = this.notebook;
    const cells: CellView[] = [];
    const results: [string, ResultView][] = [];
    const known = this.#staleCells.size > 0 || this.#held.size === 0 ? [] : this.#order;
    for (const [index, cell] of document.cells.entries()) {
      if (cell === known[index]) continue;
      const held = this.#held.get(cell.id);
      const stale = this.#staleCells.delete(cell.id);
      if (held === cell && !stale) continue;
      this.#held.set(cell.id, cell);
      if (held?.type !== cell.type) this.#staleStatuses.add(cell.id);
      const view = this.#views.cell(cell);
      if (stale || !held || !sameJson(view, this.#views.cell(held))) cells.push(view);
      if (held ? hasSameResult(held, cell) : cell.type !== 'code') continue;
      if (isFar?.(index)) this.#late.putOff(cell.id, () => this.#resultSince(held, cell));
      else results.push([cell.id, this.#resultSince(held, cell)]);
    }
    const statuses = [...this.#staleStatuses].filter((id) => document.find(id)).map((id) => [id, runner.status(id)]);
    this.#staleStatuses.clear();
    return {
      ...this.#takeInfo(),
      ...this.#takeOrder(),
      ...this.#takeThreads(),
      ...(cells.length > 0 && { cells }),
      ...(results.length > 0 && { results: Object.fromEntries(results) }),
      ...(statuses.length > 0 && { statuses: Object.fromEntries(statuses) }),
    };
  }

  #resultSince(held: Cell | undefined, cell: Cell): ResultView {
    const { executionCount } = cell;
    const [outputs, had] = [asShown(cell.outputs), held && asShown(held.outputs)];
    let from = 0;
    while (from < outputs.length && outputs[from] === had?.[from]) from++;
    return { executionCount, from, outputs: outputs.slice(from).map((output) => this.#views.output(output)) };
  }

  #takeOrder(): Pick<NotebookPatch, 'order'> {
    const { document } = this.notebook;
    const { cells } = document;
    const before = this.#order;
    this.#order = cells;
    if (before.length === cells.length && before.every(({ id }, index) => id === cells[index]?.id)) return {};
    for (const { id } of before) if (!document.find(id)) this.#held.delete(id);
    return { order: cells.map(({ id }) => id) };
  }

  #takeThreads(): Pick<NotebookPatch, 'threads'> {
    const threads = shownThreads(this.notebook.document, this.notebook.runner);
    if (sameJson(threads, this.#threads)) return {};
    this.#threads = threads;
    return { threads };
  }

  #takeInfo(): Pick<NotebookPatch, 'info'> {
    const { kernel, file, document } = this.notebook;
    const rerunDependents = rerunsDependents(document.metadata);
    const access = notebookAccess(document.metadata);
    const info = {
      kernel: kernel.info,
      dirty: file.dirty,
      problem: file.problem,
      missing: file.missing,
      oldFormat: file.oldFormat,
      rerunDependents,
      access,
    };
    if (sameJson(info, this.#info)) return {};
    this.#info = info;
    return { info };
  }
}

function hasSameResult(a: Cell, b: Cell): boolean {
  return asShown(a.outputs) === asShown(b.outputs) && a.executionCount === b.executionCount;
}
