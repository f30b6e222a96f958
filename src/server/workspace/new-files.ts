import { lstatSync, mkdirSync } from 'node:fs';
import { dirname, posix } from 'node:path';
import { SaysoError } from '../../core/errors.ts';
import { invalidPath, pathExists } from '../../core/paths.ts';
import { errorCode } from '../../system/errors.ts';
import { causeOf, stampOf } from './disk.ts';
import type { FolderWorkspace } from './folder-workspace.ts';
import type { Folder, LocatedPath } from './paths.ts';
import { replaceFile } from './replace-file.ts';

export function refusal(path: string, action: string, error: unknown): SaysoError {
  return new SaysoError('INVALID_PATH', `${path} can't be ${action}: ${causeOf(error)}`, { path });
}

/** The place for something new. A link counts as taken, also a broken one. */
export function freePlace(folder: Folder, path: string): LocatedPath {
  if (/\p{Cc}/u.test(path)) throw invalidPath(path, 'has a control character');
  const place = folder.locateEntry(path);
  try {
    lstatSync(place.absolute);
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return place;
    throw refusal(place.path, 'made', error);
  }
  throw pathExists(place.path);
}

/** `path` if it is free, else the first that is of "name<mark>1.ext", "name<mark>2.ext" and so on. */
export function freePlaceLike(folder: Folder, path: string, mark: string): LocatedPath {
  const [, stem, extension] = /^(.+?)((?:\.tar)?(?:\.[^.\s]+)?)$/s.exec(posix.basename(path)) ?? [];
  for (let number = 0; ; number++) {
    try {
      return freePlace(folder, number ? posix.join(posix.dirname(path), `${stem}${mark}${number}${extension}`) : path);
    } catch (error) {
      if (errorCode(error) !== 'PATH_EXISTS') throw error;
    }
  }
}

export function makeDirectoryFor({ path, absolute }: LocatedPath, directory = dirname(absolute)): void {
  try {
    mkdirSync(directory, { recursive: true });
  } catch (error) {
    throw refusal(path, 'made', error);
  }
}

export async function writeNewFile({ path, absolute }: LocatedPath, pieces: readonly string[]): Promise<void> {
  const stamp = await replaceFile(absolute, pieces, { expected: null }).catch((error) => {
    throw refusal(path, 'made', error);
  });
  if (stamp !== null) return;
  if (stampOf(absolute) !== null) throw pathExists(path);
  // Another writer of the same name took this one's draft away, and has not finished.
  return writeNewFile({ path, absolute }, pieces);
}

/** Tries "stem.ipynb", "stem1.ipynb" and so on, until `make` finds one that isn't taken. An open notebook may have no file. */
export async function withFreeName<T>(
  workspace: FolderWorkspace,
  stem: string,
  make: (path: string) => Promise<T>,
): Promise<T> {
  for (let number = 0; ; number++) {
    const path = `${stem}${number || ''}.ipynb`;
    try {
      if (!workspace.findOpen(path)) return await make(path);
    } catch (error) {
      if (errorCode(error) !== 'PATH_EXISTS') throw error;
    }
  }
}
