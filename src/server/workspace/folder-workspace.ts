import { lstatSync, renameSync } from 'node:fs';
import { basename, dirname, join, posix } from 'node:path';
import { notebookNotFound, SaysoError } from '../../core/errors.ts';
import type { JsonObject } from '../../core/json.ts';
import { notebookAccess } from '../../core/notebook/access.ts';
import type { Cell } from '../../core/notebook/cell.ts';
import { encodeNewNotebook } from '../../core/notebook/ipynb/codec.ts';
import { invalidPath, isNotebookName, withExtension } from '../../core/paths.ts';
import { Signal } from '../../core/signal.ts';
import type { Listing, ListOptions, Workspace, WorkspaceEntry } from '../../core/workspace.ts';
import type { Kernels } from '../../kernels/index.ts';
import { isWithin } from '../../system/real-path.ts';
import { entryExists } from './disk.ts';
import type { FolderNotebook } from './folder-notebook.ts';
import { HiddenFiles, isRememberedHidden } from './hidden.ts';
import { type Found, findNotebooks, walk } from './listing.ts';
import { freePlace, freePlaceLike, makeDirectoryFor, refusal, writeNewFile } from './new-files.ts';
import { OpenNotebooks } from './open-notebooks.ts';
import { PartFiles } from './part-files.ts';
import { Folder, type Place } from './paths.ts';
import { copyProtection, protectionAt, setProtectionAside } from './protections.ts';
import { copyRecords } from './records.ts';
import { copyTree, Trash } from './trash.ts';

/** `rest` is what follows the place's own path. */
function inside({ path, absolute }: Place, rest: string): Place {
  return { path: path + rest, absolute: join(absolute, rest) };
}

/** The folder on disk that Sayso serves, and the notebooks that are open in it. */
export class FolderWorkspace implements Workspace {
  readonly name: string;
  readonly root: string;
  readonly folder: Folder;
  readonly trash: Trash;
  readonly parts: PartFiles;
  /** Any file or directory that `rename` has moved. */
  readonly moved = new Signal<{ readonly path: string; readonly to: string }>();
  /** Also fires after a rename, with a new object that has the same document, kernel and runner. */
  readonly opened: OpenNotebooks['opened'];
  readonly removed: OpenNotebooks['removed'];
  readonly released: OpenNotebooks['released'];
  /** Sentences for the person. */
  readonly notices: OpenNotebooks['notices'];
  readonly #kernels: Kernels;
  readonly #notebooks: OpenNotebooks;
  readonly #hidden: HiddenFiles;

  /** `root` is a real path. */
  constructor(root: string, kernels: Kernels) {
    this.name = basename(root);
    this.root = root;
    this.folder = new Folder(root);
    this.#kernels = kernels;
    this.trash = new Trash(this.folder.home);
    this.parts = new PartFiles(this.folder);
    this.#notebooks = new OpenNotebooks(this.folder, kernels, this.trash);
    this.#hidden = new HiddenFiles(this.folder.home, (path) => this.findOpen(path) !== undefined);
    this.opened = this.#notebooks.opened;
    this.removed = this.#notebooks.removed;
    this.released = this.#notebooks.released;
    this.notices = this.#notebooks.notices;
  }

  get allOpen(): readonly FolderNotebook[] {
    return this.#notebooks.all;
  }

  async open(path: string): Promise<FolderNotebook> {
    const notebook = await this.openForPerson(path);
    if (notebook.file.missing) throw notebookNotFound(notebook.path);
    return notebook;
  }

  /** Also gives a notebook that has stayed open after its file went. */
  async openForPerson(path: string): Promise<FolderNotebook> {
    return this.#notebooks.open(this.folder.locate(path));
  }

  /** Unlike any other save, this writes a missing file again. */
  async saveForPerson(notebook: FolderNotebook): Promise<void> {
    const { file } = notebook;
    if (file.missing) await file.catchUp();
    if (!file.missing) return notebook.save();
    makeDirectoryFor(file.place);
    await file.saveAs(this.folder.locate(notebook.path));
    this.#notebooks.placeKernel(notebook);
  }

  /** By its one true path. */
  findOpen(path: string): FolderNotebook | undefined {
    return this.#notebooks.find(path);
  }

  isKnownHidden(path: string): boolean {
    return isRememberedHidden(this.folder.locate(path).absolute);
  }

  async list(directory: string, { recursive, limit }: ListOptions): Promise<Listing> {
    const entries: WorkspaceEntry[] = [];
    for await (const found of walk(this.folder, this.folder.locate(directory), { recursive })) {
      if (await this.#isHidden(found)) continue;
      if (entries.length >= limit) return { entries, truncated: true };
      entries.push(found.entry);
    }
    return { entries, truncated: false };
  }

  async checkNew(path: string, kernelName?: string): Promise<string> {
    return (await this.#planNew(path, kernelName)).place.path;
  }

  async create(path: string, kernelName?: string, cells: readonly Cell[] = []): Promise<FolderNotebook> {
    const { place, metadata } = await this.#planNew(path, kernelName);
    await this.#notebooks.makeRoomAt(place);
    makeDirectoryFor(place);
    await writeNewFile(place, encodeNewNotebook({ cells, metadata }));
    setProtectionAside(place.absolute);
    return this.open(place.path);
  }

  /** Renames or moves a file or a directory, and returns its new path. Open notebooks keep their kernels. */
  async rename(path: string, to: string): Promise<string> {
    const from = this.#existing(path);
    const isDirectory = lstatSync(from.absolute).isDirectory();
    const wanted = isNotebookName(from.path) && !isDirectory ? withExtension(to) : to;
    if (this.folder.locateEntry(wanted).path === from.path) return from.path;
    const moving = await this.#notebooksIn(from);
    await this.#notebooks.makeRoomAt(this.#renameTarget(from, wanted));
    return this.#withFilesAtRest(from, (notebooks) => {
      const target = this.#renameTarget(from, wanted);
      const renamed = (old: string): string => target.path + old.slice(from.path.length);
      this.#copyRecords(moving, from, target);
      makeDirectoryFor(target);
      try {
        renameSync(from.absolute, target.absolute);
      } catch (error) {
        throw refusal(from.path, `moved to ${target.path}`, error);
      }
      for (const rest of this.#closed(moving, from)) this.#notebooks.noteGone(inside(from, rest), inside(target, rest));
      for (const notebook of notebooks) this.#notebooks.move(notebook, this.folder.locate(renamed(notebook.path)));
      this.moved.emit({ path: from.path, to: target.path });
      return target.path;
    });
  }

  /** Copies a file or a directory into `directory` under the first free name, and returns the copy's path. */
  async copy(path: string, directory: string): Promise<string> {
    const from = this.#existing(path);
    await this.saveWithin(from);
    const notebooks = await this.#notebooksIn(from);
    const wanted = posix.join(directory, basename(from.path));
    const target = freePlaceLike(this.folder, wanted, '-Copy');
    if (isWithin(from.absolute, target.absolute)) throw invalidPath(directory, `is inside ${from.path}`);
    makeDirectoryFor(target);
    const copying = this.parts.use(target, async (part) => {
      await copyTree(from.absolute, part);
      // Something may have taken the name in the meantime.
      const free = freePlaceLike(this.folder, wanted, '-Copy');
      this.#copyRecords(notebooks, from, free);
      renameSync(part, free.absolute);
      return free.path;
    });
    return copying.catch((error) => {
      throw refusal(from.path, 'copied', error);
    });
  }

  /** Puts the file `part` in the place of one, which goes to the trash. An open notebook follows, and keeps its kernel. */
  async replace(path: string, part: string): Promise<void> {
    const place = this.#existing(path);
    if (lstatSync(place.absolute).isDirectory()) throw invalidPath(path, 'is a folder, which a file does not replace');
    await this.#saveBeforeTrashing(place);
    const going = await this.#notebooksIn(place);
    await this.#withFilesAtRest(place, async (notebooks) => {
      this.#copyRecords(going, place, this.#inTrash(await this.trash.take(place)));
      renameSync(part, place.absolute);
      for (const rest of this.#closed(going, place)) this.#notebooks.noteGone(inside(place, rest));
      const notice = `${place.path} was replaced, and the earlier file is in the trash. The kernel goes on.`;
      for (const notebook of notebooks) this.#notebooks.noteFileGone(notebook, notice);
    });
    await this.findOpen(place.path)?.file.catchUp();
  }

  /** Moves a file or a directory to the trash in Sayso's own folder, and returns its id there. */
  async delete(path: string): Promise<string> {
    const place = this.#existing(path);
    await this.#saveBeforeTrashing(place);
    const going = await this.#notebooksIn(place);
    return this.#withFilesAtRest(place, async (notebooks) => {
      const trashId = await this.trash.take(place).catch((error) => {
        throw refusal(place.path, 'deleted', error);
      });
      for (const rest of this.#closed(going, place)) this.#notebooks.noteGone(inside(place, rest));
      await Promise.all(notebooks.map((notebook) => this.#notebooks.remove(notebook)));
      this.#copyRecords(going, place, this.#inTrash(trashId));
      // A cell may have changed to a directory that has just gone.
      for (const notebook of this.allOpen) this.#notebooks.placeKernel(notebook);
      return trashId;
    });
  }

  /** Brings back what the last Sayso had not saved when it ended, and clears away what it had not finished. */
  async recover(): Promise<void> {
    await Promise.all([this.parts.removeLeft(), this.#notebooks.recover()]);
  }

  /** Call it now and then, with the paths of the notebooks that must stay open although they may look unused. */
  releaseUnused(wanted: readonly string[]): Promise<void> {
    return this.#notebooks.releaseUnused(wanted);
  }

  /** Saves the notebook in a new file beside its own, and goes on there. */
  continueInCopy(notebook: FolderNotebook): Promise<void> {
    return this.#notebooks.continueInCopy(notebook);
  }

  /** Puts it back where it was, or beside what has taken its place, and returns its path. */
  async restore(trashId: string): Promise<string> {
    const trashed = this.trash.get(trashId);
    const target = freePlaceLike(this.folder, trashed.path, '-restored');
    makeDirectoryFor(target);
    await this.trash.giveBack(trashed, target).catch((error) => {
      throw refusal(trashed.path, 'restored', error);
    });
    const kept = this.#inTrash(trashId);
    // Work that Sayso itself put in the trash has no records of its own.
    if (!protectionAt(kept.absolute)) copyProtection(join(this.root, trashed.path), kept.absolute);
    this.#copyRecords(await this.#notebooksIn(target), kept, target);
    return target.path;
  }

  /** Saves the open notebooks at this place or in it. */
  async saveWithin(place: Place): Promise<void> {
    await Promise.all(this.#notebooks.within(place).map((notebook) => notebook.file.missing || notebook.save()));
  }

  /** Saves every notebook. What can't go into its own file goes into a copy. */
  close(): Promise<void> {
    return this.#notebooks.close();
  }

  /** What can't be saved is still unsaved afterwards, and is kept as such. */
  async #saveBeforeTrashing(place: Place): Promise<void> {
    await Promise.allSettled(this.#notebooks.within(place).map((notebook) => notebook.save()));
  }

  async #withFilesAtRest<T>(place: Place, work: (notebooks: FolderNotebook[]) => T | Promise<T>): Promise<T> {
    const resumes = await Promise.all(this.#notebooks.within(place).map(({ file }) => file.pause()));
    try {
      return await work(this.#notebooks.within(place));
    } finally {
      for (const resume of resumes) resume();
    }
  }

  /** Each as what follows the place's own path, which for a notebook itself is nothing. */
  async #notebooksIn({ path, absolute }: Place): Promise<string[]> {
    if (!lstatSync(absolute).isDirectory()) return isNotebookName(path) ? [''] : [];
    return (await findNotebooks(this.folder, path)).map(({ entry }) => entry.path.slice(path.length));
  }

  #closed(notebooks: readonly string[], place: Place): string[] {
    return notebooks.filter((rest) => !this.findOpen(place.path + rest));
  }

  /** Among them is the note of an agent's code that no one has allowed, which must hold for a copy too. */
  #copyRecords(notebooks: readonly string[], from: Place, to: Place): void {
    for (const rest of notebooks) copyRecords(this.folder.home, inside(from, rest), inside(to, rest));
  }

  /** Where records wait for a restore. No file in the folder has such a path, so a new notebook can't disturb them. */
  #inTrash(trashId: string): Place {
    return { path: `/trash/${trashId}`, absolute: join(this.folder.home, 'trash', trashId) };
  }

  #existing(path: string): Place {
    const place = this.folder.locateEntry(path);
    if (entryExists(place.absolute)) return place;
    throw new SaysoError('NOTEBOOK_NOT_FOUND', `There is nothing at ${place.path}.`, { path });
  }

  #renameTarget(from: Place, to: string): Place {
    // Where the file system ignores case, a change of case leads to the file itself.
    const itself = from.path.toLowerCase() === to.toLowerCase() && this.folder.locate(to).path === from.path;
    if (itself) return this.folder.locateEntry(to);
    const target = freePlace(this.folder, to);
    if (isWithin(from.absolute, target.absolute)) throw invalidPath(to, `is inside ${from.path}`);
    return target;
  }

  async #planNew(path: string, kernelName: string | undefined): Promise<{ place: Place; metadata: JsonObject }> {
    const place = freePlace(this.folder, withExtension(path));
    return { place, metadata: await this.#kernels.metadataForNew(dirname(place.absolute), kernelName) };
  }

  async #isHidden({ entry, target }: Found): Promise<boolean> {
    if (entry.type !== 'notebook') return false;
    const open = this.findOpen(target.path);
    return open ? notebookAccess(open.document.metadata) === 'none' : this.#hidden.has(target);
  }
}
