// What must outlast the page, and can't be left to the notebook's file, is kept in the browser.

import { PageConfig } from '@jupyterlab/coreutils';
import { z } from 'zod';
import { protection } from '../../core/notebook/protection.ts';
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

  #keyOf(path: string): string {
    return `sayso:${this.#name}:${PageConfig.getBaseUrl()}${path}`;
  }
}

/** Which code of an agent's no one has allowed to run. */
export const consents = new Records('consent', storedConsent);
/** The access levels that Sayso has seen, which another program can take out of the file. */
export const protections = new Records('protection', protection);
