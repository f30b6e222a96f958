import { asSaysoError } from '../../../core/errors.ts';
import type { CellType } from '../../../core/notebook/cell.ts';
import type { PersonEdit } from '../../../core/notebook/person-edits.ts';
import type { NotebookPatch } from '../../../protocol/notebook.ts';
import { type Contents, indexIn, survivorAbove, withEdits, withPatch, withSource } from './contents.ts';

export interface Typing {
  readonly cellId: string;
  readonly type: CellType;
  readonly source: string;
  readonly base: string;
}

/** What a replica needs of the page. Both sends reject with ABORTED while there is no connection. */
export interface ReplicaHost {
  read(): Contents;
  write(contents: Contents): void;
  sendTyping(typing: Typing): Promise<void>;
  sendChanges(changes: PersonEdit[]): Promise<void>;
  /** Asks for a whole patch. */
  reload(): void;
  /** Says whether the page holds text that the server could not be given. */
  setUnsent(unsent: boolean): void;
  report(error: unknown): void;
}

/** Text typed into one cell, kept until it is on disk so that not even a killed server loses it. */
interface Draft {
  source: string;
  /** The last text of this cell that the server is known to have had. */
  base: string;
  /** Every text that the server may have in its place. */
  readonly earlier: Set<string>;
  status: 'sent' | 'taken' | 'unsent';
  /** Only the reply to the latest send settles `status`. */
  latest?: Promise<void>;
}

/**
 * Keeps the page's copy of a notebook in step with the server's. The person's typing and changes show at once and
 * are never held back, so whatever the page sends next, such as a run or an answer, finds them there.
 */
export class Replica {
  readonly #host: ReplicaHost;
  readonly #drafts = new Map<string, Draft>();
  readonly #pending = new Set<readonly PersonEdit[]>();
  #inStep = false;

  constructor(host: ReplicaHost) {
    this.#host = host;
  }

  /** Nothing more is sent until a whole patch has shown what the server has. */
  disconnect(): void {
    this.#inStep = false;
  }

  receive(patch: NotebookPatch): void {
    const before = this.#host.read();
    const patched = withPatch(before, patch);
    const resends: (() => void)[] = [];
    let contents = withEdits(patched, [...this.#pending].flat());

    const drafted = [...this.#drafts.keys()]
      .filter((id) => indexIn(before.order, id) !== -1)
      .sort((a, b) => indexIn(before.order, a) - indexIn(before.order, b))
      .flatMap((id) => before.cells.get(id) ?? []);
    for (const { id: cellId, type, access } of drafted) {
      const draft = this.#drafts.get(cellId) as Draft;
      const theirs = indexIn(contents.order, cellId) === -1 ? undefined : contents.cells.get(cellId)?.source;
      const behind = theirs !== draft.source && (theirs === undefined || draft.earlier.has(theirs));
      if (draft.status === 'taken' && !(patch.whole && behind)) {
        if (theirs !== draft.source || patch.info?.dirty === false) this.#drafts.delete(cellId);
      } else if (theirs === undefined) {
        const after = survivorAbove(cellId, before.order, contents.order);
        const insert = { kind: 'insert', cellId, after, type, access, source: draft.source } as const;
        contents = withEdits(contents, [insert]);
        if (patch.whole && draft.status !== 'sent') resends.push(() => this.#track(draft, this.#sendChanges([insert])));
      } else {
        contents = withSource(contents, cellId, draft.source);
        const base = behind || theirs === draft.source ? theirs : draft.base;
        if (patch.whole && draft.status !== 'sent') resends.push(() => this.#sendTyping(cellId, type, draft, base));
      }
    }

    if (patch.whole) this.#inStep = true;
    this.#host.write(contents);
    for (const resend of resends) resend();
    this.#tellUnsent();
  }

  type(cellId: string, source: string): void {
    const contents = this.#host.read();
    const cell = contents.cells.get(cellId);
    if (!cell || cell.source === source) return;
    const draft = this.#draft(cellId, cell.source);
    const base = draft.status === 'unsent' ? draft.base : cell.source;
    if (draft.status !== 'unsent') draft.earlier.add(cell.source);
    draft.source = source;
    this.#host.write(withSource(contents, cellId, source));
    if (this.#inStep) this.#sendTyping(cellId, cell.type, draft, base);
    else this.#hold(draft);
  }

  /** Returns false, and changes nothing, where the changes can't be made without the server. */
  change(changes: PersonEdit[]): boolean {
    if (!this.#inStep && changes.some(({ kind }) => kind !== 'insert')) return false;
    for (const change of changes) {
      if (change.kind === 'delete' || change.kind === 'source') this.#drafts.delete(change.cellId);
      if (change.kind === 'merge') for (const cellId of change.cellIds) this.#drafts.delete(cellId);
    }
    this.#host.write(withEdits(this.#host.read(), changes));
    if (this.#inStep) {
      this.#sendChanges(changes).catch((error) => {
        this.#host.report(error);
        this.#host.reload();
      });
    } else {
      for (const change of changes) if (change.kind === 'insert') this.#hold(this.#draft(change.cellId, change.source));
    }
    return true;
  }

  #draft(cellId: string, source: string): Draft {
    const draft = this.#drafts.get(cellId) ?? { source, base: source, earlier: new Set(), status: 'taken' };
    draft.earlier.add(draft.base);
    this.#drafts.set(cellId, draft);
    return draft;
  }

  #sendTyping(cellId: string, type: CellType, draft: Draft, base: string): void {
    this.#track(draft, this.#host.sendTyping({ cellId, type, source: draft.source, base }));
  }

  #sendChanges(changes: PersonEdit[]): Promise<void> {
    this.#pending.add(changes);
    return this.#host.sendChanges(changes).finally(() => this.#pending.delete(changes));
  }

  #track(draft: Draft, sent: Promise<void>): void {
    const { source } = draft;
    draft.latest = sent;
    draft.status = 'sent';
    sent.then(
      () => {
        draft.base = source;
        if (draft.latest === sent && draft.status === 'sent') draft.status = 'taken';
        this.#tellUnsent();
      },
      (error) => {
        if (draft.latest !== sent) return;
        draft.earlier.add(source);
        this.#hold(draft);
        if (asSaysoError(error).code !== 'ABORTED') this.#host.report(error);
      },
    );
  }

  #hold(draft: Draft): void {
    draft.status = 'unsent';
    this.#tellUnsent();
  }

  #tellUnsent(): void {
    this.#host.setUnsent([...this.#drafts.values()].some(({ status }) => status === 'unsent'));
  }
}
