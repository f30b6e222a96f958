import type { Arrangement, Handle, Holder } from '../python/helper.ts';
import { isName, isRegion, isSetting, type Key, newVersion, UNSET, type Write } from './history.ts';
import type { Stock } from './needs.ts';
import { isModuleKey } from './settings.ts';

interface Stored {
  readonly key: Key;
  readonly version: string;
  readonly handle: Handle;
  readonly regions: readonly Handle[];
  readonly keepable: boolean;
}

export interface Renewal {
  readonly from: string;
  readonly to: string;
}

/** Mirrors what the kernel holds, and what its helper can put back, so that planning needs no kernel. */
export class Memory implements Stock {
  readonly #present = new Map<Key, Stored>();
  /** For names and settings: each version that the helper has, the present one too. */
  readonly #stored = new Map<Key, Map<string, Stored>>();
  readonly #byHandle = new Map<Handle, Stored>();
  readonly #regionKeys = new Map<Handle, Key>();
  readonly #settings = new Set<Key>();
  readonly #unwanted: Handle[] = [];

  /** The settings that any cell has changed. */
  get settings(): ReadonlySet<Key> {
    return this.#settings;
  }

  /** Whatever state it is in has to do, as there is no going back. */
  isAsItMustBe(key: Key, write: Write | undefined): boolean {
    return isModuleKey(key) || (write?.traits.includes('external') === true && Boolean(this.versionOf(key)));
  }

  has(key: Key, write: Write): boolean {
    const { version } = write;
    return version === UNSET || this.isAsItMustBe(key, write) || this.#find(key, version) !== undefined;
  }

  survives(key: Key, write: Write): boolean {
    const { version } = write;
    if (version === UNSET || isSetting(key) || this.isAsItMustBe(key, write)) return true;
    const stored = this.#find(key, version);
    return stored !== undefined && !isRegion(key) && (stored.keepable || stored !== this.#present.get(key));
  }

  /** Nothing where it holds an object that has since been made anew. */
  versionOf(key: Key): string | undefined {
    const stored = this.#present.get(key);
    return !stored ? UNSET : this.#isWhole(stored) ? stored.version : undefined;
  }

  /** The versions of names and settings that are in place. */
  *present(): Generator<readonly [Key, string]> {
    for (const [key, { version }] of this.#present) if (!isRegion(key)) yield [key, version];
  }

  nameRegion(handle: Handle, key: Key): void {
    this.#regionKeys.set(handle, key);
  }

  regionKey(handle: Handle): Key | undefined {
    return this.#regionKeys.get(handle);
  }

  /** Whether this is the region that its key stands for, rather than one from an earlier run of its cell. */
  isPresent(key: Key, handle: Handle): boolean {
    return this.#present.get(key)?.handle === handle;
  }

  put(key: Key, version: string, { handle, regions }: Pick<Holder, 'handle' | 'regions'>, keepable = true): void {
    const stored = { key, version, handle, regions, keepable };
    this.#present.set(key, stored);
    if (isRegion(key) || isModuleKey(key)) return;
    if (isSetting(key)) this.#settings.add(key);
    const versions = this.#stored.get(key) ?? new Map<string, Stored>();
    const twin = versions.get(version);
    if (twin) this.discard(twin.handle);
    this.#stored.set(key, versions.set(version, stored));
    this.#byHandle.set(handle, stored);
  }

  /** Gives a new version to each of these that is in place, as it has been changed there. */
  renew(handles: readonly Handle[]): Map<Key, Renewal> {
    const renewals = new Map<Key, Renewal>();
    for (const handle of handles) {
      const stored = this.#present.get(this.#regionKeys.get(handle) ?? this.#byHandle.get(handle)?.key ?? '');
      if (stored?.handle !== handle) continue;
      const to = newVersion();
      renewals.set(stored.key, { from: stored.version, to });
      this.lose([handle]);
      this.put(stored.key, to, stored, stored.keepable);
    }
    return renewals;
  }

  remove(key: Key): void {
    this.#present.delete(key);
  }

  /** The helper no longer has these. */
  lose(handles: readonly Handle[]): void {
    for (const handle of handles) {
      const stored = this.#byHandle.get(handle);
      if (!stored) continue;
      this.#byHandle.delete(handle);
      this.#stored.get(stored.key)?.delete(stored.version);
      if (isName(stored.key) && this.#present.get(stored.key) === stored) this.#present.delete(stored.key);
    }
  }

  /** The helper is told with the next arrangement. */
  discard(handle: Handle): void {
    this.lose([handle]);
    this.#unwanted.push(handle);
  }

  /**
   * Takes it that the helper puts in place those of the wanted versions that it has, and then lets go of the versions
   * that `isNeeded` turns down. Gives the request for that.
   */
  arrange(
    wanted: Iterable<readonly [Key, string]>,
    isNeeded?: (key: Key, version: string) => boolean,
  ): Omit<Arrangement, 'drop'> {
    const names: [string, Handle | null][] = [];
    const settings: [string, Handle | null][] = [];
    for (const [key, version] of wanted) {
      if (isRegion(key) || isModuleKey(key) || this.versionOf(key) === version) continue;
      const stored = this.#find(key, version);
      if (stored) this.#present.set(key, stored);
      else if (version === UNSET) this.#present.delete(key);
      else continue;
      if (isSetting(key)) settings.push([key.slice(1), stored?.handle ?? null]);
      else names.push([key, stored?.handle ?? null]);
    }
    for (const stored of isNeeded ? this.#byHandle.values() : []) {
      const isSpare = this.#present.get(stored.key) !== stored;
      if (isSpare && !isNeeded?.(stored.key, stored.version)) this.discard(stored.handle);
    }
    return { names, settings };
  }

  takeUnwanted(): Handle[] {
    return this.#unwanted.splice(0);
  }

  #find(key: Key, version: string): Stored | undefined {
    const present = this.#present.get(key);
    const stored = present?.version === version ? present : this.#stored.get(key)?.get(version);
    return stored && this.#isWhole(stored) ? stored : undefined;
  }

  #isWhole({ regions }: Stored): boolean {
    return regions.every((handle) => this.isPresent(this.#regionKeys.get(handle) ?? '', handle));
  }
}
