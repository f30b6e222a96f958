import { existsSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';

export const windows = process.platform === 'win32';

/** Sayso's own settings, and the keys of the agents that it can talk to. A cell's output can reach a model. */
const SECRET =
  /^(SAYSO_|ANTHROPIC_|CLAUDE_|OPENCODE_|CODEX_)|^(JUPYTER_TOKEN|JUPYTER_TOKEN_FILE|OPENAI_API_KEY|GEMINI_API_KEY|AWS_BEARER_TOKEN_BEDROCK)$/i;

export function inheritedEnvironment(): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !SECRET.test(name)));
}

/** The folder of the installation or environment that `python` belongs to. */
export function prefixOf(python: string): string {
  const folder = dirname(python);
  return /[\\/](bin|Scripts)$/.test(folder) ? dirname(folder) : folder;
}

/** The environment as it is once the Python is activated, so that `!pip` and other tools are its own. */
export function activatedEnvironment(python: string): NodeJS.ProcessEnv {
  const { VIRTUAL_ENV: _, ...env } = inheritedEnvironment();
  const prefix = prefixOf(python);
  const windowsFolders = windows ? [join(prefix, 'Library/bin'), join(prefix, 'Scripts')] : [];
  const pathName = Object.keys(env).find((name) => name.toUpperCase() === 'PATH') ?? 'PATH';
  env[pathName] = [dirname(python), ...windowsFolders, env[pathName]].filter(Boolean).join(delimiter);
  if (existsSync(join(prefix, 'pyvenv.cfg'))) env.VIRTUAL_ENV = prefix;
  if (existsSync(join(prefix, 'conda-meta'))) env.CONDA_PREFIX = prefix;
  return env;
}
