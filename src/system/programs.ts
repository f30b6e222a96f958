// Programs start in the served folder, where anyone's files may lie. Windows looks there first for a bare name, and so
// does any system whose PATH has an empty or relative entry. Sayso never does.

import { accessSync, constants, statSync } from 'node:fs';
import { basename, delimiter, dirname, isAbsolute, join } from 'node:path';
import { windows } from './environment.ts';
import { goOnWith } from './errors.ts';

/** What Windows starts with no shell. */
const ENDINGS = windows ? ['', '.exe', '.com'] : [''];

/** The path to start for a program's name. For one that is nowhere, a path that fails as a missing program does. */
export function locateProgram(name: string, env: NodeJS.ProcessEnv): string {
  if (basename(name) !== name) return name;
  const folders = windows && name === 'bash' ? [...gitBashFolders(env), ...searchPath(env)] : searchPath(env);
  return findIn(folders, name) ?? join(dirname(process.execPath), name);
}

/** Every program of this name on Sayso's own PATH, in its order. */
export function findOnPath(name: string): string[] {
  const folders = process.env.PATH ? searchPath(process.env) : [];
  const files = windows ? [`${name}.exe`, name] : [name];
  return folders.flatMap((folder) => files.map((file) => join(folder, file))).filter(isProgram);
}

/** The same variables, for a shell or a script that looks up names by itself, as npm's `.cmd` files look up `node`. */
export function withSafeLookup(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const rest = Object.entries(env).filter(([name]) => !isNamed(name, 'PATH'));
  const safe = { ...Object.fromEntries(rest), PATH: searchPath(env).join(delimiter) || dirname(process.execPath) };
  return windows ? { ...safe, NoDefaultCurrentDirectoryInExePath: '1' } : safe;
}

/** One of Windows's own programs. */
export function systemProgram(name: string): string {
  return join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', name);
}

/** Git for Windows puts only `git` on PATH. A `bash` that is there is usually WSL's, which is another machine. */
function gitBashFolders(env: NodeJS.ProcessEnv): string[] {
  const git = findIn(searchPath(env), 'git');
  const homes = [
    ...(git ? [join(git, '../..'), join(git, '../../..')] : []),
    join(variable(env, 'PROGRAMFILES'), 'Git'),
    join(variable(env, 'LOCALAPPDATA'), 'Programs', 'Git'),
  ];
  return homes.filter(isAbsolute).map((home) => join(home, 'bin'));
}

function searchPath(env: NodeJS.ProcessEnv): string[] {
  const entries = (variable(env, 'PATH') || (windows ? '' : '/usr/bin:/bin')).split(delimiter);
  return entries.map((entry) => (windows ? entry.replaceAll('"', '') : entry)).filter(isAbsolute);
}

function findIn(folders: readonly string[], name: string): string | undefined {
  const names = ENDINGS.map((ending) => `${name}${ending}`).filter((file) => !windows || /\.(exe|com)$/i.test(file));
  return folders.flatMap((folder) => names.map((file) => join(folder, file))).find(isProgram);
}

export function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch (error) {
    return goOnWith(false, `look for ${path}`, 'EACCES')(error);
  }
}

function variable(env: NodeJS.ProcessEnv, wanted: string): string {
  return Object.entries(env).findLast(([name]) => isNamed(name, wanted))?.[1] ?? '';
}

function isNamed(name: string, wanted: string): boolean {
  return (windows ? name.toUpperCase() : name) === wanted;
}
