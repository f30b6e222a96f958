// The folders in which Pythons and environments are usually found.

import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, isAbsolute, join } from 'node:path';
import { folderHolds } from '../../system/real-path.ts';
import { isConda } from '../local/environment.ts';
import { namesIn, textOf } from './files.ts';

const USUAL_NAMES = ['.venv', 'venv', '.env', 'env', '.conda', '.pixi/envs/default'];
/** Under the home folder. */
const CONDA_ROOTS = ['.conda', 'miniconda3', 'anaconda3', 'miniforge3', 'micromamba', '.local/share/mamba'];
const VIRTUALENV_FOLDERS = [
  '.virtualenvs',
  '.local/share/virtualenvs',
  '.cache/pypoetry/virtualenvs',
  'Library/Caches/pypoetry/virtualenvs',
];

const pyenvVersions = (): string => join(process.env.PYENV_ROOT || join(homedir(), '.pyenv'), 'versions');

export function isEnvironment(prefix: string): boolean {
  return existsSync(join(prefix, 'pyvenv.cfg')) || isConda(prefix);
}

function foldersUp(root: string, directory: string): string[] {
  if (!folderHolds(root, directory)) return [];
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

const absoluteOnes = (paths: readonly (string | undefined)[]): string[] =>
  paths.flatMap((path) => (path && isAbsolute(path) ? path : []));

/** The environments from `directory` up to `root`, then the active one, then the version that pyenv would take. */
export function nearPrefixes(root: string, directory: string): string[] {
  const folders = foldersUp(root, directory);
  const active = [process.env.VIRTUAL_ENV, process.env.CONDA_PREFIX];
  const activeFirst = (a: string, b: string) => Number(active.includes(b)) - Number(active.includes(a));
  const own = folders.flatMap((folder) => environmentsIn(folder).sort(activeFirst));
  return absoluteOnes([...own, ...active, ...folders.map(pinnedIn)]);
}

/** What pyenv, conda, mamba, virtualenvwrapper, Pipenv and Poetry keep. */
export function managedPrefixes(): string[] {
  const { MAMBA_ROOT_PREFIX, CONDA_ENVS_PATH = '', WORKON_HOME } = process.env;
  const inHome = (name: string) => join(homedir(), name);
  const roots = absoluteOnes([MAMBA_ROOT_PREFIX, ...CONDA_ROOTS.map(inHome)]);
  const parents = absoluteOnes([
    pyenvVersions(),
    ...CONDA_ENVS_PATH.split(delimiter),
    ...roots.map((root) => join(root, 'envs')),
    WORKON_HOME,
    ...VIRTUALENV_FOLDERS.map(inHome),
  ]);
  const children = parents.flatMap((parent) => namesIn(parent).map((name) => join(parent, name)));
  const registered = absoluteOnes(textOf(inHome('.conda/environments.txt')).split(/\r?\n/));
  return [...new Set([...children, ...registered, ...roots])];
}
