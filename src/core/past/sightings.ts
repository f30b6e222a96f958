// Compares what cells found on disk with what a host sees there now.

import { sameJson } from '../json.ts';
import type { Unsubscribe } from '../signal.ts';
import { hashSource } from '../text.ts';
import type { Sighting } from './stored.ts';

export interface DiskEntry {
  readonly name: string;
  readonly isFolder: boolean;
  readonly size: number;
  readonly modified: number;
  /** When anything about it last changed, where the host can tell. */
  readonly changed?: number;
}

/** A kernel's files, as a host sees them with no kernel. Paths are as in `CellStatus`. */
export interface DiskView {
  /** Whether it can tell anything about this path. */
  reaches(path: string): boolean;
  find(path: string): Promise<DiskEntry | undefined>;
  list(path: string): Promise<readonly DiskEntry[]>;
  /** SHA-256, if it has a way to get that. */
  digest(path: string): Promise<string | undefined>;
  watch?(sightings: readonly Sighting[], onChange: () => void): Unsubscribe;
}

/** A Jupyter server lists none of these. The helper leaves out the same. */
const UNLISTED = /^(\..*|__pycache__|.*(\.pyc|\.pyo|\.so|\.dylib|~))$/s;
/** Hosts round times differently. */
const SAME_TIME_MS = 1;

/** A folder's ends in a slash. */
export function shownPath({ kind, path }: Sighting): string {
  return kind === 'folder' ? `${path}/` : path;
}

/** The files in which a database may hold its newest changes. */
export function logsOf(sighting: Sighting): string[] {
  const isDatabase = sighting.kind === 'file' && sighting.logged !== undefined;
  return isDatabase ? [`${sighting.path}-wal`, `${sighting.path}.wal`] : [];
}

/** Whether two runs found the same. Equal bytes are no change. */
export function isSameFind(a: Sighting, b: Sighting | undefined): boolean {
  if (a.kind === 'file' && b?.kind === 'file' && a.digest && b.digest) return a.digest === b.digest;
  if (a.kind === 'file' && b?.kind === 'file') return a.size === b.size && a.logged === b.logged && hasSameTimes(a, b);
  return sameJson(a, b);
}

/** One look at the disk. `digests` go from one look to the next, so that a file is read once for each change. */
export class DiskLook {
  readonly #view: DiskView;
  readonly #digests: Map<string, Promise<string | undefined>>;
  readonly #found = new Map<string, Promise<DiskEntry | undefined>>();

  constructor(view: DiskView, digests: Map<string, Promise<string | undefined>>) {
    this.#view = view;
    this.#digests = digests;
  }

  async hasChanged(then: Sighting): Promise<boolean> {
    const { path } = then;
    if (!this.#view.reaches(path)) return false;
    const now = await this.#find(path);
    const is = now ? (now.isFolder ? 'folder' : 'file') : 'absent';
    if (then.kind === 'path') return is !== then.is;
    if (then.kind === 'folder') return hasOtherEntries(then, now?.isFolder ? await this.#view.list(path) : []);
    const lastLogged = Math.max(then.logged ?? 0, then.until ?? 0) + SAME_TIME_MS;
    const logs = await Promise.all(logsOf(then).map((log) => this.#find(log)));
    if (logs.some((log) => log && log.size > 0 && log.modified > lastLogged)) return true;
    if (now && then.until !== undefined && now.modified >= then.modified - SAME_TIME_MS && now.modified <= then.until)
      return false;
    if (!now || now.isFolder || now.size !== then.size) return true;
    if (hasSameTimes(then, now)) return false;
    const key = JSON.stringify([path, now]);
    return !then.digest || then.digest !== (await once(this.#digests, key, () => this.#view.digest(path)));
  }

  #find(path: string): Promise<DiskEntry | undefined> {
    return once(this.#found, path, () => this.#view.find(path));
  }
}

function once<T>(known: Map<string, Promise<T>>, key: string, work: () => Promise<T>): Promise<T> {
  const answer = known.get(key) ?? work();
  known.set(key, answer);
  answer.catch(() => known.delete(key));
  return answer;
}

function hasSameTimes(then: Sighting & { kind: 'file' }, now: Pick<DiskEntry, 'modified' | 'changed'>): boolean {
  const gaps = [then.modified - now.modified, then.changed - (now.changed ?? then.changed)];
  return gaps.every((gap) => Math.abs(gap) <= SAME_TIME_MS);
}

function hasOtherEntries(then: Sighting & { kind: 'folder' }, entries: readonly DiskEntry[]): boolean {
  const { patterns, names, until = Number.POSITIVE_INFINITY } = then;
  const tests = patterns.map(testFor);
  const fitting = entries.filter(
    (entry) => !UNLISTED.test(entry.name) && (tests.length === 0 || tests.some((fits) => fits(entry))),
  );
  const sorted = fitting.map(({ name }) => name).sort();
  return (
    hashSource(sorted.join('/')) !== names ||
    fitting.some(({ modified, changed = modified }) => changed > until + SAME_TIME_MS)
  );
}

/** As Python's `fnmatch` takes a pattern. */
function testFor(pattern: string): (entry: DiskEntry) => boolean {
  if (pattern === '**') return ({ isFolder }) => isFolder;
  const source = pattern.replace(/\[(!?)(.[^\]]*)\]|[^\w]/gs, (part, not: string, set: string | undefined) => {
    if (set !== undefined) return `[${not && '^'}${set.replace(/[\\\]^]/g, '\\$&')}]`;
    return { '*': '.*', '?': '.' }[part] ?? `\\${part}`;
  });
  const fits = new RegExp(`^${source}$`, 's');
  return ({ name }) => fits.test(name);
}
