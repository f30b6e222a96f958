import type { Output } from '../notebook/output.ts';
import { hashSource } from '../text.ts';

/** All in characters of JSON. */
const LARGEST = 8_000_000;
const ROOM = 200_000_000;

/** Where a shelf's outputs are. */
export interface ShelfStore {
  /** The size of each, by its key. The oldest comes first. */
  list(): Map<string, number>;
  read(key: string): readonly Output[] | undefined;
  /** False where that failed. */
  write(key: string, json: string): boolean;
  remove(key: string): void;
}

/** The outputs that a session's history refers to. Equal ones are kept once, and when it is full the oldest go. */
export class OutputShelf {
  readonly #store: ShelfStore;
  readonly #room: number;
  readonly #keys = new WeakMap<readonly Output[], string>();
  readonly #held = new Set<string>();
  #listed: Map<string, number> | undefined;

  constructor(store: ShelfStore = inMemory(), room = ROOM) {
    this.#store = store;
    this.#room = room;
  }

  /** Their key, unless they are too large or can't be stored. */
  keep(outputs: readonly Output[]): string | undefined {
    const known = this.#keys.get(outputs);
    if (known && this.#renew(known)) return known;
    const text = JSON.stringify(outputs);
    if (text.length > Math.min(LARGEST, this.#room)) return undefined;
    const key = hashSource(text);
    this.#keys.set(outputs, key);
    if (this.#renew(key)) return key;
    if (!this.#store.write(key, text)) return undefined;
    this.#sizes.set(key, text.length);
    this.#makeRoom();
    return key;
  }

  /** These stay for as long as the session does, and count as taking no room. */
  hold(key: string): void {
    this.#held.add(key);
  }

  /** Undefined once they have gone. */
  read(key: string): readonly Output[] | undefined {
    return this.#sizes.has(key) ? this.#store.read(key) : undefined;
  }

  sizeOf(key: string): number {
    return this.#sizes.get(key) ?? 0;
  }

  get #sizes(): Map<string, number> {
    this.#listed ??= this.#store.list();
    return this.#listed;
  }

  /** Makes it the newest, if it is there. */
  #renew(key: string): boolean {
    const size = this.#sizes.get(key);
    if (size === undefined) return false;
    this.#sizes.delete(key);
    this.#sizes.set(key, size);
    return true;
  }

  #makeRoom(): void {
    const loose = [...this.#sizes].filter(([key]) => !this.#held.has(key));
    let used = loose.reduce((sum, [, size]) => sum + size, 0);
    for (const [key, size] of loose) {
      if (used <= this.#room) return;
      this.#store.remove(key);
      this.#sizes.delete(key);
      used -= size;
    }
  }
}

function inMemory(): ShelfStore {
  const texts = new Map<string, string>();
  return {
    list: () => new Map(),
    read: (key) => JSON.parse(texts.get(key) ?? '[]'),
    write: (key, json) => texts.set(key, json).has(key),
    remove: (key) => void texts.delete(key),
  };
}
