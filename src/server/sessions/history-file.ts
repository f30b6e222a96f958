import { type Entry, putEntry } from '../../core/session/entries.ts';
import type { History } from '../../core/session/session.ts';
import {
  changedCells,
  type EarlierResult,
  type NotebookTouches,
  type Touch,
  type Turn,
} from '../../core/session/turn.ts';
import { StoredLog } from '../storage/stored-log.ts';

export type HistoryRecord = { readonly entry: Entry } | { readonly turn: Turn };

/** An item that the turn's last line has too is given by its cell's id. */
type Shortened<Item> = readonly (Item | string)[];

/** A turn is stored at each of its edits, so what its last line has is left out. */
interface StoredTurn extends Omit<Turn, 'notebooks'> {
  readonly notebooks: readonly (Partial<Omit<NotebookTouches, 'touches' | 'results'>> & {
    readonly path: string;
    readonly touches: Shortened<Touch>;
    readonly results?: Shortened<EarlierResult>;
  })[];
}

type Line = { readonly entry: Entry } | { readonly turn: StoredTurn };

/** A session's entries and turns, as a log. A later line replaces an earlier one with the same id. */
export class HistoryFile {
  readonly #log: StoredLog<Line>;
  #lastTurn: Turn | undefined;

  constructor(path: string) {
    this.#log = new StoredLog<Line>(path, { version: 1 });
  }

  read(): History {
    const entries = new Map<string, Entry>();
    const turns = new Map<string, Turn>();
    for (const line of this.#log.read()?.lines ?? []) {
      if ('entry' in line) putEntry(entries, line.entry);
      else turns.set(line.turn.id, fullTurn(line.turn, turns.get(line.turn.id)));
    }
    return { entries: [...entries.values()].map((entry) => withTurn(entry, turns)), turns: [...turns.values()] };
  }

  add(records: readonly HistoryRecord[], whole: () => History): void {
    const lines = records.map((record): Line => {
      if ('entry' in record) return { entry: storedEntry(record.entry) };
      const last = this.#lastTurn;
      this.#lastTurn = record.turn;
      return { turn: last?.id === record.turn.id ? shortTurn(record.turn, last) : record.turn };
    });
    if (this.#log.append(lines)) return;
    const { entries, turns } = whole();
    this.#log.write([...entries.map((entry) => ({ entry: storedEntry(entry) })), ...turns.map((turn) => ({ turn }))]);
  }
}

function shortTurn(turn: Turn, last: Turn): StoredTurn {
  const notebooks = turn.notebooks.map((notebook) => {
    const { path, touches, results } = notebook;
    const before = last.notebooks.find((each) => each.path === path);
    const ifNew = <Key extends keyof NotebookTouches>(key: Key) =>
      notebook[key] === before?.[key] ? undefined : notebook[key];
    return {
      path,
      order: ifNew('order'),
      orderLeft: ifNew('orderLeft'),
      counts: ifNew('counts'),
      touches: shorten(touches, before?.touches),
      results: shorten(results, before?.results),
    };
  });
  return { ...turn, notebooks };
}

function fullTurn(turn: StoredTurn, last: Turn | undefined): Turn {
  const notebooks = turn.notebooks.map((notebook) => {
    const before = last?.notebooks.find(({ path }) => path === notebook.path);
    const [touches, results] = [expand(notebook.touches, before?.touches), expand(notebook.results, before?.results)];
    return { order: [], ...before, ...notebook, touches, results };
  });
  return { ...turn, notebooks };
}

function shorten<Item extends { cellId: string }>(
  items: readonly Item[] = [],
  stored?: readonly Item[],
): Shortened<Item> {
  const known = new Set(stored);
  return items.map((item) => (known.has(item) ? item.cellId : item));
}

function expand<Item extends { cellId: string }>(items: Shortened<Item> = [], stored?: readonly Item[]): Item[] {
  const known = new Map(stored?.map((item) => [item.cellId, item]));
  return items.flatMap((item) => (typeof item === 'string' ? (known.get(item) ?? []) : item));
}

/** A request doesn't outlive the process, so an unfinished step is stored as what it would be if the process ended. */
function storedEntry(entry: Entry): Entry {
  if (entry.kind === 'changes') return { ...entry, cells: [] };
  if (entry.kind !== 'step') return entry;
  if (entry.status === 'waiting') return { ...entry, status: 'failed', answer: { kind: 'withdrawn' } };
  return entry.status === 'working' || entry.status === 'running'
    ? { ...entry, status: 'failed', output: 'Sayso stopped before this step ended.' }
    : entry;
}

/** A turn's card is drawn from the turn, which is stored first, so a kill can't leave the two at odds. */
function withTurn(entry: Entry, turns: ReadonlyMap<string, Turn>): Entry {
  const turn = turns.get(entry.id);
  if (entry.kind !== 'changes' || !turn) return entry;
  const status = turn.status === 'restored' ? turn.status : entry.status;
  return { ...entry, cells: changedCells(turn), status, open: turn.status === 'open' };
}
