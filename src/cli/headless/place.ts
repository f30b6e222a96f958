import { realpathSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { notebookNotFound } from '../../core/errors.ts';
import { causeOf } from '../../server/workspace/disk.ts';
import { Folder, type LocatedPath } from '../../server/workspace/paths.ts';
import { FolderRecords } from '../../server/workspace/record-store.ts';
import { isMissing } from '../../system/errors.ts';
import { pathFrom } from '../../system/real-path.ts';
import { findServed } from '../options.ts';

/** The real path of a notebook that the command line names. */
export function findFile(name: string): string {
  let absolute: string;
  try {
    absolute = realpathSync.native(name);
  } catch (error) {
    throw isMissing(error) ? notebookNotFound(name) : new Error(`${name} can't be read: ${causeOf(error)}`);
  }
  if (statSync(absolute).isDirectory()) throw new Error(`${name} is a folder. Name a notebook in it.`);
  return absolute;
}

export function placeIn(root: string, absolute: string): LocatedPath {
  return { path: pathFrom(root, absolute), absolute };
}

/** The folder whose records know the notebook: one that is being served, else the last that was, else its own. */
export function folderOf(absolute: string): Folder {
  const served = findServed(dirname(absolute));
  if (served) return new Folder(served);
  let latest = { folder: new Folder(dirname(absolute)), time: 0 };
  for (let root = absolute; root !== dirname(root); root = dirname(root)) {
    const folder = new Folder(dirname(root));
    const time = new FolderRecords(folder).lastWritten(placeIn(folder.root, absolute).path);
    if (time > latest.time) latest = { folder, time };
  }
  return latest.folder;
}
