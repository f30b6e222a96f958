import { z } from 'zod';

/** What the store says of one stored run, with no kernel. The helper keeps it as it is given. */
export const storedRun = z.object({
  /** In epoch milliseconds. */
  storedAt: z.number(),
  /** How long the cell took. */
  ms: z.number(),
  /** The names that it bound or changed. */
  names: z.array(z.string()),
  /** Hashes of the sources of the cells that it rested on, and of all that were above it. */
  ancestors: z.array(z.string()),
  above: z.array(z.string()),
});
export type StoredRun = z.infer<typeof storedRun>;

/** For a cell that was loaded, or is likely to be. */
export type Stored = Pick<StoredRun, 'storedAt' | 'names'>;

/** One notebook's view of the store of values, for a kernel on this machine. */
export interface ValueStore {
  readonly folder: string;
  /** What the names of this notebook's files there begin with. */
  readonly prefix: string;
  readonly maxBytes: number;
  /** A cell that takes less is not stored. */
  readonly minMs: number;
  /** By the source of the cell, the newest first. */
  list(): ReadonlyMap<string, readonly (StoredRun & { readonly file: string })[]>;
}
