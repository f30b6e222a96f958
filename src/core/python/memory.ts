import { newVersion, UNSET, type Write } from '../dataflow/history.ts';
import type { Stock } from '../dataflow/needs.ts';
import { isInLibrary, isInObjects, isName, isOnDisk, isRegionOf, type Resource, rowsIn } from '../dataflow/resource.ts';
import { Disk } from './disk.ts';
import type { Arrangement, Handle, Holder } from './observation.ts';

interface Stored {
  readonly resource: Resource;
  readonly version: string;
  readonly handle: Handle;
  readonly regions: readonly Handle[];
  readonly keepable: boolean;
}

/** What one run of a cell had put in the kernel. */
export interface Reservation {
  readonly values: readonly Stored[];
  readonly regions: readonly Handle[];
}

export interface Renewal {
  readonly from: readonly string[];
  readonly to: string;
}

function canBePutBack({ kind }: Resource): boolean {
  return kind === 'name' || kind === 'setting';
}

/** Mirrors what the kernel holds, and what its helper can put back, so that planning needs no kernel. */
export class Memory implements Stock {
  readonly disk = new Disk();
  /** The version of what a cell last bound to `_`, until a result is put there. */
  underscore: string | undefined;
  readonly #present = new Map<Resource, Stored>();
  /** For names and settings: each version that the helper has, the present one too. */
  readonly #stored = new Map<Resource, Map<string, Stored>>();
  readonly #byHandle = new Map<Handle, Stored>();
  readonly #regions = new Map<Handle, Resource>();
  readonly #settings = new Set<Resource>();
  readonly #unwanted: Record<'drop' | 'shelve', Handle[]> = { drop: [], shelve: [] };
  /** Each region as it was last seen, also once its cell has made another. */
  readonly #regionStates = new Map<Handle, Stored>();
  /** How many reservations each value is in. */
  readonly #reserved = new Map<Handle, number>();
  /** The values that the helper has only for an Undo. No plan counts on them. */
  readonly #shelved = new Map<Handle, Stored>();

  /** The settings that any cell has changed, of those that can always be put back. */
  get settings(): ReadonlySet<Resource> {
    return this.#settings;
  }

  /** Whatever state it is in has to do, as there is no going back, or it is in IPython's keeping. */
  isAsItMustBe(resource: Resource, write: Write | undefined): boolean {
    if (resource.kind === 'module-state') return true;
    if (!write) return false;
    const { traits, version } = write;
    if (traits.includes('external')) return Boolean(this.versionOf(resource));
    return traits.includes('result') || (version === this.underscore && traits.includes('underscore'));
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

  /** With no version, of the one that is in place. */
  handleOf(resource: Resource, version?: string): Handle | undefined {
    return (version === undefined ? this.#present.get(resource) : this.#find(resource, version))?.handle;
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
    if (resource.kind === 'region') this.#regionStates.set(handle, stored);
    if (!canBePutBack(resource)) return;
    if (isInLibrary(resource) && keepable) this.#settings.add(resource);
    const twin = this.#stored.get(resource)?.get(version);
    if (twin) this.discard(twin.handle);
    this.#store(stored);
  }

  /** Its objects have changed, or have passed to another region, so it can't come back. */
  spoil(region: Handle | Resource): void {
    this.#regionStates.delete(typeof region === 'number' ? region : (this.#present.get(region)?.handle ?? 0));
  }

  /** Until `release`, the helper keeps what the cell wrote for as long as it has room. */
  reserve(cellId: string, writes: ReadonlyMap<Resource, Write>): Reservation {
    const values = [...writes].flatMap(([resource, { version }]) => this.#stored.get(resource)?.get(version) ?? []);
    for (const { handle } of values) this.#reserved.set(handle, (this.#reserved.get(handle) ?? 0) + 1);
    const made = [...writes.keys()].filter((resource) => isRegionOf(resource, cellId));
    return { values, regions: made.flatMap((resource) => this.#present.get(resource)?.handle ?? []) };
  }

  release({ values }: Reservation): void {
    for (const { handle } of values) {
      const left = (this.#reserved.get(handle) ?? 0) - 1;
      if (left > 0) this.#reserved.set(handle, left);
      else if (this.#reserved.delete(handle) && this.#shelved.has(handle)) this.discard(handle);
    }
  }

  /** Takes into stock again what is left of these. It is in place after the next arrangement. */
  bringBack(reservations: readonly Reservation[]): void {
    for (const handle of reservations.flatMap(({ regions }) => regions)) {
      const region = this.#regionStates.get(handle);
      if (!region || this.isPresent(handle)) continue;
      this.#present.set(region.resource, region);
      this.#present.delete(rowsIn(region.resource));
    }
    for (const stored of reservations.flatMap(({ values }) => values)) {
      const isKept = (this.#shelved.get(stored.handle) ?? this.#byHandle.get(stored.handle)) === stored;
      if (!isKept || this.#find(stored.resource, stored.version)) continue;
      this.#shelved.delete(stored.handle);
      this.#store(stored);
    }
  }

  /** Gives a new version to each of these that is in place, as it has been changed there. */
  renew(handles: readonly Handle[]): Map<Resource, Renewal> {
    const renewals = new Map<Resource, Renewal>();
    for (const handle of handles) {
      const resource = this.#regions.get(handle) ?? this.#byHandle.get(handle)?.resource;
      const stored = resource && this.#present.get(resource);
      this.spoil(handle);
      if (stored?.handle !== handle) continue;
      const to = newVersion();
      renewals.set(stored.resource, { from: [stored.version], to });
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
      this.#shelved.delete(handle);
      const stored = this.#byHandle.get(handle);
      if (!stored) continue;
      this.#byHandle.delete(handle);
      if (!this.#hasTwin(stored)) this.#stored.get(stored.resource)?.delete(stored.version);
      if (isName(stored.resource) && this.#present.get(stored.resource) === stored)
        this.#present.delete(stored.resource);
    }
  }

  /** The helper is told with the next arrangement. */
  discard(handle: Handle): void {
    const reserved = this.#reserved.has(handle) ? this.#byHandle.get(handle) : undefined;
    this.lose([handle]);
    if (reserved?.keepable) this.#shelved.set(handle, reserved);
    this.#unwanted[reserved?.keepable ? 'shelve' : 'drop'].push(handle);
  }

  /**
   * Takes it that the helper puts in place those of the wanted versions that it has, and then lets go of the versions
   * that `isNeeded` turns down. Gives the request for that.
   */
  arrange(
    wanted: Iterable<readonly [Resource, string]>,
    isNeeded?: (resource: Resource, version: string) => boolean,
  ): Pick<Arrangement, 'names' | 'settings'> {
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
      if (isSpare && (this.#hasTwin(stored) || !isNeeded?.(stored.resource, stored.version)))
        this.discard(stored.handle);
    }
    return { names, settings };
  }

  takeUnwanted(): Pick<Arrangement, 'drop' | 'shelve'> {
    return { drop: this.#unwanted.drop.splice(0), shelve: this.#unwanted.shelve.splice(0) };
  }

  #store(stored: Stored): void {
    const versions = this.#stored.get(stored.resource) ?? new Map<string, Stored>();
    this.#stored.set(stored.resource, versions.set(stored.version, stored));
    this.#byHandle.set(stored.handle, stored);
  }

  /** Another value of the same version has taken its place. */
  #hasTwin(stored: Stored): boolean {
    return this.#stored.get(stored.resource)?.get(stored.version) !== stored;
  }

  #find(resource: Resource, version: string): Stored | undefined {
    const present = this.#present.get(resource);
    if (present?.version === version && this.#isWhole(present)) return present;
    const stored = this.#stored.get(resource)?.get(version);
    return stored && this.#isWhole(stored) ? stored : undefined;
  }

  #isWhole({ regions }: Stored): boolean {
    return regions.every((handle) => this.isPresent(handle));
  }
}
