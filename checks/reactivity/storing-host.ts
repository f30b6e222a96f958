// Surroundings in which every cell is stored, however quick, with a count of what came of that.

import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { NotebookRecord } from '../../src/core/record/notebook-record.ts';
import type { Surroundings } from '../../src/core/running/runner.ts';
import type { Run, Runner } from '../../src/core/running/types.ts';
import { localView } from '../../src/server/local-disk.ts';
import { saysoHome } from '../../src/server/storage/home.ts';
import { DEFAULT_LIMIT_BYTES, ValueFolder } from '../../src/server/storage/value-store.ts';
import { Folder } from '../../src/server/workspace/paths.ts';
import { FolderRecords } from '../../src/server/workspace/record-store.ts';
import { PACKAGES } from './outside.ts';
import type { Host } from './subjects.ts';

const MOST_REASONS = 8;

export class StoringHost implements Host {
  loaded = 0;
  readonly #folder: string;
  /** By notebook and source, for each cell that computed with no error: why it was not stored, the last time. */
  readonly #refusals = new Map<string, string | undefined>();
  #notebook = '';

  constructor(folder: string) {
    mkdirSync(join(folder, PACKAGES));
    process.env.PYTHONPATH = join(folder, PACKAGES);
    this.#folder = folder;
  }

  turnTo(notebook: string): void {
    this.#notebook = notebook;
  }

  /** They know only what is on disk. */
  surroundings(): Surroundings {
    const values = new ValueFolder(join(saysoHome(), 'values'));
    return {
      record: new NotebookRecord(new FolderRecords(new Folder(this.#folder)), this.#notebook),
      viewDisk: () => localView(this.#folder),
      valueStore: () => values.viewFor(this.#folder, DEFAULT_LIMIT_BYTES, 0),
    };
  }

  noteRun({ ran }: Run, runner: Runner): void {
    for (const { cellId, before, status, loaded } of ran) {
      if (loaded) this.loaded++;
      else if (status === 'ok') this.#refusals.set(`${this.#notebook} ${before.source}`, runner.whyNotStored(cellId));
    }
  }

  describe(): string {
    const counts = new Map<string, number>();
    for (const why of this.#refusals.values()) if (why) counts.set(why, (counts.get(why) ?? 0) + 1);
    const cells = this.#refusals.size;
    const stored = [...counts.values()].reduce((rest, count) => rest - count, cells);
    const commonest = [...counts].sort((a, b) => b[1] - a[1]).slice(0, MOST_REASONS);
    return [
      `Stored ${stored} of ${cells} cells (${((100 * stored) / (cells || 1)).toFixed(1)}%), and loaded ${this.loaded} times`,
      ...commonest.map(([why, count]) => `  ${count} not stored, as ${why}`),
    ].join('\n');
  }
}
