import type { Cell } from '../notebook/cell.ts';
import type { NotebookDocument } from '../notebook/document.ts';
import { Signal } from '../signal.ts';
import type { CellStatus } from './types.ts';

const NEXT_MS = 10;
const SOON_MS = 30;
const LATEST_MS = 300;
/** Going through all cells may take about one part in this many of the time. */
const TIME_SHARE = 10;
/** A notebook of this many cells is gone through in no time. */
const FEW_CELLS = 300;

function isSameStatus(a: CellStatus, b: CellStatus): boolean {
  return (
    a.state === b.state &&
    a.cause?.cellId === b.cause?.cellId &&
    a.cause?.name === b.cause?.name &&
    a.cause?.file === b.cause?.file &&
    a.cause?.isItselfStale === b.cause?.isItselfStale &&
    a.stopped === b.stopped &&
    a.hold === b.hold &&
    a.did === b.did &&
    a.effects?.join() === b.effects?.join() &&
    a.isRecalled === b.isRecalled &&
    a.agentCode === b.agentCode &&
    a.byAgent === b.byAgent &&
    a.needsRestart === b.needsRestart &&
    a.startedAt === b.startedAt &&
    a.lastMs === b.lastMs &&
    a.report === b.report &&
    a.loaded === b.loaded &&
    a.input === b.input
  );
}

/** Tells listeners of the statuses that differ from those that they were last told. */
export class StatusBoard {
  readonly changed = new Signal<readonly string[]>();
  readonly #document: NotebookDocument;
  readonly #statusOf: (cell: Cell) => CellStatus;
  readonly #told = new Map<string, CellStatus>();
  /** The cells to be seen to at `#nextTimer`. */
  readonly #next = new Set<string>();
  #nextTimer: ReturnType<typeof setTimeout> | undefined;
  #lastTookMs = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(document: NotebookDocument, statusOf: (cell: Cell) => CellStatus) {
    this.#document = document;
    this.#statusOf = statusOf;
  }

  refresh(): void {
    this.dispose();
    const began = performance.now();
    this.#tell(this.#document.cells);
    this.#lastTookMs = performance.now() - began;
  }

  /** For when someone is waiting. In a long notebook, only these cells are seen to at once. */
  refreshFirst(cellIds: Iterable<string>): void {
    if (this.#document.cells.length <= FEW_CELLS) this.refresh();
    else this.#tellFirst(cellIds);
  }

  refreshSoon(): void {
    this.#timer ??= setTimeout(() => this.refresh(), SOON_MS + Math.min(TIME_SHARE * this.#lastTookMs, LATEST_MS));
  }

  /** For a run of many quick cells. Listeners hear of several at once, and don't keep the kernel waiting for the next. */
  refreshNext(cellId: string): void {
    this.#next.add(cellId);
    this.#nextTimer ??= setTimeout(() => this.#tellFirst([]), NEXT_MS);
  }

  dispose(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#takeNext();
  }

  #takeNext(): string[] {
    clearTimeout(this.#nextTimer);
    this.#nextTimer = undefined;
    const cellIds = [...this.#next];
    this.#next.clear();
    return cellIds;
  }

  #tellFirst(cellIds: Iterable<string>): void {
    this.refreshSoon();
    this.#tell([...this.#takeNext(), ...cellIds].flatMap((cellId) => this.#document.find(cellId) ?? []));
  }

  #tell(cells: readonly Cell[]): void {
    const changed: string[] = [];
    for (const cell of cells) {
      const status = this.#statusOf(cell);
      const told = this.#told.get(cell.id);
      if (told && isSameStatus(told, status)) continue;
      this.#told.set(cell.id, status);
      changed.push(cell.id);
    }
    if (changed.length > 0) this.changed.emit(changed);
  }
}
