import { Signal } from '../signal.ts';
import { hashSource } from '../text.ts';

export interface StoredConsent {
  /** By the hash of an agent's code that no one has allowed to run: the source that it replaced. */
  readonly unallowed: Readonly<Record<string, string>>;
  /** Costly cells that may run first without a question: by cell id, the hash that the yes was for. */
  readonly costly: Readonly<Record<string, string>>;
}

/** What the person has and hasn't agreed to run in one notebook. It is kept outside the notebook's file. */
export class Consent {
  readonly changed = new Signal();
  readonly #unallowed: Map<string, string>;
  readonly #costly: Map<string, string>;

  constructor(stored: StoredConsent = { unallowed: {}, costly: {} }) {
    this.#unallowed = new Map(Object.entries(stored.unallowed));
    this.#costly = new Map(Object.entries(stored.costly));
  }

  noteAgentCode(source: string, replaced: string): void {
    if (source === replaced || source.trim() === '') return;
    // After several unrun edits, the diff to show still starts from the last code that the person had.
    this.#unallowed.set(hashSource(source), this.replacedBy(replaced) ?? replaced);
    this.changed.emit();
  }

  /** What `source` replaced, if it is an agent's code that no one has allowed to run. */
  replacedBy(source: string): string | undefined {
    return this.#unallowed.size === 0 ? undefined : this.#unallowed.get(hashSource(source));
  }

  allow(source: string): void {
    if (this.#unallowed.size > 0 && this.#unallowed.delete(hashSource(source))) this.changed.emit();
  }

  allowCostly(cellId: string, source: string): void {
    this.#costly.set(cellId, hashSource(source));
    this.changed.emit();
  }

  allowsCostly(cellId: string, source: string): boolean {
    return this.#costly.has(cellId) && this.#costly.get(cellId) === hashSource(source);
  }

  toStored(): StoredConsent {
    return { unallowed: Object.fromEntries(this.#unallowed), costly: Object.fromEntries(this.#costly) };
  }
}
