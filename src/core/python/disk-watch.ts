import { onDisk, type Resource } from '../dataflow/resource.ts';
import type { WatchFolder } from '../running/types.ts';
import type { Unsubscribe } from '../signal.ts';
import type { WatchedPlace } from './observation.ts';

interface Watched {
  readonly stop: Unsubscribe;
  /** By entry, or by null for any, what lies there. */
  readonly resources: Map<string | null, Set<Resource>>;
}

/** Listens to the folders that cells' files are in, and to no others. */
export class DiskWatch {
  readonly #watchFolder: WatchFolder;
  readonly #onChange: (certain: readonly Resource[]) => void;
  #folders = new Map<string, Watched>();

  /** `onChange` gets what the event is sure to be about. */
  constructor(watchFolder: WatchFolder, onChange: (certain: readonly Resource[]) => void) {
    this.#watchFolder = watchFolder;
    this.#onChange = onChange;
  }

  add(places: readonly WatchedPlace[]): void {
    for (const { folder, entry, kind, name } of places) {
      const watched = this.#folders.get(folder) ?? this.#begin(folder);
      this.#folders.set(folder, watched);
      watched.resources.set(entry, (watched.resources.get(entry) ?? new Set()).add(onDisk(kind, name)));
    }
  }

  /** Each watch begins anew, as one stays with a folder that has been moved or replaced. */
  replace(places: readonly WatchedPlace[]): void {
    const earlier = this.#folders;
    this.#folders = new Map();
    this.add(places);
    for (const { stop } of earlier.values()) stop();
  }

  #begin(folder: string): Watched {
    const resources: Watched['resources'] = new Map();
    const stop = this.#watchFolder(folder, (entry) => {
      const certain = entry === null ? undefined : resources.get(entry);
      if (certain || entry === null || resources.has(null))
        this.#onChange([...(certain ?? [])].filter(({ kind }) => kind === 'file'));
    });
    return { stop, resources };
  }
}
