import { existsSync, readdirSync, renameSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import type { JsonObject } from '../../core/json.ts';
import { type Protection, protection } from '../../core/notebook/protection.ts';
import type { RecordField } from '../../core/record/fields.ts';
import type { RecordStore, StoredObject } from '../../core/record/store.ts';
import { hashSource, newId } from '../../core/text.ts';
import { attempt, goOnWith, logFault } from '../../system/errors.ts';
import {
  checkVersion,
  readStored,
  removeStored,
  StoredFile,
  type StoredFormat,
  storedIn,
  writeStored,
} from '../storage/stored-file.ts';
import { StoredLog } from '../storage/stored-log.ts';
import { causeOf, changedSince } from './disk.ts';
import type { Folder } from './paths.ts';

const VERSION = 1;

const storedLevels = z.object({ path: z.string(), since: z.number(), protection: protection.optional() });
const LEVELS: StoredFormat<z.infer<typeof storedLevels>> = {
  version: VERSION,
  schema: storedLevels,
  empty: { path: '', since: 0 },
};

/** Jupyter keeps an older state of each notebook there, from before any mark. */
const CHECKPOINT = /\.ipynb_checkpoints[\\/]([^\\/]*)-checkpoint(\.ipynb)$/;

/** Where a deleted notebook's record waits. No file in the folder has such a path, so a new one can't disturb it. */
export const pathInTrash = (trashId: string): string => `/trash/${trashId}`;

/** The records of one folder's notebooks, in Sayso's own folder. */
export class FolderRecords implements RecordStore {
  readonly #folder: Folder;
  /** Levels go by the file's absolute path, so they hold whichever folder is served. */
  readonly #levels: string;

  constructor(folder: Folder) {
    this.#folder = folder;
    this.#levels = join(folder.saysoHome, 'protections');
  }

  fieldAt(path: string, field: RecordField): StoredObject {
    const name = join(this.#folder.home, 'notebooks', `${hashSource(path)}.${field}`);
    if (field === 'protection') return this.#levelsAt(this.#absolute(path));
    if (field === 'kernel') return wholeFile(`${name}.json`);
    if (field === 'ids') return dispensable(wholeFile(`${name}.json`), 'read the ids of cells');
    if (field === 'runs' || field === 'values')
      return dispensable(logFile(`${name}.jsonl`), `read the record of ${field}`);
    return logFile(`${name}.jsonl`);
  }

  /** When this folder's record of the notebook last changed. 0 if it has none. */
  lastWritten(path: string): number {
    const [directory, prefix] = [join(this.#folder.home, 'notebooks'), `${hashSource(path)}.`];
    const names = attempt(() => readdirSync(directory), goOnWith([], `list ${directory}`));
    const timeOf = (name: string) => statSync(join(directory, name), { throwIfNoEntry: false })?.mtimeMs ?? 0;
    return Math.max(0, ...names.filter((name) => name.startsWith(prefix)).map(timeOf));
  }

  travellingCode(): StoredObject {
    return logFile(join(this.#folder.saysoHome, 'unallowed.jsonl'));
  }

  /** The latest of those that left their path before this file came. */
  originsOf(path: string, isAlike: (other: Protection) => boolean): Protection[] {
    const strays = storedIn(this.#levels, '.json', (file) => {
      const found = new StoredFile(file, LEVELS).read();
      return existsSync(found.path) && file === this.#levelsFile(found.path) ? [] : [found];
    });
    return strays
      .filter(({ since }) => changedSince(this.#absolute(path), since))
      .sort((a, b) => b.since - a.since)
      .flatMap((stray) => stray.protection ?? [])
      .filter(isAlike)
      .slice(0, 1);
  }

  logFault(couldNot: string, error: unknown): void {
    logFault(couldNot, causeOf(error));
  }

  #levelsAt(absolute: string): StoredObject {
    const file = this.#levelsFile(absolute);
    // The notebook that had this path is still known by its cells, should it come back.
    const setAside = () => existsSync(file) && renameSync(file, join(this.#levels, `${newId()}.json`));
    let isOwn = false;
    return {
      read: (parse) => {
        const found = new StoredFile(this.#levelsFile(absolute.replace(CHECKPOINT, '$1$2')), LEVELS).read();
        isOwn = true;
        return found.protection && parse([found.protection]);
      },
      write: (whole) => {
        if (!isOwn) setAside();
        isOwn = true;
        new StoredFile(file, LEVELS).write({ path: absolute, since: Date.now(), protection: whole as Protection });
      },
      remove: setAside,
    };
  }

  #levelsFile(absolute: string): string {
    return join(this.#levels, `${hashSource(absolute)}.json`);
  }

  #absolute(path: string): string {
    return join(path.startsWith(pathInTrash('')) ? this.#folder.home : this.#folder.root, path);
  }
}

/** To do without it is no reason to keep a notebook from opening. */
function dispensable(stored: StoredObject, reading: string): StoredObject {
  return { ...stored, read: (parse) => attempt(() => stored.read(parse), goOnWith(undefined, reading)) };
}

function logFile(file: string): StoredObject {
  const log = new StoredLog<JsonObject>(file, { version: VERSION });
  return {
    read: (parse) => log.readAs(({ lines }) => parse(lines)) ?? undefined,
    append: (patches) => log.append(patches),
    write: (whole) => log.write([whole]),
    remove: () => log.remove(),
  };
}

function wholeFile(file: string): StoredObject {
  return {
    read: (parse) => readStored(file, (text) => parse([checkVersion(JSON.parse(text), VERSION)])) ?? undefined,
    write: (whole) => writeStored(file, JSON.stringify({ version: VERSION, ...whole })),
    remove: () => removeStored(file),
  };
}
