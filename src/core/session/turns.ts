import type { Run } from '../running/types.ts';
import { newId } from '../text.ts';
import type { OpenNotebook } from '../workspace.ts';
import type { TurnChanges } from './entries.ts';
import { type AgentEdit, changedCells, type Turn, withEdit, withRun } from './turn.ts';

/** A card holds all of its turn's cells, so past this many it isn't redrawn at every change. */
const SHORT_TURN = 20;
const LONG_TURN_REDRAW_MS = 400;

interface Outlets {
  /** An outside agent's card shows from the first change; a chat's at the end of the turn. */
  readonly showsOpenTurn: boolean;
  show(entry: TurnChanges): void;
  store(turn: Turn): void;
}

/** A session's turns that changed cells, and their changed-cells cards. */
export class Turns {
  readonly #turns: Map<string, Turn>;
  readonly #outlets: Outlets;
  /** The runs that go on, each with the id of its turn. */
  readonly #runs = new Map<Run, string>();
  #open: Turn | undefined;
  #redraw: ReturnType<typeof setTimeout> | undefined;

  constructor(stored: readonly Turn[], outlets: Outlets) {
    this.#turns = new Map(stored.map((turn) => [turn.id, turn]));
    this.#open = stored.find(({ status }) => status === 'open');
    this.#outlets = outlets;
  }

  /** The oldest first. */
  get all(): readonly Turn[] {
    return [...this.#turns.values()];
  }

  note(edit: AgentEdit): void {
    this.#open = withEdit(this.#open ?? { id: newId(), status: 'open', notebooks: [] }, edit);
    this.#put(this.#open);
    const touched = this.#open.notebooks.reduce((sum, { touches }) => sum + touches.length, 0);
    if (touched <= SHORT_TURN) this.#showOpenTurn();
    else this.#redraw ??= setTimeout(() => this.#showOpenTurn(), LONG_TURN_REDRAW_MS);
  }

  /** Once the turn has changed a notebook, the outputs that its runs replace there are kept for Restore. */
  follow(notebook: OpenNotebook, run: Run): void {
    const turnId = this.#open?.notebooks.some(({ path }) => path === notebook.path) && this.#open.id;
    if (!turnId) return;
    const keepResults = (): void => {
      this.#runs.delete(run);
      const turn = this.#turns.get(turnId);
      if (!turn || run.ran.length === 0) return;
      const withResults = withRun(turn, notebook.path, run.ran);
      if (turn === this.#open) this.#open = withResults;
      this.#put(withResults);
    };
    this.#runs.set(run, turnId);
    run.done.then(keepResults, keepResults);
  }

  runsOf(turnId: string): Run[] {
    return [...this.#runs].flatMap(([run, id]) => (id === turnId ? run : []));
  }

  end(): void {
    const turn = this.#open;
    this.#open = undefined;
    if (turn) this.settle({ ...turn, status: 'ended' });
  }

  /** Stores the turn, and redraws its card and those of the earlier turns that may wait for it. */
  settle(turn: Turn): void {
    this.#put(turn);
    for (const earlier of this.all) if (earlier !== turn && overlap(earlier, turn)) this.show(earlier);
    if (this.#outlets.showsOpenTurn || changedCells(turn).length > 0) this.show(turn);
  }

  show(turn: Turn, refusal?: Pick<TurnChanges, 'conflict' | 'offersRest'>): void {
    const status = turn.status === 'restored' ? 'restored' : this.laterOverlap(turn) ? 'waits' : 'ready';
    const open = turn.status === 'open';
    this.#outlets.show({ kind: 'changes', id: turn.id, cells: changedCells(turn), status, open, ...refusal });
  }

  /** The name of a cell that a later turn, not yet restored, changed again. */
  laterOverlap(turn: Turn): string | undefined {
    const turns = this.all;
    const later = turns.slice(turns.findIndex(({ id }) => id === turn.id) + 1);
    return later.flatMap((other) => (other.status === 'restored' ? [] : (overlap(turn, other) ?? [])))[0];
  }

  followRename(from: string, to: string): void {
    for (const turn of this.all.filter(({ notebooks }) => notebooks.some(({ path }) => path === from))) {
      const notebooks = turn.notebooks.map((notebook) =>
        notebook.path === from ? { ...notebook, path: to } : notebook,
      );
      const renamed = { ...turn, notebooks };
      this.#put(renamed);
      if (turn === this.#open) this.#open = renamed;
      else this.show(renamed);
    }
    this.#showOpenTurn();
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
