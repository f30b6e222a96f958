// All that a notebook had a part in passes through here, so that none of it can steer the terminal.

import { stripVTControlCharacters, styleText } from 'node:util';
import { messageOf } from '../../core/errors.ts';

/** Controls but for tab and newline, and what reorders text. */
const STEERING = /(?![\t\n])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

export function harmless(text: string): string {
  return stripVTControlCharacters(text).replaceAll('\r\n', '\n').replace(STEERING, '\ufffd');
}

/** JSON leaves some of those characters as they are. */
export function harmlessJson(value: unknown): string {
  const escaped = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(value).replace(STEERING, escaped);
}

/** For standard output, if that is a terminal with colours. */
export function coloured(colour: Parameters<typeof styleText>[0], text: string): string {
  return process.stdout.isTTY && process.stdout.hasColors() ? styleText(colour, text) : text;
}

export function note(text: string): void {
  process.stderr.write(`sayso: ${harmless(text)}\n`);
}

/** Resolves once the reader has the text, or has left, as `head` does. */
export function print(text: string): Promise<void> {
  return new Promise((resolve, reject) => {
    process.stdout.write(text, (error?: NodeJS.ErrnoException | null) =>
      error && !['EPIPE', 'EIO', 'ERR_STREAM_DESTROYED'].includes(error.code ?? '') ? reject(error) : resolve(),
    );
  });
}

/** Ends the process with the code that `command` gives, or with `failure` and one line. */
export async function exitAfter(command: () => Promise<number>, failure: number): Promise<never> {
  // A closed terminal or pipe must not cut a save short.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});
  const code = await command().catch((error: unknown) => {
    note(messageOf(error));
    return failure;
  });
  await new Promise((flushed) => process.stderr.write('', flushed));
  process.exit(code);
}
