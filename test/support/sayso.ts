import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { expect, onTestFinished } from 'vitest';
import { python, root } from '../../scripts/tools.js';
import { tempFolder } from './folder.ts';

export const PYTHON = python;
/** `npm run check:install` names an installed Sayso instead. */
export const SAYSO = process.env.SAYSO_UNDER_TEST ?? join(root, 'dist/server/sayso.js');

/** An environment built from nothing, so that no setting or key of the machine reaches a test. */
export function cleanEnvironment(home, extra = {}) {
  return {
    PATH: process.env.PATH,
    HOME: home,
    SAYSO_HOME: join(home, 'sayso'),
    SAYSO_PYODIDE_URL: 'http://127.0.0.1:1/',
    ...extra,
  };
}

/**
 * Starts the built Sayso on `files`, or again on an earlier `folder` and `home`, and stops it when the test ends.
 * `open` is the notebook to name on the command line, and `through` a command that becomes the one that follows it.
 * An uncaught exception in it fails the test, unless `faults` is set.
 */
export async function startSayso({ files = {}, folder = tempFolder(files), home = tempFolder(), ...options } = {}) {
  const { open = '.', kernel = PYTHON, port = 0, args = [], env, through = [] } = options;
  const flags = ['--json', '--no-open', '--port', String(port), ...(kernel ? ['--python', kernel] : []), ...args];
  const [program, ...rest] = [...through, process.execPath, SAYSO, open, ...flags];
  const child = spawn(program, rest, { cwd: folder, env: cleanEnvironment(home, env) });
  const exited = once(child, 'exit');
  const stop = async (signal = 'SIGTERM') => {
    child.kill(signal);
    await exited;
  };
  let log = '';
  onTestFinished(async () => {
    await stop();
    // The server outlasts its own faults, so nothing else would show one.
    if (!options.faults) expect(log).not.toContain('sayso: uncaught');
  });

  child.stderr.on('data', (chunk) => {
    log += chunk;
  });
  const [line] = await Promise.race([
    once(createInterface(child.stdout), 'line'),
    exited.then(() => Promise.reject(new Error(`Sayso did not start: ${log}`))),
  ]);
  const { url, mcp, agentToken } = JSON.parse(line);
  return { url, mcp, agentToken, port: Number(new URL(url).port), pid: child.pid, folder, home, stop, log: () => log };
}
