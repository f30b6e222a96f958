import { join } from 'node:path';
import { z } from 'zod';
import type { Cell } from '../../core/notebook/cell.ts';
import type { Consent, ConsentChange } from '../../core/running/consent.ts';
import { hashSource } from '../../core/text.ts';
import { saysoHome } from '../storage/home.ts';
import { StoredLog } from '../storage/stored-log.ts';
import { changedSince } from './disk.ts';

/** `length` saves hashing every cell of every notebook. */
const writtenCode = z.object({ length: z.int(), cellId: z.string(), since: z.number() });
/** By the hash of the code. Null says that it has been allowed. */
const line = z.record(z.string(), writtenCode.nullable());
type Line = z.infer<typeof line>;

/**
 * Follows an agent's code that no one has allowed out of its notebook, by its text. A notebook's own record goes by
 * its path, so a copy, or a file that was moved while it was closed, has none. All folders share this one.
 */
export class TravellingCode {
  readonly #log = new StoredLog(join(saysoHome(), 'unallowed.jsonl'), { version: 1 }, line);
  readonly #consent: Consent;
  /** The hashes of this notebook's code that the record is known to have. */
  readonly #recorded = new Set<string>();

  constructor(consent: Consent) {
    this.#consent = consent;
  }

  /** For cells that are about to be written to a file. */
  record(cells: readonly Cell[]): void {
    const held = cells.filter((cell) => this.#consent.replacedBy(cell) !== undefined);
    const fresh = held
      .map((cell) => [hashSource(cell.source), cell] as const)
      .filter(([hash]) => !this.#recorded.has(hash));
    if (fresh.length === 0) return;
    const since = Date.now();
    const added = fresh.map(([hash, { id, source }]) => [hash, { length: source.length, cellId: id, since }]);
    this.#add(Object.fromEntries(added));
    for (const [hash] of fresh) this.#recorded.add(hash);
  }

  /** Holds those of the cells, just read from the file at `absolute`, that an agent wrote in any notebook. */
  recognise(cells: readonly Cell[], absolute: string): void {
    const code = this.#read();
    const lengths = new Set([...code.values()].map(({ length }) => length));
    const { unallowed } = this.#consent.toStored();
    for (const cell of cells.filter(({ source }) => lengths.has(source.length))) {
      const hash = hashSource(cell.source);
      const written = code.get(hash);
      // A file that is older than the agent's code had the same text of its own.
      if (!written || (cell.id !== written.cellId && !changedSince(absolute, written.since))) continue;
      if (!unallowed[hash]) this.#consent.noteAgentCode(cell.source, { id: cell.id, source: '' }, []);
      this.#recorded.add(hash);
    }
  }

  forgetAllowed(changes: readonly ConsentChange[]): void {
    const latest = new Map(changes.flatMap(({ unallowed = {} }) => Object.entries(unallowed)));
    const allowed = new Set([...latest.keys()].filter((hash) => !latest.get(hash) && this.#recorded.has(hash)));
    if (allowed.size === 0) return;
    this.#add(Object.fromEntries([...allowed].map((hash) => [hash, null])));
    for (const hash of allowed) this.#recorded.delete(hash);
  }

  #add(added: Line): void {
    if (!this.#log.append([added])) this.#log.write([Object.fromEntries(this.#read()), added]);
  }

  #read(): Map<string, z.infer<typeof writtenCode>> {
    const code = new Map<string, z.infer<typeof writtenCode>>();
    for (const [hash, written] of (this.#log.read()?.lines ?? []).flatMap((each) => Object.entries(each))) {
      if (!written) code.delete(hash);
      else if (!code.has(hash)) code.set(hash, written);
    }
    return code;
  }
}
