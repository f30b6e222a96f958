// Finds where the members of a JSON object or array are, one level at a time, in text that is known to be valid.
// A full tokenizer reads every character of every image; this jumps from quote to quote.

import { invalidNotebook } from '../../errors.ts';

export interface Member {
  /** Absent in an array. */
  readonly key?: string;
  /** The white space and comma before it. */
  readonly gap: string;
  /** The key and colon, as they are written. */
  readonly label: string;
  readonly text: string;
}

export interface Layout {
  readonly members: readonly Member[];
  /** The white space before the closing bracket. */
  readonly end: string;
}

/** Comparing and sending values recurses, and must not run out of stack. */
const MOST_DEPTH = 500;

const GAP = /[\s,]*/y;
const COLON = /\s*:\s*/y;
const WORD = /[^\s,\]}]*/y;

/** `text` is one object or array, from bracket to bracket. */
export function layoutOf(text: string): Layout {
  const members: Member[] = [];
  for (let at = 1; ; ) {
    const start = skip(GAP, text, at);
    const gap = text.slice(at, start);
    if (start >= text.length - 1) return { members, end: gap };
    const keyEnd = text[0] === '{' ? endOfString(text, start) : undefined;
    const valueStart = keyEnd === undefined ? start : skip(COLON, text, keyEnd);
    at = endOfValue(text, valueStart);
    const key = keyEnd === undefined ? undefined : JSON.parse(text.slice(start, keyEnd));
    members.push({ key, gap, label: text.slice(start, valueStart), text: text.slice(valueStart, at) });
  }
}

function skip(pattern: RegExp, text: string, at: number): number {
  pattern.lastIndex = at;
  pattern.test(text);
  return pattern.lastIndex;
}

function endOfValue(text: string, start: number): number {
  if (!'"[{'.includes(text.charAt(start))) return skip(WORD, text, start);
  let at = start;
  let depth = 0;
  do {
    const char = text[at];
    at = char === '"' ? endOfString(text, at) : at + 1;
    if (char === '[' || char === '{') depth++;
    else if (char === ']' || char === '}') depth--;
    if (depth > MOST_DEPTH) throw invalidNotebook(`it has values nested more than ${MOST_DEPTH} deep.`);
  } while (depth > 0);
  return at;
}

export function endOfString(text: string, start: number): number {
  for (let quote = text.indexOf('"', start + 1); quote !== -1; quote = text.indexOf('"', quote + 1)) {
    let slashes = 0;
    while (text[quote - 1 - slashes] === '\\') slashes++;
    if (slashes % 2 === 0) return quote + 1;
  }
  return text.length;
}
