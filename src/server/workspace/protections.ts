// The access levels that Sayso has seen. They go by the file's absolute path, so they hold whichever folder is served.

import { existsSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { sameJson } from '../../core/json.ts';
import type { Notebook } from '../../core/notebook/cell.ts';
import {
  type Protection,
  protection,
  protectionOf,
  resembles,
  withProtection,
} from '../../core/notebook/protection.ts';
import { hashSource, newId } from '../../core/text.ts';
import { saysoHome } from '../storage/home.ts';
import { StoredFile, type StoredFormat, storedIn } from '../storage/stored-file.ts';
import { changedSince } from './disk.ts';

const stored = z.object({ path: z.string(), since: z.number(), protection: protection.optional() });
type Stored = z.infer<typeof stored>;
const FORMAT: StoredFormat<Stored> = { version: 1, schema: stored, empty: { path: '', since: 0 } };

/** Jupyter keeps an older state of each notebook there, from before any mark. */
const CHECKPOINT = /\.ipynb_checkpoints[\\/]([^\\/]*)-checkpoint(\.ipynb)$/;

const directory = (): string => join(saysoHome(), 'protections');
const recordFor = (absolute: string): string => join(directory(), `${hashSource(absolute)}.json`);

/** What Sayso remembers of one notebook's levels. */
export class RememberedLevels {
  #absolute: string;
  #protection: Protection | undefined;
  #stored: Protection | undefined;

  /** `notebook` is what the file at `absolute` holds. */
  constructor(absolute: string, notebook: Notebook) {
    this.#absolute = absolute;
    this.#stored = protectionAt(absolute);
    this.#protection = this.#stored ?? strayProtections(absolute).find((stray) => resembles(notebook, stray));
  }

  /** For all that is read from the file. */
  applyTo(notebook: Notebook): Notebook {
    return withProtection(notebook, this.#protection);
  }

  /** Takes these levels for the ones to hold. If they can't be stored, they still hold for as long as this lasts. */
  note(notebook: Notebook, hiddenLines?: readonly number[]): void {
    this.#protection = protectionOf(notebook, this.#protection, hiddenLines);
    if (sameJson(this.#protection, this.#stored)) return;
    write(this.#absolute, this.#protection);
    this.#stored = this.#protection;
  }

  get hiddenLines(): readonly number[] {
    return this.#protection?.hiddenLines ?? [];
  }

  addHiddenLines(notebook: Notebook, hashes: readonly number[]): void {
    try {
      this.note(notebook, hashes);
    } catch (error) {
      // A full disk must not fail the edit or the run. The next save tries again.
      console.error(`sayso: can't store which lines of ${this.#absolute} are hidden`, error);
    }
  }

  /** The record at the old path stays, since a checkout can bring the file back there. */
  moveTo(absolute: string): void {
    if (absolute === this.#absolute) return;
    this.#absolute = absolute;
    this.#stored = undefined;
    setProtectionAside(absolute);
  }
}

export function protectionAt(absolute: string): Protection | undefined {
  return new StoredFile(recordFor(absolute.replace(CHECKPOINT, '$1$2')), FORMAT).read().protection;
}

/** The records whose notebook has left its path, and could be this file. The latest come first. */
export function strayProtections(absolute: string): Protection[] {
  const strays = storedIn(directory(), '.json', (record) => {
    const found = new StoredFile(record, FORMAT).read();
    return existsSync(found.path) && record === recordFor(found.path) ? [] : [found];
  });
  return strays
    .filter(({ since }) => changedSince(absolute, since))
    .sort((a, b) => b.since - a.since)
    .flatMap(({ protection }) => protection ?? []);
}

export function copyProtection(from: string, to: string): void {
  const protection = protectionAt(from);
  setProtectionAside(to);
  if (protection) write(to, protection);
}

/** For a path where Sayso puts another notebook. The earlier one is still known by its cells, should it come back. */
export function setProtectionAside(absolute: string): void {
  if (existsSync(recordFor(absolute))) renameSync(recordFor(absolute), join(directory(), `${newId()}.json`));
}

function write(path: string, protection: Protection | undefined): void {
  new StoredFile(recordFor(path), FORMAT).write({ path, since: Date.now(), protection });
}
