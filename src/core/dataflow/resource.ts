import { interned } from '../interned.ts';

/** Something that cells read and write. Equal resources are one object, so they can be compared and be keys of maps. */
export type Resource =
  /** A global, such as `df`. */
  | Named<'name'>
  /** Whichever globals a cell may bind without spelling them out. */
  | Named<'any-name'>
  /** The objects that a cell made and put under a name, whatever they are called later. */
  | (Named<'region'> & { readonly cellId: string })
  /**
   * The rows that a cursor in such a region has yet to give. They stand apart from it, since a query replaces them
   * without reading them, and so needs no earlier cell to run again.
   */
  | (Named<'rows'> & { readonly cellId: string })
  /** A library's options or its random generator, which can be put back. */
  | Named<'setting'>
  /** Whatever else a module holds. Only a restart puts that back. */
  | Named<'module-state'>
  /** By its path: a file's bytes, whether there is anything there, and the names in a folder. */
  | Named<'file' | 'path' | 'folder'>
  /** What other programs have done to a file that a cell wrote. */
  | Named<'edits'>
  /** By a cell's id, the many files that it read after its first. */
  | Named<'files'>
  /** By a cell's id, the files that it wrote in an earlier kernel, once it is out of date. */
  | Named<'overdue'>
  /** By a cell's id, those of all such files that it read then. */
  | Named<'awaited'>;

interface Named<Kind> {
  readonly kind: Kind;
  /** As the person would call it. */
  readonly name: string;
}

export const ANY_NAME: Resource = { kind: 'any-name', name: 'any name' };
export const globalName = interned((name): Resource => ({ kind: 'name', name }));
export const setting = interned((name): Resource => ({ kind: 'setting', name }));
export const overdueFrom = interned((name): Resource => ({ kind: 'overdue', name }));
export const awaitedBy = interned((name): Resource => ({ kind: 'awaited', name }));
export const moduleState = interned((name): Resource => ({ kind: 'module-state', name }));

export type DiskKind = 'file' | 'path' | 'folder' | 'edits' | 'files';
const onDiskOf = interned((kind) => interned((name): Resource => ({ kind: kind as DiskKind, name })));

export function onDisk(kind: DiskKind, name: string): Resource {
  return onDiskOf(kind)(name);
}

export function isOnDisk({ kind }: Resource): boolean {
  return kind === 'file' || kind === 'path' || kind === 'folder' || kind === 'edits' || kind === 'files';
}

const regionsOf = interned((cellId) => interned((name): Resource => ({ kind: 'region', name, cellId })));
const rowsOf = interned((cellId) => interned((name): Resource => ({ kind: 'rows', name, cellId })));

export function region(cellId: string, name: string): Resource {
  return regionsOf(cellId)(name);
}

export function rowsIn(cursor: Resource): Resource {
  return cursor.kind === 'region' ? rowsOf(cursor.cellId)(cursor.name) : cursor;
}

export function isName({ kind }: Resource): boolean {
  return kind === 'name';
}

export function isRegionOf(resource: Resource, cellId: string): boolean {
  return resource.kind === 'region' && resource.cellId === cellId;
}

/** It lies in objects, which a cell changes in place. */
export function isInObjects({ kind }: Resource): boolean {
  return kind === 'region' || kind === 'rows';
}

/** It lies in a library, where no name leads to it. */
export function isInLibrary({ kind }: Resource): boolean {
  return kind === 'setting' || kind === 'module-state';
}

export function namesAmong(resources: Iterable<Resource>): string[] {
  return [...resources].flatMap(({ kind, name }) => (kind === 'name' ? name : []));
}
