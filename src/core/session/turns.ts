import type { Transaction } from '../notebook/document.ts';
import type { Run } from '../running/types.ts';
import { newId } from '../text.ts';
import type { OpenNotebook } from '../workspace.ts';
import type { TurnChanges } from './entries.ts';
import type { OutputShelf } from './shelf.ts';
import { changedCells, changeIn, type Turn, withRun, withTransaction } from './turn.ts';
import { TurnReports } from './turn-reports.ts';

/** A card holds all of its turn's cells, so past this many it isn't redrawn at every change. */
const SHORT_TURN = 20;
const LONG_TURN_REDRAW_MS = 400;

interface Outlets {
  /** An outside agent's card shows from the first change; a chat's at the end of the turn. */
  readonly showsOpenTurn: boolean;
  readonly shelf: OutputShelf;
  show(entry: TurnChanges): void;
  store(turn: Turn): void;
}

/** A session's turns that changed cells, and their changed-cells cards. */
export class Turns {
  readonly #turns: Map<string, Turn>;
  readonly #outlets: Outlets;
  readonly #reports: TurnReports;
  /** The runs that go on, each with the id of its turn. */
  readonly #runs = new Map<Run, string>();
  #redraw: ReturnType<typeof setTimeout> | undefined;

  constructor(stored: readonly Turn[], outlets: Outlets) {
    this.#turns = new Map(stored.map((turn) => [turn.id, turn]));
    this.#outlets = outlets;
    this.#reports = new TurnReports(outlets.shelf);
  }

  /** The oldest first. */
  get all(): readonly Turn[] {
    return [...this.#turns.values()];
  }

  /** `names` are those of the transaction's cells, by id. */
  note(path: string, transaction: Transaction, names: ReadonlyMap<string, string>): void {
    const turn = withTransaction(
      this.#open ?? { id: newId(), status: 'open', notebooks: [] },
      path,
      transaction,
      names,
    );
    this.#put(turn);
    const changed = turn.notebooks.reduce((sum, { cells }) => sum + cells.length, 0);
    if (changed <= SHORT_TURN) this.#showOpenTurn();
    else this.#redraw ??= setTimeout(() => this.#showOpenTurn(), LONG_TURN_REDRAW_MS);
  }

  /** Once the turn has changed a notebook, the outputs that its runs replace there are kept for Restore. */
  follow(notebook: OpenNotebook, run: Run, isTheTurns = (_cellId: string) => true): void {
    const open = this.#open;
    if (!open || !changeIn(open, notebook.path)) return;
    const keepResults = (): void => {
      this.#runs.delete(run);
      const turn = this.#turns.get(open.id);
      const ran = run.ran.filter(({ cellId }) => isTheTurns(cellId));
      if (!turn || ran.length === 0) return;
      const later = withRun(turn, notebook.path, ran);
      this.#put(later);
      this.#reports.note(turn.id, notebook, ran);
      if (turn.status === 'open') this.#showOpenTurn();
      else if (changedCells(later).length > 0) this.show(later);
    };
    this.#runs.set(run, open.id);
    run.done.then(keepResults, keepResults);
  }

  runsOf(turnId: string): Run[] {
    return [...this.#runs].flatMap(([run, id]) => (id === turnId ? run : []));
  }

  end(): void {
    const turn = this.#open;
    if (turn) this.settle({ ...turn, status: 'ended' });
  }

  /** Stores the turn, and redraws its card and those of the earlier turns that may wait for it. */
  settle(turn: Turn): void {
    this.#put(turn);
    for (const earlier of this.all) if (earlier !== turn && overlap(earlier, turn)) this.show(earlier);
    if (this.#outlets.showsOpenTurn || changedCells(turn).length > 0) this.show(turn);
  }

  /** For a host whose own undo takes back part of a Restore, or makes it again. */
  markKept(turnId: string, path: string, cellIds: readonly string[], kept: boolean): void {
    const turn = this.#turns.get(turnId);
    const change = turn && changeIn(turn, path);
    if (!turn || !change) return;
    const cells = change.cells.map((cell) => (cellIds.includes(cell.cellId) ? { ...cell, kept } : cell));
    this.settle({ ...turn, notebooks: turn.notebooks.map((each) => (each === change ? { ...each, cells } : each)) });
  }

  show(turn: Turn, refusal?: Pick<TurnChanges, 'conflict' | 'offersRest'>): void {
    const status = turn.status === 'restored' ? 'restored' : this.laterOverlap(turn) ? 'waits' : 'ready';
    const open = turn.status === 'open';
    this.#outlets.show({
      kind: 'changes',
      id: turn.id,
      cells: changedCells(turn),
      status,
      open,
      ...this.#reports.fieldOf(turn),
      ...refusal,
    });
  }

  /** The name of a cell that a later turn, not yet restored, changed again. */
  laterOverlap(turn: Turn): string | undefined {
    const turns = this.all;
    const later = turns.slice(turns.findIndex(({ id }) => id === turn.id) + 1);
    return later.flatMap((other) => (other.status === 'restored' ? [] : (overlap(turn, other) ?? [])))[0];
  }

  followRename(from: string, to: string): void {
    for (const turn of this.all.filter((each) => changeIn(each, from))) {
      const notebooks = turn.notebooks.map((notebook) =>
        notebook.path === from ? { ...notebook, path: to } : notebook,
      );
      const renamed = { ...turn, notebooks };
      this.#put(renamed);
      if (turn.status !== 'open') this.show(renamed);
    }
    this.#showOpenTurn();
  }

  get #open(): Turn | undefined {
    return this.all.findLast(({ status }) => status === 'open');
  }

  #showOpenTurn(): void {
    clearTimeout(this.#redraw);
    this.#redraw = undefined;
    if (this.#open && this.#outlets.showsOpenTurn) this.show(this.#open);
  }

  #put(turn: Turn): void {
    this.#turns.set(turn.id, turn);
    this.#outlets.store(turn);
  }
}

function overlap(one: Turn, other: Turn): string | undefined {
  const keys = new Set(changedCells(other).map(({ notebookPath, cellId }) => `${notebookPath}\n${cellId}`));
  return changedCells(one).find(({ notebookPath, cellId }) => keys.has(`${notebookPath}\n${cellId}`))?.name;
}
