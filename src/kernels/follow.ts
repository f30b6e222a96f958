// A process keeps its working directory when its notebook is moved, so the kernel is told to change it.

import { statSync } from 'node:fs';
import { posix, sep } from 'node:path';
import { askHelper } from '../core/python/helper.ts';
import { attempt, goOnWith } from '../system/errors.ts';
import type { KernelCandidate } from './candidate.ts';
import type { KernelClient } from './protocol/client.ts';

export interface Move {
  readonly from: string;
  readonly to: string;
  /** It is the folder that the process was given, under whatever name. */
  readonly isSameFolder: boolean;
  /** No kernel stays in there. */
  readonly trash: string;
}

/** By language. Each takes the folder as a string in JSON's form. */
const CHANGE_DIRECTORY: Readonly<Record<string, (folder: string) => string>> = {
  r: (folder) => `setwd(${folder})`,
  julia: (folder) => `cd(${folder.replaceAll('$', '\\$')})`,
  javascript: (folder) => `process.chdir(${folder})`,
  typescript: (folder) => `process.chdir(${folder})`,
};

/** Stays the same over a rename. Empty if there is no such folder. */
export function identityOf(folder: string): string {
  const stats = attempt(() => statSync(folder), goOnWith(undefined, `look at ${folder}`));
  return stats ? `${stats.dev}:${stats.ino}` : '';
}

/** Sends at once, so that it goes ahead of the next cell. Rejects if the kernel is left where it was. */
export async function follow(client: KernelClient, { choice, nameOf }: KernelCandidate, move: Move): Promise<void> {
  const name = nameOf ?? ((path: string) => path.replaceAll(sep, '/'));
  const [old, next, trash] = [name(move.from), name(move.to), move.trash.replaceAll(sep, '/')];
  const onServer = choice.origin === 'server';
  if (choice.language === 'python') {
    await askHelper(client, 'folder.follow', { old, new: next, trash, onServer });
    return;
  }
  if (move.isSameFolder) return;
  const change = CHANGE_DIRECTORY[choice.language];
  if (!change) throw new Error(`Sayso can't change the folder of a kernel for ${choice.language}.`);
  await client.executeSilently(change(JSON.stringify(onServer ? posix.relative(`/${old}`, `/${next}`) || '.' : next)));
}
