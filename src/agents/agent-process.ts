import type { ChildProcessWithoutNullStreams, SpawnOptionsWithoutStdio } from 'node:child_process';
import { stripVTControlCharacters } from 'node:util';
import { withLoopbackDirect } from '../system/loopback.ts';
import { signalGroup, spawnGroup } from '../system/process-group.ts';
import { withSafeLookup } from '../system/programs.ts';

const GRACE_MS = 2000;
const LOG_LENGTH = 4000;

/** An agent's program, which talks on its standard streams. */
export class AgentProcess {
  readonly child: ChildProcessWithoutNullStreams;
  /** Gives the line of its log that most likely says why. */
  readonly ended: Promise<string>;

  constructor(command: string, args: readonly string[], options: SpawnOptionsWithoutStdio) {
    const env = withLoopbackDirect(withSafeLookup(options.env ?? process.env));
    const child = spawnGroup(command, args, { ...options, env }) as ChildProcessWithoutNullStreams;
    this.child = child;
    let log = '';
    child.stderr.setEncoding('utf8').on('data', (chunk: string) => {
      log = `${log}${chunk}`.slice(-LOG_LENGTH);
    });
    this.ended = new Promise((resolve) => {
      child.once('error', (error) => resolve(error.message));
      // The last of its log can come just after it has gone.
      child.once('exit', () => setImmediate(() => resolve(lastWordsIn(log))));
    });
  }

  get isRunning(): boolean {
    return this.child.exitCode === null && this.child.signalCode === null;
  }

  /** Resolves once it has gone, and can write nothing more. */
  async end(): Promise<void> {
    if (!this.isRunning) return;
    signalGroup(this.child, 'SIGTERM');
    const timer = setTimeout(() => signalGroup(this.child), GRACE_MS);
    await this.ended;
    clearTimeout(timer);
  }
}

/** A program that crashes in Node ends with a stack and its version, after the error itself. */
function lastWordsIn(log: string): string {
  const lines = stripVTControlCharacters(log).trim().split('\n');
  const error = lines.at(-1)?.startsWith('Node.js v') && lines.findLast((line) => /^\w*Error\b/.test(line));
  return (error || lines.at(-1) || '').slice(0, 400);
}
