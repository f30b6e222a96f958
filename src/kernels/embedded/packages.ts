import { createHash } from 'node:crypto';
import { mkdir, readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { type Lockfile, type LockfilePackage, type PyodideAPI, version } from 'pyodide';
import writeFileAtomic from 'write-file-atomic';
import { messageOf } from '../../core/errors.ts';
import { goOnWith, logFault } from '../../system/errors.ts';
import type { EmbeddedSettings } from './bridge.ts';

const CDN = `https://cdn.jsdelivr.net/pyodide/v${version}/full/`;
/** For an answer to begin. A large package on a slow line may take as long as it needs. */
const ANSWER_LIMIT_MS = 15_000;

export function packageFolder({ cacheFolder }: EmbeddedSettings): string {
  return join(cacheFolder, 'packages', version);
}

const normalName = (name: string) => name.toLowerCase().replace(/[-_.]+/g, '-');
const sha256 = (bytes: Buffer) => createHash('sha256').update(bytes).digest('hex');

async function download(url: URL): Promise<Buffer> {
  const abort = new AbortController();
  const limit = setTimeout(() => abort.abort(new Error('no answer')), ANSWER_LIMIT_MS);
  try {
    const response = await fetch(url, { signal: abort.signal });
    clearTimeout(limit);
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    return Buffer.from(await response.arrayBuffer());
  } catch (error) {
    throw new Error(`downloading it from ${url.origin} failed (${messageOf((error as Error).cause ?? error)})`);
  } finally {
    clearTimeout(limit);
  }
}

/**
 * Loads packages of the Pyodide distribution. It fetches the files itself, because under Node Pyodide neither
 * checks what it downloads nor says why it failed.
 */
export class PackageLoader {
  readonly #pyodide: PyodideAPI;
  readonly #settings: EmbeddedSettings;
  /** Packages that load together share dependencies, each of which is fetched once. */
  readonly #fetching = new Map<LockfilePackage, Promise<void>>();
  /** One at a time: Pyodide mixes up the callbacks of loads that overlap. */
  #installing: Promise<unknown> = Promise.resolve();
  #hasMirrorIndex = false;

  constructor(pyodide: PyodideAPI, settings: EmbeddedSettings) {
    this.#pyodide = pyodide;
    this.#settings = settings;
  }

  /** The package that is not loaded yet, and has this name or a module of this name. */
  async find(name: string): Promise<string | undefined> {
    await this.#readMirrorIndex();
    const { lockfile, loadedPackages } = this.#pyodide;
    const all = Object.values(lockfile.packages);
    const found = all.find(({ imports }) => imports.includes(name)) ?? lockfile.packages[normalName(name)];
    return found && !(found.name in loadedPackages) ? found.name : undefined;
  }

  /** Gives the reason if it fails. */
  async load(name: string): Promise<string | undefined> {
    const problems: string[] = [];
    try {
      await Promise.all([...this.#needs(name)].map((each) => this.#fetchOnce(each)));
      const callbacks = { messageCallback() {}, errorCallback: (line: string) => problems.push(line) };
      const install = () => this.#pyodide.loadPackage(name, callbacks);
      this.#installing = this.#installing.then(install, install);
      await this.#installing;
    } catch (error) {
      problems.push(messageOf(error));
    }
    return problems.join(' ') || undefined;
  }

  /** A mirror may hold other builds, and more packages. While it is away, what is in the cache still loads. */
  async #readMirrorIndex(): Promise<void> {
    const { mirror } = this.#settings;
    if (!mirror || this.#hasMirrorIndex) return;
    try {
      const index: Lockfile = JSON.parse((await download(new URL('pyodide-lock.json', mirror))).toString());
      if (!this.#hasMirrorIndex) Object.assign(this.#pyodide.lockfile.packages, index.packages);
      this.#hasMirrorIndex = true;
    } catch (error) {
      logFault("read the mirror's list of packages", error);
    }
  }

  #needs(name: string, found = new Set<LockfilePackage>()): Set<LockfilePackage> {
    const entry = this.#pyodide.lockfile.packages[normalName(name)];
    if (!entry || found.has(entry) || entry.name in this.#pyodide.loadedPackages) return found;
    found.add(entry);
    for (const dependency of entry.depends) this.#needs(dependency, found);
    return found;
  }

  #fetchOnce(entry: LockfilePackage): Promise<void> {
    const fetching = this.#fetching.get(entry) ?? this.#fetch(entry).finally(() => this.#fetching.delete(entry));
    this.#fetching.set(entry, fetching);
    return fetching;
  }

  async #fetch(entry: LockfilePackage): Promise<void> {
    const folder = packageFolder(this.#settings);
    const path = join(folder, basename(entry.file_name));
    const cached = await readFile(path).catch(goOnWith(undefined, `read ${path}`));
    if (cached && sha256(cached) === entry.sha256) return;
    const bytes = await download(new URL(entry.file_name, this.#settings.mirror ?? CDN));
    if (sha256(bytes) !== entry.sha256) throw new Error(`the download of ${entry.file_name} has the wrong checksum`);
    await mkdir(folder, { recursive: true });
    await writeFileAtomic(path, bytes);
  }
}
