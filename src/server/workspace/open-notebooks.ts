import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { messageOf, notebookNotFound, SaysoError } from '../../core/errors.ts';
import { isNotebookName } from '../../core/paths.ts';
import { Signal } from '../../core/signal.ts';
import { counted } from '../../core/text.ts';
import type { Removal } from '../../core/workspace.ts';
import type { Kernels } from '../../kernels/index.ts';
import { goOnWith } from '../../system/errors.ts';
import { type Stamp, stampOf } from './disk.ts';
import { type FolderNotebook, isInUse, loadNotebook, type NotebookParts, notebookAt } from './folder-notebook.ts';
import { SpareKernels } from './idle-kernel.ts';
import { journalledPaths } from './journal.ts';
import { findNotebooks, withStamp } from './listing.ts';
import { makeDirectoryFor } from './new-files.ts';
import type { Folder, Place } from './paths.ts';
import { ReleasedNotebooks } from './released.ts';
import { Rescue } from './rescue.ts';
import type { Trash } from './trash.ts';

/** The notebooks that are open, by path, from their loading until nothing needs them or the person deletes them. */
export class OpenNotebooks {
  readonly opened = new Signal<FolderNotebook>();
  readonly removed = new Signal<Removal>();
  readonly released = new Signal<FolderNotebook>();
  readonly notices = new Signal<string>();
  readonly #folder: Folder;
  readonly #kernels: Kernels;
  readonly #trash: Trash;
  readonly #rescue: Rescue;
  readonly #spares = new SpareKernels();
  readonly #released: ReleasedNotebooks;
  readonly #open = new Map<string, FolderNotebook>();
  readonly #loading = new Map<string, Promise<FolderNotebook>>();
  readonly #tracing = new Set<Promise<void>>();
  /** The paths of those that were in use at the last `releaseUnused`, or have been asked for since. */
  readonly #used = new Set<string>();
  #closing = false;

  constructor(folder: Folder, kernels: Kernels, trash: Trash) {
    this.#folder = folder;
    this.#kernels = kernels;
    this.#trash = trash;
    this.#rescue = new Rescue(
      folder,
      trash,
      (notice) => this.#tell(notice),
      (path) => this.#open.has(path),
    );
    this.#released = new ReleasedNotebooks(folder, (removal) => this.removed.emit(removal));
  }

  get all(): FolderNotebook[] {
    return [...this.#open.values()];
  }

  find(path: string): FolderNotebook | undefined {
    return this.#open.get(path);
  }

  /** Those at this place or, for a directory, anywhere in it. */
  within({ path }: Place): FolderNotebook[] {
    return this.all.filter((notebook) => `${notebook.path}/`.startsWith(`${path}/`));
  }

  /** The notebook as it is now, with any change on disk merged in. Its file may be missing. */
  async open(place: Place): Promise<FolderNotebook> {
    const file = this.#open.get(place.path)?.file;
    if (file) this.#used.add(place.path);
    if (file?.behind) {
      await file.catchUp();
      await Promise.all(this.#tracing);
    }
    return this.#open.get(place.path) ?? this.#loading.get(place.path) ?? this.#load(place);
  }

  /** For a notebook whose file has been moved to `to`. */
  move(notebook: FolderNotebook, to: Place): void {
    this.#open.delete(notebook.path);
    notebook.file.moveTo(to);
    this.placeKernel(notebook);
    this.#add(to.path, notebook);
    this.removed.emit({ path: notebook.path, to: to.path });
  }

  /** Has its kernel work in the folder that is now at the notebook's place, and not in an earlier one. */
  placeKernel({ kernel, file }: NotebookParts): void {
    kernel.moveTo(dirname(file.place.absolute), this.#trash.directory);
  }

  /** What agents asked for was meant for the file that has gone. The person keeps the notebook, and gets the notice. */
  noteFileGone(notebook: FolderNotebook, notice: string): void {
    this.removed.emit({ path: notebook.path, staysOpen: true });
    this.opened.emit(notebook);
    if (isInUse(notebook) && !this.#closing) this.notices.emit(notice);
  }

  /** For a place where Sayso is about to put other notebooks: closes those that are open there with no file. */
  async makeRoomAt(place: Place): Promise<void> {
    for (const notebook of this.within(place).filter(({ file }) => file.missing)) {
      this.#tell(`${notebook.path} had no file, and has been closed, since another takes its name.`);
      await this.remove(notebook);
    }
  }

  /** For a notebook that the person has deleted. */
  async remove(notebook: FolderNotebook): Promise<void> {
    this.#open.delete(notebook.path);
    notebook.file.stop();
    this.removed.emit({ path: notebook.path });
    notebook.runner.dispose();
    await Promise.all([this.#rescue.afterDeletion(notebook), notebook.kernel.shutdown()]);
  }

  /** For a notebook that is not open, and that the person has moved or deleted. */
  noteGone(from: Place, to?: Place): void {
    this.#released.noteGone(from, to);
  }

  /** Lets go of each notebook that nothing has used since before the last call. */
  async releaseUnused(wanted: readonly string[]): Promise<void> {
    for (const notebook of this.all) {
      if (wanted.includes(notebook.path) || isInUse(notebook)) this.#used.add(notebook.path);
      else if (!this.#used.delete(notebook.path)) this.#release(notebook);
    }
    await this.#released.trace((path) => this.#open.has(path));
  }

  async recover(): Promise<void> {
    for (const path of journalledPaths(this.#folder.home)) {
      try {
        const place = this.#folder.locate(path);
        if (this.#closing) return;
        if (existsSync(place.absolute)) await this.open(place);
        else await this.#rescue.salvage(path);
      } catch (error) {
        this.#tell(`${path} has unsaved changes, which come back once it opens. ${messageOf(error)}`);
      }
    }
  }

  async continueInCopy(notebook: FolderNotebook): Promise<void> {
    makeDirectoryFor(notebook.file.place);
    this.move(notebook, await this.#rescue.saveBeside(notebook, '-copy'));
  }

  async close(): Promise<void> {
    this.#closing = true;
    // A failure to load has its own caller, and one to save is met again below.
    await Promise.allSettled(this.#loading.values());
    for (const { runner } of this.#open.values()) runner.dispose();
    await Promise.allSettled(this.all.map((notebook) => notebook.save()));
    // A save can find that its file was moved or deleted.
    await Promise.all(this.#tracing);
    for (const notebook of this.#open.values()) {
      if (notebook.dirty) await notebook.save().catch(() => this.#rescue.beforeQuitting(notebook));
      notebook.file.stop();
    }
    this.#open.clear();
  }

  #load(place: Place): Promise<FolderNotebook> {
    const { path, absolute } = place;
    if (!isNotebookName(path)) {
      if (!existsSync(absolute)) throw notebookNotFound(path);
      const message = `${path || '.'} is not a notebook: its name doesn't end in .ipynb.`;
      throw new SaysoError('NOTEBOOK_NOT_FOUND', message, { path });
    }
    const loading = loadNotebook(place, this.#folder, this.#kernels, this.#trash, this.#spares)
      .then(({ parts, keptBoth }) => {
        if (keptBoth > 0) this.#tell(keptBothNotice(path, keptBoth));
        this.#follow(parts);
        return this.#add(path, parts);
      })
      .finally(() => this.#loading.delete(path));
    this.#loading.set(path, loading);
    return loading;
  }

  #add(path: string, parts: NotebookParts): FolderNotebook {
    const notebook = notebookAt(path, parts);
    this.#open.set(path, notebook);
    this.#used.add(path);
    this.#released.delete(path);
    this.opened.emit(notebook);
    return notebook;
  }

  #release(notebook: FolderNotebook): void {
    const { path, runner, file } = notebook;
    this.#open.delete(path);
    file.release();
    runner.dispose();
    if (!file.missing) this.#released.add(file.place);
    this.released.emit(notebook);
  }

  #follow(parts: NotebookParts): void {
    const { file } = parts;
    file.returned.on(() => this.placeKernel(parts));
    const current = () => this.all.find((notebook) => notebook.file === file);
    file.keptBoth.on((count) => this.notices.emit(keptBothNotice(current()?.path, count)));
    const attend = (work: Promise<void>): void => {
      const tracing = work.catch((error) => this.#tell(messageOf(error))).finally(() => this.#tracing.delete(tracing));
      this.#tracing.add(tracing);
    };
    file.overwritten.on((pieces) => attend(this.#rescue.afterOverwrite(file.place.path, pieces)));
    file.vanished.on((stamp) => {
      const notebook = current();
      if (notebook) attend(this.#trace(notebook, stamp));
    });
  }

  /** Finds out whether a file that left its path was moved within the folder, or deleted. */
  async #trace(notebook: FolderNotebook, stamp: Stamp): Promise<void> {
    const all = await findNotebooks(this.#folder).catch(goOnWith([], `look for ${notebook.path}`));
    const { file } = notebook;
    if (stampOf(file.place.absolute) !== null) return file.moveTo(file.place);
    const place = withStamp(all, stamp);
    if (place && !this.#open.has(place.path) && !this.#loading.has(place.path)) return this.move(notebook, place);

    // The person may have deleted its directory in the meantime.
    if (this.#open.get(notebook.path) !== notebook) return;
    file.goOnWithout();
    this.noteFileGone(notebook, `${notebook.path} is no longer on disk. It stays open, with its kernel.`);
  }

  /** Also in the terminal, since there may be no page to tell. */
  #tell(notice: string): void {
    console.error(notice);
    this.notices.emit(notice);
  }
}

function keptBothNotice(path: string | undefined, count: number): string {
  const what = `${path} changed on disk, and ${counted(count, 'cell')} had unsaved text.`;
  return `${what} Both versions are kept: the one from disk is in a new cell below.`;
}
