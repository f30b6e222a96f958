// A notebook for readers who get no code. Python also quotes its source in tracebacks and warnings.

import type { Cell, Notebook } from '../notebook/cell.ts';
import type { Output } from '../notebook/output.ts';

// biome-ignore lint/suspicious/noControlCharactersInRegex: it is the code for a colour
const COLOUR = /\x1b\[[\d;]*m/g;
const TRACEBACK = /Traceback \(most recent call last\)|^[\s|]*File ["<].*, line \d+|^\s*Cell In ?\[\d*\], line/;
const FRAME = /^(?:\s|$|-+> *\d|Cell In ?\[|File )/;
const WARNING = /:\d+: \w+: /;

/** Raw cells go too: they often hold code that was set aside. Code in markdown is part of the text, and stays. */
export function withoutCode({ cells, metadata }: Notebook): Notebook {
  const bare = (cell: Cell): Cell => ({
    ...cell,
    source: '',
    executionCount: null,
    outputs: cell.outputs.map(unquoted),
  });
  return { metadata, cells: cells.map((cell) => (cell.type === 'markdown' ? cell : bare(cell))) };
}

function unquoted(output: Output): Output {
  if (output.output_type === 'stream') return { ...output, text: withoutFrames(output.text, output.name === 'stderr') };
  if (output.output_type !== 'error') return output;
  // A `%%bash` cell that fails has its whole text in the message.
  const evalue = output.evalue.replace(/^Command '.*' (?=returned non-zero|died with)/s, 'The command ');
  return { ...output, evalue: withoutFrames(evalue, false), traceback: [] };
}

function withoutFrames(text: string, isStderr: boolean): string {
  let [inTraceback, afterWarning] = [false, false];
  const isKept = (line: string): boolean => {
    const plain = line.replace(COLOUR, '');
    if (inTraceback && FRAME.test(plain)) return false;
    // A warning's own text may have many lines, and its code comes after them.
    if (afterWarning && /^ {2}\S/.test(plain)) return false;
    const isWarning = WARNING.test(plain);
    afterWarning = isWarning ? isStderr || /Warning: /.test(plain) : afterWarning && isStderr;
    inTraceback = TRACEBACK.test(plain);
    return !inTraceback;
  };
  return text.split('\n').filter(isKept).join('\n');
}
