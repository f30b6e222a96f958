import { lstatSync, renameSync } from 'node:fs';
import { basename, dirname, join, posix } from 'node:path';
import { SaysoError } from '../../core/errors.ts';
import type { JsonObject } from '../../core/json.ts';
import type { Cell } from '../../core/notebook/cell.ts';
import { encodeNewNotebook } from '../../core/notebook/ipynb/codec.ts';
import { invalidPath, isNotebookName, withExtension } from '../../core/paths.ts';
import { copyRecord, forgetRecord, NotebookRecord } from '../../core/record/notebook-record.ts';
import { Signal } from '../../core/signal.ts';
import { folderHolds } from '../../system/real-path.ts';
import { entryExists } from './disk.ts';
import type { FolderWorkspace } from './folder-workspace.ts';
import { findNotebooks } from './listing.ts';
import { freePlace, freePlaceLike, makeDirectoryFor, refusal, writeNewFile } from './new-files.ts';
import { PartFiles } from './part-files.ts';
import type { Folder, LocatedPath } from './paths.ts';
import { pathInTrash } from './record-store.ts';
import { copyTree } from './trash.ts';

/** Makes, moves, copies and deletes files and directories, and takes along all that belongs to their notebooks. */
export class FileOperations {
  /** Any file or directory that `rename` has moved. */
  readonly moved = new Signal<{ readonly path: string; readonly to: string }>();
  readonly parts: PartFiles;
  readonly #workspace: FolderWorkspace;
  readonly #folder: Folder;

  constructor(workspace: FolderWorkspace) {
    this.#workspace = workspace;
    this.#folder = workspace.folder;
    this.parts = new PartFiles(workspace.folder);
  }

  async planNotebook(path: string, kernelName?: string): Promise<{ place: LocatedPath; metadata: JsonObject }> {
    const place = freePlace(this.#folder, withExtension(path));
    return { place, metadata: await this.#workspace.kernels.metadataForNew(dirname(place.absolute), kernelName) };
  }

  /** Returns its path. */
  async writeNotebook(path: string, kernelName: string | undefined, cells: readonly Cell[]): Promise<string> {
    const { place, metadata } = await this.planNotebook(path, kernelName);
    await this.#makeRoomAt(place);
    makeDirectoryFor(place);
    await writeNewFile(place, encodeNewNotebook({ cells, metadata }));
    forgetRecord(this.#workspace.records, place.path);
    return place.path;
  }

  /** Renames or moves, and returns the new path. Open notebooks keep their kernels. */
  async rename(path: string, to: string): Promise<string> {
    const from = this.#existing(path);
    const isDirectory = lstatSync(from.absolute).isDirectory();
    const wanted = isNotebookName(from.path) && !isDirectory ? withExtension(to) : to;
    if (this.#folder.locateEntry(wanted).path === from.path) return from.path;
    await this.#makeRoomAt(this.#renameTarget(from, wanted));
    return this.#withFilesAtRest(from, (notebooks) => {
      const target = this.#renameTarget(from, wanted);
      this.#copyRecords(notebooks, from.path, target.path);
      makeDirectoryFor(target);
      try {
        renameSync(from.absolute, target.absolute);
      } catch (error) {
        throw refusal(from.path, `moved to ${target.path}`, error);
      }
      for (const rest of notebooks)
        this.#workspace.noteMoved(from.path + rest, {
          path: target.path + rest,
          absolute: join(target.absolute, rest),
        });
      this.moved.emit({ path: from.path, to: target.path });
      return target.path;
    });
  }

  /** Copies into `directory` under the first free name, and returns the copy's path. */
  async copy(path: string, directory: string): Promise<string> {
    const from = this.#existing(path);
    await this.saveWithin(from);
    const notebooks = await this.#notebooksIn(from);
    const wanted = posix.join(directory, basename(from.path));
    const target = freePlaceLike(this.#folder, wanted, '-Copy');
    if (folderHolds(from.absolute, target.absolute)) throw invalidPath(directory, `is inside ${from.path}`);
    makeDirectoryFor(target);
    const copying = this.parts.use(target, async (part) => {
      await copyTree(from.absolute, part);
      // Something may have taken the name in the meantime.
      const free = freePlaceLike(this.#folder, wanted, '-Copy');
      this.#copyRecords(notebooks, from.path, free.path);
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
    await this.#withFilesAtRest(place, async (notebooks) => {
      this.#copyRecords(notebooks, place.path, pathInTrash(await this.#workspace.trash.take(place)));
      renameSync(part, place.absolute);
      const notice = `${place.path} was replaced, and the earlier file is in the trash. The kernel goes on.`;
      if (notebooks.length > 0) this.#workspace.noteFileGone(place.path, notice);
    });
    await this.#workspace.findOpen(place.path)?.file.catchUp();
  }

  /** Moves it to the trash in Sayso's own folder, and returns its id there. */
  async delete(path: string): Promise<string> {
    const [workspace, place] = [this.#workspace, this.#existing(path)];
    await this.#saveBeforeTrashing(place);
    return this.#withFilesAtRest(place, async (notebooks) => {
      const trashId = await workspace.trash.take(place).catch((error) => {
        throw refusal(place.path, 'deleted', error);
      });
      await Promise.all(notebooks.map((rest) => workspace.noteDeleted(place.path + rest)));
      this.#copyRecords(notebooks, place.path, pathInTrash(trashId));
      // A cell may have changed to a directory that has just gone.
      for (const notebook of workspace.allOpen) workspace.placeKernel(notebook);
      return trashId;
    });
  }

  /** Puts it back where it was, or beside what has taken its place, and returns its path. */
  async restore(trashId: string): Promise<string> {
    const { trash, records } = this.#workspace;
    const trashed = trash.get(trashId);
    const target = freePlaceLike(this.#folder, trashed.path, '-restored');
    makeDirectoryFor(target);
    await trash.giveBack(trashed, target).catch((error) => {
      throw refusal(trashed.path, 'restored', error);
    });
    // Work that Sayso itself put in the trash has no record of its own.
    const kept = new NotebookRecord(records, pathInTrash(trashId));
    const levels = kept.get('protection') ?? new NotebookRecord(records, trashed.path).get('protection');
    if (levels) kept.update('protection', levels);
    kept.insistOn('protection');
    this.#copyRecords(await this.#notebooksIn(target), kept.path, target.path);
    return target.path;
  }

  /** Saves the open notebooks at this place or in it. */
  async saveWithin(place: LocatedPath): Promise<void> {
    await Promise.all(this.#workspace.openWithin(place).map(({ file }) => file.missing || file.save()));
  }

  /** What can't be saved is still unsaved afterwards, and is kept as such. */
  async #saveBeforeTrashing(place: LocatedPath): Promise<void> {
    await Promise.allSettled(this.#workspace.openWithin(place).map((notebook) => notebook.save()));
  }

  /** Closes the notebooks that are open with no file where Sayso is about to put others. */
  async #makeRoomAt(place: LocatedPath): Promise<void> {
    for (const { path } of this.#workspace.openWithin(place).filter(({ file }) => file.missing)) {
      this.#workspace.tell(`${path} had no file, and has been closed, since another takes its name.`);
      await this.#workspace.noteDeleted(path);
    }
  }

  /** `work` gets what `#notebooksIn` gives, and also the open ones that no listing shows. */
  async #withFilesAtRest<T>(place: LocatedPath, work: (notebooks: string[]) => T | Promise<T>): Promise<T> {
    const listed = await this.#notebooksIn(place);
    const resumes = await Promise.all(this.#workspace.openWithin(place).map(({ file }) => file.pause()));
    try {
      const open = this.#workspace.openWithin(place).map(({ path }) => path.slice(place.path.length));
      return await work([...new Set([...listed, ...open])]);
    } finally {
      for (const resume of resumes) resume();
    }
  }

  /** Each as what follows the place's own path, which for a notebook itself is nothing. */
  async #notebooksIn({ path, absolute }: LocatedPath): Promise<string[]> {
    if (!lstatSync(absolute).isDirectory()) return isNotebookName(path) ? [''] : [];
    return (await findNotebooks(this.#folder, path)).map((entry) => entry.path.slice(path.length));
  }

  #copyRecords(notebooks: readonly string[], from: string, to: string): void {
    for (const rest of notebooks) copyRecord(this.#workspace.records, from + rest, to + rest);
  }

  #existing(path: string): LocatedPath {
    const place = this.#folder.locateEntry(path);
    if (entryExists(place.absolute)) return place;
    throw new SaysoError('NOTEBOOK_NOT_FOUND', `There is nothing at ${place.path}.`, { path });
  }

  #renameTarget(from: LocatedPath, to: string): LocatedPath {
    // Where the file system ignores case, a change of case leads to the file itself.
    const itself = from.path.toLowerCase() === to.toLowerCase() && this.#folder.locate(to).path === from.path;
    if (itself) return this.#folder.locateEntry(to);
    const target = freePlace(this.#folder, to);
    if (folderHolds(from.absolute, target.absolute)) throw invalidPath(to, `is inside ${from.path}`);
    return target;
  }
}
