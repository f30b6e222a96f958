import type { Typist } from '../../core/notebook/authorship.ts';
import { type Cell, newCell, withoutId } from '../../core/notebook/cell.ts';
import type { NotebookDocument } from '../../core/notebook/document.ts';
import type { Operation } from '../../core/notebook/operations.ts';
import { sharedEnds } from '../../core/notebook/shared-ends.ts';
import type { Params } from '../../protocol/calls.ts';
import type { DeletedCells } from './deleted-cells.ts';

export type Typed = Omit<Params<'notebook.type'>, 'path'>;

/** Anything but `typed` means that the page had not seen the cell as it was. */
export type Outcome = 'typed' | 'collided' | 'joined' | 'kept-both';

/** Stands for the typists of a text that holds the keystrokes of several tabs. */
const SEVERAL: Typist = { pageId: '', connected: true };

/** Puts people's typing into a notebook, and settles it when the cell has changed under them. */
export class Typing {
  readonly #document: NotebookDocument;
  readonly #deleted: DeletedCells;
  /** By page and cell, the text that arrived last. */
  readonly #arrived = new Map<string, string>();
  /** By cell, the cell that its last collision made. */
  readonly #copies = new Map<string, string>();

  constructor(document: NotebookDocument, deleted: DeletedCells) {
    this.#document = document;
    this.#deleted = deleted;
  }

  type(typed: Typed, typist: Typist): Outcome {
    const { cellId, source, base } = typed;
    const cell = this.#document.find(cellId);
    const key = `${typist.pageId} ${cellId}`;
    const isRetry = this.#arrived.get(key) === source;
    this.#arrived.set(key, source);
    if (cell?.source === source) return 'typed';
    const collided = cell?.source !== base;
    if (collided && isRetry) return 'collided';

    const rival = cell && collided ? this.#rivalText(cell, typed, typist) : undefined;
    const mayJoin = rival !== undefined && rival === cell?.source && this.#mayJoin(typed);
    const both = mayJoin ? joined(base, source, rival) : undefined;
    const own: Operation = cell
      ? { kind: 'update', cellId, fields: { source: both || source } }
      : this.#bringBack(typed);
    const keeping = cell && rival !== undefined && !both ? this.#keep(rival, cell, base) : [];
    this.#document.apply([own, ...keeping], { kind: 'person', typist: both ? SEVERAL : typist });
    if (both) return 'joined';
    // Where one copy took the place of another, the person has been told already.
    if (keeping.length === 1) return 'kept-both';
    return collided ? 'collided' : 'typed';
  }

  /** Only with what another tab is typing now, and not once the two have gone their own ways. */
  #mayJoin({ cellId, base }: Typed): boolean {
    return this.#typistOf(cellId)?.connected === true && this.#lastCopy(cellId)?.source !== base;
  }

  #lastCopy(cellId: string): Cell | undefined {
    return this.#document.find(this.#copies.get(cellId) ?? '');
  }

  /** Puts `rival` in a cell below. An earlier such cell goes, if it holds the text that this typing carries on. */
  #keep(rival: string, cell: Cell, base: string): Operation[] {
    const earlier = this.#lastCopy(cell.id);
    // The metadata comes along because it may hide the cell from agents.
    const copy = { ...newCell(cell.type, rival), metadata: withoutId(cell.metadata), attachments: cell.attachments };
    this.#copies.set(cell.id, copy.id);
    const insert = { kind: 'insert', cell: copy, after: cell.id } as const;
    return earlier?.source === base ? [insert, { kind: 'delete', cellId: earlier.id }] : [insert];
  }

  #bringBack({ cellId, type, source }: Typed): Operation {
    const cell = { ...(this.#deleted.find(cellId) ?? newCell(type, source, cellId)), source };
    const lastId = this.#document.cells.at(-1)?.id ?? null;
    return { kind: 'insert', cell, after: this.#deleted.anchor(cellId, this.#document, lastId) };
  }

  /** The text from another tab or from disk that the typing would wipe out, if there is one. */
  #rivalText(cell: Cell, { source, base }: Typed, typist: Typist): string | undefined {
    const last = this.#typistOf(cell.id);
    if (last === typist || (last?.pageId === typist.pageId && !last.connected)) return undefined;
    const writing = this.#document.authorship.of(cell.id);
    const versions = writing?.agentVersions ?? [cell.source];
    const [rival = ''] = versions;
    // The text may be this page's own, from before a restart or a lost connection. Typing that only adds to it loses nothing.
    const goesOn = (last?.pageId === typist.pageId || !writing) && onlyAdds(rival, source);
    return versions.includes(base) || rival.trim() === '' || goesOn ? undefined : rival;
  }

  #typistOf(cellId: string): Typist | undefined {
    const author = this.#document.authorship.of(cellId)?.author;
    return author?.kind === 'person' ? author.typist : undefined;
  }
}

/** Whether `after` is `before` with at most one stretch of text put in. */
function onlyAdds(before: string, after: string): boolean {
  const { head, tail } = sharedEnds(before, after);
  return head + tail === before.length;
}

/** The text with both changes to `base`, unless they overlap. At one and the same place, theirs comes first. */
function joined(base: string, mine: string, theirs: string): string | undefined {
  const [my, their] = [sharedEnds(base, mine), sharedEnds(base, theirs)];
  const added = mine.slice(my.head, mine.length - my.tail);
  const myEnd = base.length - my.tail;
  const put = (shift: number): string => theirs.slice(0, my.head + shift) + added + theirs.slice(myEnd + shift);
  if (my.head >= base.length - their.tail) return put(theirs.length - base.length);
  return myEnd <= their.head ? put(0) : undefined;
}
