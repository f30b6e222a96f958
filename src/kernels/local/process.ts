import { type ChildProcess, type StdioOptions, spawn } from 'node:child_process';
import { once } from 'node:events';
import { rm } from 'node:fs/promises';
import { setTimeout as delay } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import { windows } from './environment.ts';

export interface Command {
  readonly argv: readonly string[];
  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv;
  readonly stdio?: StdioOptions;
  /** A folder to delete when the process is gone. */
  readonly scratch?: string;
}

export interface KernelProcess {
  readonly child: ChildProcess;
  /** Resolves when the process is gone, with a sentence that says how. */
  readonly ended: Promise<string>;
  /** Signals the kernel and all that it started. */
  signal(name: NodeJS.Signals): void;
  /** Gives the process `graceMs` to end by itself, then kills it. */
  stop(graceMs: number): Promise<void>;
}

/** Time for an idle kernel to flush its files and run its exit handlers. */
export const SHUTDOWN_GRACE_MS = 3000;

const KEPT_CHARACTERS = 2000;
const KEPT_LINES = 12;
/** Time for the last output of a dead process to arrive. */
const DRAIN_MS = 50;

/**
 * Kills the kernel's process group when Sayso's end of a pipe closes, which happens however Sayso ends. Windows
 * needs none: there Node puts its children in a job that ends with it.
 */
function watchOver(pid: number, scratch = ''): ChildProcess {
  const script = 'read _; kill -s KILL -- "-$1"; [ -z "$2" ] || rm -rf -- "$2"';
  const stdio: StdioOptions = ['pipe', 'ignore', 'ignore'];
  const env = { PATH: '/usr/bin:/bin' };
  return spawn('/bin/sh', ['-c', script, 'sayso', String(pid), scratch], { stdio, env, cwd: '/', detached: true });
}

function describeEnd({ exitCode, signalCode }: ChildProcess, log: string): string {
  const hint = signalCode === 'SIGKILL' ? ', which often means that memory ran out' : '';
  const how = signalCode ? `was ended by ${signalCode}${hint}` : `exited with code ${exitCode}`;
  const lastWords = stripVTControlCharacters(log).trim().split('\n').slice(-KEPT_LINES).join('\n');
  return `The kernel ${how}.${lastWords && ` Its last output:\n${lastWords}`}`;
}

export async function startProcess({ argv, cwd, env, stdio, scratch }: Command): Promise<KernelProcess> {
  const [program = '', ...args] = argv;
  const removeScratch = async () => scratch && rm(scratch, { recursive: true, force: true });
  // In a group of its own, the kernel doesn't get the Ctrl-C that is typed at Sayso.
  const options = { cwd, env, stdio: stdio ?? ['ignore', 'ignore', 'pipe'], detached: !windows, windowsHide: true };
  const child = spawn(program, args, options);
  const { pid } = child;
  if (pid === undefined) {
    const [error] = await once(child, 'error');
    await removeScratch();
    throw new Error(`The kernel could not start: running ${program} in ${cwd} failed with ${error.code}.`);
  }
  const watchdog = windows ? undefined : watchOver(pid, scratch).on('error', () => {});

  let log = '';
  child.stderr?.setEncoding('utf8').on('data', (text: string) => {
    log = (log + text).slice(-KEPT_CHARACTERS);
  });
  const signal = (name: NodeJS.Signals) => {
    try {
      process.kill(windows ? pid : -pid, name);
    } catch {
      // It is gone already.
    }
  };
  const ended = new Promise((resolve) => child.once('exit', resolve)).then(async () => {
    signal('SIGKILL');
    await Promise.allSettled([delay(DRAIN_MS), removeScratch()]);
    watchdog?.kill();
    return describeEnd(child, log);
  });
  const stop = async (graceMs: number) => {
    const gone = child.exitCode !== null || child.signalCode !== null;
    const timer = gone ? undefined : setTimeout(() => signal('SIGKILL'), graceMs);
    await ended;
    clearTimeout(timer);
  };
  return { child, ended, signal, stop };
}
