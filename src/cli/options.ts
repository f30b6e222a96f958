import { realpathSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type { Mode } from '../core/approval/modes.ts';
import { pathFrom } from '../system/real-path.ts';
import { controlOf } from './running.ts';

export interface Options {
  readonly port?: number;
  readonly open?: boolean;
  readonly mode?: Mode;
  readonly python?: string;
  readonly jupyterUrl?: string;
  readonly json?: boolean;
  readonly untilUnused?: boolean;
}

/**
 * The folder to serve, by its real path, and the notebook in it if one was named. A folder above that is served
 * already counts instead, so that a notebook has one kernel and one gate.
 */
export function locate(path: string): { root: string; notebook: string | null } {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new Error(`There is no file or folder at ${resolve(path)}.`);
  // Only the native one gives a single spelling where the file system ignores case.
  const real = realpathSync.native(path);
  const folder = stats.isDirectory() ? real : dirname(real);
  const root = findServed(folder) ?? folder;
  return { root, notebook: stats.isDirectory() ? null : pathFrom(root, real) };
}

export function findServed(folder: string): string | undefined {
  if (controlOf(folder)) return folder;
  return dirname(folder) === folder ? undefined : findServed(dirname(folder));
}

let token: string | undefined;

/** It is taken out of the environment: with it, an agent's program or command could run code on that server past the gate. */
export function jupyterToken(): string | undefined {
  token ??= process.env.JUPYTER_TOKEN;
  delete process.env.JUPYTER_TOKEN;
  return token;
}
