// Python quotes the code that it passes through, in tracebacks and warnings, and that code may be a hidden cell's.
// The quote can be of any earlier text, so where code is known to be quoted, only lines of visible cells stay.

import stripAnsi from 'strip-ansi';
import type { Cell } from '../notebook/cell.ts';
import { lineHashes, linesOfOutput, quotedBy } from '../notebook/lines.ts';
import type { Output } from '../notebook/output.ts';

const WITHHELD = '[withheld]';
/** The heading of a frame in a function that a cell defined, and the lines that the frame quotes. */
const FUNCTION_FRAME =
  /(?:In ?\[\d+\]|<cell \d|<ipython-input-|ipykernel_\d).* in (?!<module|<cell).*\n(?=((?:[ |-].*\n)+))/g;
/** The frames of a traceback that code has printed or logged, and the line with its message. */
const PRINTED_TRACEBACK = /^((?:[ |]+File ".*", line \d+.*\n(?:[ |]{4}.*\n)*)+)(.*)/gm;
/** All from the first warning on, since its quote comes after a message of any number of lines. */
const WARNINGS = /:\d+: \w*Warning: [\s\S]*/;
const WARNING_QUOTE = /^ {2}\S.*/gm;

/** Gives a function that takes hidden code out of a visible cell's output. `hiddenLines` are hashes. */
export function withoutHiddenCode(
  hiddenLines: readonly number[],
  visible: readonly Cell[],
): (output: Output) => Output {
  const [open, hidden] = [new Set(lineHashes(visible)), new Set(hiddenLines)];
  const isOpen = (line: string): boolean => quotedBy(line).some((hash) => open.has(hash));
  const isHidden = (line: string): boolean => quotedBy(line).some((hash) => hidden.has(hash)) && !isOpen(line);

  const withoutQuotes = (text: string): string =>
    text
      .replace(PRINTED_TRACEBACK, (_, frames: string, message: string) => {
        const lines = frames.split('\n');
        const isOwn = !lines.some(isHidden) && !passesUnknownCode(frames, isOpen);
        return [...lines.filter(isOpen), isOwn ? message : WITHHELD].join('\n');
      })
      .replace(WARNINGS, (rest) => rest.replace(WARNING_QUOTE, (line) => (isOpen(line) ? line : WITHHELD)))
      .replace(/.+/g, (line) => (isHidden(line) ? WITHHELD : line));

  return (output) => {
    if (output.output_type === 'stream') return { ...output, text: withoutQuotes(stripAnsi(output.text)) };
    const lines = linesOfOutput(output);
    if (output.output_type !== 'error')
      return lines.some(isHidden) ? { ...output, data: { 'text/plain': WITHHELD } } : output;
    const isOwn = !lines.some(isHidden) && !passesUnknownCode(lines.join('\n'), isOpen);
    // The headings go too: they name a function's arguments.
    return { ...output, evalue: isOwn ? output.evalue : WITHHELD, traceback: [...lines.filter(isOpen), output.ename] };
  };
}

/** A selection can begin and end anywhere, and is of what was drawn, so a line stays if `readable` has all its words. */
export function onlyReadable(selection: string, readable: string): string {
  return selection.replace(/.+/g, (line) =>
    line.split(/\s+/).every((word) => readable.includes(word)) ? line : WITHHELD,
  );
}

/** Whether it went through a function's line that no visible cell has, whose words the message may hold. */
function passesUnknownCode(traceback: string, isOpen: (line: string) => boolean): boolean {
  return [...traceback.matchAll(FUNCTION_FRAME)].some(([, quoted = '']) => {
    const lines = quoted.split('\n');
    return !isOpen(lines.find((line) => /^-+>/.test(line)) ?? lines[0] ?? '');
  });
}
