import type { OutputView } from '../../../protocol/notebook.ts';
import { withoutColours } from '../../../ui/outputs/text.ts';
import { type Contents, cellsInOrder, editorText } from '../state/contents.ts';
import { itself, memo } from '../state/memo.ts';

export interface Query {
  readonly text: string;
  readonly matchCase: boolean;
  readonly wholeWord: boolean;
  readonly regex: boolean;
}

export interface Match {
  readonly cellId: string;
  /** A match in an output can be shown, but not replaced. */
  readonly part: 'source' | 'output';
  readonly from: number;
  readonly to: number;
}

export const MAX_MATCHES = 10_000;

/** Null for an empty query, or one that is not a valid expression. */
export function toPattern({ text, matchCase, wholeWord, regex }: Query): RegExp | null {
  if (text === '') return null;
  const core = regex ? text : text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');
  const source = wholeWord ? `(?<![\\p{L}\\p{N}_])(?:${core})(?![\\p{L}\\p{N}_])` : core;
  try {
    return new RegExp(source, matchCase ? 'gmu' : 'gimu');
  } catch (error) {
    if (error instanceof SyntaxError) return null;
    throw error;
  }
}

export function* rangesIn(text: string, pattern: RegExp): Generator<{ from: number; to: number }> {
  for (const { 0: found, index } of text.matchAll(pattern)) {
    if (found !== '') yield { from: index, to: index + found.length };
  }
}

export function findMatches(contents: Pick<Contents, 'order' | 'cells' | 'results'>, pattern: RegExp): Match[] {
  const matches: Match[] = [];
  const search = (cellId: string, part: Match['part'], text: string): void => {
    // Most texts have no match, and that is far quicker to learn than to list them.
    if (matches.length === MAX_MATCHES || text.search(pattern) === -1) return;
    for (const { from, to } of rangesIn(text, pattern)) {
      if (matches.push({ cellId, part, from, to }) === MAX_MATCHES) return;
    }
  };
  for (const { id: cellId, source } of cellsInOrder(contents)) {
    search(cellId, 'source', editorText(source));
    search(cellId, 'output', textOf(contents.results.get(cellId)?.outputs ?? NO_OUTPUTS));
  }
  return matches;
}

/** Replaces the match that starts at `only`, or else every match. `$1` has its meaning only in a regex. */
export function replaced(source: string, query: Query, replacement: string, only?: number): string {
  const pattern = toPattern(query);
  if (!pattern) return source;
  const text = editorText(source);
  const template = query.regex ? replacement : replacement.replaceAll('$', '$$$$');
  const sticky = new RegExp(pattern, pattern.flags.replace('g', 'y'));
  let [result, copied] = ['', 0];
  // One at a time, since `replace` would also fill every empty match, which the person was not shown.
  for (const { from, to } of rangesIn(text, pattern)) {
    if (only !== undefined && from !== only) continue;
    sticky.lastIndex = from;
    const withOne = text.replace(sticky, template);
    result += withOne.slice(copied, withOne.length - (text.length - to));
    copied = to;
  }
  result += text.slice(copied);
  return result === text ? source : result;
}

const NO_OUTPUTS: readonly OutputView[] = [];

const textOf = memo(itself, (outputs: readonly OutputView[]) => outputs.map(plainText).join('\n'));

function plainText(output: OutputView): string {
  if (output.output_type === 'stream') return withoutColours(output.text);
  if (output.output_type === 'error') return withoutColours(output.traceback.join('\n'));
  if (Object.keys(output.data).some((mime) => mime.startsWith('image/'))) return '';
  const plain = output.data['text/plain'];
  return plain && 'value' in plain ? String(plain.value) : '';
}
