import { type Dirent, statSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { SaysoError } from '../../core/errors.ts';
import { byName, invalidPath, isNotebookName } from '../../core/paths.ts';
import type { WorkspaceEntry } from '../../core/workspace.ts';
import { errorCode, isMissing, logFault } from '../../system/errors.ts';
import { causeOf } from './disk.ts';
import type { Folder, LocatedPath } from './paths.ts';

/** They hold thousands of files, and none of the person's own. */
const PACKAGE_FOLDERS = new Set(['node_modules', '__pycache__', 'site-packages']);
const ENVIRONMENT_MARKS = new Set(['pyvenv.cfg', 'conda-meta']);

export function byKindAndName(reverse: boolean): (a: Dirent, b: Dirent) => number {
  return (a, b) => Number(b.isDirectory()) - Number(a.isDirectory()) || byName(a.name, b.name) * (reverse ? -1 : 1);
}

export function unlistable({ path }: LocatedPath, error: unknown): SaysoError {
  if (errorCode(error) === 'ENOENT')
    return new SaysoError('NOTEBOOK_NOT_FOUND', `There is no directory at ${path}.`, { path });
  return invalidPath(path, `can't be listed: ${causeOf(error).replace(/\.$/, '')}`);
}

interface WalkOptions {
  readonly recursive: boolean;
  readonly notebooksOnly?: boolean;
}

/** Nearest first, and in each directory the directories first. Hidden files and links that lead out are left out. */
export async function* walk(folder: Folder, start: LocatedPath, options: WalkOptions): AsyncGenerator<WorkspaceEntry> {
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
      const entry = describe(folder, directory, child);
      if (!entry) continue;
      // A link to a directory is not followed, so the walk can't go round in circles.
      if (options.recursive && child.isDirectory() && !PACKAGE_FOLDERS.has(child.name))
        directories.push({ path: entry.path, absolute: join(directory.absolute, child.name) });
      if (!options.notebooksOnly || entry.type === 'notebook') yield entry;
    }
  }
}

/** Every notebook in `directory`, at any depth. */
export async function findNotebooks(folder: Folder, directory = ''): Promise<WorkspaceEntry[]> {
  const all: WorkspaceEntry[] = [];
  for await (const entry of walk(folder, folder.locate(directory), { recursive: true, notebooksOnly: true }))
    all.push(entry);
  return all;
}

/** Nothing for a link that is broken or leads out, or for a file that has just gone. */
export function describe(folder: Folder, directory: LocatedPath, child: Dirent): WorkspaceEntry | undefined {
  const { name } = child;
  const path = directory.path ? `${directory.path}/${name}` : name;
  try {
    const target = child.isFile() ? { path, absolute: join(directory.absolute, name) } : folder.locate(path);
    // Several times as quick as a stat that goes through the thread pool.
    const stats = statSync(target.absolute);
    const isNotebook = stats.isFile() && isNotebookName(target.path);
    const type = stats.isDirectory() ? 'directory' : isNotebook ? 'notebook' : 'file';
    const size = type === 'directory' ? 0 : stats.size;
    return { path, name, type, size, modified: stats.mtime.toISOString() };
  } catch (error) {
    if (!isMissing(error) && errorCode(error) !== 'INVALID_PATH') logFault(`list ${path}`, error);
    return undefined;
  }
}
