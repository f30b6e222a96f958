import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, randomBytes } from '@noble/hashes/utils.js';

const encoder = new TextEncoder();

export function byteLength(text: string): number {
  return encoder.encode(text).length;
}

/** The longest start of `text` that fits in `limit` bytes of UTF-8, in whole characters. */
export function cutToBytes(text: string, limit: number): string {
  return text.slice(0, encoder.encodeInto(text, new Uint8Array(limit)).read);
}

export function hashSource(source: string): string {
  return bytesToHex(sha256(encoder.encode(source))).slice(0, 16);
}

/** Saves hashing every cell at each keystroke. */
export class SourceHashes {
  readonly #known = new Map<string, { readonly source: string; readonly hash: string }>();

  of({ id, source }: { readonly id: string; readonly source: string }): string {
    const known = this.#known.get(id);
    if (known?.source === source) return known.hash;
    const hash = hashSource(source);
    this.#known.set(id, { source, hash });
    return hash;
  }
}

export function newId(): string {
  // A Jupyter that is served over plain HTTP has no `crypto.randomUUID`.
  return bytesToHex(randomBytes(6));
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** Such as "16,000". */
export function inDigits(count: number): string {
  return count.toLocaleString('en');
}

/** Such as "a, b and c". */
export function listOf(words: readonly string[]): string {
  return new Intl.ListFormat('en-GB').format(words);
}

export function escapeHtml(text: string): string {
  return text.replace(/[&<>"]/g, (char) => `&#${char.charCodeAt(0)};`);
}
