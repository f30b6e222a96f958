import { fieldOf, isJsonObject, type Json, type JsonObject, keysOf, sameJson } from '../json.ts';
import { Consent } from '../running/consent.ts';
import { ALL_FIELDS, type FieldValue, RECORD_FIELDS, type RecordField } from './fields.ts';
import type { RecordStore, StoredObject } from './store.ts';

type Patched = Record<string, Json | undefined>;

/** A JSON merge patch: objects are merged, and null removes a key. */
type Patch<T> = T extends readonly unknown[] ? Readonly<T> : { readonly [Key in keyof T]?: Patch<T[Key]> | null };

interface LoadedField {
  stored: StoredObject;
  value: Patched | undefined;
  unstored: JsonObject[] | 'whole' | undefined;
}

/** What Sayso keeps about one notebook. A change counts at once, and is stored before the event loop's next turn. */
export class NotebookRecord {
  readonly store: RecordStore;
  readonly #fields = new Map<RecordField, LoadedField>();
  #path: string;

  constructor(store: RecordStore, path: string) {
    this.store = store;
    this.#path = path;
  }

  get path(): string {
    return this.#path;
  }

  get isStored(): boolean {
    return [...this.#fields.values()].every(({ unstored }) => !unstored);
  }

  get<Field extends RecordField>(field: Field): FieldValue<Field> | undefined {
    return this.#load(field).value as FieldValue<Field> | undefined;
  }

  update<Field extends RecordField>(field: Field, patch: Patch<FieldValue<Field>>): void {
    const loaded = this.#load(field);
    if (!loaded.value) loaded.unstored = 'whole';
    loaded.value ??= {};
    const isNews = applyPatch(loaded.value, patch as JsonObject);
    if (isNews) loaded.unstored ??= [];
    if (isNews && Array.isArray(loaded.unstored)) loaded.unstored.push(patch as JsonObject);
    // A batch notes its cells one by one.
    queueMicrotask(() => this.flush());
  }

  /** It replaces what is kept at `path`. What is kept at the old path stays, since a checkout can bring the file back. */
  moveTo(path: string): void {
    if (path === this.#path) return;
    for (const field of ALL_FIELDS) this.#load(field);
    this.#path = path;
    for (const [field, { value }] of this.#fields)
      this.#fields.set(field, { stored: this.store.fieldAt(path, field), value, unstored: 'whole' });
    this.flush();
  }

  /** Throws unless these fields will outlast a kill. */
  insistOn(...fields: RecordField[]): void {
    for (const loaded of fields.flatMap((field) => this.#fields.get(field) ?? [])) {
      const { stored, value, unstored } = loaded;
      if (!unstored) continue;
      if (!value) stored.remove();
      else if (unstored === 'whole' || !stored.append?.(unstored)) stored.write(value);
      loaded.unstored = undefined;
    }
  }

  /** What can't be stored still holds, and is tried again the next time. */
  flush(): void {
    for (const field of this.#fields.keys()) {
      try {
        this.insistOn(field);
      } catch (error) {
        this.store.logFault(`store the record of ${this.#path}`, error);
      }
    }
  }

  #load(field: RecordField): LoadedField {
    const known = this.#fields.get(field);
    if (known) return known;
    const stored = this.store.fieldAt(this.#path, field);
    const value = stored.read((patches) => {
      const whole = {};
      for (const patch of patches) applyPatch(whole, patch);
      return RECORD_FIELDS[field].parse(whole) as Patched;
    });
    const loaded = { stored, value, unstored: undefined };
    this.#fields.set(field, loaded);
    return loaded;
  }
}

/** For a notebook that is copied, or moved while it isn't open. */
export function copyRecord(store: RecordStore, from: string, to: string): void {
  const record = new NotebookRecord(store, from);
  record.moveTo(to);
  record.insistOn('consent', 'protection');
}

/** A new notebook has nothing to do with one that had its name. */
export function forgetRecord(store: RecordStore, path: string): void {
  for (const field of ALL_FIELDS) store.fieldAt(path, field).remove();
}

export function consentIn(record: NotebookRecord): Consent {
  const consent = new Consent({ unallowed: {}, costly: {}, ...record.get('consent') });
  consent.changed.on((change) => record.update('consent', change));
  return consent;
}

/** In place, so that its cost doesn't grow with the notebook. Says whether anything changed. */
function applyPatch(target: Patched, patch: JsonObject): boolean {
  let changed = false;
  // A cell's id can be any word.
  for (const key of keysOf(patch).filter((each) => each !== '__proto__')) {
    const [was, now] = [fieldOf(target, key), patch[key]];
    if (isJsonObject(now)) {
      const inner = isJsonObject(was) ? was : {};
      changed = applyPatch(inner, now) || inner !== was || changed;
      target[key] = inner;
    } else if (!sameJson(was ?? null, now)) {
      changed = true;
      if (now === null) delete target[key];
      else target[key] = now;
    }
  }
  return changed;
}
