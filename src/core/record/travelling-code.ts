import { z } from 'zod';
import type { Cell } from '../notebook/cell.ts';
import type { Consent } from '../running/consent.ts';
import { hashSource } from '../text.ts';
import type { RecordStore, StoredObject } from './store.ts';

/** `length` saves hashing every cell of every notebook. */
const writtenCode = z.object({ length: z.int(), cellId: z.string(), since: z.number() });
type WrittenCode = z.infer<typeof writtenCode>;
/** By the hash of the code. Null says that it has been allowed. */
const codePatch = z.record(z.string(), writtenCode.nullable());

/**
 * Follows an agent's code that no one has allowed out of its notebook, by its text. A file that another program has
 * copied or moved has no record of its own.
 */
export class TravellingCode {
  readonly #stored: StoredObject;
  readonly #consent: Consent;
  /** The hashes of this notebook's code that the store is known to have. */
  readonly #noted = new Set<string>();

  constructor(store: RecordStore, consent: Consent) {
    this.#stored = store.travellingCode();
    this.#consent = consent;
    consent.changed.on(({ unallowed = {} }) => {
      try {
        for (const hash in unallowed) if (!unallowed[hash] && this.#noted.delete(hash)) this.#add({ [hash]: null });
      } catch (error) {
        store.logFault("note that an agent's code was allowed", error);
      }
    });
  }

  /** For cells that may be written to a file next. */
  note(cells: readonly Cell[]): void {
    const fresh = cells
      .filter((cell) => this.#consent.replacedBy(cell) !== undefined)
      .map(({ id, source }) => [hashSource(source), { length: source.length, cellId: id, since: Date.now() }] as const)
      .filter(([hash]) => !this.#noted.has(hash));
    if (fresh.length > 0) this.#add(Object.fromEntries(fresh));
    for (const [hash] of fresh) this.#noted.add(hash);
  }

  /** Holds those of the cells, just read from a file, that an agent wrote in any notebook. */
  recognise(cells: readonly Cell[], fileChangedSince: (time: number) => boolean): void {
    const code = this.#read();
    const lengths = new Set([...code.values()].map(({ length }) => length));
    const { unallowed } = this.#consent.toStored();
    for (const cell of cells.filter(({ source }) => lengths.has(source.length))) {
      const hash = hashSource(cell.source);
      const written = code.get(hash);
      // A file that is older than the agent's code had the same text of its own.
      if (!written || (cell.id !== written.cellId && !fileChangedSince(written.since))) continue;
      if (!unallowed[hash]) this.#consent.noteAgentCode(cell.source, { id: cell.id, source: '' }, []);
      this.#noted.add(hash);
    }
  }

  #add(patch: z.infer<typeof codePatch>): void {
    if (!this.#stored.append?.([patch])) this.#stored.write(Object.fromEntries(this.#read(patch)));
  }

  /** Of two notes of the same code, the earlier counts. */
  #read(...more: z.infer<typeof codePatch>[]): Map<string, WrittenCode> {
    const patches = this.#stored.read((all) => z.array(codePatch).parse(all)) ?? [];
    const code = new Map<string, WrittenCode>();
    for (const [hash, written] of [...patches, ...more].flatMap((patch) => Object.entries(patch))) {
      if (!written) code.delete(hash);
      else if (!code.has(hash)) code.set(hash, written);
    }
    return code;
  }
}
