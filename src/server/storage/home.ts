import { basename, join, resolve } from 'node:path';
import envPaths from 'env-paths';
import { hashSource } from '../../core/text.ts';

/** Sayso's own folder. Nothing that grants a permission is kept anywhere else. */
export function saysoHome(): string {
  return resolve(process.env.SAYSO_HOME || envPaths('sayso', { suffix: '' }).data);
}

/** Where Sayso keeps what belongs to one served folder, given by its real path. */
export function folderHome(root: string): string {
  return join(saysoHome(), 'folders', `${basename(root)}-${hashSource(root)}`);
}
