import type { Cell } from '../notebook/cell.ts';
import type { Cause, LastRun } from './stored.ts';

export type Verdict = { readonly state: 'edited' } | { readonly state: 'stale'; readonly cause: Cause };

/** Goes down a notebook, and says of each cell's last run whether it would still come out so. */
export class Verdicts {
  readonly #verdicts = new Map<string, Verdict>();
  /** For each cell so far, its last run. */
  readonly #above = new Map<string, LastRun | undefined>();
  /** For each cell so far, the first kernel in which it was as it is. */
  readonly #since = new Map<string, number>();
  #latestChange = 0;

  of(cellId: string): Verdict | undefined {
    return this.#verdicts.get(cellId);
  }

  /** For each code cell in turn. */
  add({ id, source }: Cell, last: LastRun | undefined, verdict: Verdict | undefined): void {
    const since = last && verdict?.state !== 'edited' ? last.since : Number.POSITIVE_INFINITY;
    if (verdict) this.#verdicts.set(id, verdict);
    this.#above.set(id, last);
    this.#since.set(id, since);
    if (source !== '') this.#latestChange = Math.max(this.#latestChange, since);
  }

  /** A cell that the next one read from, and that has changed, moved below it or gone. */
  amongWriters({ from }: LastRun): Cause | undefined {
    for (const [cellId, version] of from) {
      const verdict = this.of(cellId);
      if (!this.#above.has(cellId) || (this.#above.get(cellId)?.version ?? 0) !== version) return { cellId };
      if (verdict?.state === 'edited') return { cellId };
      if (verdict) return { cellId, file: verdict.cause.file, isItselfStale: true };
    }
    return undefined;
  }

  /** A cell that has come or changed since the next one's kernel, and that it would now read from. */
  amongNewcomers({ kernel }: LastRun, presentWriters: () => readonly string[]): Cause | undefined {
    if (this.#latestChange <= kernel) return undefined;
    const cellId = presentWriters().find((id) => (this.#since.get(id) ?? 0) > kernel);
    return cellId === undefined ? undefined : { cellId };
  }
}
