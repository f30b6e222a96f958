// A notebook as a script in the percent format, which VS Code, Spyder, PyCharm and Jupytext read as cells.

import { type Cell, type Notebook, readSetting } from '../notebook/cell.ts';
import { spellingOf } from '../notebook/language.ts';
import { cellMagicOf, type Line, linesOf, statementAfter, tidied, withAutomagic } from '../python/analysis/escapes.ts';
import { WRAPPERS } from '../python/analysis/magics.ts';

/** IPython has `display` built in. */
const DISPLAY = `try:
    from IPython.display import display
except ImportError:
    def display(*values, **_):
        print(*values, sep="\\n")
`;

export function toScript({ cells, metadata }: Notebook, language: string): { text: string; extension: string } {
  const stated = String(readSetting(metadata, 'language_info', 'file_extension'));
  const [extension, mark] = spellingOf(language) ?? [/^\.\w+$/.test(stated) ? stated : '.txt', '#'];
  const write = ({ type, source }: Cell): string => {
    if (type !== 'code') return `${mark} %% [${type}]\n${commented(source.trimEnd(), mark)}`;
    return `${mark} %%\n${(language === 'python' ? plainPython(tidied(source)) : source).trimEnd()}`;
  };
  const written = cells.map((cell) => `${write(cell).trimEnd()}\n`);
  const text = (language === 'python' ? withDisplay(written) : written).join('\n');
  // Python takes a comment such as "Encoding: one-hot" on the second line for the file's own encoding.
  return { text: /^.*\n\s*#.*coding[:=]/.test(text) ? `\n${text}` : text, extension };
}

/** It goes at the start of the first code, where whatever a cell calls `display` takes its place. */
function withDisplay(cells: readonly string[]): readonly string[] {
  if (!cells.some((cell) => /^(?![ \t]*#).*(?<![\w.])display\s*[(),]/m.test(cell))) return cells;
  // Nothing may come before such an import.
  const future = /^[\s\S]*^from __future__ import (?:\([^)]*\))?.*\n/m;
  const first = Math.max(
    cells.findIndex((cell) => cell.startsWith('# %%\n')),
    cells.findLastIndex((cell) => future.test(cell)),
  );
  return cells.map((cell, at) =>
    at === first ? cell.replace(future.test(cell) ? future : /^.*\n/, `$&${DISPLAY}`) : cell,
  );
}

/** Splits at all that any of the languages takes for the end of a line, so that no text can get out of its comment. */
function commented(text: string, mark = '#'): string {
  const lines = text.replaceAll('\0', '').split(/\r\n|[\n\r\u0085\u2028\u2029]/);
  // A line that starts with `%%` would read as the start of a cell.
  const guarded = lines.map((line) => (/^\s*%%(?!\w)/.test(line) ? `${mark} ${line}` : line));
  return guarded.map((line) => (line ? `${mark} ${line}` : mark)).join('\n');
}

/** What only IPython can run becomes a comment. Code that a magic merely times or captures stays code. */
function plainPython(source: string): string {
  const magic = cellMagicOf(source);
  if (!magic)
    return linesOf(withAutomagic(unindented(source)))
      .map(plainLine)
      .join('\n');
  const wraps = WRAPPERS.has(magic.name) || magic.name === 'capture';
  if (!wraps) return commented(source.trim());
  const setup = magic.name === 'timeit' ? statementAfter(magic.rest) : '';
  return [commented(magic.line), setup, plainPython(magic.body)].filter(Boolean).join('\n');
}

/** IPython drops an indent that a cell starts with. */
function unindented(source: string): string {
  const indent = /^(?:[ \t]*\n)*([ \t]*)/.exec(source)?.[1];
  return indent ? source.replace(new RegExp(`^${indent}`, 'gm'), '') : source;
}

function plainLine(line: Line): string {
  if (line.kind === 'python') return line.text;
  const { indent } = line;
  // A block can't hold a comment alone.
  const leftOut = (written: string): string => (indent && `${indent}pass  `) + commented(written);
  if (line.kind === 'help') return leftOut(line.text.trim());
  const { target, command } = line;
  const [, name = '', rest = ''] = /^%(\w+)\s+(.*)$/s.exec(command) ?? [];
  // Only `%time` gives the statement's own value.
  const statement = WRAPPERS.has(name) && (name === 'time' || !target) && statementAfter(rest);
  return statement
    ? linesOf(indent + target + statement)
        .map(plainLine)
        .join('\n')
    : leftOut(target + command);
}
