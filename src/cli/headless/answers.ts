// Answers to a cell's `input()`, from standard input.

import { createInterface } from 'node:readline';
import { Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import type { CellStatus } from '../../core/running/types.ts';
import { harmless } from './terminal.ts';

/** Many programs start a command with a pipe that they never write to and never close. */
const PIPE_PATIENCE_MS = 3000;

let pipedLines: AsyncIterator<string, undefined> | undefined;

/** Undefined where no answer will come. `over` withdraws the question. */
export function answer(question: NonNullable<CellStatus['input']>, over: AbortSignal): Promise<string | undefined> {
  if (process.stdin.isTTY) return askAtTerminal(question, over);
  pipedLines ??= createInterface({ input: process.stdin, crlfDelay: Number.POSITIVE_INFINITY })[Symbol.asyncIterator]();
  return Promise.race([pipedLines.next().then(({ value }) => value), sleep(PIPE_PATIENCE_MS, undefined)]);
}

function askAtTerminal(
  { prompt, password }: NonNullable<CellStatus['input']>,
  signal: AbortSignal,
): Promise<string | undefined> {
  const output = password ? new Writable({ write: (_chunk, _encoding, done) => done() }) : process.stderr;
  const line = createInterface({ input: process.stdin, output, terminal: true, signal, prompt: harmless(prompt) });
  if (password) process.stderr.write(harmless(prompt));
  line.prompt();
  // While a line is read, Ctrl-C is a key and no signal.
  line.on('SIGINT', () => process.emit('SIGINT', 'SIGINT'));
  return new Promise((resolve) => {
    let text: string | undefined;
    line.once('line', (typed) => {
      text = typed;
      line.close();
    });
    line.once('close', () => {
      if (password || text === undefined) process.stderr.write('\n');
      resolve(text);
    });
  });
}
