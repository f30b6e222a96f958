import { join } from 'node:path';
import { goOnWith } from '../../system/errors.ts';
import { entryExists, type Stamp, stampOf } from './disk.ts';
import { findNotebooks } from './listing.ts';
import type { Folder, LocatedPath } from './paths.ts';

/** One notebook, over moves, and while it is let go of. It holds nothing large, so anything may hold on to it. */
export class NotebookIdentity {
  place: LocatedPath;
  /** The last that its file is known to have had, by which it is found again under another name. */
  stamp: Stamp | null = null;

  constructor(place: LocatedPath) {
    this.place = place;
  }

  get path(): string {
    return this.place.path;
  }

  /** Whether there is still something at its path. */
  look(): boolean {
    const isThere = entryExists(this.place.absolute);
    if (isThere) this.stamp = stampOf(this.place.absolute);
    return isThere;
  }
}

/** Looks through the folder once. The result says where a notebook's file has been moved to, if anywhere. */
export async function findMoves(folder: Folder): Promise<(identity: NotebookIdentity) => LocatedPath | undefined> {
  const all = await findNotebooks(folder).catch(goOnWith([], 'look for moved notebooks'));
  const places = all.map(({ path }) => ({ path, absolute: join(folder.root, path) }));
  return ({ stamp }) => places.find(({ absolute }) => stamp !== null && stampOf(absolute) === stamp);
}
