import { copyFile, cp, mkdir, mkdtemp, readdir, rename, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { z } from 'zod';
import { SaysoError } from '../../core/errors.ts';
import type { Trashed } from '../../protocol/workspace.ts';
import { errorCode, goOnWith, logFault } from '../../system/errors.ts';
import { StoredFile, type StoredFormat } from '../storage/stored-file.ts';
import { entryExists } from './disk.ts';
import type { LocatedPath } from './paths.ts';

const ORIGIN: StoredFormat<Omit<Trashed, 'id'>> = {
  version: 1,
  schema: z.object({ path: z.string(), deleted: z.string() }),
  empty: { path: '', deleted: '' },
};

/** Where Sayso puts what it would otherwise destroy. Only the person empties it. */
export class Trash {
  readonly directory: string;
  readonly #origins: string;

  constructor(home: string) {
    this.directory = join(home, 'trash');
    this.#origins = join(home, 'trash-origins');
  }

  /** A free path that ends in the same name. What is put there can be restored to `path`. */
  async placeFor(path: string): Promise<LocatedPath> {
    await mkdir(this.directory, { recursive: true, mode: 0o700 });
    const deleted = new Date().toISOString();
    const holder = await mkdtemp(join(this.directory, `${deleted.slice(0, 10)}-`));
    new StoredFile(this.#originPath(basename(holder)), ORIGIN).write({ path, deleted });
    const absolute = join(holder, basename(path));
    return { path: absolute, absolute };
  }

  async keepCopy(place: LocatedPath): Promise<void> {
    await copyFile(place.absolute, (await this.placeFor(place.path)).absolute);
  }

  /** Returns its id in the trash. */
  async take(place: LocatedPath): Promise<string> {
    const target = (await this.placeFor(place.path)).absolute;
    await move(place.absolute, target);
    return basename(dirname(target));
  }

  /** The latest first. */
  async list(): Promise<Trashed[]> {
    const ids = await readdir(this.directory).catch(goOnWith([], 'list the trash'));
    return ids.flatMap((id) => this.#read(id) ?? []).sort((a, b) => b.deleted.localeCompare(a.deleted));
  }

  get(id: string): Trashed {
    const trashed = this.#read(id);
    if (!trashed) throw new SaysoError('INVALID_ARGUMENT', 'That is no longer in the trash.');
    return trashed;
  }

  async giveBack(trashed: Trashed, to: LocatedPath): Promise<void> {
    await move(this.#absolute(trashed), to.absolute);
    await this.purge(trashed);
  }

  async purge({ id }: Trashed): Promise<void> {
    await rm(join(this.directory, id), { recursive: true, force: true });
    await rm(this.#originPath(id), { force: true });
  }

  #read(id: string): Trashed | undefined {
    if (!/^[\w-]+$/.test(id)) return undefined;
    try {
      const trashed = { id, ...new StoredFile(this.#originPath(id), ORIGIN).read() };
      return trashed.path && entryExists(this.#absolute(trashed)) ? trashed : undefined;
    } catch (error) {
      logFault('list all of the trash', error);
      // One damaged record must not hide the rest. Its file stays in the trash.
      return undefined;
    }
  }

  #absolute({ id, path }: Trashed): string {
    return join(this.directory, id, basename(path));
  }

  #originPath(id: string): string {
    return join(this.#origins, `${id}.json`);
  }
}

/** Links are copied as links, and nothing is overwritten. */
export function copyTree(from: string, to: string): Promise<void> {
  const careful = { force: false, errorOnExist: true, verbatimSymlinks: true, preserveTimestamps: true };
  return cp(from, to, { recursive: true, ...careful });
}

async function move(from: string, to: string): Promise<void> {
  try {
    await rename(from, to);
  } catch (error) {
    if (errorCode(error) !== 'EXDEV') throw error;
    await copyTree(from, to);
    await rm(from, { recursive: true });
  }
}
