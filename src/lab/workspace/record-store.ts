import { PageConfig } from '@jupyterlab/coreutils';
import { z } from 'zod';
import type { JsonObject } from '../../core/json.ts';
import { ALL_FIELDS, type RecordField } from '../../core/record/fields.ts';
import { NotebookRecord } from '../../core/record/notebook-record.ts';
import type { RecordStore, StoredObject } from '../../core/record/store.ts';

const VERSION = 1;
/** In characters, for all notebooks together. The rest of a site's storage is left for levels and consent. */
const ROOM: Partial<Record<RecordField, number>> = { runs: 2_000_000, values: 1_000_000 };
const versioned = z.looseObject({ version: z.literal(VERSION) });

const keyOf = (name: RecordField | 'unallowed', path = ''): string => `sayso:${name}:${PageConfig.getBaseUrl()}${path}`;

/** The extension has no server of its own, so its records are in the browser. */
export const browserRecords: RecordStore = {
  fieldAt: (path, field) => (ROOM[field] ? withinRoom(field, path) : storedAt(keyOf(field, path))),
  travellingCode: () => storedAt(keyOf('unallowed')),
  // The page can't tell a move from a copy, so every notebook that is alike counts.
  originsOf: (_, isAlike) =>
    pathsWith('protection')
      .flatMap((path) => new NotebookRecord(browserRecords, path).get('protection') ?? [])
      .filter(isAlike),
  logFault: (couldNot, error) => console.warn(`Sayso could not ${couldNot}.`, error),
};

export function recordedPaths(): string[] {
  return [...new Set(ALL_FIELDS.flatMap(pathsWith))];
}

function pathsWith(field: RecordField): string[] {
  const prefix = keyOf(field);
  const keys = attempt("read the browser's storage", () => Object.keys(localStorage)) ?? [];
  return keys.flatMap((key) => (key.startsWith(prefix) ? key.slice(prefix.length) : []));
}

/** Other notebooks give way to this one. */
function withinRoom(field: RecordField, path: string): StoredObject {
  const stored = storedAt(keyOf(field, path));
  return {
    ...stored,
    write(whole) {
      let room = (ROOM[field] ?? 0) - JSON.stringify(whole).length;
      if (room < 0) return stored.remove();
      for (const key of pathsWith(field).flatMap((other) => (other === path ? [] : keyOf(field, other)))) {
        const size = localStorage.getItem(key)?.length ?? 0;
        if (size > room) storedAt(key).remove();
        else room -= size;
      }
      stored.write(whole);
    },
  };
}

function storedAt(key: string): StoredObject {
  return {
    read: (parse) =>
      attempt(`read ${key}`, () => {
        const text = localStorage.getItem(key);
        if (text === null) return undefined;
        const { version: _, ...whole } = versioned.parse(JSON.parse(text));
        return parse([whole as JsonObject]);
      }),
    write: (whole) =>
      attempt(`store ${key}`, () => localStorage.setItem(key, JSON.stringify({ version: VERSION, ...whole }))),
    remove: () => attempt(`remove ${key}`, () => localStorage.removeItem(key)),
  };
}

/** The storage may be full, and a site in another's frame may have none at all. The page itself still knows. */
function attempt<T>(what: string, work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    browserRecords.logFault(what, error);
    return undefined;
  }
}
