import { existsSync } from 'node:fs';
import { basename, delimiter, dirname, join } from 'node:path';
import { type JsonObject, objectOrEmpty } from '../../core/json.ts';
import { inheritedEnvironment, windows } from '../../system/environment.ts';
import { attempt, goOnWith } from '../../system/errors.ts';
import { namesIn, textOf } from '../discovery/files.ts';

const CONDA_WINDOWS_FOLDERS = ['Library/mingw-w64/bin', 'Library/usr/bin', 'Library/bin', 'Scripts', 'bin'];

export function isConda(prefix: string): boolean {
  return existsSync(join(prefix, 'conda-meta'));
}

/** The folder of the installation or environment that a program belongs to. */
export function prefixOf(program: string): string {
  const folder = dirname(program);
  return /[\\/](bin|Scripts)$/.test(folder) ? dirname(folder) : folder;
}

export const pathNameIn = (env: NodeJS.ProcessEnv): string =>
  Object.keys(env).find((name) => name.toUpperCase() === 'PATH') ?? 'PATH';

/** What activation puts at the start of PATH. Windows also looks there for the libraries that packages need. */
export function searchFolders(program: string, onWindows = windows): string[] {
  const prefix = prefixOf(program);
  const others = isConda(prefix) ? CONDA_WINDOWS_FOLDERS : ['Library/bin', 'Scripts'];
  return [dirname(program), ...(onWindows ? others.map((folder) => join(prefix, folder)) : [])];
}

/** Those that packages bring, and over them those of `conda env config vars set`. */
function condaVariables(prefix: string): Record<string, string> {
  const read = (path: string): JsonObject =>
    attempt(() => objectOrEmpty(JSON.parse(textOf(path) || '{}')), goOnWith({}, `read ${path}`));
  const folder = join(prefix, 'etc/conda/env_vars.d');
  const packaged = namesIn(folder).map((name) => read(join(folder, name)));
  const all: JsonObject = Object.assign(
    {},
    ...packaged,
    objectOrEmpty(read(join(prefix, 'conda-meta/state')).env_vars),
  );
  const set = Object.entries(all).filter(([, value]) => value !== '***unset***');
  const name = basename(dirname(prefix)) === 'envs' ? basename(prefix) : prefix;
  return {
    ...Object.fromEntries(set.map(([key, value]) => [key, String(value)])),
    CONDA_PREFIX: prefix,
    CONDA_DEFAULT_ENV: name,
  };
}

/** The variables as they are once the program's environment is activated, so that `!pip` and other tools are its own. */
export function activatedEnvironment(program: string): NodeJS.ProcessEnv {
  const { VIRTUAL_ENV: _, ...env } = inheritedEnvironment();
  const prefix = prefixOf(program);
  if (isConda(prefix)) Object.assign(env, condaVariables(prefix));
  if (existsSync(join(prefix, 'pyvenv.cfg'))) env.VIRTUAL_ENV = prefix;
  // With one seed for all kernels, a set of texts has the order that it had when a value was stored.
  env.PYTHONHASHSEED ??= '0';
  const pathName = pathNameIn(env);
  env[pathName] = [...searchFolders(program), env[pathName]].filter(Boolean).join(delimiter);
  return env;
}

/** Packages such as GDAL and OpenJDK work only once the scripts that conda runs at activation have set their variables. */
export function afterActivation(argv: readonly string[]): readonly string[] {
  const prefix = prefixOf(argv[0] ?? '');
  const scripts = join(prefix, 'etc/conda/activate.d');
  if (!isConda(prefix) || !existsSync(scripts) || !existsSync('/bin/bash')) return argv;
  const script = 'each() { . "$file"; }; for file in "$0"/*.sh; do each >/dev/null 2>&1; done; exec "$@"';
  return ['/bin/bash', '-c', script, scripts, ...argv];
}
