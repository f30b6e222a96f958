// Discovery makes many small look-ups on local paths, where blocking calls are the quicker ones.

import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { attempt, goOnWith } from '../../system/errors.ts';
import { folderHolds } from '../../system/real-path.ts';

export const namesIn = (folder: string): string[] =>
  attempt(() => readdirSync(folder).sort(), goOnWith([], `look for kernels in ${folder}`));
export const realPath = (path: string): string =>
  attempt(() => realpathSync(path), goOnWith(path, `follow ${path}`, 'EACCES'));
/** Empty for all but a regular file: reading a pipe or a device may never end. */
export const textOf = (path: string): string =>
  attempt(() => (statSync(path).isFile() ? readFileSync(path, 'utf8') : ''), goOnWith('', `read ${path}`));

/** The nearest folder that holds a project, from `folder` up. A home folder under git is no project. */
export function projectOf(folder: string): string {
  for (let at = folder; at !== dirname(at) && !folderHolds(at, realPath(homedir())); at = dirname(at)) {
    if (['.git', 'pyproject.toml', 'pixi.toml'].some((mark) => existsSync(join(at, mark)))) return at;
  }
  return folder;
}

/** By its name, by the real place of its folder, or by what it links to. */
export function livesIn(root: string, path: string): boolean {
  const places = [path, join(realPath(dirname(path)), basename(path)), realPath(path)];
  return places.some((place) => folderHolds(root, place) || folderHolds(realPath(root), place));
}
