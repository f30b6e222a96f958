import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, delimiter, dirname, isAbsolute, join, parse } from 'node:path';
import { promisify } from 'node:util';
import { inheritedEnvironment, prefixOf, windows } from '../local/environment.ts';
import { contains, findOnPath, isProgram, livesIn, namesIn, realPath, textOf } from './files.ts';

export interface Python {
  readonly path: string;
  /** Such as "3.12". Empty if the files don't say. */
  readonly version: string;
  readonly hasIpykernel: boolean;
}

const USUAL_NAMES = ['.venv', 'venv', '.env', 'env', '.conda', '.pixi/envs/default'];
const PROBE_LIMIT_MS = 15_000;
const PROBE = `import sys
sys.path[:] = [entry for entry in sys.path if entry]
import importlib.util, json
found = importlib.util.find_spec("ipykernel") is not None
print(json.dumps({"path": sys.executable, "version": "%d.%d" % sys.version_info[:2], "hasIpykernel": found}))`;

const pyenvVersions = () => join(process.env.PYENV_ROOT || join(homedir(), '.pyenv'), 'versions');

const isOutside = (root: string, entry: string) => isAbsolute(entry) && !livesIn(root, entry);

export function pythonIn(prefix: string): string | undefined {
  const places = windows ? ['Scripts/python.exe', 'python.exe'] : ['bin/python', 'bin/python3'];
  return places.map((place) => join(prefix, place)).find(isProgram);
}

export function isEnvironment(prefix: string): boolean {
  return existsSync(join(prefix, 'pyvenv.cfg')) || existsSync(join(prefix, 'conda-meta'));
}

/** What the files around a Python say about it. Nothing is executed. */
export function readPython(path: string): Python {
  const prefix = prefixOf(path);
  const config = textOf(join(prefix, 'pyvenv.cfg'));
  const libraries = namesIn(join(prefix, 'lib')).filter((name) => /^(python|pypy)3\.\d+t?$/.test(name));
  const stated = /^version(?:_info)?\s*=\s*(\d+\.\d+)/m.exec(config)?.[1];
  const version = stated ?? /3\.\d+/.exec(`${basename(realPath(path))} ${libraries.at(-1)}`)?.[0] ?? '';
  const sites = ['Lib', ...libraries.filter((name) => name.includes(version)).map((name) => `lib/${name}`)].map((lib) =>
    join(prefix, lib, 'site-packages'),
  );
  const base = /^include-system-site-packages\s*=\s*true/im.test(config) && /^home\s*=\s*(.+)/m.exec(config)?.[1];
  if (base) {
    const basePrefix = prefixOf(join(base.trim(), 'python'));
    const shared = ['Lib/site-packages', `lib/python${version}/site-packages`, 'lib/python3/dist-packages'];
    sites.push(...[...shared, `local/lib/python${version}/dist-packages`].map((site) => join(basePrefix, site)));
  }
  if (base || !config) sites.push(join(homedir(), `.local/lib/python${version}/site-packages`));
  return { path, version, hasIpykernel: sites.some((site) => existsSync(join(site, 'ipykernel'))) };
}

/** Asks the program itself, which sees through shims and unusual layouts. Gives nothing if it is no Python 3. */
export async function probePython(root: string, path: string): Promise<Python | undefined> {
  // A shim finds its shell on PATH, and Python runs `sitecustomize.py` from PYTHONPATH.
  const outside = (list = '') =>
    list
      .split(delimiter)
      .filter((entry) => isOutside(root, entry))
      .join(delimiter);
  const env = {
    ...inheritedEnvironment(),
    PATH: outside(process.env.PATH),
    PYTHONPATH: outside(process.env.PYTHONPATH),
  };
  const options = { cwd: parse(path).root, env, timeout: PROBE_LIMIT_MS, windowsHide: true };
  try {
    const { stdout } = await promisify(execFile)(path, ['-c', PROBE], options);
    const python = JSON.parse(stdout.trim().split('\n').at(-1) ?? '');
    return typeof python.path === 'string' ? python : undefined;
  } catch {
    return undefined;
  }
}

function readPrefixes(prefixes: readonly (string | undefined)[]): Python[] {
  return prefixes.flatMap((prefix) => (prefix && pythonIn(prefix)) || []).map(readPython);
}

function foldersUp(root: string, directory: string): string[] {
  if (!contains(root, directory)) return [];
  return [directory, ...(directory === dirname(directory) ? [] : foldersUp(root, dirname(directory)))];
}

function environmentsIn(folder: string): string[] {
  const names = new Set([...USUAL_NAMES, ...namesIn(folder).filter((name) => /env|conda|^\.?py/i.test(name))]);
  // An installation of conda in a home folder is not that folder's environment.
  const isOwn = (prefix: string) => isEnvironment(prefix) && !existsSync(join(prefix, 'condabin'));
  return [...names].map((name) => join(folder, name)).filter(isOwn);
}

function pinnedIn(folder: string): string | undefined {
  const version = /^\w[\w.-]*$/m.exec(textOf(join(folder, '.python-version')))?.[0];
  return version && join(pyenvVersions(), version);
}

/** The environments from `directory` up to `root`, then the active one, then the version that pyenv would take. */
export function nearPythons(root: string, directory: string): Python[] {
  const folders = foldersUp(root, directory);
  const active = [process.env.VIRTUAL_ENV, process.env.CONDA_PREFIX];
  const activeFirst = (a: string, b: string) => Number(active.includes(b)) - Number(active.includes(a));
  const own = folders.flatMap((folder) => environmentsIn(folder).sort(activeFirst));
  return readPrefixes([...own, ...active, ...folders.map(pinnedIn)]);
}

/** Until Apple's developer tools are installed, this program only opens a dialog that offers them. */
function isAppleStub(path: string): boolean {
  const tools = ['/Library/Developer/CommandLineTools', '/Applications/Xcode.app'];
  return process.platform === 'darwin' && path === '/usr/bin/python3' && !tools.some(existsSync);
}

export async function pathPythons(root: string): Promise<Python[]> {
  const programs = [...findOnPath('python3'), ...findOnPath('python')].filter((path) => !isAppleStub(path));
  const onePerFolder = programs.filter(
    (path, index) => programs.findIndex((other) => realPath(dirname(other)) === realPath(dirname(path))) === index,
  );
  const looks = onePerFolder.map((path) =>
    livesIn(root, path) || isEnvironment(prefixOf(path)) ? readPython(path) : probePython(root, path),
  );
  return (await Promise.all(looks)).filter((python) => python !== undefined);
}

/** The other versions that pyenv has, and the environments that conda knows. */
export function managedPythons(): Python[] {
  const versions = namesIn(pyenvVersions()).map((name) => join(pyenvVersions(), name));
  return readPrefixes([...versions, ...textOf(join(homedir(), '.conda/environments.txt')).split(/\r?\n/)]);
}

/** Python runs `sitecustomize.py` from any folder on PYTHONPATH as it starts. */
export function importsNothingFrom(root: string, env: NodeJS.ProcessEnv): boolean {
  const entries = env.PYTHONPATH ? env.PYTHONPATH.split(delimiter) : [];
  return entries.every((entry) => isOutside(root, entry));
}
