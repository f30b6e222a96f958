// Kernels, agents and commands each run in a process group of their own, which ends when Sayso does.

import { type ChildProcess, execFile, type SpawnOptions, spawn } from 'node:child_process';
import { windows } from './environment.ts';
import { errorCode } from './errors.ts';
import { locateProgram, systemProgram } from './programs.ts';

/** Windows has no groups and needs no watchdog: there Node puts its children in a job that ends with it. */
const hasGroups = !windows;

/**
 * Nothing that the program starts outlives it, and it doesn't get the Ctrl-C that is typed at Sayso. `scratch` is a
 * folder to delete if Sayso is killed first.
 */
export function spawnGroup(
  program: string,
  args: readonly string[],
  options: SpawnOptions,
  scratch = '',
): ChildProcess {
  const path = options.shell ? program : locateProgram(program, options.env ?? process.env);
  const child = spawn(path, args, { ...options, detached: hasGroups, windowsHide: true });
  if (child.pid === undefined || !hasGroups) return child;
  const watchdog = watchOver(child.pid, scratch).on('error', console.error);
  return child.once('exit', () => {
    signalGroup(child);
    watchdog.kill();
  });
}

/** For a program with no input, which can't notice Sayso's end by itself: it starts only once it is watched over. */
export function spawnWatched(program: string, args: readonly string[], options: SpawnOptions): ChildProcess {
  if (!hasGroups) return spawnGroup(program, args, { ...options, stdio: ['ignore', 'pipe', 'pipe'] });
  const path = locateProgram(program, options.env ?? process.env);
  const child = spawnGroup('/bin/sh', ['-c', 'read _ && exec "$@"', 'sayso', path, ...args], options);
  // A shell that has gone already tells why by its exit.
  child.stdin?.on('error', () => {}).end('\n');
  return child;
}

export function signalGroup(child: ChildProcess, signal: NodeJS.Signals = 'SIGKILL'): void {
  if (child.pid === undefined) return;
  try {
    if (hasGroups) process.kill(-child.pid, signal);
    else killTree(child);
  } catch (error) {
    // It is gone already. macOS says EPERM of a group that has ended and not been waited for.
    if (errorCode(error) !== 'ESRCH' && errorCode(error) !== 'EPERM') console.error(error);
  }
}

/** Windows finds a process's children only while it lives, and gives its id to another once it has gone. */
function killTree(child: ChildProcess): void {
  if (child.exitCode !== null || child.signalCode !== null) return;
  execFile(systemProgram('taskkill.exe'), ['/pid', String(child.pid), '/t', '/f'], { windowsHide: true }, (error) => {
    if (error && child.kill()) console.error(error);
  });
}

/** Kills the group when Sayso's end of a pipe closes, which happens however Sayso ends. */
function watchOver(pid: number, scratch: string): ChildProcess {
  const script = 'read _; kill -s KILL -- "-$1"; [ -z "$2" ] || rm -rf -- "$2"';
  return spawn('/bin/sh', ['-c', script, 'sayso', String(pid), scratch], {
    stdio: ['pipe', 'ignore', 'ignore'],
    env: { PATH: '/usr/bin:/bin' },
    cwd: '/',
    detached: true,
  });
}
