import { rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { z } from 'zod';
import { newId } from '../../core/text.ts';
import { attempt, logFault } from '../../system/errors.ts';
import { StoredFile, type StoredFormat, storedIn } from '../storage/stored-file.ts';
import type { Folder, LocatedPath } from './paths.ts';
import { isDraft } from './replace-file.ts';

const PART: StoredFormat<{ path: string }> = {
  version: 1,
  schema: z.object({ path: z.string() }),
  empty: { path: '' },
};

/** Hidden names for uploads and copies until they are whole. Each is noted first, so that none outlasts a kill for good. */
export class PartFiles {
  readonly #notes: string;

  constructor({ home }: Folder) {
    this.#notes = join(home, 'parts');
  }

  /** `work` gets a free path beside `place`. What it leaves there is removed. */
  async use<T>(place: LocatedPath, work: (part: string) => Promise<T>): Promise<T> {
    const id = newId();
    const [note, path] = [join(this.#notes, `${id}.json`), join(dirname(place.absolute), `.sayso-${id}.tmp`)];
    attempt(
      () => new StoredFile(note, PART).write({ path }),
      (error) => logFault('note a part file', error),
    );
    try {
      return await work(path);
    } finally {
      await remove(note, path);
    }
  }

  /** Call it at the start, before any is in use. */
  async removeLeft(): Promise<void> {
    const left = storedIn(this.#notes, '.json', (note) => [{ note, ...new StoredFile(note, PART).read() }]);
    await Promise.all(left.map(({ note, path }) => remove(note, path)));
  }
}

async function remove(note: string, path: string): Promise<void> {
  try {
    if (isDraft(basename(path))) await rm(path, { recursive: true, force: true });
    await rm(note, { force: true });
  } catch (error) {
    logFault(`remove ${path}`, error);
  }
}
