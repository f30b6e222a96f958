import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { findOnPath, isProgram } from '../../system/programs.ts';
import { activatedEnvironment, isConda, prefixOf, searchFolders } from '../local/environment.ts';
import type { PipStandIn } from '../local/pip.ts';
import type { ProcessCommand } from '../local/process.ts';
import { livesIn } from './files.ts';
import { isEnvironment } from './places.ts';
import type { Python } from './pythons.ts';

/** The tool that manages conda's environments here. In a shell, `conda` is a function, so its variable goes first. */
function findConda(prefix: string): (string | undefined)[] {
  const { MAMBA_EXE, CONDA_EXE } = process.env;
  const ofInstallation = ['.', '../..'].map((base) => join(prefix, base, 'condabin/conda'));
  return [MAMBA_EXE, CONDA_EXE, ...['micromamba', 'mamba', 'conda'].flatMap(findOnPath), ...ofInstallation];
}

function findUv(): string[] {
  return [...findOnPath('uv'), ...['.local', '.cargo'].map((folder) => join(homedir(), folder, 'bin/uv'))];
}

const firstUsable = (root: string, tools: readonly (string | undefined)[]): string | undefined =>
  tools.find((tool) => tool && isProgram(tool) && !livesIn(root, tool));

const hasPip = ({ sites }: Python): boolean => sites.some((site) => existsSync(join(site, 'pip')));

/** For an environment that has no `pip` command of its own. */
export function pipStandInFor(root: string, python: Python): PipStandIn | undefined {
  const { path } = python;
  const hasCommand = searchFolders(path).some((folder) =>
    ['pip', 'pip.exe'].some((name) => isProgram(join(folder, name))),
  );
  if (hasCommand || !isEnvironment(prefixOf(path))) return undefined;
  // With `-I`, a `pip.py` in the notebook's folder is not taken for it.
  const pip = [path, '-I', '-m', 'pip'];
  if (hasPip(python)) return { python: path, commands: [pip] };
  const uv = firstUsable(root, findUv());
  return { python: path, commands: uv ? [[uv, 'pip']] : [[path, '-I', '-m', 'ensurepip', '--default-pip'], pip] };
}

/** The packages that conda's channels have under another name. */
const IN_CONDA = new Map([
  ['duckdb', 'python-duckdb'],
  ['graphviz', 'python-graphviz'],
  ['opencv-python', 'opencv'],
  ['psycopg2-binary', 'psycopg2'],
  ['tables', 'pytables'],
  ['torch', 'pytorch'],
]);

function installWords(root: string, python: Python, packages: readonly string[]): string[][] {
  const { path } = python;
  const prefix = prefixOf(path);
  const conda = isConda(prefix) && firstUsable(root, findConda(prefix));
  const inConda = (wanted: string) => wanted.replace(/^[\w.-]+/, (name) => IN_CONDA.get(name) ?? name);
  if (conda) return [[conda, 'install', '--yes', '--prefix', prefix, ...packages.map(inConda)]];
  const uv = firstUsable(root, findUv());
  // `uv sync` removes all that the project doesn't list.
  const isSynced = basename(prefix) === '.venv' && existsSync(join(prefix, '../uv.lock'));
  const group = packages.join() === 'ipykernel' ? ['--dev'] : [];
  if (uv && isSynced) return [[uv, 'add', ...group, '--project', dirname(prefix), ...packages]];
  const pip = [path, '-m', 'pip', 'install', ...packages];
  if (hasPip(python)) return [pip];
  return uv ? [[uv, 'pip', 'install', '--python', path, ...packages]] : [[path, '-m', 'ensurepip'], pip];
}

/** The commands that give a Python these, with the tool that its other packages came from. */
export function installerFor(root: string, python: Python, packages: readonly string[]): ProcessCommand[] {
  const env = { ...activatedEnvironment(python.path), PYTHONUNBUFFERED: '1', PIP_NO_INPUT: '1' };
  // In the notebook's folder, `-m pip` would run a `pip.py` that lies there.
  return installWords(root, python, packages).map((argv) => ({ argv, env, cwd: prefixOf(python.path) }));
}

/** As the person would type them. */
export function spellCommands(commands: readonly ProcessCommand[]): string {
  const quoted = (word: string) => (/^[\w./:\\@+-]+$/.test(word) ? word : `"${word}"`);
  const spell = ({ argv: [program = '', ...args] }: ProcessCommand) =>
    [args[0] === '-m' ? program : basename(program), ...args].map(quoted).join(' ');
  return commands.map(spell).join(' && ');
}
