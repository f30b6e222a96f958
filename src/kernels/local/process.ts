import type { ChildProcess, StdioOptions } from 'node:child_process';
import { once } from 'node:events';
import { rm } from 'node:fs/promises';
import { setTimeout as delay } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import { goOnWith } from '../../system/errors.ts';
import { signalGroup, spawnGroup } from '../../system/process-group.ts';

export interface ProcessCommand {
  readonly argv: readonly string[];
  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv;
  readonly stdio?: StdioOptions;
  /** A folder to delete when the process is gone. */
  readonly scratch?: string;
  /** False where it runs code that no one has allowed, which then can't write to Sayso's log. */
  readonly isTrusted?: boolean;
  /** What messages call it, if not "The kernel". */
  readonly title?: string;
}

export interface Program {
  readonly child: ChildProcess;
  /** Resolves when the process is gone, with a sentence that says how. */
  readonly ended: Promise<string>;
  /** Signals the process and all that it started. */
  signal(name: NodeJS.Signals): void;
  /** Gives the process `graceMs` to end by itself, then kills it. */
  stop(graceMs: number): Promise<void>;
}

/** Time for an idle kernel to flush its files and run its exit handlers. */
export const SHUTDOWN_GRACE_MS = 3000;

const KEPT_CHARACTERS = 20_000;
const LINE_LENGTH = 300;
const KEPT_LINES = 12;
/** Time for the last output of a dead process to arrive. */
const DRAIN_MS = 50;

/** Python's report of a crash starts at the deepest call, and goes on through the kernel's own code. */
function lastLinesOf(log: string): string {
  const [before = '', crash = ''] = `\n${log}`.split(/^(?=Fatal Python error)/m);
  const linesOf = (text: string) => text.split('\n').filter((line) => line.trim());
  const [ownCalls = ''] = crash.split(/^(?:.*interactiveshell\.py|Extension modules)/m);
  const lines = [...linesOf(before), ...linesOf(ownCalls).slice(0, KEPT_LINES - 2)].slice(-KEPT_LINES);
  return lines.map((line) => line.slice(0, LINE_LENGTH)).join('\n');
}

function describeEnd(title: string, { exitCode, signalCode }: ChildProcess, log: string): string {
  const hint = signalCode === 'SIGKILL' ? ', which often means that memory ran out' : '';
  const how = signalCode ? `was ended by ${signalCode}${hint}` : `exited with code ${exitCode}`;
  const lastWords = lastLinesOf(stripVTControlCharacters(log));
  return `${title} ${how}.${lastWords && ` Its last output:\n${lastWords}`}`;
}

export async function startProcess(command: ProcessCommand): Promise<Program> {
  const { argv, cwd, env, stdio, scratch, isTrusted = true, title = 'The kernel' } = command;
  const [program = '', ...args] = argv;
  const removeScratch = async () =>
    scratch && rm(scratch, { recursive: true, force: true }).catch(goOnWith(undefined, `remove ${scratch}`));
  const child = spawnGroup(program, args, { cwd, env, stdio: stdio ?? ['ignore', 'ignore', 'pipe'] }, scratch);
  if (child.pid === undefined) {
    const [error] = await once(child, 'error');
    await removeScratch();
    throw new Error(`${title} could not start: running ${program} in ${cwd} failed with ${error.code}.`);
  }

  let log = '';
  child.stderr?.setEncoding('utf8').on('data', (text: string) => {
    log = (log + text).slice(-KEPT_CHARACTERS);
    // Sayso's own code in the process logs its faults so.
    for (const [line] of isTrusted ? text.matchAll(/^sayso: .*/gm) : []) console.error(line);
  });
  const signal = (name: NodeJS.Signals): void => signalGroup(child, name);
  const ended = new Promise((resolve) => child.once('exit', resolve)).then(async () => {
    await Promise.all([delay(DRAIN_MS), removeScratch()]);
    return describeEnd(title, child, log);
  });
  const stop = async (graceMs: number) => {
    const gone = child.exitCode !== null || child.signalCode !== null;
    const timer = gone ? undefined : setTimeout(() => signal('SIGKILL'), graceMs);
    await ended;
    clearTimeout(timer);
  };
  return { child, ended, signal, stop };
}
