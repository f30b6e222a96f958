// What any workspace makes of the paths that it is given.

import { SaysoError } from './errors.ts';

/** Made on first use: a program's first `Intl` object takes some 15 ms, which would hold up its start. */
let collator: Intl.Collator | undefined;

export function byName(a: string, b: string): number {
  collator ??= new Intl.Collator('en', { numeric: true });
  return collator.compare(a, b);
}

export function isNotebookName(name: string): boolean {
  return /\.ipynb$/i.test(name);
}

export function withExtension(path: string): string {
  if (/(^|\/)\s*(\.{1,2}|\.ipynb)?$/i.test(path)) throw invalidPath(path, 'has no name for the notebook');
  return isNotebookName(path) ? path : `${path}.ipynb`;
}

export function invalidPath(path: string, why: string): SaysoError {
  return new SaysoError('INVALID_PATH', `The path ${JSON.stringify(path)} ${why}.`, { path });
}

export function pathExists(path: string): SaysoError {
  return new SaysoError('PATH_EXISTS', `${path} already exists.`, { path });
}

/** Whether `path` is `place`, or lies under it. */
export const isWithin = (path: string, place: string): boolean => `${path}/`.startsWith(`${place}/`);

/**
 * Where a file that a notebook's kernel has named is in the served folder, unless it is outside. `root` is that folder
 * as the kernel would name it.
 */
export function servedPath(file: string, notebookPath: string, root: string | undefined): string | undefined {
  const path = file.replace(/(^\.)?\/$|^\.$/, '');
  if (!/^(\/|[a-z]:\/)/i.test(file)) return [...notebookPath.split('/').slice(0, -1), path].filter(Boolean).join('/');
  const top = root?.replaceAll('\\', '/').replace(/\/$/, '');
  return top !== undefined && isWithin(path, top) ? path.slice(top.length + 1) : undefined;
}

/** Empty for what lies at the top. */
export const parentOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf('/')));

/** The served folder as a kernel would name it, going by its name for the notebook's. */
export function rootBehind(folder: string | undefined, notebookPath: string): string | undefined {
  const tail = `/${notebookPath}`.replace(/\/[^/]*$/, '');
  return folder?.endsWith(tail) ? folder.slice(0, folder.length - tail.length) : undefined;
}
