import { realpathSync, statSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import type { Mode } from '../core/approval/modes.ts';

export interface Options {
  readonly port?: number;
  readonly open?: boolean;
  readonly mode?: Mode;
  readonly python?: string;
  readonly jupyterUrl?: string;
  readonly json?: boolean;
  readonly untilUnused?: boolean;
}

/** The folder to serve, by its real path, and the notebook in it if one was named. */
export function locate(path: string): { root: string; notebook: string | null } {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new Error(`There is no file or folder at ${resolve(path)}.`);
  const real = realpathSync(path);
  return stats.isDirectory() ? { root: real, notebook: null } : { root: dirname(real), notebook: basename(real) };
}
