import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import writeFileAtomic from 'write-file-atomic';
import { type Entry, putEntry } from '../../core/session/entries.ts';
import type { History } from '../../core/session/session.ts';
import type { Turn } from '../../core/session/turn.ts';

const VERSION = 1;
/** The log is rewritten once it has grown by more than its own size, and by this much. */
const SLACK_BYTES = 1_000_000;

export type HistoryRecord = { readonly entry: Entry } | { readonly turn: Turn };

/**
 * A session's entries and turns, as a log with one JSON value to a line. A later line replaces an earlier one with
 * the same id. Appending is cheap, and a kill can cut only the last line short.
 */
export class HistoryFile {
  readonly #path: string;
  #baseBytes = 0;
  #addedBytes = 0;

  constructor(path: string) {
    this.#path = path;
  }

  read(): History {
    const entries = new Map<string, Entry>();
    const turns = new Map<string, Turn>();
    const text = existsSync(this.#path) ? readFileSync(this.#path, 'utf8') : '';
    for (const record of text.split('\n').flatMap(parseLine)) {
      if ('entry' in record) putEntry(entries, record.entry);
      else if ('turn' in record) turns.set(record.turn.id, record.turn);
      else if (record.version !== VERSION) {
        throw new Error(`Can't read ${this.#path}: it has format ${record.version}, and this Sayso reads ${VERSION}.`);
      }
    }
    this.#baseBytes = text.length;
    return { entries: [...entries.values()], turns: [...turns.values()] };
  }

  add(records: readonly HistoryRecord[], whole: () => History): void {
    const text = records.map(toLine).join('');
    this.#addedBytes += text.length;
    if (this.#baseBytes > 0 && this.#addedBytes < this.#baseBytes + SLACK_BYTES) {
      appendFileSync(this.#path, text);
      return;
    }

    const { entries, turns } = whole();
    const lines = [...entries.map((entry) => toLine({ entry })), ...turns.map((turn) => toLine({ turn }))];
    const all = JSON.stringify({ version: VERSION }) + lines.join('');
    writeFileAtomic.sync(this.#path, all, { mode: 0o600, fsync: false });
    this.#baseBytes = all.length;
    this.#addedBytes = 0;
  }
}

/** The line break comes first, so that a line which was cut short doesn't spoil the next. */
function toLine(record: HistoryRecord): string {
  return `\n${JSON.stringify('entry' in record ? { entry: afterAKill(record.entry) } : record)}`;
}

/** A request doesn't outlive the process, so an unfinished step is stored as what it would be if the process ended. */
function afterAKill(entry: Entry): Entry {
  if (entry.kind !== 'step') return entry;
  if (entry.status === 'waiting') return { ...entry, status: 'failed', answer: { kind: 'withdrawn' } };
  return entry.status === 'working'
    ? { ...entry, status: 'failed', output: 'Sayso stopped before this step ended.' }
    : entry;
}

function parseLine(line: string): (HistoryRecord | { version: number })[] {
  try {
    return [JSON.parse(line)];
  } catch {
    return [];
  }
}
