import { fieldOf, isJsonObject, type Json, type JsonObject, keysOf, sameJson } from '../json.ts';
import { Consent } from '../running/consent.ts';
import { ALL_PARTS, type PartValue, RECORD_PARTS, type RecordPart } from './parts.ts';
import type { RecordStore, StoredObject } from './store.ts';

type Fields = Record<string, Json | undefined>;

/** A JSON merge patch: objects are merged, and null removes a field. */
type Patch<T> = T extends readonly unknown[] ? Readonly<T> : { readonly [Key in keyof T]?: Patch<T[Key]> | null };

interface LoadedPart {
  stored: StoredObject;
  value: Fields | undefined;
  unstored: JsonObject[] | 'whole' | undefined;
}

/** What Sayso keeps about one notebook. A change counts at once, and is stored before the event loop's next turn. */
export class NotebookRecord {
  readonly store: RecordStore;
  readonly #parts = new Map<RecordPart, LoadedPart>();
  #path: string;

  constructor(store: RecordStore, path: string) {
    this.store = store;
    this.#path = path;
  }

  get path(): string {
    return this.#path;
  }

  get isStored(): boolean {
    return [...this.#parts.values()].every(({ unstored }) => !unstored);
  }

  get<Part extends RecordPart>(part: Part): PartValue<Part> | undefined {
    return this.#load(part).value as PartValue<Part> | undefined;
  }

  update<Part extends RecordPart>(part: Part, patch: Patch<PartValue<Part>>): void {
    const loaded = this.#load(part);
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
    for (const part of ALL_PARTS) this.#load(part);
    this.#path = path;
    for (const [part, { value }] of this.#parts)
      this.#parts.set(part, { stored: this.store.partAt(path, part), value, unstored: 'whole' });
    this.flush();
  }

  /** Throws unless these parts will outlast a kill. */
  insistOn(...parts: RecordPart[]): void {
    for (const loaded of parts.flatMap((part) => this.#parts.get(part) ?? [])) {
      const { stored, value, unstored } = loaded;
      if (!unstored) continue;
      if (!value) stored.remove();
      else if (unstored === 'whole' || !stored.append?.(unstored)) stored.write(value);
      loaded.unstored = undefined;
    }
  }

  /** What can't be stored still holds, and is tried again the next time. */
  flush(): void {
    for (const part of this.#parts.keys()) {
      try {
        this.insistOn(part);
      } catch (error) {
        this.store.logFault(`store the record of ${this.#path}`, error);
      }
    }
  }

  #load(part: RecordPart): LoadedPart {
    const known = this.#parts.get(part);
    if (known) return known;
    const stored = this.store.partAt(this.#path, part);
    const value = stored.read((patches) => {
      const whole = {};
      for (const patch of patches) applyPatch(whole, patch);
      return RECORD_PARTS[part].parse(whole) as Fields;
    });
    const loaded = { stored, value, unstored: undefined };
    this.#parts.set(part, loaded);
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
  for (const part of ALL_PARTS) store.partAt(path, part).remove();
}

export function consentIn(record: NotebookRecord): Consent {
  const consent = new Consent({ unallowed: {}, costly: {}, ...record.get('consent') });
  consent.changed.on((change) => record.update('consent', change));
  return consent;
}

/** In place, so that its cost doesn't grow with the notebook. Says whether anything changed. */
function applyPatch(target: Fields, patch: JsonObject): boolean {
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
