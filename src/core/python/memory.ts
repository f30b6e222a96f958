import { newVersion, UNSET, type Write } from '../dataflow/history.ts';
import type { Stock } from '../dataflow/needs.ts';
import { isInLibrary, isInObjects, isName, isOnDisk, type Resource } from '../dataflow/resource.ts';
import { Disk } from './disk.ts';
import type { Arrangement, Handle, Holder } from './observation.ts';

interface Stored {
  readonly resource: Resource;
  readonly version: string;
  readonly handle: Handle;
  readonly regions: readonly Handle[];
  readonly keepable: boolean;
}

export interface Renewal {
  readonly from: string;
  readonly to: string;
}

function canBePutBack({ kind }: Resource): boolean {
  return kind === 'name' || kind === 'setting';
}

/** Mirrors what the kernel holds, and what its helper can put back, so that planning needs no kernel. */
export class Memory implements Stock {
  readonly disk = new Disk();
  readonly #present = new Map<Resource, Stored>();
  /** For names and settings: each version that the helper has, the present one too. */
  readonly #stored = new Map<Resource, Map<string, Stored>>();
  readonly #byHandle = new Map<Handle, Stored>();
  readonly #regions = new Map<Handle, Resource>();
  readonly #settings = new Set<Resource>();
  readonly #unwanted: Handle[] = [];

  /** The settings that any cell has changed, of those that can always be put back. */
  get settings(): ReadonlySet<Resource> {
    return this.#settings;
  }

  /** Whatever state it is in has to do, as there is no going back. */
  isAsItMustBe(resource: Resource, write: Write | undefined): boolean {
    return (
      resource.kind === 'module-state' ||
      (write?.traits.includes('external') === true && Boolean(this.versionOf(resource)))
    );
  }

  has(resource: Resource, write: Write): boolean {
    const { version } = write;
    if (isOnDisk(resource) && version === this.versionOf(resource)) return true;
    return version === UNSET || this.isAsItMustBe(resource, write) || this.#find(resource, version) !== undefined;
  }

  survives(resource: Resource, write: Write): boolean {
    const { version } = write;
    if (version === UNSET || this.#settings.has(resource) || this.isAsItMustBe(resource, write)) return true;
    const stored = this.#find(resource, version);
    return (
      stored !== undefined && !isInObjects(resource) && (stored.keepable || stored !== this.#present.get(resource))
    );
  }

  /** Nothing where it holds an object that has since been made anew. */
  versionOf(resource: Resource): string | undefined {
    if (isOnDisk(resource)) return this.disk.versionOf(resource) ?? UNSET;
    const stored = this.#present.get(resource);
    return !stored ? UNSET : this.#isWhole(stored) ? stored.version : undefined;
  }

  handleOf(resource: Resource): Handle | undefined {
    return this.#present.get(resource)?.handle;
  }

  /** The versions of names and settings that are in place. */
  *present(): Generator<readonly [Resource, string]> {
    for (const [resource, { version }] of this.#present) if (!isInObjects(resource)) yield [resource, version];
  }

  nameRegion(handle: Handle, resource: Resource): void {
    this.#regions.set(handle, resource);
  }

  regionOf(handle: Handle): Resource | undefined {
    return this.#regions.get(handle);
  }

  /** Whether this is the region that its name stands for, rather than one from an earlier run of its cell. */
  isPresent(handle: Handle): boolean {
    const region = this.#regions.get(handle);
    return region !== undefined && this.#present.get(region)?.handle === handle;
  }

  put(
    resource: Resource,
    version: string,
    { handle, regions }: Pick<Holder, 'handle' | 'regions'>,
    keepable = true,
  ): void {
    const stored = { resource, version, handle, regions, keepable };
    this.#present.set(resource, stored);
    if (!canBePutBack(resource)) return;
    if (isInLibrary(resource) && keepable) this.#settings.add(resource);
    const versions = this.#stored.get(resource) ?? new Map<string, Stored>();
    const twin = versions.get(version);
    if (twin) this.discard(twin.handle);
    this.#stored.set(resource, versions.set(version, stored));
    this.#byHandle.set(handle, stored);
  }

  /** Gives a new version to each of these that is in place, as it has been changed there. */
  renew(handles: readonly Handle[]): Map<Resource, Renewal> {
    const renewals = new Map<Resource, Renewal>();
    for (const handle of handles) {
      const resource = this.#regions.get(handle) ?? this.#byHandle.get(handle)?.resource;
      const stored = resource && this.#present.get(resource);
      if (stored?.handle !== handle) continue;
      const to = newVersion();
      renewals.set(stored.resource, { from: stored.version, to });
      this.lose([handle]);
      this.put(stored.resource, to, stored, stored.keepable);
    }
    return renewals;
  }

  remove(resource: Resource): void {
    this.#present.delete(resource);
  }

  /** The helper no longer has these. */
  lose(handles: readonly Handle[]): void {
    for (const handle of handles) {
      const stored = this.#byHandle.get(handle);
      if (!stored) continue;
      this.#byHandle.delete(handle);
      this.#stored.get(stored.resource)?.delete(stored.version);
      if (isName(stored.resource) && this.#present.get(stored.resource) === stored)
        this.#present.delete(stored.resource);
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
    wanted: Iterable<readonly [Resource, string]>,
    isNeeded?: (resource: Resource, version: string) => boolean,
  ): Omit<Arrangement, 'drop'> {
    const names: [string, Handle | null][] = [];
    const settings: [string, Handle | null][] = [];
    for (const [resource, version] of wanted) {
      if (!canBePutBack(resource) || this.versionOf(resource) === version) continue;
      const stored = this.#find(resource, version);
      if (stored) this.#present.set(resource, stored);
      else if (version === UNSET) this.#present.delete(resource);
      else continue;
      if (isInLibrary(resource)) settings.push([resource.name, stored?.handle ?? null]);
      else names.push([resource.name, stored?.handle ?? null]);
    }
    for (const stored of isNeeded ? this.#byHandle.values() : []) {
      const isSpare = this.#present.get(stored.resource) !== stored;
      if (isSpare && !isNeeded?.(stored.resource, stored.version)) this.discard(stored.handle);
    }
    return { names, settings };
  }

  takeUnwanted(): Handle[] {
    return this.#unwanted.splice(0);
  }

  #find(resource: Resource, version: string): Stored | undefined {
    const present = this.#present.get(resource);
    const stored = present?.version === version ? present : this.#stored.get(resource)?.get(version);
    return stored && this.#isWhole(stored) ? stored : undefined;
  }

  #isWhole({ regions }: Stored): boolean {
    return regions.every((handle) => this.isPresent(handle));
  }
}
