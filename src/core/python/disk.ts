import { type Definition, NOTHING, type Write } from '../dataflow/history.ts';
import { awaitedBy, onDisk, overdueFrom, type Resource } from '../dataflow/resource.ts';
import { isSameList } from '../lists.ts';
import type { Sighting } from '../past/stored.ts';
import type { OverdueFiles } from '../running/tracker.ts';
import type { DiskState, DiskUse } from './observation.ts';

/** What a file is until the helper has looked at it. */
const IN_DOUBT = '?';

/** A cell that reads what another cell wrote also reads this, and so goes stale if another program steps in. */
export function editsTo({ kind, name }: Resource): Resource {
  return onDisk('edits', kind === 'path' ? `${name}/` : name);
}

/** Mirrors how the helper last saw all that cells have read or written on disk. */
export class Disk {
  /** What a run from the top would find. It is replaced whenever that changes. */
  given: ReadonlyMap<Resource, Definition> = new Map();
  /** The notebook's folder, as the kernel names it. */
  folder: string | undefined;
  readonly #sightings = new Map<Resource, readonly Sighting[]>();
  /** Where a resource's name is not the path to show. */
  readonly #paths = new Map<Resource, string>();
  /** By file, how a cell last left it. */
  readonly #left = new Map<Resource, Write>();
  /** By file, all the versions that cells have left. */
  readonly #everLeft = new Map<Resource, Set<string>>();
  #overdue: readonly Resource[] = [];
  /** Each with the version that it had. */
  readonly #doubted = new Map<Resource, string>();

  versionOf(resource: Resource): string | undefined {
    return this.given.get(resource)?.write.version;
  }

  /** Of many files, it is the first that was seen to change. */
  pathOf(resource: Resource): string {
    return this.#paths.get(resource) ?? resource.name;
  }

  sightingsOf(resource: Resource): readonly Sighting[] {
    return this.#sightings.get(resource) ?? [];
  }

  /** For changes that are no cell's doing. */
  take(changed: readonly DiskState[]): void {
    const versions = new Map(this.#doubted);
    this.#doubted.clear();
    for (const { kind, name, version, path, sightings } of changed) {
      if (sightings) this.#sightings.set(onDisk(kind, name), sightings);
      versions.set(onDisk(kind, name), version);
      if (path) this.#paths.set(onDisk(kind, name), path);
    }
    this.#set(versions);
  }

  takeCells({ writes, news, folder }: DiskUse, written: ReadonlyMap<Resource, Write>): void {
    this.folder = folder ?? this.folder;
    for (const { kind, name } of writes) {
      const resource = onDisk(kind, name);
      const write = written.get(resource);
      this.#paths.set(editsTo(resource), name);
      if (!write) continue;
      this.#left.set(resource, write);
      this.#everLeft.set(resource, (this.#everLeft.get(resource) ?? new Set<string>()).add(write.version));
    }
    this.take([...news.changed, ...writes]);
  }

  /** Undo is not another program: a file that it has brought back counts as left by the run that wrote it. */
  notePutBack(path: string): void {
    for (const resource of [onDisk('file', path), onDisk('path', path)]) {
      const version = this.versionOf(resource);
      if (version !== undefined && this.#everLeft.get(resource)?.has(version)) this.#leave(resource, version);
    }
  }

  /** What an undone run added to a log or a database stays for good, as if another program had put it there. */
  noteNotPutBack(path: string): void {
    const resource = onDisk('file', path);
    if (this.#left.get(resource)?.traits.includes('external')) this.#leave(resource, IN_DOUBT);
  }

  setOverdue({ written, read }: OverdueFiles): void {
    const lists = [
      ...Array.from(written, ([cellId, paths]) => [overdueFrom(cellId), paths] as const),
      ...Array.from(read, ([cellId, paths]) => [awaitedBy(cellId), paths] as const),
    ];
    const resources = lists.map(([resource]) => resource);
    if (isSameList(resources, this.#overdue)) return;
    const given = new Map(this.given);
    for (const resource of this.#overdue) given.delete(resource);
    for (const [resource, paths] of lists) {
      const leadsTo = paths.map((path) => onDisk('file', path));
      given.set(resource, { resource, write: { ...NOTHING, leadsTo }, sure: true });
    }
    [this.given, this.#overdue] = [given, resources];
  }

  /** For when the helper can't look now, as a cell is running. */
  doubt(resources: readonly Resource[]): void {
    const known = resources.filter((resource) => this.given.has(resource) && !this.#doubted.has(resource));
    for (const resource of known) this.#doubted.set(resource, this.versionOf(resource) ?? IN_DOUBT);
    this.#set(new Map(known.map((resource) => [resource, IN_DOUBT])));
  }

  #leave(resource: Resource, version: string): void {
    this.#left.set(resource, { ...NOTHING, ...this.#left.get(resource), version });
    this.#set(new Map([[resource, this.versionOf(resource) ?? IN_DOUBT]]));
  }

  #set(versions: Map<Resource, string>): void {
    for (const [resource, version] of [...versions]) {
      const left = this.#left.get(resource);
      if (left) versions.set(editsTo(resource), version === left.version ? NOTHING.version : version);
    }
    const news = [...versions].filter(
      ([resource, version]) => version !== (this.versionOf(resource) ?? NOTHING.version),
    );
    if (news.length === 0) return;
    const given = new Map(this.given);
    for (const [resource, version] of news)
      given.set(resource, { resource, write: { ...NOTHING, version }, sure: true });
    this.given = given;
  }
}
