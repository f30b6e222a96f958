import { invalidNotebook, notebookNotFound, SaysoError } from '../../core/errors.ts';
import type { Notebook } from '../../core/notebook/cell.ts';
import type { NotebookDocument } from '../../core/notebook/document.ts';
import { samePieces } from '../../core/notebook/ipynb/codec.ts';
import { knownCell } from '../../core/notebook/ipynb/ids.ts';
import { mergeNotebooks } from '../../core/notebook/merge.ts';
import type { Consent } from '../../core/running/consent.ts';
import { Signal, type Unsubscribe } from '../../core/signal.ts';
import { causeOf, replaceFile, type Stamp, stampOf } from './disk.ts';
import { writeNewFile } from './new-files.ts';
import type { Place } from './paths.ts';
import { type Reading, readNotebook, unreadable } from './reading.ts';
import type { NotebookRecords } from './records.ts';
import { awaitFile, watchFile } from './watch.ts';

const AUTOSAVE_MS = 500;
const RETRY_MS = 2000;
/** After a save comes a rest this many times as long, so that a huge notebook is not saved without pause. */
const REST_FACTOR = 5;

export interface SyncedParts {
  readonly document: NotebookDocument;
  readonly consent: Consent;
  recordsOf(place: Place): NotebookRecords;
  isBusy(cellId: string): boolean;
  /** Called before a file in an old format is overwritten. */
  keepOriginal(place: Place): Promise<void>;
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
  #place: Place;
  /** `notebook` is what the file holds, and the base of the next merge. */
  #disk: Reading & { readonly notebook: Notebook };
  #clean: Notebook;
  #unreadable: { readonly stamp: Stamp | null; readonly error: unknown } | undefined;
  #problem: string | null = null;
  #queue: Promise<unknown> = Promise.resolve();
  #timer: NodeJS.Timeout | undefined;
  #restMs = 0;
  #unwatch: Unsubscribe | undefined;

  constructor(place: Place, reading: Reading, parts: SyncedParts) {
    this.#parts = parts;
    this.#place = place;
    this.#disk = { ...reading, notebook: reading.file.notebook };
    this.#clean = reading.file.notebook;
    const noteChange = (): void => {
      this.#saveIn(AUTOSAVE_MS);
      this.stateChanged.emit();
    };
    parts.document.changed.on(noteChange);
    parts.document.resultChanged.on(noteChange);
    parts.consent.changed.on(() => this.#tryToStoreConsent());
    this.moveTo(place);
  }

  get dirty(): boolean {
    return this.#parts.document.notebook !== this.#clean;
  }

  get problem(): string | null {
    return this.#problem;
  }

  /** The file has changed since it was last read or written. */
  get behind(): boolean {
    return stampOf(this.#place.absolute) !== (this.#unreadable ?? this.#disk).stamp;
  }

  /** What Sayso keeps about the file at its present path. */
  get records(): NotebookRecords {
    return this.#parts.recordsOf(this.#place);
  }

  /** The text that a save would write. */
  encode(): readonly string[] {
    return this.#disk.file.encode(this.#parts.document.notebook);
  }

  /** Merges in what has changed on disk. A failure shows in `problem`. */
  catchUp(): Promise<void> {
    return this.#inTurn(() => this.#follow().catch((error) => void this.#report(error, "can't be read")));
  }

  save(): Promise<void> {
    return this.#inTurn(async () => {
      this.#cancelSave();
      try {
        do await this.#follow();
        while (!(await this.#write()));
        this.#setProblem(null);
      } catch (error) {
        throw this.#report(error, "can't be saved");
      }
    });
  }

  /** Writes a new file, which is the notebook's own from then on. */
  saveAs(place: Place): Promise<void> {
    return this.#inTurn(async () => {
      const { notebook } = this.#parts.document;
      this.#storeConsent(place);
      await writeNewFile(place, this.encode());
      this.#noteWritten(notebook, stampOf(place.absolute) ?? '');
      this.#unreadable = undefined;
      this.moveTo(place);
      this.#setProblem(null);
    });
  }

  /** Waits for reading and writing to end, and holds off more until the result is called. */
  pause(): Promise<() => void> {
    return new Promise((paused) => void this.#inTurn(() => new Promise<void>(paused)));
  }

  moveTo(place: Place): void {
    this.stop();
    const { records } = this;
    this.#place = place;
    records.copyKernelTo(this.records);
    this.#unwatch = watchFile(place.absolute, () => void this.catchUp());
    this.#storeIds();
    this.#tryToStoreConsent();
    if (this.dirty) this.#saveIn(0);
  }

  stop(): void {
    this.#unwatch?.();
    this.#unwatch = undefined;
    this.#cancelSave();
  }

  #inTurn(work: () => Promise<void>): Promise<void> {
    const done = this.#queue.then(work);
    this.#queue = done.catch(() => {});
    return done;
  }

  #saveIn(ms: number): void {
    // A failure shows in `problem`.
    if (this.#unwatch) this.#timer ??= setTimeout(() => this.save().catch(() => {}), Math.max(ms, this.#restMs));
  }

  #cancelSave(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }

  /** Shows the failure, and tries again later: a save that succeeds is what clears it. */
  #report(error: unknown, what: string): SaysoError {
    this.#saveIn(RETRY_MS);
    const { path } = this.#place;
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
    const stamp = this.#unwatch ? await awaitFile(this.#place.absolute) : null;
    if (stamp === null) throw this.#vanish();
    if (stamp === this.#unreadable?.stamp) throw this.#unreadable.error;
    if (stamp === this.#disk.stamp && !this.#unreadable) return;
    const reading = await this.#readAgain().catch((error) => {
      this.#unreadable = { stamp: error.cause instanceof SaysoError ? stamp : null, error };
      throw error;
    });
    this.#unreadable = undefined;
    this.#merge(reading);
    this.#setProblem(null);
  }

  #vanish(): SaysoError {
    if (this.#unwatch) {
      this.stop();
      this.vanished.emit(this.#disk.stamp);
    }
    return notebookNotFound(this.#place.path);
  }

  async #readAgain(): Promise<Reading> {
    const { document, isBusy } = this.#parts;
    const known = this.#disk.notebook.cells.map((cell) => {
      const edited = (document.find(cell.id) ?? cell).source !== cell.source;
      return { ...knownCell(cell), pinned: edited || isBusy(cell.id) };
    });
    const reading = await readNotebook(this.#place, known);
    // Emptying a file is the first step of writing it, and no way to say that every cell is deleted.
    if (reading.file.format === 'empty' && known.length > 0) {
      throw unreadable(this.#place.path, invalidNotebook('it is now empty on disk.'));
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
    this.#cancelSave();
    this.#saveIn(AUTOSAVE_MS);
    if (keptBoth > 0) this.keptBoth.emit(keptBoth);
  }

  /** False where the file changed meanwhile, and has to be merged first. */
  async #write(): Promise<boolean> {
    const started = performance.now();
    const { notebook } = this.#parts.document;
    const { file, stamp: expected } = this.#disk;
    // An agent's code must never be in the file without the record that no one has allowed it to run.
    this.#storeConsent(this.#place);
    const [pieces, onDisk] = [file.encode(notebook), file.encode(this.#disk.notebook)];
    if (file.format === 'old' && !samePieces(pieces, onDisk) && samePieces(onDisk, file.encode(file.notebook))) {
      await this.#parts.keepOriginal(this.#place);
    }
    const stamp = samePieces(pieces, onDisk) ? expected : await replaceFile(this.#place.absolute, pieces, expected);
    if (stamp === null) return false;
    this.#noteWritten(notebook, stamp);
    this.#storeIds();
    this.#restMs = (performance.now() - started) * REST_FACTOR;
    return true;
  }

  #noteWritten(notebook: Notebook, stamp: Stamp): void {
    this.#disk = { file: this.#disk.file, stamp, notebook };
    this.#clean = notebook;
  }

  #storeConsent(place: Place): void {
    this.#parts.recordsOf(place).writeConsent(this.#parts.consent.toStored());
  }

  #tryToStoreConsent(): void {
    try {
      this.#storeConsent(this.#place);
    } catch {
      // A save stores it first, and so reports the failure and tries again.
      this.#saveIn(0);
    }
  }

  #storeIds(): void {
    const { file, notebook } = this.#disk;
    if (notebook.cells.every(({ id }) => file.holdsId(id))) return;
    this.records.writeIds(notebook.cells.map(knownCell));
  }
}
