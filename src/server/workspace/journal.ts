import { join } from 'node:path';
import { z } from 'zod';
import type { Notebook } from '../../core/notebook/cell.ts';
import type { KnownCell } from '../../core/notebook/ipynb/ids.ts';
import { type UnsavedChange, unsavedBetween, unsavedChange } from '../../core/notebook/unsaved.ts';
import { hashSource } from '../../core/text.ts';
import { storedIn } from '../storage/stored-file.ts';
import { StoredLog } from '../storage/stored-log.ts';
import type { Stamp } from './disk.ts';
import { knownCells } from './records.ts';

const VERSION = 1;

const line = unsavedChange.extend({
  /** The line replaces all before it. */
  whole: z.literal(true).optional(),
  /** Written just before a save takes effect. The line counts, as a whole one, only if the file has this stamp. */
  ifSaved: z.object({ stamp: z.string(), known: knownCells.optional() }).optional(),
});
type Line = z.infer<typeof line>;

export interface Unsaved {
  readonly edits: readonly UnsavedChange[];
  /** The cells of the file, where a kill came between its save and the record of its ids. */
  readonly known?: readonly KnownCell[];
}

function logFor(home: string, path: string): StoredLog<Line> {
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
  readonly #log: StoredLog<Line>;
  readonly #isBusy: (cellId: string) => boolean;
  /** What the notebook's file holds. */
  #saved: Notebook;
  /** What the file and the journal hold together. Undefined while there is no journal. */
  #kept: Notebook | undefined;

  constructor(home: string, path: string, saved: Notebook, isBusy: (cellId: string) => boolean) {
    this.#log = logFor(home, path);
    this.#isBusy = isBusy;
    this.#saved = saved;
  }

  /** Returns only once the journal has all that it takes to get to `notebook`, but for the output of busy cells. */
  keep(notebook: Notebook): void {
    if (notebook === this.#kept) return;
    if (!this.#add(notebook)) this.#write(notebook);
  }

  /** The file is about to hold `saved`, while the notebook has gone on to `notebook`. */
  announceSave(ifSaved: Line['ifSaved'], saved: Notebook, notebook: Notebook): void {
    const announcement = { ...unsavedBetween(saved, notebook).edit, ifSaved };
    if (!(this.#kept && this.#log.append([announcement]))) this.#write(notebook, announcement);
  }

  /** The file now holds `saved`. What is on disk stays until the next `keep` replaces it, or until `remove`. */
  restart(saved: Notebook): void {
    this.#saved = saved;
    this.#kept = undefined;
  }

  remove(): void {
    this.#kept = undefined;
    this.#log.remove();
  }

  #add(notebook: Notebook): boolean {
    if (!this.#kept) return false;
    const { edit, reached } = unsavedBetween(this.#kept, notebook, this.#isBusy);
    if (edit.cells.length + edit.metadata.length > 0 && !this.#log.append([edit])) return false;
    this.#kept = reached;
    return true;
  }

  /** Busy cells are included: the lines that this replaces may have held their last result. */
  #write(notebook: Notebook, ...more: Line[]): void {
    const lines: Line[] = [{ ...unsavedBetween(this.#saved, notebook).edit, whole: true }, ...more];
    if (!this.#log.append(lines)) this.#log.write(lines);
    this.#kept = notebook;
  }
}
