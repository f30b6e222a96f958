import { encodeNewNotebook } from '../../core/notebook/ipynb/codec.ts';
import { withUnsaved } from '../../core/notebook/unsaved.ts';
import { consentIn, NotebookRecord } from '../../core/record/notebook-record.ts';
import { TravellingCode } from '../../core/record/travelling-code.ts';
import { goOnWith, logFault } from '../../system/errors.ts';
import { causeOf } from './disk.ts';
import type { FolderNotebook } from './folder-notebook.ts';
import type { FolderWorkspace } from './folder-workspace.ts';
import { readUnsaved, removeJournal } from './journal.ts';
import { freePlace, withFreeName, writeNewFile } from './new-files.ts';

/** Finds another place for work that can't be saved in its own file, and tells the person where. */
export class Rescue {
  readonly #workspace: FolderWorkspace;

  constructor(workspace: FolderWorkspace) {
    this.#workspace = workspace;
  }

  /** Makes a new file beside the old one the notebook's own. */
  saveBeside({ path, file }: FolderNotebook, suffix: string): Promise<void> {
    const saveAs = (name: string) => file.saveAs(freePlace(this.#workspace.folder, name));
    return withFreeName(this.#workspace, path.replace(/\.ipynb$/i, suffix), saveAs);
  }

  async beforeQuitting(notebook: FolderNotebook): Promise<void> {
    const { path, file, journal } = notebook;
    // A copy of a file in an old format would be an upgrade that no one asked for.
    if (file.oldFormat === null)
      await this.saveBeside(notebook, '-unsaved').catch(goOnWith(undefined, `save a copy of ${path}`));
    if (notebook.path !== path) return this.#tellOfCopy(path, notebook.path);
    if (file.missing) return this.afterDeletion(notebook);
    if (!journal.failing)
      this.#workspace.tell(`${path} has changes that are not saved in it. They come back when Sayso starts again.`);
    // The journal leaves out large outputs.
    if (file.oldFormat === null || journal.failing) await this.#intoTrash(notebook);
  }

  async afterDeletion(notebook: FolderNotebook): Promise<void> {
    if (!notebook.dirty || (await this.#intoTrash(notebook))) notebook.journal.remove();
  }

  /** An editor that had the file open from before can do this, as JupyterLab's Overwrite does. */
  async afterOverwrite(path: string, pieces: readonly string[]): Promise<void> {
    const copy = await this.#workspace.trash.placeFor(path);
    await writeNewFile(copy, pieces);
    const what = `${path} changed on disk, and now lacks text that Sayso had saved.`;
    this.#workspace.tell(`${what} What it held is in ${copy.path}.`);
  }

  /** For the journal of a notebook that was moved or deleted while no Sayso ran. */
  async salvage(path: string): Promise<void> {
    const { folder, records, trash } = this.#workspace;
    const { notebook } = withUnsaved({ cells: [], metadata: {} }, readUnsaved(folder.home, path, null)?.edits ?? []);
    if (notebook.cells.length > 0) {
      const copy = await trash.placeFor(path);
      new TravellingCode(records, consentIn(new NotebookRecord(records, path))).note(notebook.cells);
      await writeNewFile(copy, encodeNewNotebook(notebook));
      this.#tellOfCopy(path, copy.path);
    }
    removeJournal(folder.home, path);
  }

  async #intoTrash({ path, saved, journal }: FolderNotebook): Promise<boolean> {
    try {
      const copy = await this.#workspace.trash.placeFor(path);
      await saved.writeCopy(copy);
      this.#tellOfCopy(path, copy.path);
      return true;
    } catch (error) {
      logFault(`put the last changes to ${path} in the trash`, error);
      if (journal.failing)
        this.#workspace.tell(`The last changes to ${path} could not be written anywhere: ${causeOf(error)}`);
      return false;
    }
  }

  #tellOfCopy(path: string, copy: string): void {
    this.#workspace.tell(`${path} had changes that could not be saved in it. They are in ${copy}.`);
  }
}
