import { type ParseErrorCode, printParseErrorCode, visit } from 'jsonc-parser';
import { invalidNotebook } from '../../errors.ts';
import type { Json } from '../../json.ts';
import { endOfString } from './layout.ts';

/** Reads what Python's `json` reads, and otherwise says what is wrong. */
export function parseJson(text: string): Json {
  const json = text.replace(/^\ufeff/, '');
  try {
    return JSON.parse(json);
  } catch {
    // Python writes NaN and Infinity bare.
    try {
      return JSON.parse(replaceNonFinite(json, () => 'null'));
    } catch {
      // Stand-ins of the same length keep the error's column right.
      throw invalidNotebook(explain(replaceNonFinite(json, (word) => '1'.repeat(word.length))));
    }
  }
}

function replaceNonFinite(text: string, standInFor: (word: string) => string): string {
  const token = /"|NaN|-?Infinity/g;
  let result = '';
  let copied = 0;
  for (let match = token.exec(text); match; match = token.exec(text)) {
    if (match[0] === '"') token.lastIndex = endOfString(text, match.index);
    else {
      result += text.slice(copied, match.index) + standInFor(match[0]);
      copied = token.lastIndex;
    }
  }
  return result + text.slice(copied);
}

function explain(text: string): string {
  if (text.startsWith('version https://git-lfs'))
    return 'it is a Git LFS pointer. Run `git lfs pull` to get the notebook.';
  const conflict = text.search(/^<{7}( |\r?$)/m);
  if (conflict !== -1) {
    return `it has merge-conflict markers, from line ${text.slice(0, conflict).split('\n').length}. Resolve the conflict.`;
  }
  if (/^\s*<(!doctype|html)/i.test(text)) return 'it is a web page. Download the raw file instead.';
  if (text.slice(0, 2).includes('\0')) return 'it is not UTF-8 text.';
  return firstSyntaxError(text);
}

function firstSyntaxError(text: string): string {
  let found = 'it is not valid JSON.';
  const onError = (code: ParseErrorCode, offset: number, length: number, line: number, column: number): never => {
    const place = `line ${line + 1}, column ${column + 1}`;
    const words = printParseErrorCode(code).replace(/\B[A-Z]/g, ' $&');
    const atEnd = offset + length >= text.trimEnd().length && !/^[{}[\]]/.test(text.slice(offset));
    const cutShort = atEnd && text.trimStart().startsWith('{') && words !== 'End Of File Expected';
    found = cutShort ? `it is cut short at ${place}.` : `it is not valid JSON at ${place} (${words.toLowerCase()}).`;
    throw new Error(found);
  };
  try {
    visit(text, { onError }, { disallowComments: true });
  } catch {
    // Throwing is the only way to stop the parser at the first error.
  }
  return found;
}
