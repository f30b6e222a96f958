import { copyFile, cp, mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { errorCode, type Place } from './paths.ts';

/** Where Sayso puts what it would otherwise destroy. It never empties it. */
export class Trash {
  readonly #directory: string;

  constructor(home: string) {
    this.#directory = join(home, 'trash');
  }

  /** A free path that ends in the same name. */
  async pathFor(path: string): Promise<string> {
    await mkdir(this.#directory, { recursive: true, mode: 0o700 });
    const day = new Date().toISOString().slice(0, 10);
    return join(await mkdtemp(join(this.#directory, `${day}-`)), basename(path));
  }

  async keepCopy(place: Place): Promise<void> {
    await copyFile(place.absolute, await this.pathFor(place.path));
  }

  /** Returns where it now is. */
  async take(place: Place): Promise<string> {
    const target = await this.pathFor(place.path);
    try {
      await rename(place.absolute, target);
    } catch (error) {
      if (errorCode(error) !== 'EXDEV') throw error;
      await cp(place.absolute, target, { recursive: true, verbatimSymlinks: true, preserveTimestamps: true });
      await rm(place.absolute, { recursive: true });
    }
    return target;
  }
}
