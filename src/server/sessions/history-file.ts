import { type Entry, putEntry } from '../../core/session/entries.ts';
import type { History } from '../../core/session/session.ts';
import { changedCells, type Turn } from '../../core/session/turn.ts';
import { StoredLog } from '../storage/stored-log.ts';
import { readTurn, type StoredTurn, storedTurn } from './stored-turn.ts';

export type HistoryRecord = { readonly entry: Entry } | { readonly turn: Turn };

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
      else turns.set(line.turn.id, readTurn(line.turn, turns.get(line.turn.id)));
    }
    return { entries: [...entries.values()].map((entry) => withTurn(entry, turns)), turns: [...turns.values()] };
  }

  add(records: readonly HistoryRecord[], whole: () => History): void {
    const lines = records.map((record): Line => {
      if ('entry' in record) return { entry: storedEntry(record.entry) };
      const last = this.#lastTurn;
      this.#lastTurn = record.turn;
      return { turn: storedTurn(record.turn, last?.id === record.turn.id ? last : undefined) };
    });
    if (this.#log.append(lines)) return;
    const { entries, turns } = whole();
    this.#log.write([
      ...entries.map((entry) => ({ entry: storedEntry(entry) })),
      ...turns.map((turn) => ({ turn: storedTurn(turn) })),
    ]);
  }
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
