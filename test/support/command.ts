import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { cleanEnvironment, SAYSO } from './sayso.ts';

/** Starts a command of the built Sayso. `through` is a command that gets it as its arguments. */
export function startCommand(args, { folder, home, env, through = [] }) {
  const [program, ...rest] = [...through, process.execPath, SAYSO, ...args];
  const child = spawn(program, rest, { cwd: folder, env: cleanEnvironment(home, env) });
  onTestFinished(() => void child.kill('SIGKILL'));
  const ended = Promise.all([once(child, 'exit'), text(child.stdout), text(child.stderr)]);
  return { child, ended: ended.then(([[code], stdout, stderr]) => ({ code, stdout, stderr })) };
}

export function runCommand(args, { input = '', ...place }) {
  const { child, ended } = startCommand(args, place);
  child.stdin.on('error', () => {}).end(input);
  return ended;
}
