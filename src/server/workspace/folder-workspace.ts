import { existsSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { messageOf, notebookNotFound, SaysoError } from '../../core/errors.ts';
import { notebookAccess } from '../../core/notebook/access.ts';
import type { Cell } from '../../core/notebook/cell.ts';
import { isNotebookName, isWithin } from '../../core/paths.ts';
import { isRememberedHidden } from '../../core/record/levels.ts';
import { copyRecord } from '../../core/record/notebook-record.ts';
import { Signal } from '../../core/signal.ts';
import { counted } from '../../core/text.ts';
import { type Listing, type ListOptions, listVisible, type Removal, type Workspace } from '../../core/workspace.ts';
import type { Kernels } from '../../kernels/index.ts';
import type { SharedValues } from '../settings/stored-values.ts';
import { stampOf } from './disk.ts';
import { FileOperations } from './file-operations.ts';
import { type FolderNotebook, isInUse, loadNotebook } from './folder-notebook.ts';
import { HiddenFiles } from './hidden.ts';
import { findMoves, NotebookIdentity } from './identity.ts';
import { SpareKernels } from './idle-kernel.ts';
import { journalledPaths } from './journal.ts';
import { walk } from './listing.ts';
import { makeDirectoryFor } from './new-files.ts';
import { Folder, type LocatedPath } from './paths.ts';
import { FolderRecords } from './record-store.ts';
import { Rescue } from './rescue.ts';
import { Trash } from './trash.ts';

/** The folder that Sayso serves, and each notebook in it from its loading until the person deletes it. */
export class FolderWorkspace implements Workspace {
  readonly opened = new Signal<FolderNotebook>();
  readonly removed = new Signal<Removal>();
  /** Sentences for the person. */
  readonly notices = new Signal<string>();
  readonly name: string;
  readonly root: string;
  readonly folder: Folder;
  readonly kernels: Kernels;
  readonly values: SharedValues | undefined;
  readonly spareKernels = new SpareKernels();
  readonly records: FolderRecords;
  readonly trash: Trash;
  readonly files: FileOperations;
  readonly #hidden = new HiddenFiles(this);
  readonly #rescue = new Rescue(this);
  readonly #open = new Set<FolderNotebook>();
  readonly #loading = new Map<string, Promise<FolderNotebook>>();
  /** Those that were in use at the last `releaseUnused`, or have been asked for since. */
  readonly #used = new WeakSet<FolderNotebook>();
  /** The notebooks that were let go of. Their files are still followed, since sessions and undo know them. */
  readonly #released = new Set<NotebookIdentity>();
  readonly #attending = new Set<Promise<void>>();
  #closing = false;

  /** `root` is a real path. */
  constructor(root: string, kernels: Kernels, values?: SharedValues) {
    this.name = basename(root);
    this.root = root;
    this.folder = new Folder(root);
    this.kernels = kernels;
    this.values = values;
    this.records = new FolderRecords(this.folder);
    this.trash = new Trash(this.folder.home);
    this.files = new FileOperations(this);
  }

  get allOpen(): FolderNotebook[] {
    return [...this.#open];
  }

  /** By its one true path. */
  findOpen(path: string): FolderNotebook | undefined {
    return this.allOpen.find((notebook) => notebook.path === path);
  }

  /** Those at this path or, for a directory, anywhere in it. */
  openWithin({ path }: LocatedPath): FolderNotebook[] {
    return this.allOpen.filter((notebook) => isWithin(notebook.path, path));
  }

  async open(path: string): Promise<FolderNotebook> {
    const notebook = await this.openForPerson(path);
    if (notebook.file.missing) throw notebookNotFound(notebook.path);
    return notebook;
  }

  /** The notebook with any change on disk merged in. It may be one that has stayed open after its file went. */
  async openForPerson(path: string): Promise<FolderNotebook> {
    const place = this.folder.locate(path);
    const notebook = this.findOpen(place.path);
    if (notebook) this.#used.add(notebook);
    if (notebook?.file.behind) {
      await notebook.file.catchUp();
      await Promise.all(this.#attending);
    }
    return this.findOpen(place.path) ?? this.#loading.get(place.path) ?? this.#load(place);
  }

  /** Unlike any other save, this writes a missing file again. */
  async saveForPerson(notebook: FolderNotebook): Promise<void> {
    const { file, identity } = notebook;
    if (file.missing) await file.catchUp();
    if (!file.missing) return notebook.save();
    makeDirectoryFor(identity.place);
    await file.saveAs(this.folder.locate(notebook.path));
    this.placeKernel(notebook);
  }

  /** Saves the notebook in a new file beside its own, and goes on there. */
  async continueInCopy(notebook: FolderNotebook): Promise<void> {
    const { path, identity } = notebook;
    makeDirectoryFor(identity.place);
    await this.#rescue.saveBeside(notebook, '-copy');
    this.placeKernel(notebook);
    this.#announce({ path, to: notebook.path }, notebook);
  }

  isKnownHidden(path: string): boolean {
    return isRememberedHidden(this.records, this.folder.locate(path).path);
  }

  async list(directory: string, { recursive, limit }: ListOptions): Promise<Listing> {
    const entries = walk(this.folder, this.folder.locate(directory), { recursive });
    return listVisible(entries, limit, ({ path }) => this.#hidden.has(this.folder.locate(path)));
  }

  async checkNew(path: string, kernelName?: string): Promise<string> {
    return (await this.files.planNotebook(path, kernelName)).place.path;
  }

  async create(path: string, kernelName?: string, cells: readonly Cell[] = []): Promise<FolderNotebook> {
    return this.open(await this.files.writeNotebook(path, kernelName, cells));
  }

  /** The file that was at `path`, open or not, is now at `to`. */
  noteMoved(path: string, to: LocatedPath): void {
    const notebook = this.findOpen(path);
    const released = this.#takeReleased(path);
    this.#takeReleased(to.path);
    if (notebook) {
      notebook.file.moveTo(to);
      this.placeKernel(notebook);
    } else if (released && !this.findOpen(to.path)) {
      released.place = to;
      if (released.look()) this.#released.add(released);
    }
    this.#announce({ path, to: to.path }, notebook);
  }

  /** The person has deleted the notebook at `path`, open or not. */
  async noteDeleted(path: string): Promise<void> {
    const notebook = this.findOpen(path);
    if (!notebook) return this.noteFileGone(path);
    this.#open.delete(notebook);
    notebook.file.stop();
    this.#announce({ path }, notebook);
    notebook.tries.close();
    notebook.runner.dispose();
    await Promise.all([this.#rescue.afterDeletion(notebook), notebook.kernel.shutdown()]);
  }

  /** What agents asked for was meant for the file that has gone. If it is open, the person keeps it, with the notice. */
  noteFileGone(path: string, notice?: string): void {
    const notebook = this.findOpen(path);
    this.#takeReleased(path);
    this.#announce({ path, staysOpen: notebook !== undefined }, notebook);
    if (notice && notebook && isInUse(notebook) && !this.#closing) this.notices.emit(notice);
  }

  /** Has its kernel work in the folder that is now at the notebook's place, and not in an earlier one. */
  placeKernel({ kernel, identity, runner, tries }: FolderNotebook): void {
    kernel.moveTo(dirname(identity.place.absolute), this.trash.directory);
    tries.seconds.letGo();
    // Its cells' paths lead to other files now.
    void runner.checkDisk();
  }

  /** Brings back what the last Sayso had not saved when it ended, and clears away what it had not finished. */
  async recover(): Promise<void> {
    const clearing = this.files.parts.removeLeft();
    for (const path of journalledPaths(this.folder.home)) {
      try {
        if (this.#closing) break;
        if (existsSync(this.folder.locate(path).absolute)) await this.openForPerson(path);
        else await this.#rescue.salvage(path);
      } catch (error) {
        this.tell(`${path} has unsaved changes, which come back once it opens. ${messageOf(error)}`);
      }
    }
    await clearing;
  }

  /** Lets go of each notebook that nothing has used since before the last call, unless its path is `wanted`. */
  async releaseUnused(wanted: readonly string[]): Promise<void> {
    for (const notebook of this.allOpen) {
      if (wanted.includes(notebook.path) || isInUse(notebook)) this.#used.add(notebook);
      else if (!this.#used.delete(notebook)) this.#release(notebook);
    }
    const gone = [...this.#released].filter((identity) => !identity.look());
    if (gone.length > 0) await this.#trace(gone);
  }

  /** Saves every notebook. What can't go into its own file goes into a copy. */
  async close(): Promise<void> {
    this.#closing = true;
    // A failure to load has its own caller, and one to save is met again below.
    await Promise.allSettled(this.#loading.values());
    const storing = Promise.all(this.allOpen.map(({ runner }) => runner.finishStoring()));
    for (const { tries, runner } of this.#open) {
      tries.close();
      runner.dispose();
    }
    await Promise.allSettled(this.allOpen.map((notebook) => notebook.save()));
    // A save can find that its file was moved or deleted.
    await Promise.all(this.#attending);
    for (const notebook of this.#open) {
      if (notebook.dirty) await notebook.save().catch(() => this.#rescue.beforeQuitting(notebook));
      notebook.file.stop();
    }
    this.#open.clear();
    await storing;
  }

  /** Also in the terminal, since there may be no page to tell. */
  tell(notice: string): void {
    console.error(notice);
    this.notices.emit(notice);
  }

  #load(place: LocatedPath): Promise<FolderNotebook> {
    const { path, absolute } = place;
    if (!isNotebookName(path)) {
      if (!existsSync(absolute)) throw notebookNotFound(path);
      const message = `${path || '.'} is not a notebook: its name doesn't end in .ipynb.`;
      throw new SaysoError('NOTEBOOK_NOT_FOUND', message, { path });
    }
    const released = this.#takeReleased(path);
    const loading = loadNotebook(released ?? new NotebookIdentity(place), this)
      .catch((error) => {
        if (released) this.#released.add(released);
        throw error;
      })
      .then(({ notebook, keptBoth }) => {
        if (keptBoth > 0) this.tell(keptBothNotice(path, keptBoth));
        this.#follow(notebook);
        this.#open.add(notebook);
        this.#used.add(notebook);
        this.opened.emit(notebook);
        return notebook;
      })
      .finally(() => this.#loading.delete(path));
    this.#loading.set(path, loading);
    return loading;
  }

  #follow(notebook: FolderNotebook): void {
    const { file, identity } = notebook;
    const attend = (work: Promise<void>): void => {
      const done = work.catch((error) => this.tell(messageOf(error))).finally(() => this.#attending.delete(done));
      this.#attending.add(done);
    };
    file.returned.on(() => this.placeKernel(notebook));
    file.merged.on(({ keptBoth, overwritten }) => {
      if (keptBoth > 0) this.notices.emit(keptBothNotice(notebook.path, keptBoth));
      if (overwritten) attend(this.#rescue.afterOverwrite(notebook.path, overwritten));
    });
    file.vanished.on(() => attend(this.#trace([identity])));
  }

  /** Finds out whether files that have left their paths were moved within the folder, or deleted. */
  async #trace(gone: readonly NotebookIdentity[]): Promise<void> {
    const movedTo = await findMoves(this.folder);
    for (const identity of gone) {
      const { path, place } = identity;
      const file = this.allOpen.find((notebook) => notebook.identity === identity)?.file;
      // The person may have deleted its directory in the meantime.
      if (!file && !this.#released.has(identity)) continue;
      const to = movedTo(identity);
      const isFree = to && !this.findOpen(to.path) && !this.#loading.has(to.path);
      if (stampOf(place.absolute) !== null) file?.moveTo(place);
      else if (to && (isFree || !file)) {
        if (!file && isFree && !this.#takeReleased(to.path)) copyRecord(this.records, path, to.path);
        this.noteMoved(path, to);
      } else {
        file?.goOnWithout();
        this.noteFileGone(path, `${path} is no longer on disk. It stays open, with its kernel.`);
      }
    }
  }

  #announce(removal: Omit<Removal, 'hidden'>, open: FolderNotebook | undefined): void {
    const level = open && notebookAccess(open.document.metadata);
    this.removed.emit({
      ...removal,
      hidden: level ? level === 'none' : isRememberedHidden(this.records, removal.path),
    });
  }

  #release(notebook: FolderNotebook): void {
    const { identity, runner, file, tries } = notebook;
    this.#open.delete(notebook);
    file.release();
    tries.close();
    runner.dispose();
    if (!file.missing) this.#released.add(identity);
  }

  #takeReleased(path: string): NotebookIdentity | undefined {
    const identity = [...this.#released].find((each) => each.path === path);
    if (identity) this.#released.delete(identity);
    return identity;
  }
}

function keptBothNotice(path: string, count: number): string {
  const what = `${path} changed on disk, and ${counted(count, 'cell')} had unsaved text.`;
  return `${what} Both versions are kept: the one from disk is in a new cell below.`;
}
