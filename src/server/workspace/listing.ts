import { type Dirent, statSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { SaysoError } from '../../core/errors.ts';
import { invalidPath, isNotebookName } from '../../core/paths.ts';
import type { WorkspaceEntry } from '../../core/workspace.ts';
import { errorCode, isMissing, logFault } from '../../system/errors.ts';
import { causeOf, type Stamp, stampOf } from './disk.ts';
import type { Folder, Place } from './paths.ts';

/** They hold thousands of files, and none of the person's own. */
const PACKAGE_FOLDERS = new Set(['node_modules', '__pycache__', 'site-packages']);
const ENVIRONMENT_MARKS = new Set(['pyvenv.cfg', 'conda-meta']);

const byName = new Intl.Collator('en', { numeric: true }).compare;

export function byKindAndName(reverse: boolean): (a: Dirent, b: Dirent) => number {
  return (a, b) => Number(b.isDirectory()) - Number(a.isDirectory()) || byName(a.name, b.name) * (reverse ? -1 : 1);
}

export function unlistable({ path }: Place, error: unknown): SaysoError {
  if (errorCode(error) === 'ENOENT')
    return new SaysoError('NOTEBOOK_NOT_FOUND', `There is no directory at ${path}.`, { path });
  return invalidPath(path, `can't be listed: ${causeOf(error).replace(/\.$/, '')}`);
}

export interface Found {
  readonly entry: WorkspaceEntry;
  /** Where it leads, if it is a link. */
  readonly target: Place;
}

export interface WalkOptions {
  readonly recursive: boolean;
  readonly notebooksOnly?: boolean;
}

/** Nearest first, and in each directory the directories first. Hidden files and links that lead out are left out. */
export async function* walk(folder: Folder, start: Place, options: WalkOptions): AsyncGenerator<Found> {
  const directories = [start];
  for (const directory of directories) {
    const children = await readdir(directory.absolute, { withFileTypes: true }).catch((error) => {
      if (directory === start) throw unlistable(start, error);
      if (!isMissing(error)) logFault(`list ${directory.path}`, error);
      return [];
    });
    if (directory !== start && children.some(({ name }) => ENVIRONMENT_MARKS.has(name))) continue;
    const wanted = children
      .filter(({ name }) => !name.startsWith('.'))
      .filter((child) => !options.notebooksOnly || child.isDirectory() || isNotebookName(child.name))
      .sort(byKindAndName(false));
    for (const child of wanted) {
      const found = describe(folder, directory, child);
      if (!found) continue;
      // A link to a directory is not followed, so the walk can't go round in circles.
      if (options.recursive && child.isDirectory() && !PACKAGE_FOLDERS.has(child.name)) directories.push(found.target);
      if (!options.notebooksOnly || found.entry.type === 'notebook') yield found;
    }
  }
}

/** Every notebook in `directory`, at any depth. */
export async function findNotebooks(folder: Folder, directory = ''): Promise<Found[]> {
  const all: Found[] = [];
  for await (const found of walk(folder, folder.locate(directory), { recursive: true, notebooksOnly: true }))
    all.push(found);
  return all;
}

/** Where the file that had this stamp is now. */
export function withStamp(found: readonly Found[], stamp: Stamp | null): Place | undefined {
  return found.find(({ target }) => stampOf(target.absolute) === stamp)?.target;
}

/** Nothing for a link that is broken or leads out, or for a file that has just gone. */
export function describe(folder: Folder, directory: Place, child: Dirent): Found | undefined {
  const { name } = child;
  const path = directory.path ? `${directory.path}/${name}` : name;
  try {
    const target = child.isFile() ? { path, absolute: join(directory.absolute, name) } : folder.locate(path);
    // Several times as quick as a stat that goes through the thread pool.
    const stats = statSync(target.absolute);
    const isNotebook = stats.isFile() && isNotebookName(target.path);
    const type = stats.isDirectory() ? 'directory' : isNotebook ? 'notebook' : 'file';
    const size = type === 'directory' ? 0 : stats.size;
    return { entry: { path, name, type, size, modified: stats.mtime.toISOString() }, target };
  } catch (error) {
    if (!isMissing(error) && errorCode(error) !== 'INVALID_PATH') logFault(`list ${path}`, error);
    return undefined;
  }
}
