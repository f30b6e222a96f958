import type { Cell } from '../notebook/cell.ts';
import { hashSource } from '../text.ts';
import type { SeenEffect } from './types.ts';

const MAX_EFFECTS = 20;
const NO_EFFECTS: readonly SeenEffect[] = [];

/** What outlasts a restart of the kernel: how long each cell took, and what it did outside. */
export class PastRuns {
  readonly #durations = new Map<string, number>();
  /** By cell id, with the hash of the source that last had any. */
  readonly #effects = new Map<string, { readonly effects: readonly SeenEffect[]; readonly hash: string }>();

  lastMs(cellId: string): number | undefined {
    return this.#durations.get(cellId);
  }

  effectsOf(cellId: string): readonly SeenEffect[] {
    return this.#effects.get(cellId)?.effects ?? NO_EFFECTS;
  }

  /** A cell that fails at once is no cheaper for that. */
  noteDuration(cellId: string, ms: number, succeeded: boolean): void {
    this.#durations.set(cellId, succeeded ? ms : Math.max(ms, this.lastMs(cellId) ?? 0));
  }

  /** Code that had an effect once may have it again, so only an edit that runs through without it is let off. */
  noteEffects({ id, source }: Cell, effects: readonly SeenEffect[] | undefined, succeeded: boolean): void {
    if (effects?.length) this.#effects.set(id, { effects: effects.slice(0, MAX_EFFECTS), hash: hashSource(source) });
    else if (effects && succeeded && this.#effects.has(id) && this.#effects.get(id)?.hash !== hashSource(source))
      this.#effects.delete(id);
  }
}
