import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { Readable, Writable } from 'node:stream';
import { stripVTControlCharacters } from 'node:util';
import { ndJsonStream, type Stream } from '@agentclientprotocol/sdk';
import { killGroup } from '../machine/process.ts';
import type { Launch } from './presets.ts';

const NOT_FOUND = 127;
const GRACE_MS = 2000;

/** A program that speaks ACP on its standard streams. */
export class AgentProcess {
  readonly stream: Stream;
  /** Says how it ended. */
  readonly ended: Promise<{ readonly isMissing: boolean; readonly lastWords: string }>;
  readonly #child: ChildProcessWithoutNullStreams;

  constructor({ command, env }: Launch, cwd: string) {
    const child = spawn(command, { shell: true, detached: true, cwd, env: { ...process.env, ...env } });
    this.#child = child;
    this.stream = ndJsonStream(Writable.toWeb(child.stdin), Readable.toWeb(child.stdout) as ReadableStream<Uint8Array>);

    let log = '';
    child.stderr.setEncoding('utf8').on('data', (chunk: string) => {
      log = `${log}${chunk}`.slice(-400);
    });
    this.ended = new Promise((resolve) => {
      child.once('error', (error) => resolve({ isMissing: false, lastWords: error.message }));
      child.once('exit', (code) => {
        // The last of its log can come just after it has gone.
        const lastWords = (): string => stripVTControlCharacters(log).trim().split('\n').at(-1) ?? '';
        setImmediate(() => resolve({ isMissing: code === NOT_FOUND, lastWords: lastWords() }));
      });
    });
  }

  async end(): Promise<void> {
    if (this.#child.exitCode !== null || this.#child.signalCode !== null) return;
    killGroup(this.#child, 'SIGTERM');
    const timer = setTimeout(() => killGroup(this.#child), GRACE_MS);
    await this.ended;
    clearTimeout(timer);
  }
}
