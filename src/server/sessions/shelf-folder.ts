import { existsSync, rmSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { z } from 'zod';
import type { Output } from '../../core/notebook/output.ts';
import type { ShelfStore } from '../../core/session/shelf.ts';
import { attempt, goOnWith } from '../../system/errors.ts';
import { StoredFile, type StoredFormat, storedIn, writeStored } from '../storage/stored-file.ts';

const FORMAT: StoredFormat<{ outputs?: Output[] }> = {
  version: 1,
  schema: z.object({ outputs: z.array(z.custom<Output>()).optional() }),
  empty: {},
};

/** A file for each list of outputs. One that can't be written or read is missed, and stops nothing. */
export function shelfFolder(directory: string): ShelfStore {
  const pathOf = (key: string): string => join(directory, `${key}.json`);
  const tolerating = <T>(work: () => T) => attempt(work, goOnWith(undefined, `keep outputs in ${directory}`));
  return {
    list() {
      const files = storedIn(directory, '.json', (path) => [{ key: basename(path, '.json'), stats: statSync(path) }]);
      files.sort((a, b) => a.stats.mtimeMs - b.stats.mtimeMs);
      return new Map(files.map(({ key, stats }) => [key, stats.size]));
    },
    read: (key) => tolerating(() => new StoredFile(pathOf(key), FORMAT).read().outputs),
    write(key, json) {
      tolerating(() => writeStored(pathOf(key), `{"version":${FORMAT.version},"outputs":${json}}`));
      return existsSync(pathOf(key));
    },
    remove: (key) => tolerating(() => rmSync(pathOf(key), { force: true })),
  };
}
