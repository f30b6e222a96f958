import { z } from 'zod';
import { protection } from '../notebook/protection.ts';
import { storedRuns } from '../past/stored.ts';
import { storedBaselines } from '../report/baselines.ts';
import { storedConsent } from '../running/consent.ts';

export const knownCells = z.array(z.object({ id: z.string(), sketch: z.string() }));

/**
 * All that Sayso keeps about a notebook outside its file, in either host. A field that is added here is stored, and
 * goes along with a move, a copy and a trip through the trash.
 */
export const RECORD_FIELDS = {
  /** Which of an agent's code no one has allowed to run, and which costly cells may run unasked. */
  consent: storedConsent.partial(),
  /** The access levels that it has had, which another program can take out of the file. */
  protection,
  /** For a file that lacks cell ids. */
  ids: z.object({ cells: knownCells }),
  /** The kernel that the person picked. */
  kernel: z.object({ pick: z.object({ id: z.string(), label: z.string(), kernelspecName: z.string() }).optional() }),
  /** How long each cell took, what it did outside the kernel, and what its output was made from. */
  runs: storedRuns,
  /** The figures of each cell's tables, which its next run is compared with. */
  values: storedBaselines,
  /** It has been open, so it is no copy that has yet to get its levels. */
  opened: z.object({}),
};

export type RecordField = keyof typeof RECORD_FIELDS;
export type FieldValue<Field extends RecordField> = z.infer<(typeof RECORD_FIELDS)[Field]>;

export const ALL_FIELDS = Object.keys(RECORD_FIELDS) as RecordField[];
