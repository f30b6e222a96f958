import type { JsonObject } from '../json.ts';
import type { Protection } from '../notebook/protection.ts';
import type { RecordField } from './fields.ts';

/** One object in a host's storage. It is the result of a list of JSON merge patches, which may be a list of one. */
export interface StoredObject {
  /** Undefined if there is none. The host deals with what `parse` throws, as with any damage. */
  read<T>(parse: (patches: readonly JsonObject[]) => T): T | undefined;
  /** False, with nothing added, where the object has to be written whole. */
  append?(patches: readonly JsonObject[]): boolean;
  write(whole: JsonObject): void;
  remove(): void;
}

/** Where a host keeps records. They go by path, since nothing else tells which notebook a file is. */
export interface RecordStore {
  fieldAt(path: string, field: RecordField): StoredObject;
  /** Shared by all notebooks. */
  travellingCode(): StoredObject;
  /** The levels of the notebooks that another program may have moved or copied to `path`, of those that are alike. */
  originsOf(path: string, isAlike: (other: Protection) => boolean): Protection[];
  /** For a failure that Sayso goes on after. */
  logFault(couldNot: string, error: unknown): void;
}
