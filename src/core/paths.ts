// What any workspace makes of the paths that it is given.

import { SaysoError } from './errors.ts';

export const byName = new Intl.Collator('en', { numeric: true }).compare;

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
