import { messageOf } from '../errors.ts';
import type { Unsubscribe } from '../signal.ts';
import { DiskLook, type DiskView } from './sightings.ts';
import type { Sighting } from './stored.ts';

/** Lets a program that writes in several steps finish. */
const SETTLE_MS = 100;
const AT_ONCE = 4;

interface ChangedFilesHost {
  /** Those that no running kernel looks after. */
  sightings(): readonly Sighting[];
  view(): DiskView | undefined;
  changed(): void;
}

/** Knows which of the things that cells found on disk in earlier kernels are no longer so. */
export class ChangedFiles {
  /** Resolves once all looks that have been asked for are over. */
  checked: Promise<void> = Promise.resolve();
  readonly #host: ChangedFilesHost;
  readonly #digests = new Map<string, Promise<string | undefined>>();
  #changed = new Set<Sighting>();
  #isDue = false;
  #isOver = false;
  #stopWatching: Unsubscribe | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(host: ChangedFilesHost) {
    this.#host = host;
  }

  has(sighting: Sighting): boolean {
    return this.#changed.has(sighting);
  }

  check(): Promise<void> {
    if (!this.#isDue) this.checked = this.checked.then(() => this.#look());
    this.#isDue = true;
    return this.checked;
  }

  dispose(): void {
    this.#isOver = true;
    this.#stopWatching?.();
    clearTimeout(this.#timer);
  }

  #checkSoon(): void {
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      void this.check();
    }, SETTLE_MS);
  }

  async #look(): Promise<void> {
    this.#isDue = false;
    if (this.#isOver) return;
    const sightings = this.#host.sightings();
    const view = sightings.length > 0 ? this.#host.view() : undefined;
    this.#stopWatching?.();
    this.#stopWatching = view?.watch?.(sightings, () => this.#checkSoon());
    if (!view) return;
    const [look, waiting, changed] = [new DiskLook(view, this.#digests), sightings.values(), new Set<Sighting>()];
    let failure: unknown;
    const work = async (): Promise<void> => {
      for (const sighting of waiting) {
        // A server that is away is no sign of a change, either way.
        const hasChanged = await look.hasChanged(sighting).catch((error: unknown) => {
          failure = error;
          return this.has(sighting);
        });
        if (hasChanged) changed.add(sighting);
      }
    };
    await Promise.all(Array.from({ length: AT_ONCE }, work));
    if (failure) console.error(`sayso: could not look at a file that a cell read: ${messageOf(failure)}`);
    const isNews = changed.size !== this.#changed.size || [...changed].some((each) => !this.has(each));
    this.#changed = changed;
    if (isNews && !this.#isOver) this.#host.changed();
  }
}
