// The store of values, as the server sees it. Kernels write and load its files: see core/python/helper/store_files.py.

import { closeSync, fstatSync, openSync, readdirSync, readSync, rmSync, statSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { type StoredRun, storedRun, type ValueStore } from '../../core/running/value-store.ts';
import { hashSource } from '../../core/text.ts';
import { attempt, goOnWith } from '../../system/errors.ts';

const FOOT_BYTES = 8;
const MAX_HEAD_BYTES = 64 << 20;
const SLOW_MS = 2000;
export const DEFAULT_LIMIT_BYTES = 5 * 2 ** 30;

const head = z.object({ version: z.literal(2), source: z.string(), place: z.array(z.string()), about: storedRun });
type Head = z.infer<typeof head>;

function readHead(path: string): Head {
  const file = openSync(path, 'r');
  try {
    const { size } = fstatSync(file);
    const readBefore = (end: number, length: number): Buffer => {
      const bytes = Buffer.alloc(Math.min(length, end, MAX_HEAD_BYTES));
      readSync(file, bytes, 0, bytes.length, end - bytes.length);
      return bytes;
    };
    return head.parse(
      JSON.parse(readBefore(size - FOOT_BYTES, readBefore(size, FOOT_BYTES).readUInt32LE()).toString()),
    );
  } finally {
    closeSync(file);
  }
}

export class ValueFolder {
  readonly path: string;
  /** By the file's name. One that can't be read has none, and is left to be dropped for room. */
  readonly #heads = new Map<string, Head | undefined>();
  #names: { readonly changedMs: number; readonly all: readonly string[] } | undefined;

  constructor(path: string) {
    this.path = path;
  }

  /** For a notebook in this directory. */
  viewFor(directory: string, maxBytes = DEFAULT_LIMIT_BYTES, minMs = SLOW_MS): ValueStore {
    const prefix = `${hashSource(directory)}-`;
    return { folder: this.path, prefix, maxBytes, minMs, list: () => this.#list(prefix) };
  }

  /** The last used first. A file that is half written has no head. */
  contents(): { file: string; bytes: number; usedAt: number; head: Head | undefined }[] {
    const files = this.#files().flatMap((file) => {
      const status = statSync(join(this.path, file), { throwIfNoEntry: false });
      return status ? { file, bytes: status.size, usedAt: status.mtimeMs, head: this.#headOf(file) } : [];
    });
    return files.sort((a, b) => b.usedAt - a.usedAt);
  }

  /** Drops the least recently used, until the rest fit. */
  shrinkTo(maxBytes: number): void {
    let room = maxBytes;
    for (const { file, bytes } of this.contents()) {
      room -= bytes;
      if (room < 0) rmSync(join(this.path, file), { force: true });
    }
  }

  /** A kernel that is writing a file meanwhile finds it gone, and stores nothing. */
  async empty(): Promise<void> {
    await Promise.all(this.#files().map((file) => rm(join(this.path, file), { force: true, recursive: true })));
    this.#heads.clear();
  }

  #list(prefix: string): ReturnType<ValueStore['list']> {
    const bySource = new Map<string, (StoredRun & { file: string })[]>();
    for (const file of this.#files().filter((name) => name.startsWith(prefix))) {
      const { source = '', about } = this.#headOf(file) ?? {};
      if (about) bySource.set(source, [...(bySource.get(source) ?? []), { ...about, file }]);
    }
    for (const runs of bySource.values()) runs.sort((a, b) => b.storedAt - a.storedAt);
    return bySource;
  }

  /** It is asked before each cell that runs by implication, and mostly nothing has changed. */
  #files(): readonly string[] {
    const list = (): readonly string[] => {
      const changedMs = statSync(this.path, { throwIfNoEntry: false })?.mtimeMs;
      if (changedMs === undefined) return [];
      if (changedMs === this.#names?.changedMs) return this.#names.all;
      const all = readdirSync(this.path);
      // A folder's time is too coarse to show a second change that comes at once.
      this.#names = Date.now() - changedMs > 2000 ? { changedMs, all } : undefined;
      return all;
    };
    return attempt(list, goOnWith([], 'list the stored values'));
  }

  #headOf(file: string): Head | undefined {
    if (file.endsWith('.values') && !this.#heads.has(file))
      this.#heads.set(
        file,
        attempt(() => readHead(join(this.path, file)), goOnWith(undefined, 'read stored values')),
      );
    return this.#heads.get(file);
  }
}
