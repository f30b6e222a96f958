import type { Removal } from '../../core/workspace.ts';
import { goOnWith } from '../../system/errors.ts';
import { entryExists, type Stamp, stampOf } from './disk.ts';
import { isRememberedHidden } from './hidden.ts';
import { findNotebooks, withStamp } from './listing.ts';
import type { Folder, Place } from './paths.ts';
import { copyRecords } from './records.ts';

/** Follows the files of the notebooks that were let go of, since sessions still know them by their paths. */
export class ReleasedNotebooks {
  readonly #folder: Folder;
  readonly #removed: (removal: Removal) => void;
  readonly #files = new Map<string, { readonly place: Place; stamp: Stamp | null }>();

  constructor(folder: Folder, removed: (removal: Removal) => void) {
    this.#folder = folder;
    this.#removed = removed;
  }

  add(place: Place): void {
    this.#files.set(place.path, { place, stamp: stampOf(place.absolute) });
  }

  delete(path: string): void {
    this.#files.delete(path);
  }

  /** For any notebook that was moved or deleted while it wasn't open. */
  noteGone({ path, absolute }: Place, to?: Place): void {
    if (this.#files.delete(path) && to) this.add(to);
    this.#removed({ path, ...(to && { to: to.path }), ...(isRememberedHidden(absolute) && { hidden: true }) });
  }

  /** Finds out what has become of the files that have left their paths. */
  async trace(isOpen: (path: string) => boolean): Promise<void> {
    const files = [...this.#files.values()];
    const present = files.filter(({ place }) => entryExists(place.absolute));
    for (const file of present) file.stamp = stampOf(file.place.absolute);
    if (present.length === files.length) return;
    const all = await findNotebooks(this.#folder).catch(goOnWith([], 'look for moved notebooks'));
    for (const { place, stamp } of [...this.#files.values()].filter(({ place }) => !entryExists(place.absolute))) {
      const to = withStamp(all, stamp);
      if (to && !isOpen(to.path) && !this.#files.has(to.path)) copyRecords(this.#folder.home, place, to);
      this.noteGone(place, to);
    }
  }
}
