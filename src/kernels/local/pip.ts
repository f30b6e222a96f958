// uv makes environments with no pip. There, `!pip` would find another Python's, and install where no cell can import.

import { mkdir, writeFile } from 'node:fs/promises';
import { delimiter, join } from 'node:path';
import { windows } from '../../system/environment.ts';
import { pathNameIn, searchFolders } from './environment.ts';

/** The commands that do pip's work in an environment. The last takes pip's arguments. */
export interface PipStandIn {
  readonly python: string;
  readonly commands: readonly (readonly string[])[];
}

function shellScript({ python, commands }: PipStandIn): string {
  const quoted = (word: string) => `'${word.replaceAll("'", `'\\''`)}'`;
  const line = commands.map((words) => words.map(quoted).join(' ')).join(' && ');
  return `#!/bin/sh\nexport UV_PYTHON=${quoted(python)}\n${line} "$@"\n`;
}

function batchFile({ python, commands }: PipStandIn): string {
  const escaped = (word: string) => word.replaceAll('%', '%%');
  const line = commands.map((words) => words.map((word) => `"${escaped(word)}"`).join(' ')).join(' && ');
  return `@setlocal\r\n@set "UV_PYTHON=${escaped(python)}"\r\n@${line} %*\r\n`;
}

/** Puts a `pip` on PATH right behind the environment's own programs, so that a real one takes over once it is there. */
export async function withPip(env: NodeJS.ProcessEnv, pip: PipStandIn, scratch: string): Promise<NodeJS.ProcessEnv> {
  const folder = join(scratch, 'bin');
  await mkdir(folder);
  const [ending, script] = windows ? ['.cmd', batchFile(pip)] : ['', shellScript(pip)];
  for (const name of ['pip', 'pip3']) await writeFile(join(folder, name + ending), script, { mode: 0o700 });
  const pathName = pathNameIn(env);
  const entries = (env[pathName] ?? '').split(delimiter);
  entries.splice(searchFolders(pip.python).length, 0, folder);
  return { ...env, [pathName]: entries.join(delimiter) };
}
