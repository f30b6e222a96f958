import { setTimeout as sleep } from 'node:timers/promises';
import { invalidNotebook, notebookNotFound, SaysoError } from '../../core/errors.ts';
import type { Author } from '../../core/notebook/authorship.ts';
import type { Notebook } from '../../core/notebook/cell.ts';
import { type Listenable, Signal, type Unsubscribe } from '../../core/signal.ts';
import { causeOf, type Stamp, stampOf } from './disk.ts';
import type { Journal } from './journal.ts';
import type { LocatedPath } from './paths.ts';
import { SaveTimer } from './save-timer.ts';
import type { Merged, SavedParts, SavedVersion } from './saved-version.ts';
import { awaitFile, watchFile } from './watch.ts';

/** The longest pause after a save that another writer beat. It is random, so that two don't go on colliding. */
const GIVE_WAY_MS = 50;

interface SyncedParts extends Pick<SavedParts, 'identity' | 'document'> {
  readonly journal: Journal;
  readonly saved: SavedVersion;
  /** Fires, among other times, when a cell has finished running. */
  readonly statusChanged: Listenable<unknown>;
  /** Called before a file in an old format is overwritten. */
  keepOriginal(): Promise<void>;
}

/** Decides when a notebook is journalled, saved and merged, one at a time, and knows what is wrong with its file. */
export class SyncedFile {
  /** `dirty`, `problem`, `missing` or `oldFormat` may have changed. */
  readonly stateChanged = new Signal();
  readonly merged = new Signal<Merged>();
  /** The file is no longer at its path. Its identity has the stamp that it had. */
  readonly vanished = new Signal();
  /** There is a file at its path again. */
  readonly returned = new Signal();
  readonly #parts: SyncedParts;
  // A failure shows in `problem`.
  readonly #timer = new SaveTimer(() => this.save().catch(() => {}));
  #unreadable: { readonly stamp: Stamp | null; readonly error: unknown } | undefined;
  #problem: string | null = null;
  #queue: Promise<unknown> = Promise.resolve();
  #unwatch: Unsubscribe | undefined;
  #missing = false;
  #released = false;

  constructor(parts: SyncedParts) {
    const { identity, document } = parts;
    this.#parts = parts;
    document.changing.on(({ author, after }) => this.#keep(author, after));
    document.changed.on(() => this.#noteChange('edit'));
    document.resultChanged.on(() => this.#noteChange('output'));
    parts.statusChanged.on(() => this.dirty && this.#keep({ kind: 'kernel' }, document.notebook));
    this.moveTo(identity.place);
  }

  get dirty(): boolean {
    return this.#parts.saved.dirty;
  }

  get problem(): string | null {
    const atRisk = this.#problem !== null && this.dirty && this.#parts.journal.failing;
    return atRisk ? `${this.#problem} Keep Sayso running: your changes are only in its memory.` : this.#problem;
  }

  /** The notebook goes on with no file, which only the person or another program brings back. */
  get missing(): boolean {
    return this.#missing;
  }

  /** 2 or 3 while the file is in that format. Nothing is written to it until `upgrade`. */
  get oldFormat(): number | null {
    return this.#parts.saved.oldFormat;
  }

  /** The file has changed since it was last read or written. */
  get behind(): boolean {
    return stampOf(this.#place.absolute) !== (this.#missing ? null : (this.#unreadable ?? this.#parts.saved).stamp);
  }

  /** Neither side has anything that the other lacks. */
  get isAtRest(): boolean {
    return !!this.#unwatch && !this.dirty && this.#problem === null && !this.#parts.journal.failing && !this.behind;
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
      await this.#parts.saved.writeCopy(place, { adopt: true });
      this.#unreadable = undefined;
      this.#missing = false;
      this.moveTo(place);
      this.#setProblem(null);
    });
  }

  /** Waits for reading and writing to end, and holds off more until the result is called. */
  pause(): Promise<() => void> {
    return new Promise((paused) => void this.#inTurn(() => new Promise<void>(paused)));
  }

  moveTo(place: LocatedPath): void {
    this.stop();
    this.#parts.identity.place = place;
    this.#unwatch = watchFile(place.absolute, () => void this.catchUp());
    this.#parts.saved.settle();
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
    if (kind === 'agent' || kind === 'restore') this.#parts.journal.insistOn(notebook);
    else if (kind === 'person' || (kind === 'kernel' && this.#unwatch)) this.#parts.journal.keep(notebook);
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
    if (stamp === this.#parts.saved.stamp && !this.#unreadable) return;
    const reading = await this.#parts.saved.readAgain().catch((error) => {
      this.#unreadable = { stamp: error.cause instanceof SaysoError ? stamp : null, error };
      throw error;
    });
    this.#unreadable = undefined;
    this.merged.emit(this.#parts.saved.merge(reading));
    this.#noteChange('edit');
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
      this.#parts.identity.stamp = this.#parts.saved.stamp;
      this.vanished.emit();
    }
    return notebookNotFound(this.#place.path);
  }

  async #write(upgrading: boolean): Promise<boolean> {
    const upgrade = upgrading && this.oldFormat !== null;
    if (upgrade) await this.#parts.keepOriginal();
    return this.#parts.saved.write(upgrade);
  }
}
