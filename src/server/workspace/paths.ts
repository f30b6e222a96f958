import { basename, dirname, join, resolve } from 'node:path';
import { invalidPath } from '../../core/paths.ts';
import { errorCode } from '../../system/errors.ts';
import { folderHolds, pathFrom, realPathOf } from '../../system/real-path.ts';
import { folderHome, saysoHome } from '../storage/home.ts';

export interface LocatedPath {
  /** Relative to the folder, with `/`. The folder itself is the empty path. */
  readonly path: string;
  readonly absolute: string;
}

/** The served folder. Every path from outside passes through here. */
export class Folder {
  readonly root: string;
  /** Where Sayso keeps what belongs to this folder. */
  readonly home: string;
  readonly saysoHome = realPathOf(saysoHome());

  constructor(root: string) {
    this.root = root;
    this.home = folderHome(root);
  }

  /** Where the path leads, through any links. */
  locate(path: string): LocatedPath {
    return this.#confine(path, realPathOf);
  }

  /** The entry itself, which may be a link: what a rename or a delete acts on. */
  locateEntry(path: string): LocatedPath {
    const place = this.#confine(path, (absolute) => join(realPathOf(dirname(absolute)), basename(absolute)));
    if (folderHolds(place.absolute, this.root)) throw invalidPath(path, 'is the folder itself');
    if (folderHolds(place.absolute, this.saysoHome)) throw invalidPath(path, "holds Sayso's own folder");
    return place;
  }

  #confine(path: string, follow: (absolute: string) => string): LocatedPath {
    let absolute: string;
    try {
      absolute = follow(resolve(this.root, path));
    } catch (error) {
      throw invalidPath(path, `can't be followed (${errorCode(error)})`);
    }
    if (!folderHolds(this.root, absolute)) throw invalidPath(path, 'leads out of the folder');
    if (folderHolds(this.saysoHome, absolute)) throw invalidPath(path, "is in Sayso's own folder");
    return { path: pathFrom(this.root, absolute), absolute };
  }
}
