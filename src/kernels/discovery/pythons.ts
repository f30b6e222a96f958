import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, delimiter, dirname, isAbsolute, join, parse, resolve } from 'node:path';
import { promisify } from 'node:util';
import { messageOf } from '../../core/errors.ts';
import { inheritedEnvironment, windows } from '../../system/environment.ts';
import { goOnWith } from '../../system/errors.ts';
import { findOnPath, isProgram } from '../../system/programs.ts';
import { prefixOf } from '../local/environment.ts';
import { livesIn, namesIn, realPath, textOf } from './files.ts';
import { isEnvironment } from './places.ts';

export interface Python {
  readonly path: string;
  /** Such as "3.12". Empty if the files don't say. */
  readonly version: string;
  /** The folders that its packages are in. */
  readonly sites: readonly string[];
  /** It is taken to have ipykernel, although those folders don't show it. */
  readonly hasItElsewhere?: boolean;
}

const OLDEST_MINOR = 8;
const PROBE_LIMIT_MS = 15_000;
const DESCRIBE = `import json, site, sys
sites = site.getsitepackages() + [site.getusersitepackages()]
print(json.dumps({"path": sys.executable, "version": "%d.%d" % sys.version_info[:2], "sites": sites}))`;
const FIND_IPYKERNEL = `import sys
sys.path[:] = [entry for entry in sys.path if entry]
import importlib.util
print(int(importlib.util.find_spec("ipykernel") is not None))`;
/** Each can name code that Python or IPython runs as it starts. */
const START_UP_VARIABLES = ['PYTHONPATH', 'PYTHONHOME', 'PYTHONUSERBASE', 'PYTHONSTARTUP', 'IPYTHONDIR'];

const isOutside = (root: string, entry: string): boolean => isAbsolute(entry) && !livesIn(root, entry);

export function pythonIn(prefix: string): string | undefined {
  const places = windows ? ['Scripts/python.exe', 'python.exe'] : ['bin/python', 'bin/python3'];
  return places.map((place) => join(prefix, place)).find(isProgram);
}

export function hasIpykernel({ sites, hasItElsewhere = false }: Python): boolean {
  const holdsIt = (folder: string) => existsSync(join(folder, 'ipykernel'));
  return hasItElsewhere || sites.some(holdsIt) || sites.flatMap(foldersAddedTo).some(holdsIt);
}

/** Not if it is too old for the helper, or if the system's package manager looks after it, so that pip would refuse. */
export function canTakeIpykernel({ path, version }: Python): boolean {
  const marker = join(prefixOf(realPath(path)), `lib/python${version}/EXTERNALLY-MANAGED`);
  return Number(version.slice(2)) >= OLDEST_MINOR && (isEnvironment(prefixOf(path)) || !existsSync(marker));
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
  return { path, version, sites };
}

/** The folders that `.pth` files add to `sys.path`, as `pip install -e` makes them do. */
function foldersAddedTo(site: string): string[] {
  return namesIn(site)
    .filter((name) => name.endsWith('.pth'))
    .flatMap((name) => textOf(join(site, name)).split(/\r?\n/))
    .filter((line) => !/^(#|import\s|\s*$)/.test(line))
    .map((line) => resolve(site, line.trim()));
}

/** Python runs `sitecustomize.py` from any folder on its path as it starts, and looks there for what it imports. */
export function loadsNothingFrom(root: string, { path, sites }: Python, env: NodeJS.ProcessEnv): boolean {
  const named = START_UP_VARIABLES.flatMap((name) => (env[name] ? env[name].split(delimiter) : []));
  const places = [path, ...named, ...sites.filter(existsSync), ...sites.flatMap(foldersAddedTo)];
  return places.every((place) => isOutside(root, place));
}

/** Asks the program itself, which sees through shims and unusual layouts. Rejects, in one line, if it is no Python 3. */
export async function probePython(root: string, path: string): Promise<Python> {
  // A shim finds its shell on PATH.
  const outside = (process.env.PATH ?? '').split(delimiter).filter((entry) => isOutside(root, entry));
  const env = { ...inheritedEnvironment(), PATH: outside.join(delimiter) };
  const options = { cwd: parse(path).root, env, timeout: PROBE_LIMIT_MS, windowsHide: true };
  const ask = async (program: string, ...args: string[]) => {
    const { stdout } = await promisify(execFile)(program, args, options);
    return JSON.parse(stdout.trim().split('\n').at(-1) ?? '');
  };
  try {
    // With these flags Python loads nothing but its own library, and so doesn't notice an environment either.
    const described: Python = await ask(path, '-I', '-S', '-c', DESCRIBE);
    const python = isEnvironment(prefixOf(described.path)) ? readPython(described.path) : described;
    if (hasIpykernel(python) || !loadsNothingFrom(root, python, env)) return python;
    return { ...python, hasItElsewhere: (await ask(path, '-c', FIND_IPYKERNEL)) === 1 };
  } catch (error) {
    const { stderr, killed } = error as { stderr?: string; killed?: boolean };
    throw new Error(killed ? 'It gave no answer.' : stderr?.trim().split('\n')[0] || messageOf(error).split('\n')[0]);
  }
}

export function pythonsIn(prefixes: readonly string[]): Python[] {
  return prefixes.flatMap((prefix) => pythonIn(prefix) ?? []).map(readPython);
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
    livesIn(root, path) || isEnvironment(prefixOf(path))
      ? readPython(path)
      : probePython(root, path).catch(goOnWith(undefined, `run ${path} as Python 3`)),
  );
  return (await Promise.all(looks)).filter((python) => python !== undefined);
}
