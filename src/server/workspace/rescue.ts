import { encodeNewNotebook } from '../../core/notebook/ipynb/codec.ts';
import { withUnsaved } from '../../core/notebook/unsaved.ts';
import { Consent } from '../../core/running/consent.ts';
import { goOnWith, logFault } from '../../system/errors.ts';
import { causeOf } from './disk.ts';
import type { FolderNotebook } from './folder-notebook.ts';
import { readUnsaved, removeJournal } from './journal.ts';
import { freePlace, withFreeName, writeNewFile } from './new-files.ts';
import type { Folder, Place } from './paths.ts';
import { NotebookRecords } from './records.ts';
import type { Trash } from './trash.ts';
import { TravellingCode } from './travelling-code.ts';

/** Finds another place for work that can't be saved in its own file, and tells the person where. */
export class Rescue {
  readonly #folder: Folder;
  readonly #trash: Trash;
  readonly #tell: (notice: string) => void;
  readonly #isOpen: (path: string) => boolean;

  constructor(folder: Folder, trash: Trash, tell: (notice: string) => void, isOpen: (path: string) => boolean) {
    this.#isOpen = isOpen;
    this.#folder = folder;
    this.#trash = trash;
    this.#tell = tell;
  }

  /** Makes a new file beside the old one the notebook's own. */
  saveBeside({ path, file }: FolderNotebook, suffix: string): Promise<Place> {
    return withFreeName(path.replace(/\.ipynb$/i, suffix), this.#isOpen, async (name) => {
      const place = freePlace(this.#folder, name);
      await file.saveAs(place);
      return place;
    });
  }

  /** The same unasked, if the directory is still there and takes it. */
  async #intoCopy(notebook: FolderNotebook): Promise<Place | undefined> {
    const copy = await this.saveBeside(notebook, '-unsaved').catch(
      goOnWith(undefined, `save a copy of ${notebook.path}`),
    );
    if (copy) this.#tellOfCopy(notebook.path, copy.path);
    return copy;
  }

  async beforeQuitting(notebook: FolderNotebook): Promise<void> {
    const { path, file } = notebook;
    // A copy of a file in an old format would be an upgrade that no one asked for.
    if (file.oldFormat === null && (await this.#intoCopy(notebook))) return;
    if (file.missing) return this.afterDeletion(notebook);
    if (file.isJournalled)
      this.#tell(`${path} has changes that are not saved in it. They come back when Sayso starts again.`);
    // The journal leaves out large outputs.
    if (file.oldFormat === null || !file.isJournalled) await this.#intoTrash(notebook);
  }

  async afterDeletion(notebook: FolderNotebook): Promise<void> {
    if (!notebook.dirty || (await this.#intoTrash(notebook))) notebook.file.dropJournal();
  }

  /** An editor that had the file open from before can do this, as JupyterLab's Overwrite does. */
  async afterOverwrite(path: string, pieces: readonly string[]): Promise<void> {
    const absolute = await this.#trash.pathFor(path);
    await writeNewFile({ path: absolute, absolute }, pieces);
    this.#tell(`${path} changed on disk, and now lacks text that Sayso had saved. What it held is in ${absolute}.`);
  }

  /** For the journal of a notebook that was moved or deleted while no Sayso ran. */
  async salvage(path: string): Promise<void> {
    const { home } = this.#folder;
    const { notebook } = withUnsaved({ cells: [], metadata: {} }, readUnsaved(home, path, null)?.edits ?? []);
    if (notebook.cells.length > 0) {
      const absolute = await this.#trash.pathFor(path);
      new TravellingCode(new Consent(new NotebookRecords(home, path).readConsent())).record(notebook.cells);
      await writeNewFile({ path: absolute, absolute }, encodeNewNotebook(notebook));
      this.#tellOfCopy(path, absolute);
    }
    removeJournal(home, path);
  }

  async #intoTrash({ path, file }: FolderNotebook): Promise<boolean> {
    try {
      const absolute = await this.#trash.pathFor(path);
      await file.writeCopy({ path: absolute, absolute });
      this.#tellOfCopy(path, absolute);
      return true;
    } catch (error) {
      logFault(`put the last changes to ${path} in the trash`, error);
      if (!file.isJournalled)
        this.#tell(`The last changes to ${path} could not be written anywhere: ${causeOf(error)}`);
      return false;
    }
  }

  #tellOfCopy(path: string, copy: string): void {
    this.#tell(`${path} had changes that could not be saved in it. They are in ${copy}.`);
  }
}
