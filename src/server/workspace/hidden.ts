import { ACCESS_KEY, notebookAccess } from '../../core/notebook/access.ts';
import { decodeNotebook } from '../../core/notebook/ipynb/codec.ts';
import { isRememberedHidden, RememberedLevels } from '../../core/record/levels.ts';
import { NotebookRecord } from '../../core/record/notebook-record.ts';
import { goOnWith } from '../../system/errors.ts';
import { readNotebookText, type Stamp, stampOf } from './disk.ts';
import type { FolderWorkspace } from './folder-workspace.ts';
import type { LocatedPath } from './paths.ts';

/** Knows which notebooks are hidden from agents, and reads a closed one only once for as long as it is unchanged. */
export class HiddenFiles {
  readonly #workspace: FolderWorkspace;
  readonly #marks = new Map<string, { readonly stamp: Stamp | null; readonly hidden: boolean }>();

  constructor(workspace: FolderWorkspace) {
    this.#workspace = workspace;
  }

  async has(place: LocatedPath): Promise<boolean> {
    const { path, absolute } = place;
    const open = this.#workspace.findOpen(path);
    if (open) return notebookAccess(open.document.metadata) === 'none';
    const stamp = stampOf(absolute);
    let mark = this.#marks.get(path);
    // Where the level can't be read, it counts as hidden.
    if (mark?.stamp !== stamp)
      mark = {
        stamp,
        hidden: await this.#readMark(place).catch(goOnWith(true, `tell whether agents may see ${path}`)),
      };
    this.#marks.set(path, mark);
    return mark.hidden || isRememberedHidden(this.#workspace.records, path);
  }

  /** Whether the file itself says that it is hidden. All the levels that it has are remembered from now on. */
  async #readMark({ path, absolute }: LocatedPath): Promise<boolean> {
    const { records } = this.#workspace;
    const text = await readNotebookText(absolute);
    if (!text.includes(ACCESS_KEY) && records.originsOf(path, () => true).length === 0) return false;
    const record = new NotebookRecord(records, path);
    const { notebook } = decodeNotebook(text, record.get('ids')?.cells ?? []);
    const levels = new RememberedLevels(record, notebook);
    if (!this.#workspace.findOpen(path)) levels.note(levels.applyTo(notebook));
    record.insistOn('protection');
    return notebookAccess(notebook.metadata) === 'none';
  }
}
