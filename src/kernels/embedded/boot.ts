import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { mkdir, readdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { loadPyodide, type PyodideAPI, version } from 'pyodide';
import createModule from 'pyodide/pyodide.asm.mjs';
import writeFileAtomic from 'write-file-atomic';
import { helperInstaller } from '../../core/python/helper.ts';
import { isMissing, logFault } from '../../system/errors.ts';
import { packagePath } from '../../system/package-root.ts';
import type { EmbeddedSettings } from './bridge.ts';
import { packageFolder } from './packages.ts';

const sources = import.meta.glob<string>('./sayso_kernel/*.py', { query: '?raw', import: 'default', eager: true });
const wheels = readdirSync(packagePath('vendor/ipython')).filter((name) => name.endsWith('.whl'));

/** A snapshot holds memory and no files, so this is needed after each load. Gives the paths of IPython's wheels. */
function installKernel(pyodide: PyodideAPI): string[] {
  const site = pyodide.runPython('__import__("site").getsitepackages()[0]');
  pyodide.FS.mkdirTree(`${site}/sayso_kernel`);
  for (const [path, source] of Object.entries(sources)) pyodide.FS.writeFile(`${site}/${path}`, source);
  for (const name of wheels)
    pyodide.FS.writeFile(`${site}/${name}`, readFileSync(packagePath(`vendor/ipython/${name}`)));
  return wheels.map((name) => `${site}/${name}`);
}

/** Names all that a snapshot depends on. Python reads the time zone once, as it starts. */
function snapshotName(): string {
  const year = new Date().getFullYear();
  const zone = [0, 6].map((month) => new Date(year, month).getTimezoneOffset());
  const hash = createHash('sha256').update(JSON.stringify([version, zone, wheels, sources, helperInstaller()]));
  return `${hash.digest('hex').slice(0, 16)}.snapshot`;
}

async function makeSnapshot(): Promise<Uint8Array> {
  const pyodide = await loadPyodide({ _makeSnapshot: true });
  // Python imports from a wheel as it is, so a start has nothing to unpack.
  pyodide.runPython(`__import__("sys").path += ${JSON.stringify(installKernel(pyodide))}`);
  pyodide.runPython('import sayso_kernel.kernel');
  // Compiling it would take a third of the time to the first run.
  pyodide.runPython(`${helperInstaller()}\n__import__('_sayso').start()`);
  return pyodide.makeMemorySnapshot();
}

async function keepSnapshot(folder: string, name: string, snapshot: Uint8Array): Promise<void> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const outdated = (await readdir(folder)).filter((other) => other.endsWith('.snapshot'));
  await Promise.all(outdated.map((other) => rm(join(folder, other), { force: true })));
  await writeFileAtomic(join(folder, name), Buffer.from(snapshot.buffer, snapshot.byteOffset, snapshot.length));
}

/** Starts Python from a snapshot of its memory, which takes a fraction of the time. The first start makes it. */
export async function bootPyodide(settings: EmbeddedSettings): Promise<PyodideAPI> {
  const load = async (snapshot: Uint8Array) => {
    const packages = { packageCacheDir: packageFolder(settings), packageBaseUrl: settings.mirror };
    // Pyodide makes no room for a snapshot that is larger than the memory that it starts with.
    const createPyodideModule: typeof createModule = async (options) => {
      const module = await createModule(options);
      module.growMemory(snapshot.length);
      return module;
    };
    const pyodide = await loadPyodide({ _loadSnapshot: snapshot, createPyodideModule, ...packages });
    installKernel(pyodide);
    return pyodide;
  };
  const name = snapshotName();
  try {
    return await load(await readFile(join(settings.cacheFolder, name)));
  } catch (error) {
    if (!isMissing(error)) logFault("load the embedded kernel's snapshot", error);
    const snapshot = await makeSnapshot();
    // A cache that can't be written costs only time.
    await keepSnapshot(settings.cacheFolder, name, snapshot).catch((cause) =>
      logFault("keep the embedded kernel's snapshot", cause),
    );
    return load(snapshot);
  }
}
