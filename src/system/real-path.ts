import { lstatSync, readlinkSync, realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { errorCode } from './errors.ts';

/** Whether `path` is `folder` or is somewhere in it. */
export function folderHolds(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}

/** The way from `folder` to `path`, with `/` on every system. */
export function pathFrom(folder: string, path: string): string {
  return relative(folder, path).replaceAll(sep, '/');
}

/** Follows every link, also where the file at the end doesn't exist yet. */
export function realPathOf(path: string): string {
  try {
    return realpathSync.native(path);
  } catch (error) {
    if (errorCode(error) !== 'ENOENT' || dirname(path) === path) throw error;
  }
  const parent = realPathOf(dirname(path));
  const last = join(parent, basename(path));
  const isLink = lstatSync(last, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? realPathOf(resolve(parent, readlinkSync(last))) : last;
}
