import { ACCESS_KEY, notebookAccess } from '../../core/notebook/access.ts';
import { decodeNotebook } from '../../core/notebook/ipynb/codec.ts';
import { goOnWith, logFault } from '../../system/errors.ts';
import { readNotebookText, type Stamp, stampOf } from './disk.ts';
import type { Place } from './paths.ts';
import { protectionAt, RememberedLevels, strayProtections } from './protections.ts';
import { NotebookRecords } from './records.ts';

/** Knows which closed notebooks are hidden from agents, and reads each only once for as long as it is unchanged. */
export class HiddenFiles {
  readonly #home: string;
  readonly #isOpen: (path: string) => boolean;
  readonly #marks = new Map<string, { readonly stamp: Stamp | null; readonly hidden: boolean }>();

  constructor(home: string, isOpen: (path: string) => boolean) {
    this.#home = home;
    this.#isOpen = isOpen;
  }

  async has(place: Place): Promise<boolean> {
    const stamp = stampOf(place.absolute);
    let mark = this.#marks.get(place.path);
    // Where the level can't be read, it counts as hidden.
    if (mark?.stamp !== stamp)
      mark = {
        stamp,
        hidden: await this.#readMark(place).catch(goOnWith(true, `tell whether agents may see ${place.path}`)),
      };
    this.#marks.set(place.path, mark);
    return mark.hidden || isRememberedHidden(place.absolute);
  }

  /** Whether the file itself says that it is hidden. All the levels that it has are remembered from now on. */
  async #readMark({ path, absolute }: Place): Promise<boolean> {
    const text = await readNotebookText(absolute);
    if (!text.includes(ACCESS_KEY) && strayProtections(absolute).length === 0) return false;
    const { notebook } = decodeNotebook(text, new NotebookRecords(this.#home, path).readIds());
    const levels = new RememberedLevels(absolute, notebook);
    if (!this.#isOpen(path)) levels.note(levels.applyTo(notebook));
    return notebookAccess(notebook.metadata) === 'none';
  }
}

export function isRememberedHidden(absolute: string): boolean {
  try {
    return protectionAt(absolute)?.level === 'none';
  } catch (error) {
    logFault(`tell whether agents may see ${absolute}`, error);
    return true;
  }
}
