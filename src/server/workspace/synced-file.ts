import { setTimeout as sleep } from 'node:timers/promises';
import { invalidNotebook, notebookNotFound, SaysoError } from '../../core/errors.ts';
import { NOTEBOOK_BYTES } from '../../core/limits.ts';
import type { Author } from '../../core/notebook/authorship.ts';
import type { Notebook } from '../../core/notebook/cell.ts';
import type { NotebookDocument } from '../../core/notebook/document.ts';
import { samePieces } from '../../core/notebook/ipynb/codec.ts';
import { type KnownCell, knownCell } from '../../core/notebook/ipynb/ids.ts';
import { mergeNotebooks } from '../../core/notebook/merge.ts';
import type { RememberedLevels } from '../../core/record/levels.ts';
import type { NotebookRecord } from '../../core/record/notebook-record.ts';
import type { TravellingCode } from '../../core/record/travelling-code.ts';
import { type Listenable, Signal, type Unsubscribe } from '../../core/signal.ts';
import { flushStored } from '../storage/flush.ts';
import { causeOf, changedSince, type Stamp, stampOf } from './disk.ts';
import type { NotebookIdentity } from './identity.ts';
import { Journal } from './journal.ts';
import { writeNewFile } from './new-files.ts';
import type { LocatedPath } from './paths.ts';
import { type Reading, readNotebook } from './reading.ts';
import { rejoinHardLinks, replaceFile } from './replace-file.ts';
import { SaveTimer } from './save-timer.ts';
import { awaitFile, watchFile } from './watch.ts';

/** The longest pause after a save that another writer beat. It is random, so that two don't go on colliding. */
const GIVE_WAY_MS = 50;

interface SyncedParts {
  /** Sayso's own folder for the served one. */
  readonly home: string;
  readonly identity: NotebookIdentity;
  readonly document: NotebookDocument;
  readonly record: NotebookRecord;
  readonly levels: RememberedLevels;
  readonly travellingCode: TravellingCode;
  /** Fires, among other times, when a cell has finished running. */
  readonly statusChanged: Listenable<unknown>;
  /** Called before a file in an old format is overwritten. */
  keepOriginal(): Promise<void>;
  isBusy(cellId: string): boolean;
}

/** Keeps a document and its file in step: saves the one's changes, and merges in the other's. */
export class SyncedFile {
  /** `dirty`, `problem`, `missing` or `oldFormat` may have changed. */
  readonly stateChanged = new Signal();
  /** This many cells had new text both here and on disk. */
  readonly keptBoth = new Signal<number>();
  /** Another program has saved over text that Sayso had saved. This is what the file held. */
  readonly overwritten = new Signal<readonly string[]>();
  /** The file is no longer at its path. Its identity has the stamp that it had. */
  readonly vanished = new Signal();
  /** There is a file at its path again. */
  readonly returned = new Signal();
  readonly journal: Journal;
  readonly #parts: SyncedParts;
  // A failure shows in `problem`.
  readonly #timer = new SaveTimer(() => this.save().catch(() => {}));
  /** `notebook` is what the file holds, and the base of the next merge. */
  #disk: Reading & { readonly notebook: Notebook };
  /** What the file held before Sayso's own saves since another program's last. */
  #lastRead: Notebook;
  /** The state that needs no save. It can have remembered levels that the file lacks: those go along with the next edit. */
  #clean: Notebook;
  #unreadable: { readonly stamp: Stamp | null; readonly error: unknown } | undefined;
  #problem: string | null = null;
  #queue: Promise<unknown> = Promise.resolve();
  #unwatch: Unsubscribe | undefined;
  #missing = false;
  #released = false;

  /** `recovered` says that the document has changes from a journal. */
  constructor(reading: Reading, recovered: boolean, parts: SyncedParts) {
    const { home, identity, document, record, isBusy } = parts;
    const { notebook } = reading.file;
    this.#parts = parts;
    this.#disk = { ...reading, notebook };
    this.#lastRead = notebook;
    this.#clean = recovered ? notebook : document.notebook;
    this.journal = new Journal(home, identity.path, notebook, isBusy, () => record.insistOn('consent'));
    this.#recogniseAgentCode(notebook.cells);
    document.changing.on(({ author, after }) => this.#keep(author, after));
    document.changed.on(() => this.#noteChange('edit'));
    document.resultChanged.on(() => this.#noteChange('output'));
    parts.statusChanged.on(() => this.dirty && this.#keep({ kind: 'kernel' }, document.notebook));
    this.moveTo(identity.place);
  }

  get dirty(): boolean {
    return this.#parts.document.notebook !== this.#clean;
  }

  get problem(): string | null {
    const atRisk = this.#problem !== null && this.dirty && this.journal.failing;
    return atRisk ? `${this.#problem} Keep Sayso running: your changes are only in its memory.` : this.#problem;
  }

  /** The notebook goes on with no file, which only the person or another program brings back. */
  get missing(): boolean {
    return this.#missing;
  }

  /** 2 or 3 while the file is in that format. Nothing is written to it until `upgrade`. */
  get oldFormat(): number | null {
    return this.#disk.file.oldFormat;
  }

  /** The file has changed since it was last read or written. */
  get behind(): boolean {
    return stampOf(this.#place.absolute) !== (this.#missing ? null : (this.#unreadable ?? this.#disk).stamp);
  }

  /** Neither side has anything that the other lacks. */
  get isAtRest(): boolean {
    return (
      this.#unwatch !== undefined && !this.dirty && this.#problem === null && !this.journal.failing && !this.behind
    );
  }

  /** Throws while the file is one that only the person can make fit for saving. */
  check(): void {
    if (this.#missing) throw notebookNotFound(this.#place.path);
    if (this.#unreadable) throw this.#unreadable.error;
    if (this.oldFormat === null) return;
    const what = `${this.#place.path} is in nbformat ${this.oldFormat}, which Sayso reads but doesn't write.`;
    throw invalidNotebook(`${what} It can be changed once the person has chosen Upgrade above the notebook.`);
  }

  /** Merges in what has changed on disk. A failure shows in `problem`. */
  catchUp(): Promise<void> {
    return this.#inTurn(() => this.#follow().catch((error) => void this.#report(error, "can't be read")));
  }

  async save(): Promise<void> {
    await this.#saveInTurn(false);
    if (this.dirty && this.oldFormat !== null) this.check();
  }

  /** Saves a file that is in an old format as nbformat 4. Only the person asks for this. */
  upgrade(): Promise<void> {
    return this.#saveInTurn(true);
  }

  /** Writes a new file, which is the notebook's own from then on. */
  saveAs(place: LocatedPath): Promise<void> {
    return this.#inTurn(async () => {
      const { notebook } = this.#parts.document;
      await this.writeCopy(place);
      this.#noteWritten(notebook, stampOf(place.absolute) ?? '');
      this.#unreadable = undefined;
      this.#missing = false;
      this.moveTo(place);
      this.#setProblem(null);
    });
  }

  /** Writes the notebook as it is now to a new file. */
  async writeCopy(place: LocatedPath): Promise<void> {
    const { notebook } = this.#parts.document;
    await this.#beforeWriting(notebook);
    return writeNewFile(place, this.#disk.file.encode(notebook));
  }

  /** Waits for reading and writing to end, and holds off more until the result is called. */
  pause(): Promise<() => void> {
    return new Promise((paused) => void this.#inTurn(() => new Promise<void>(paused)));
  }

  moveTo(place: LocatedPath): void {
    this.stop();
    this.#parts.identity.place = place;
    this.#parts.record.moveTo(place.path);
    this.#unwatch = watchFile(place.absolute, () => void this.catchUp());
    this.#noteSaved();
    if (this.dirty) this.#timer.schedule('now');
  }

  /** After `vanished`. A file that comes to the path is merged like any change on disk. */
  goOnWithout(): void {
    this.#missing = true;
    this.#unreadable = undefined;
    this.moveTo(this.#place);
    this.#setProblem(null);
  }

  stop(): void {
    this.#unwatch?.();
    this.#unwatch = undefined;
    this.#timer.cancel();
  }

  /** Stops for good. Should anything still hold the document, its change fails, and doesn't vanish. */
  release(): void {
    this.stop();
    this.#released = true;
  }

  get #place(): LocatedPath {
    return this.#parts.identity.place;
  }

  /** The person's change is never refused: their page shows it as unsaved, and holds on to typing, until it is saved. */
  #keep({ kind }: Author, notebook: Notebook): void {
    if (this.#released) throw new SaysoError('ABORTED', `${this.#place.path} was closed in the meantime. Try again.`);
    if (kind === 'agent') this.check();
    if (kind === 'agent' || kind === 'restore') this.journal.insistOn(notebook);
    else if (kind === 'person' || (kind === 'kernel' && this.#unwatch)) this.journal.keep(notebook);
  }

  #noteChange(reason: 'edit' | 'output'): void {
    if (this.#unwatch) this.#timer.schedule(reason);
    this.stateChanged.emit();
  }

  #inTurn(work: () => Promise<void>): Promise<void> {
    const done = this.#queue.then(work);
    // The caller gets the failure.
    this.#queue = done.catch(() => {});
    return done;
  }

  #saveInTurn(upgrading: boolean): Promise<void> {
    return this.#inTurn(async () => {
      this.#timer.cancel();
      try {
        await this.#follow();
        while (!(await this.#timer.timing(() => this.#write(upgrading)))) {
          await sleep(Math.random() * GIVE_WAY_MS);
          await this.#follow();
        }
        this.#setProblem(null);
      } catch (error) {
        throw this.#report(error, "can't be saved");
      }
    });
  }

  /** Shows the failure, and tries again later: a save that succeeds is what clears it. */
  #report(error: unknown, what: string): SaysoError {
    if (this.#unwatch) this.#timer.schedule('retry');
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
    const stamp = this.#unwatch ? await (this.#missing ? stampOf : awaitFile)(this.#place.absolute) : null;
    if (stamp === null) throw this.#vanish();
    if (this.#missing) this.#return();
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

  #return(): void {
    this.#missing = false;
    // Its directory may be a new one, which nothing watches yet.
    this.moveTo(this.#place);
    this.stateChanged.emit();
    this.returned.emit();
  }

  #vanish(): SaysoError {
    if (this.#unwatch && !this.#missing) {
      this.stop();
      this.#parts.identity.stamp = this.#disk.stamp;
      this.vanished.emit();
    }
    return notebookNotFound(this.#place.path);
  }

  #readAgain(): Promise<Reading> {
    const { document, isBusy } = this.#parts;
    const known = this.#disk.notebook.cells.map((cell) => {
      const edited = (document.find(cell.id) ?? cell).source !== cell.source;
      return { ...knownCell(cell), pinned: edited || isBusy(cell.id) };
    });
    return readNotebook(this.#place, known);
  }

  #merge(reading: Reading): void {
    const { document, isBusy, levels } = this.#parts;
    const { notebook: onDisk, encode } = reading.file;
    const theirs = levels.applyTo(onDisk);
    const needsNoSave = this.dirty ? onDisk : theirs;
    const versions = { base: levels.applyTo(this.#disk.notebook), ours: document.notebook, theirs };
    const { operations, keptBoth } = mergeNotebooks(versions, isBusy);
    const sources = new Set(document.cells.map(({ source }) => source));
    this.#recogniseAgentCode(theirs.cells.filter(({ source }) => !sources.has(source)));
    const [replaced, beforeSaves] = [this.#disk, this.#lastRead];
    this.#disk = { ...reading, notebook: onDisk };
    this.#lastRead = onDisk;
    document.apply(operations, { kind: 'disk' });
    if (replaced.notebook !== beforeSaves && hasOwnLine(replaced.notebook, [beforeSaves, document.notebook]))
      this.overwritten.emit(replaced.file.encode(replaced.notebook));
    this.#clean = samePieces(encode(document.notebook), encode(needsNoSave)) ? document.notebook : onDisk;
    this.#noteSaved();
    this.#noteChange('edit');
    if (keptBoth > 0) this.keptBoth.emit(keptBoth);
  }

  /** False where the file changed meanwhile, and has to be merged first. */
  async #write(upgrading: boolean): Promise<boolean> {
    const isOld = this.oldFormat !== null;
    if (isOld && upgrading) await this.#parts.keepOriginal();
    else if (!this.dirty) return true;
    const { notebook } = this.#parts.document;
    const { file, stamp: expected } = this.#disk;
    const pieces = file.encode(notebook);
    if (!(isOld && upgrading) && samePieces(pieces, file.encode(this.#disk.notebook))) {
      // The same text can stand for other ids.
      this.#disk = { ...this.#disk, notebook };
      this.#clean = notebook;
      this.#noteSaved();
      return true;
    }
    if (isOld && !upgrading) return true;

    const { absolute } = this.#place;
    // After a kill, the journal is also what says that a draft may be left.
    this.journal.keep(notebook);
    await this.#beforeWriting(notebook);
    const announce = (stamp: Stamp): void =>
      this.journal.announceSave({ stamp, known: this.#idsToKeep(notebook) }, notebook, this.#parts.document.notebook);
    const stamp = await replaceFile(absolute, pieces, { expected, announce, limit: NOTEBOOK_BYTES });
    if (stamp === null) return false;
    this.#noteWritten(notebook, stamp);
    this.#noteSaved();
    this.#disk = { ...this.#disk, stamp: await rejoinHardLinks(absolute, pieces, stamp) };
    return true;
  }

  #noteWritten(notebook: Notebook, stamp: Stamp): void {
    this.#disk = { file: { ...this.#disk.file, oldFormat: null }, stamp, notebook };
    this.#clean = notebook;
  }

  /** The record catches up with the file, and only then does the journal start again from there. */
  #noteSaved(): void {
    const { document, record, levels } = this.#parts;
    const cells = this.#idsToKeep(this.#disk.notebook);
    if (cells) record.update('ids', { cells });
    levels.note(document.notebook);
    record.flush();
    this.journal.restart(this.#disk.notebook, this.dirty ? document.notebook : undefined, this.#place.path);
  }

  #idsToKeep({ cells }: Notebook): KnownCell[] | undefined {
    return cells.every(({ id }) => this.#disk.file.holdsId(id)) ? undefined : cells.map(knownCell);
  }

  /** An agent's code is never in a file before the device has the note that no one has allowed it. */
  async #beforeWriting({ cells }: Notebook): Promise<void> {
    const saved = new Set(this.#disk.notebook.cells);
    this.#parts.record.insistOn('consent');
    this.#parts.travellingCode.note(cells.filter((cell) => !saved.has(cell)));
    await flushStored();
  }

  #recogniseAgentCode(cells: Notebook['cells']): void {
    this.#parts.travellingCode.recognise(cells, (time) => changedSince(this.#place.absolute, time));
  }
}

/** Whether the notebook has a line of text that none of the others has. */
function hasOwnLine(notebook: Notebook, others: readonly Notebook[]): boolean {
  const linesOf = ({ cells }: Notebook) => cells.flatMap(({ source }) => source.split('\n').map((line) => line.trim()));
  const known = new Set(['', ...others.flatMap(linesOf)]);
  return linesOf(notebook).some((line) => !known.has(line));
}
