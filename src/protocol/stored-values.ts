import { z } from 'zod';

export const storeSettings = z.object({
  isOn: z.boolean(),
  maxBytes: z.int().min(1e6).max(1e15),
});
export type StoreSettings = z.infer<typeof storeSettings>;

export interface StoreEntry {
  readonly file: string;
  readonly bytes: number;
  /** When it was last stored or loaded, in epoch milliseconds. */
  readonly usedAt: number;
  /** Absent for a file that is half written or can't be read. */
  readonly run?: { readonly folder: string; readonly names: readonly string[] };
}

export interface StoreView extends StoreSettings {
  readonly bytes: number;
  readonly count: number;
  /** Those that were used last, in that order. */
  readonly entries: readonly StoreEntry[];
}
