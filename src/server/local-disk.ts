// This machine's files, as the core follows them.

import { createHash } from 'node:crypto';
import { createReadStream, existsSync, type FSWatcher, watch } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { contentsView } from '../core/past/contents-view.ts';
import { type DiskEntry, type DiskView, logsOf } from '../core/past/sightings.ts';
import type { WatchFolder } from '../core/running/types.ts';
import type { NotebookKernel } from '../kernels/index.ts';
import { windows } from '../system/environment.ts';
import { attempt, goOnWith } from '../system/errors.ts';
import type { NotebookIdentity } from './workspace/identity.ts';

/** Where the system has no watches left, files are still checked before each run. */
export const watchFolder: WatchFolder = (folder, onChange) => {
  const begin = () =>
    watch(folder, { persistent: false }, (_, entry) => onChange(entry)).on('error', () => onChange(null));
  const watcher = attempt<FSWatcher | undefined>(begin, goOnWith(undefined, `watch ${folder}`));
  return () => watcher?.close();
};

/** The files of a notebook's kernel, which may be on a server. */
export function diskOf(
  kernel: NotebookKernel,
  identity: NotebookIdentity,
): (folder: string | undefined) => DiskView | undefined {
  return (folder) =>
    kernel.getContents
      ? contentsView(kernel.getContents, identity.path, folder)
      : localView(dirname(identity.place.absolute));
}

/** `folder` is the notebook's. A file that can't be read counts as changed. */
export function localView(folder: string): DiskView {
  // The embedded kernel calls `C:\data` `/C/data`.
  const locate = (path: string) => resolve(folder, windows ? path.replace(/^\/(\w)\//, '$1:/') : path);
  return {
    reaches: () => true,
    find: (path) => entryAt(locate(path)),
    async list(path) {
      const names = await readdir(locate(path)).catch(goOnWith([], `list ${path}`));
      const entryOf = async (name: string): Promise<DiskEntry> =>
        (await entryAt(join(locate(path), name))) ?? { name, isFolder: false, size: 0, modified: 0 };
      return Promise.all(names.map(entryOf));
    },
    digest: (path) => digestOf(locate(path)).catch(goOnWith(undefined, `read ${path}`)),
    watch(sightings, onChange) {
      const places = sightings.flatMap((sighting): Place[] => {
        const absolute = locate(sighting.path);
        const inside = sighting.kind === 'folder' && existsSync(absolute) ? [[absolute, null] as const] : [];
        return [placeOf(absolute), ...logsOf(sighting).map(locate).map(placeOf), ...inside];
      });
      const entries = new Map<string, Set<string | null>>();
      for (const [parent, entry] of places) entries.set(parent, (entries.get(parent) ?? new Set()).add(entry));
      const stops = [...entries].map(([parent, names]) =>
        watchFolder(parent, (entry) => (entry === null || names.has(entry) || names.has(null)) && onChange()),
      );
      return () => {
        for (const stop of stops) stop();
      };
    },
  };
}

/** A folder, and the entry in it whose events matter. With none, all do. */
type Place = readonly [string, string | null];

/** A folder that isn't there is watched for from the nearest one that is. */
function placeOf(absolute: string): Place {
  const parent = dirname(absolute);
  return parent === absolute || existsSync(parent) ? [parent, basename(absolute)] : placeOf(parent);
}

async function entryAt(absolute: string): Promise<DiskEntry | undefined> {
  const found = await stat(absolute).catch(goOnWith(undefined, `look at ${absolute}`));
  if (!found) return undefined;
  const { size, mtimeMs: modified, ctimeMs: changed } = found;
  return { name: basename(absolute), isFolder: found.isDirectory(), size, modified, changed };
}

async function digestOf(absolute: string): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(absolute)) hash.update(chunk);
  return hash.digest('hex');
}
