import { existsSync, lstatSync, mkdirSync, renameSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { messageOf, SaysoError } from '../../core/errors.ts';
import { notebookAccess } from '../../core/notebook/access.ts';
import type { Cell } from '../../core/notebook/cell.ts';
import { decodeNotebook } from '../../core/notebook/ipynb/codec.ts';
import { Signal } from '../../core/signal.ts';
import { counted } from '../../core/text.ts';
import type { Listing, ListOptions, Workspace, WorkspaceEntry } from '../../core/workspace.ts';
import type { Kernels } from '../../kernels/index.ts';
import { folderHome } from '../storage/home.ts';
import { type Stamp, stampOf } from './disk.ts';
import { type FolderNotebook, loadNotebook, type NotebookParts, notebookAt } from './folder-notebook.ts';
import { HiddenFiles } from './hidden.ts';
import { type Found, walk } from './listing.ts';
import { freePlace, refusal, withFreeName, writeNewFile } from './new-files.ts';
import { Folder, isNotebookName, type Place, withExtension } from './paths.ts';
import { NotebookRecords } from './records.ts';
import { type Location, notebookNotFound } from './synced-file.ts';
import { Trash } from './trash.ts';

/** The folder on disk that Sayso serves, and the notebooks that are open in it. */
export class FolderWorkspace implements Workspace {
  readonly name: string;
  readonly folder: Folder;
  /** Also fires after a rename, with a new object that has the same document, kernel and runner. */
  readonly opened = new Signal<FolderNotebook>();
  readonly removed = new Signal<{ readonly path: string; readonly to?: string }>();
  /** Sentences for the person. */
  readonly notices = new Signal<string>();
  readonly #kernels: Kernels;
  readonly #home: string;
  readonly #trash: Trash;
  readonly #hidden = new HiddenFiles();
  readonly #open = new Map<string, FolderNotebook>();
  readonly #loading = new Map<string, Promise<FolderNotebook>>();
  readonly #tracing = new Set<Promise<void>>();

  /** `root` is a real path. */
  constructor(root: string, kernels: Kernels) {
    this.name = basename(root);
    this.folder = new Folder(root);
    this.#kernels = kernels;
    this.#home = folderHome(root);
    this.#trash = new Trash(this.#home);
  }

  async open(path: string): Promise<FolderNotebook> {
    const place = this.folder.locate(path);
    return this.#open.get(place.path) ?? this.#loading.get(place.path) ?? this.#load(place);
  }

  /** By its one true path. */
  findOpen(path: string): FolderNotebook | undefined {
    return this.#open.get(path);
  }

  async list(directory: string, { recursive, limit, forAgent }: ListOptions): Promise<Listing> {
    const entries: WorkspaceEntry[] = [];
    for await (const found of walk(this.folder, this.folder.locate(directory), { recursive })) {
      if (forAgent && (await this.#isHidden(found))) continue;
      if (entries.length >= limit) return { entries, truncated: true };
      entries.push(found.entry);
    }
    return { entries, truncated: false };
  }

  /** Every notebook in `directory`, at any depth. */
  async findNotebooks(directory = ''): Promise<Found[]> {
    const all: Found[] = [];
    const options = { recursive: true, notebooksOnly: true };
    for await (const found of walk(this.folder, this.folder.locate(directory), options)) all.push(found);
    return all;
  }

  async checkNew(path: string, kernelName?: string): Promise<string> {
    return (await this.#planNew(path, kernelName)).place.path;
  }

  async create(path: string, kernelName?: string, cells: readonly Cell[] = []): Promise<FolderNotebook> {
    const { place, metadata } = await this.#planNew(path, kernelName);
    await writeNewFile(place, decodeNotebook('').encode({ cells, metadata }));
    return this.open(place.path);
  }

  /** Renames or moves a file or a directory, and returns its new path. Open notebooks keep their kernels. */
  async rename(path: string, to: string): Promise<string> {
    const from = this.#existing(path);
    const isDirectory = lstatSync(from.absolute).isDirectory();
    const wanted = isNotebookName(from.path) && !isDirectory ? withExtension(to) : to;
    if (this.folder.locateEntry(wanted).path === from.path) return from.path;
    const inside = isDirectory ? (await this.findNotebooks(from.path)).map(({ entry }) => entry.path) : [];
    return this.#withFilesAtRest(from, async (notebooks) => {
      const target = this.#renameTarget(from, wanted);
      const renamed = (old: string): string => target.path + old.slice(from.path.length);
      for (const old of new Set([from.path, ...inside, ...notebooks.map(({ path }) => path)])) {
        this.#records(old).copyTo(this.#records(renamed(old)));
      }
      try {
        mkdirSync(dirname(target.absolute), { recursive: true });
        renameSync(from.absolute, target.absolute);
      } catch (error) {
        throw refusal(from.path, `moved to ${target.path}`, error);
      }
      for (const notebook of notebooks) this.#move(notebook, this.folder.locate(renamed(notebook.path)));
      return target.path;
    });
  }

  /** Moves a file or a directory to the trash in Sayso's own folder. */
  async delete(path: string): Promise<void> {
    const place = this.#existing(path);
    await Promise.allSettled(this.#openIn(place).map((notebook) => notebook.save()));
    await this.#withFilesAtRest(place, async (notebooks) => {
      const keptAt = await this.#trash.take(place).catch((error) => {
        throw refusal(place.path, 'deleted', error);
      });
      this.notices.emit(`Deleted ${place.path}. It is kept at ${keptAt}.`);
      await Promise.all(notebooks.map((notebook) => this.#remove(notebook, { beside: false })));
    });
  }

  /** Saves every notebook. What can't go into its own file goes into a copy. */
  async close(): Promise<void> {
    await Promise.allSettled(this.#loading.values());
    const saveAll = () => Promise.allSettled([...this.#open.values()].map((notebook) => notebook.save()));
    await saveAll();
    // A save can find that its file was moved or deleted.
    await Promise.all(this.#tracing);
    for (const { runner } of this.#open.values()) runner.dispose();
    await saveAll();
    for (const notebook of this.#open.values()) {
      notebook.file.stop();
      await this.#rescue(notebook, true);
    }
    this.#open.clear();
  }

  #load(place: Place): Promise<FolderNotebook> {
    const { path, absolute } = place;
    if (!isNotebookName(path)) {
      if (!existsSync(absolute)) throw notebookNotFound(path);
      throw new SaysoError(
        'INVALID_NOTEBOOK',
        `${path || this.name} is not a notebook: its name doesn't end in .ipynb.`,
      );
    }
    const loading = loadNotebook(this.#location(place), this.#kernels, this.#trash)
      .then((parts) => {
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
    this.opened.emit(notebook);
    return notebook;
  }

  #follow({ file }: NotebookParts): void {
    const current = () => [...this.#open.values()].find((notebook) => notebook.file === file);
    file.keptBoth.on((count) => {
      const what = `${current()?.path} changed on disk, and ${counted(count, 'cell')} had unsaved text.`;
      this.notices.emit(`${what} Both versions are kept: the one from disk is in a new cell below.`);
    });
    file.vanished.on((stamp) => {
      const notebook = current();
      if (!notebook) return;
      const tracing = this.#trace(notebook, stamp)
        .catch((error) => this.notices.emit(messageOf(error)))
        .finally(() => this.#tracing.delete(tracing));
      this.#tracing.add(tracing);
    });
  }

  /** Finds out whether a file that left its path was moved within the folder, or deleted. */
  async #trace(notebook: FolderNotebook, stamp: Stamp): Promise<void> {
    const all = await this.findNotebooks().catch(() => []);
    const place = all.find(({ target }) => stampOf(target.absolute) === stamp)?.target;
    if (place?.path === notebook.path) return notebook.file.moveTo(this.#location(place));
    if (!place || this.#open.has(place.path) || this.#loading.has(place.path)) {
      return this.#remove(notebook, { beside: true, to: place?.path });
    }
    this.#move(notebook, place);
    this.#records(place.path).writeConsent(notebook.consent.toStored());
  }

  #move(notebook: FolderNotebook, to: Place): void {
    this.#open.delete(notebook.path);
    notebook.file.moveTo(this.#location(to));
    this.#add(to.path, notebook);
    this.removed.emit({ path: notebook.path, to: to.path });
  }

  async #remove(notebook: FolderNotebook, { beside, to }: { beside: boolean; to?: string }): Promise<void> {
    this.#open.delete(notebook.path);
    notebook.file.stop();
    this.removed.emit({ path: notebook.path, ...(to && { to }) });
    await Promise.all([this.#rescue(notebook, beside), notebook.kernel.shutdown()]);
    notebook.runner.dispose();
  }

  /** Writes unsaved work to a new file: beside the old one if that is wanted and possible, else in the trash. */
  async #rescue({ path, dirty, file, consent }: FolderNotebook, beside: boolean): Promise<void> {
    if (!dirty) return;
    const pieces = file.encode();
    const writeBeside = async (name: string): Promise<string> => {
      const place = freePlace(this.folder, name);
      this.#records(place.path).writeConsent(consent.toStored());
      await writeNewFile(place, pieces);
      return place.path;
    };
    const writeInTrash = async (): Promise<string> => {
      const absolute = await this.#trash.pathFor({ path, absolute: path });
      await writeNewFile({ path: absolute, absolute }, pieces);
      return absolute;
    };
    const stem = path.replace(/\.ipynb$/i, '-unsaved');
    const notice = await (beside ? withFreeName(stem, writeBeside).catch(writeInTrash) : writeInTrash()).then(
      (copy) => `${path} had changes that could not be saved in it. They are in ${copy}.`,
      (error) => `The last changes to ${path} are lost. ${messageOf(error)}`,
    );
    // There may be no page to tell.
    console.error(notice);
    this.notices.emit(notice);
  }

  async #withFilesAtRest<T>(place: Place, work: (notebooks: FolderNotebook[]) => Promise<T>): Promise<T> {
    const resumes = await Promise.all(this.#openIn(place).map(({ file }) => file.pause()));
    try {
      return await work(this.#openIn(place));
    } finally {
      for (const resume of resumes) resume();
    }
  }

  #openIn({ path }: Place): FolderNotebook[] {
    return [...this.#open.values()].filter((notebook) => `${notebook.path}/`.startsWith(`${path}/`));
  }

  #existing(path: string): Place {
    const place = this.folder.locateEntry(path);
    try {
      lstatSync(place.absolute);
    } catch {
      throw new SaysoError('NOTEBOOK_NOT_FOUND', `There is nothing at ${place.path}.`, { path });
    }
    return place;
  }

  #renameTarget(from: Place, to: string): Place {
    // Where the file system ignores case, a change of case leads to the file itself.
    const itself = from.path.toLowerCase() === to.toLowerCase() && this.folder.locate(to).path === from.path;
    return itself ? this.folder.locateEntry(to) : freePlace(this.folder, to);
  }

  async #planNew(path: string, kernelName: string | undefined) {
    const place = freePlace(this.folder, withExtension(path));
    return { place, metadata: await this.#kernels.metadataForNew(dirname(place.absolute), kernelName) };
  }

  async #isHidden({ entry, target }: Found): Promise<boolean> {
    if (entry.type !== 'notebook') return false;
    const open = this.#open.get(target.path);
    return open ? notebookAccess(open.document.metadata) === 'none' : this.#hidden.has(target.absolute);
  }

  #records(path: string): NotebookRecords {
    return new NotebookRecords(this.#home, path);
  }

  #location(place: Place): Location {
    return { ...place, records: this.#records(place.path) };
  }
}
