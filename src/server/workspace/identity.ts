import type { Stamp } from './disk.ts';
import type { LocatedPath } from './paths.ts';

/** One notebook, over moves, and while it is let go of. It holds nothing large, so anything may hold on to it. */
export class NotebookIdentity {
  place: LocatedPath;
  /** While no open notebook follows its file: how that is known again under another name. */
  stamp: Stamp | null = null;

  constructor(place: LocatedPath) {
    this.place = place;
  }

  get path(): string {
    return this.place.path;
  }
}
