import { z } from 'zod';
import type { Cell } from '../notebook/cell.ts';
import { Signal } from '../signal.ts';
import { hashSource, SourceHashes } from '../text.ts';

type Code = Pick<Cell, 'id' | 'source'>;

const unallowedCode = z.object({
  replaced: z.string(),
  /** The ids of the cells that had the same text already, and so are not the agent's. */
  except: z.array(z.string()),
});
type Unallowed = z.infer<typeof unallowedCode>;

export const storedConsent = z.object({
  /** An agent's code that no one has allowed to run. It goes by its hash, so a copy of its cell is held too. */
  unallowed: z.record(z.string(), unallowedCode),
  /** Costly cells that may run first without a question: by cell id, the hash that the yes was for. */
  costly: z.record(z.string(), z.string()),
});
export type StoredConsent = z.infer<typeof storedConsent>;

/** The entries that have changed. Null stands for one that is gone. */
export const consentChange = storedConsent
  .extend({ unallowed: z.record(z.string(), unallowedCode.nullable()) })
  .partial();
export type ConsentChange = z.infer<typeof consentChange>;

/** What the person has and hasn't agreed to run in one notebook. It is kept outside the notebook's file. */
export class Consent {
  readonly changed = new Signal<ConsentChange>();
  readonly #unallowed: Map<string, Unallowed>;
  readonly #costly: Map<string, string>;
  readonly #hashes = new SourceHashes();

  constructor(stored: StoredConsent = { unallowed: {}, costly: {} }) {
    this.#unallowed = new Map(Object.entries(stored.unallowed));
    this.#costly = new Map(Object.entries(stored.costly));
  }

  /** `cells` are the notebook's before the agent wrote `source` in place of `replaced`. */
  noteAgentCode(source: string, replaced: Code, cells: readonly Code[]): void {
    if (source === replaced.source || source.trim() === '') return;
    const twins = cells.filter((cell) => cell.source === source && this.replacedBy(cell) === undefined);
    // After several unrun edits, the diff to show still starts from the last code that the person had.
    const unallowed = { replaced: this.replacedBy(replaced) ?? replaced.source, except: twins.map(({ id }) => id) };
    const hash = hashSource(source);
    this.#unallowed.set(hash, unallowed);
    this.changed.emit({ unallowed: { [hash]: unallowed } });
  }

  /** What the cell's source replaced, if it is an agent's code that no one has allowed to run. */
  replacedBy({ id, source }: Code): string | undefined {
    const unallowed = this.#unallowed.size === 0 ? undefined : this.#unallowed.get(this.#hashes.of({ id, source }));
    return unallowed?.except.includes(id) ? undefined : unallowed?.replaced;
  }

  allow(cell: Code): void {
    if (this.replacedBy(cell) === undefined) return;
    const hash = hashSource(cell.source);
    this.#unallowed.delete(hash);
    this.changed.emit({ unallowed: { [hash]: null } });
  }

  allowCostly(cellId: string, source: string): void {
    const hash = hashSource(source);
    this.#costly.set(cellId, hash);
    this.changed.emit({ costly: { [cellId]: hash } });
  }

  allowsCostly(cellId: string, source: string): boolean {
    return this.#costly.has(cellId) && this.#costly.get(cellId) === hashSource(source);
  }

  toStored(): StoredConsent {
    return { unallowed: Object.fromEntries(this.#unallowed), costly: Object.fromEntries(this.#costly) };
  }
}
