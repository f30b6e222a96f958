import type { Change } from './change.ts';

/** One connection of a page. A duplicated tab has the same `pageId` as its original. */
export interface Typist {
  readonly pageId: string;
  readonly connected: boolean;
}

export type Author =
  | { readonly kind: 'person'; readonly typist?: Typist }
  | { readonly kind: 'agent'; readonly sessionId: string }
  /** The person, taking back a turn of that session. */
  | { readonly kind: 'restore'; readonly sessionId: string }
  | { readonly kind: 'disk' }
  | { readonly kind: 'kernel' };

interface Writing {
  readonly author: Author;
  readonly source: string;
  /** Only for an agent or a Restore: the last text that anyone else gave the cell, and then each of theirs. */
  readonly agentVersions?: readonly string[];
  hasRun?: boolean;
}

const MOST_VERSIONS = 20;

/** Who wrote each cell's present source, for the cells that have been written since the notebook was opened. */
export class Authorship {
  readonly #writings = new Map<string, Writing>();

  of(cellId: string): Readonly<Writing> | undefined {
    return this.#writings.get(cellId);
  }

  /** Once it has run, an agent's source is no news, also after a restart of the kernel. */
  isNewFromAgent(cellId: string): boolean {
    const writing = this.of(cellId);
    return writing?.agentVersions !== undefined && !writing.hasRun;
  }

  note(author: Author, { cells }: Change): void {
    for (const { cellId, before, after } of cells) {
      if (!after || after.source === before?.source) continue;
      const [{ source }, known] = [after, this.of(cellId)];
      if (author.kind === 'agent' || author.kind === 'restore') {
        const [first = before?.source ?? '', ...since] = known?.agentVersions ?? [];
        this.#writings.set(cellId, { author, source, agentVersions: [first, ...since.slice(-MOST_VERSIONS), source] });
      } else if (known?.source !== source) {
        // A cell that is only put back keeps its author.
        this.#writings.set(cellId, { author, source });
      }
    }
  }

  noteRun(cellId: string): void {
    const writing = this.#writings.get(cellId);
    if (writing) writing.hasRun = true;
  }
}
