// The lines of cells, as outputs quote them. A hidden line is remembered by a hash, so its text is stored nowhere.

import stripAnsi from 'strip-ansi';
import type { Cell } from './cell.ts';
import type { Output } from './output.ts';

/** What stands before a quoted line: IPython's arrow and line number, or a group's bar. */
const GUTTER = /^[\s|]*(?:-*>\s*)?(?:\(\s*\.\.\.\s*\)\s*)?\d*\s/;
const TELLING_WORD =
  /(?!\b(?:try|except|else|finally|pass|return|raise|break|continue)\b)(?<![\p{L}\p{N}])[\p{L}\p{N}]/u;

/** The hashes of the code cells' lines. Brackets and bare keywords tell nothing, and are in any output. */
export function lineHashes(cells: readonly Cell[]): number[] {
  const lines = cells.flatMap(({ type, source }) => (type === 'code' ? source.split('\n') : []));
  return lines.filter((line) => TELLING_WORD.test(line)).map(hashLine);
}

/** The hashes of the lines of code that a line of output may be a quote of. */
export function quotedBy(line: string): number[] {
  return [hashLine(line), hashLine(line.replace(GUTTER, ''))];
}

export function linesOfOutput(output: Output): string[] {
  let texts: readonly unknown[];
  if (output.output_type === 'stream') texts = [output.text];
  else if (output.output_type === 'error') texts = output.traceback;
  else texts = [output.data['text/plain'], output.data['text/markdown']];
  return texts.flatMap((text) => (typeof text === 'string' ? stripAnsi(text).split('\n') : []));
}

/** FNV-1a: quick enough for a million printed lines, and too short to give a line back. */
function hashLine(line: string): number {
  const text = line.trim();
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return hash;
}
