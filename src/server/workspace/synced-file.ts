import { setTimeout as sleep } from 'node:timers/promises';
import { SaysoError } from '../../core/errors.ts';
import type { Notebook } from '../../core/notebook/cell.ts';
import type { NotebookDocument } from '../../core/notebook/document.ts';
import { decodeNotebook, type NotebookFile, samePieces } from '../../core/notebook/ipynb/codec.ts';
import { type KnownCell, knownCell } from '../../core/notebook/ipynb/ids.ts';
import { mergeNotebooks } from '../../core/notebook/merge.ts';
import type { Consent } from '../../core/running/consent.ts';
import { Signal, type Unsubscribe } from '../../core/signal.ts';
import { causeOf, readNotebookText, replaceFile, type Stamp, stampOf } from './disk.ts';
import { isMissing, type Place } from './paths.ts';
import type { NotebookRecords } from './records.ts';
import { watchFile } from './watch.ts';

const AUTOSAVE_MS = 500;
const RETRY_MS = 2000;
/** Saving takes at most one part in this many of the time, however large the notebook. */
const REST_FACTOR = 5;
/** `git checkout` and many editors remove a file before they write it. */
const GRACE_MS = 500;
const GRACE_STEPS = 10;

export interface Location extends Place {
  readonly records: NotebookRecords;
}

export interface Reading {
  readonly file: NotebookFile;
  readonly stamp: Stamp;
}

export interface SyncedParts {
  readonly document: NotebookDocument;
  readonly consent: Consent;
  isBusy(cellId: string): boolean;
  /** Called before a file in an old format is first overwritten. */
  keepOriginal(place: Place): Promise<void>;
}

export function notebookNotFound(path: string): SaysoError {
  return new SaysoError('NOTEBOOK_NOT_FOUND', `There is no notebook at ${path}.`, { path });
}

export async function readNotebook({ path, absolute }: Place, known: readonly KnownCell[]): Promise<Reading> {
  try {
    // Taken first, so that a write during the read is seen as a further change.
    const stamp = stampOf(absolute);
    if (stamp !== null) return { file: decodeNotebook(await readNotebookText(absolute), known), stamp };
  } catch (error) {
    if (!isMissing(error))
      throw new SaysoError('INVALID_NOTEBOOK', `${path} can't be read: ${causeOf(error)}`, { path });
  }
  throw notebookNotFound(path);
}

/** Keeps a document and its file in step: saves the one's changes, and merges in the other's. */
export class SyncedFile {
  /** `dirty` or `problem` may have changed. */
  readonly stateChanged = new Signal();
  /** This many cells had new text both here and on disk. */
  readonly keptBoth = new Signal<number>();
  /** The file that had this stamp is no longer at its path. */
  readonly vanished = new Signal<Stamp>();
  readonly #parts: SyncedParts;
  #location: Location;
  /** `notebook` is what the file holds, and the base of the next merge. */
  #disk: Reading & { readonly notebook: Notebook };
  #clean: Notebook;
  #unreadable: { readonly stamp: Stamp; readonly error: unknown } | undefined;
  #problem: string | null = null;
  #queue: Promise<unknown> = Promise.resolve();
  #timer: NodeJS.Timeout | undefined;
  #restMs = 0;
  #unwatch: Unsubscribe | undefined;

  constructor(location: Location, reading: Reading, parts: SyncedParts) {
    this.#parts = parts;
    this.#location = location;
    this.#disk = { ...reading, notebook: reading.file.notebook };
    this.#clean = reading.file.notebook;
    const noteChange = (): void => {
      this.#saveIn(AUTOSAVE_MS);
      this.stateChanged.emit();
    };
    parts.document.changed.on(noteChange);
    parts.document.resultChanged.on(noteChange);
    parts.consent.changed.on(() => {
      try {
        this.#storeConsent();
      } catch {
        // A save stores it first, and so reports the failure and tries again.
        this.#saveIn(0);
      }
    });
    this.moveTo(location);
  }

  get dirty(): boolean {
    return this.#parts.document.notebook !== this.#clean;
  }

  get problem(): string | null {
    return this.#problem;
  }

  /** The text that a save would write. */
  encode(): readonly string[] {
    return this.#disk.file.encode(this.#parts.document.notebook);
  }

  save(): Promise<void> {
    return this.#inTurn(async () => {
      clearTimeout(this.#timer);
      this.#timer = undefined;
      try {
        do await this.#follow();
        while (!(await this.#write()));
        this.#setProblem(null);
      } catch (error) {
        const failure = this.#report(error, "can't be saved");
        this.#saveIn(RETRY_MS);
        throw failure;
      }
    });
  }

  /** Waits for reading and writing to end, and holds off more until the result is called. */
  pause(): Promise<() => void> {
    return new Promise((paused) => void this.#inTurn(() => new Promise<void>(paused)));
  }

  moveTo(location: Location): void {
    this.#unwatch?.();
    this.#location = location;
    this.#unwatch = watchFile(location.absolute, () => this.#check());
    this.#storeIds();
    if (this.dirty) this.#saveIn(0);
  }

  stop(): void {
    this.#unwatch?.();
    this.#unwatch = undefined;
    clearTimeout(this.#timer);
  }

  #inTurn(work: () => Promise<void>): Promise<void> {
    const done = this.#queue.then(work);
    this.#queue = done.catch(() => {});
    return done;
  }

  #saveIn(ms: number): void {
    if (!this.#unwatch) return;
    // A failure shows in `problem`.
    this.#timer ??= setTimeout(() => this.save().catch(() => {}), Math.max(ms, this.#restMs));
  }

  #check(): void {
    void this.#inTurn(() => this.#follow().catch((error) => void this.#report(error, "can't be read")));
  }

  #report(error: unknown, what: string): SaysoError {
    const { path } = this.#location;
    const failure =
      error instanceof SaysoError ? error : new SaysoError('INTERNAL_ERROR', `${path} ${what}: ${causeOf(error)}`);
    if (failure.code !== 'NOTEBOOK_NOT_FOUND') this.#setProblem(failure.message);
    return failure;
  }

  #setProblem(problem: string | null): void {
    this.#problem = problem;
    this.stateChanged.emit();
  }

  /** Returns only once all that is on disk has been merged. */
  async #follow(): Promise<void> {
    const stamp = await this.#awaitFile();
    if (stamp === this.#unreadable?.stamp) throw this.#unreadable.error;
    if (stamp === this.#disk.stamp && !this.#unreadable) return;
    try {
      this.#merge(await this.#readAgain());
    } catch (error) {
      this.#unreadable = { stamp, error };
      throw error;
    }
    this.#unreadable = undefined;
    this.#setProblem(null);
  }

  async #awaitFile(): Promise<Stamp> {
    for (let step = 0; this.#unwatch; step++) {
      const stamp = stampOf(this.#location.absolute);
      if (stamp !== null) return stamp;
      if (step < GRACE_STEPS) await sleep(GRACE_MS / GRACE_STEPS);
      else {
        this.stop();
        this.vanished.emit(this.#disk.stamp);
      }
    }
    throw notebookNotFound(this.#location.path);
  }

  async #readAgain(): Promise<Reading> {
    const { document, isBusy } = this.#parts;
    const known = this.#disk.notebook.cells.map((cell) => {
      const edited = (document.find(cell.id) ?? cell).source !== cell.source;
      return { ...knownCell(cell), pinned: edited || isBusy(cell.id) };
    });
    const reading = await readNotebook(this.#location, known);
    // Emptying a file is the first step of writing it, and no way to say that every cell is deleted.
    if (reading.file.format === 'empty' && this.#disk.file.format !== 'empty') {
      throw new SaysoError('INVALID_NOTEBOOK', `${this.#location.path} can't be read: it is now empty on disk.`);
    }
    return reading;
  }

  #merge(reading: Reading): void {
    const { document, isBusy } = this.#parts;
    const theirs = reading.file.notebook;
    const versions = { base: this.#disk.notebook, ours: document.notebook, theirs };
    const { operations, keptBoth } = mergeNotebooks(versions, isBusy);
    this.#disk = { ...reading, notebook: theirs };
    document.apply(operations, { kind: 'disk' });
    this.#storeIds();
    const saved = samePieces(this.encode(), reading.file.encode(theirs));
    this.#clean = saved ? document.notebook : theirs;
    if (!saved) this.#saveIn(AUTOSAVE_MS);
    if (keptBoth > 0) this.keptBoth.emit(keptBoth);
  }

  /** False where the file changed meanwhile, and has to be merged first. */
  async #write(): Promise<boolean> {
    const started = performance.now();
    const { notebook } = this.#parts.document;
    const { file, stamp: expected, notebook: onDisk } = this.#disk;
    // An agent's code must never be in the file without the record that no one has allowed it to run.
    this.#storeConsent();
    const pieces = file.encode(notebook);
    let stamp: Stamp | null = expected;
    if (!samePieces(pieces, file.encode(onDisk))) {
      if (file.format === 'old' && onDisk === file.notebook) await this.#parts.keepOriginal(this.#location);
      stamp = await replaceFile(this.#location.absolute, pieces, expected).catch((error) => {
        if (isMissing(error) && stampOf(this.#location.absolute) !== expected) return null;
        throw error;
      });
      if (stamp === null) return false;
    }
    this.#disk = { file, stamp, notebook };
    this.#clean = notebook;
    this.#storeIds();
    this.#restMs = (performance.now() - started) * REST_FACTOR;
    return true;
  }

  #storeConsent(): void {
    this.#location.records.writeConsent(this.#parts.consent.toStored());
  }

  #storeIds(): void {
    const { file, notebook } = this.#disk;
    if (!notebook.cells.every(({ id }) => file.holdsId(id)))
      this.#location.records.writeIds(notebook.cells.map(knownCell));
  }
}
