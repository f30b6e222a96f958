// What a notebook's record holds of its runs.

import { z } from 'zod';

const path = z.string();

/** How something on disk was, in terms that a host can check with no kernel. Times are in epoch milliseconds. */
const sighting = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('path'), path, is: z.enum(['absent', 'file', 'folder']) }),
  z.object({
    kind: z.literal('file'),
    path,
    size: z.number(),
    modified: z.number(),
    changed: z.number(),
    /** SHA-256. A very large file has none, nor has one that the kernel holds open. */
    digest: z.string().optional(),
    /** For a database: when the log beside it was last written, or 0 if that held nothing. */
    logged: z.number().optional(),
    /** Up to then, any write to it was the kernel's closing it. */
    until: z.number().optional(),
  }),
  z.object({
    kind: z.literal('folder'),
    path,
    patterns: z.array(z.string()),
    /** A hash of the names that fit. */
    names: z.string(),
    /** Where a cell read too many of those files to list: none of them had changed later than this. */
    until: z.number().optional(),
  }),
]);
export type Sighting = z.infer<typeof sighting>;

const cause = z.object({
  cellId: z.string().optional(),
  file: path.optional(),
  isItselfStale: z.boolean().optional(),
});
export type Cause = z.infer<typeof cause>;

/** The run that a cell's output is from. */
const lastRun = z.object({
  sourceHash: z.string(),
  executionCount: z.number().optional(),
  /** A hash of the text that it showed. A run from the top in another program gives the same count. */
  shown: z.string().optional(),
  /** Counts its runs that differed from the one before, in their source or in what they read. */
  version: z.number(),
  /** A notebook's kernels are numbered. This is the one that it ran in, and the first in which it had this version. */
  kernel: z.number(),
  since: z.number(),
  /** The cells that it read from, each with its version. */
  from: z.array(z.tuple([z.string(), z.number()])),
  read: z.array(sighting),
  written: z.array(path),
  /** It was stale in that kernel, for a reason that the rest need not show. */
  stale: cause.optional(),
});
export type LastRun = z.infer<typeof lastRun>;

const seenEffect = z.union([
  z.object({ kind: z.enum(['wrote', 'deleted', 'database']), path }),
  z.object({ kind: z.enum(['network', 'process']) }),
]);

const pastCell = z.object({
  ms: z.number().optional(),
  /** With the hash of the source that last had any. */
  did: z.object({ effects: z.array(seenEffect), sourceHash: z.string() }).optional(),
  last: lastRun.optional(),
});
export type PastCell = z.infer<typeof pastCell>;

export const storedRuns = z.object({
  /** The notebook's folder, as its kernel named it. */
  folder: z.string().optional(),
  cells: z.record(z.string(), pastCell),
});
