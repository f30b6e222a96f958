// What must outlast the page, and can't be left to the notebook's file, is kept in the browser.

import { PageConfig } from '@jupyterlab/coreutils';
import { z } from 'zod';
import { strictest } from '../../core/notebook/access.ts';
import type { Notebook } from '../../core/notebook/cell.ts';
import { type Protection, protection, resembles } from '../../core/notebook/protection.ts';
import { isWithin } from '../../core/paths.ts';
import { storedConsent } from '../../core/running/consent.ts';

const VERSION = 1;
const versioned = z.object({ version: z.literal(VERSION) });

/** One kind of record, by the notebook's path. */
class Records<T extends object> {
  readonly #name: string;
  readonly #schema: z.ZodType<T>;

  constructor(name: string, schema: z.ZodType<T>) {
    this.#name = name;
    this.#schema = schema;
  }

  read(path: string): T | undefined {
    try {
      const stored: unknown = JSON.parse(localStorage.getItem(this.#keyOf(path)) ?? 'null');
      return stored === null ? undefined : versioned.parse(stored) && this.#schema.parse(stored);
    } catch (error) {
      // A site in another's frame may have no storage at all.
      console.warn(`Sayso can't read ${this.#keyOf(path)}.`, error);
      return undefined;
    }
  }

  write(path: string, record: T | undefined): void {
    try {
      if (record) localStorage.setItem(this.#keyOf(path), JSON.stringify({ version: VERSION, ...record }));
      else localStorage.removeItem(this.#keyOf(path));
    } catch (error) {
      // Full storage must not fail the edit. The page itself still knows.
      console.warn(`Sayso can't store ${this.#keyOf(path)}.`, error);
    }
  }

  get paths(): string[] {
    const prefix = this.#keyOf('');
    try {
      return Object.keys(localStorage).flatMap((key) => (key.startsWith(prefix) ? key.slice(prefix.length) : []));
    } catch (error) {
      console.warn("Sayso can't read the browser's storage.", error);
      return [];
    }
  }

  /** From a notebook, or from all those in a directory. */
  copy(from: string, to: string): void {
    for (const path of this.paths) if (isWithin(path, from)) this.write(to + path.slice(from.length), this.read(path));
  }

  #keyOf(path: string): string {
    return `sayso:${this.#name}:${PageConfig.getBaseUrl()}${path}`;
  }
}

/** Which code of an agent's no one has allowed to run. */
export const consents = new Records('consent', storedConsent);
/** The access levels that Sayso has seen, which another program can take out of the file. */
export const protections = new Records('protection', protection);
/** The notebooks that have been open here. They are known to be no copy that has yet to get its levels. */
export const acquaintances = new Records('opened', z.object({}));

const ALL = [consents, protections, acquaintances];

/** For a copy, and also for a move, since a checkout can bring the old path back. */
export function copyRecords(from: string, to: string): void {
  for (const records of ALL) records.copy(from, to);
}

/** A new notebook has nothing to do with one that had its name. */
export function forgetRecords(path: string): void {
  for (const records of ALL) records.write(path, undefined);
}

/** Any program can copy or move a file, so one that is new here gets the levels of all the notebooks that it resembles. */
export function recallProtection(path: string, notebook: Notebook): Protection | undefined {
  const own = protections.read(path);
  if (own || acquaintances.read(path)) return own;
  const alike = protections.paths
    .flatMap((other) => protections.read(other) ?? [])
    .filter((each) => resembles(notebook, each));
  if (alike.length === 0) return undefined;
  return {
    level: strictest(alike.map(({ level }) => level)),
    cells: alike.flatMap(({ cells }) => cells),
    landmarks: [],
    hiddenLines: alike.flatMap(({ hiddenLines = [] }) => hiddenLines),
  };
}
