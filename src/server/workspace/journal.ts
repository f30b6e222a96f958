import { join } from 'node:path';
import { z } from 'zod';
import { SaysoError } from '../../core/errors.ts';
import type { Notebook } from '../../core/notebook/cell.ts';
import type { KnownCell } from '../../core/notebook/ipynb/ids.ts';
import { type UnsavedChange, unsavedBetween, unsavedChange } from '../../core/notebook/unsaved.ts';
import { knownCells } from '../../core/record/fields.ts';
import { hashSource } from '../../core/text.ts';
import { logFault } from '../../system/errors.ts';
import { storedIn } from '../storage/stored-file.ts';
import { StoredLog } from '../storage/stored-log.ts';
import { causeOf, type Stamp } from './disk.ts';

const VERSION = 1;

const line = unsavedChange.extend({
  /** The line replaces all before it. */
  whole: z.literal(true).optional(),
  /** Written just before a save takes effect. The line counts, as a whole one, only if the file has this stamp. */
  ifSaved: z.object({ stamp: z.string(), known: knownCells.optional() }).optional(),
});
type JournalLine = z.infer<typeof line>;

export interface Unsaved {
  readonly edits: readonly UnsavedChange[];
  /** The cells of the file, where a kill came between its save and the record of its ids. */
  readonly known?: readonly KnownCell[];
}

function logFor(home: string, path: string): StoredLog<JournalLine> {
  return new StoredLog(join(home, 'journals', `${hashSource(path)}.jsonl`), { version: VERSION, path }, line);
}

/** The paths of the notebooks that have a journal. One that can't be read says so when its notebook is opened. */
export function journalledPaths(home: string): string[] {
  return storedIn(join(home, 'journals'), '.jsonl', (journal) => {
    const path = new StoredLog(journal, { version: VERSION }).read()?.header.path;
    return typeof path === 'string' ? [path] : [];
  });
}

/** What the journal holds that the file with this stamp lacks. Null where there is no journal. */
export function readUnsaved(home: string, path: string, stamp: Stamp | null): Unsaved | null {
  const lines = logFor(home, path).read()?.lines;
  if (!lines) return null;
  const start = lines.findLastIndex(({ whole, ifSaved }) => whole || ifSaved?.stamp === stamp);
  const edits = lines.filter(({ ifSaved }, index) => index === start || (index > start && !ifSaved));
  return { edits, known: lines[start]?.ifSaved?.known };
}

export function removeJournal(home: string, path: string): void {
  logFor(home, path).remove();
}

/**
 * Holds on disk the changes that a notebook's file doesn't have yet, so that a kill loses none. A change costs one
 * short write, however large the notebook is.
 */
export class Journal {
  /** The last write failed, so some changes may be only in memory. */
  failing = false;
  readonly #home: string;
  readonly #isBusy: (cellId: string) => boolean;
  readonly #first: () => void;
  #path: string;
  #log: StoredLog<JournalLine>;
  /** What the notebook's file holds. */
  #saved: Notebook;
  /** What the file and the journal hold together. Undefined while there is no journal. */
  #kept: Notebook | undefined;

  /** `first` stores what no change may be on disk without. */
  constructor(home: string, path: string, saved: Notebook, isBusy: (cellId: string) => boolean, first = () => {}) {
    this.#home = home;
    this.#isBusy = isBusy;
    this.#first = first;
    this.#path = path;
    this.#log = logFor(home, path);
    this.#saved = saved;
  }

  /** Adds all that it takes to get to `notebook`, but for the output of busy cells. A failure shows in `failing`. */
  keep(notebook: Notebook): void {
    this.#attempt(() => this.#keep(notebook));
  }

  /** For a change that may be refused: it throws unless the change will outlast a kill. */
  insistOn(notebook: Notebook): void {
    try {
      this.#keep(notebook);
    } catch (error) {
      const message = `${this.#path} was not changed, because Sayso can't write to ${this.#home}: ${causeOf(error)}`;
      throw new SaysoError('INTERNAL_ERROR', message);
    }
  }

  /** The file is about to hold `saved`, while the notebook has gone on to `notebook`. */
  announceSave(ifSaved: JournalLine['ifSaved'], saved: Notebook, notebook: Notebook): void {
    const announcement = { ...unsavedBetween(saved, notebook).edit, ifSaved };
    this.#attempt(() => {
      if (!(this.#kept && this.#log.append([announcement]))) this.#write(notebook, announcement);
    });
  }

  /** The file, which may have moved to `path`, now holds `saved`. `unsaved` is the notebook, if that has more. */
  restart(saved: Notebook, unsaved: Notebook | undefined, path = this.#path): void {
    const from = this.#path;
    if (path !== from) this.#log = logFor(this.#home, path);
    this.#path = path;
    this.#saved = saved;
    this.#kept = undefined;
    if (unsaved) this.keep(unsaved);
    else this.remove();
    if (path !== from && !this.failing) this.#attempt(() => removeJournal(this.#home, from));
  }

  remove(): void {
    this.#kept = undefined;
    this.#attempt(() => this.#log.remove());
  }

  #keep(notebook: Notebook): void {
    this.#first();
    if (notebook !== this.#kept && !this.#add(notebook)) this.#write(notebook);
  }

  /** The notebook's own file may still take what this folder doesn't. */
  #attempt(write: () => void): void {
    try {
      write();
      this.failing = false;
    } catch (error) {
      logFault(`write to ${this.#home}`, causeOf(error));
      this.failing = true;
    }
  }

  #add(notebook: Notebook): boolean {
    if (!this.#kept) return false;
    const { edit, reached } = unsavedBetween(this.#kept, notebook, this.#isBusy);
    if (edit.cells.length + edit.metadata.length > 0 && !this.#log.append([edit])) return false;
    this.#kept = reached;
    return true;
  }

  /** Busy cells are included: the lines that this replaces may have held their last result. */
  #write(notebook: Notebook, ...more: JournalLine[]): void {
    const lines: JournalLine[] = [{ ...unsavedBetween(this.#saved, notebook).edit, whole: true }, ...more];
    if (!this.#log.append(lines)) this.#log.write(lines);
    this.#kept = notebook;
  }
}
