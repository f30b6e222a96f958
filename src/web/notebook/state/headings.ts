import type { CellView } from '../../../protocol/notebook.ts';
import { liftMath, restoreMath } from '../../../ui/markdown/math.ts';
import { byMarkdown, type Contents, editorText, indexIn, markdownCells } from './contents.ts';
import { itself, memo } from './memo.ts';

export interface Heading {
  readonly cellId: string;
  readonly level: number;
  readonly text: string;
}

/** Fenced code, comments and formulas, in which nothing is a heading. */
const VERBATIM = /^ {0,3}(`{3,}|~{3,})[^`\n]*\n[\s\S]*?(?:^ {0,3}\1|$(?![\s\S]))|<!--[\s\S]*?-->|\$\$[\s\S]*?\$\$/gm;
const HEADING =
  /^ {0,3}(?<hashes>#{1,6})(?:[ \t]+(?<line>.*))?$|^ {0,3}(?<above>[^\s#>|<*+-].*)\n {0,3}(?<rule>=+|-+)[ \t]*$|<h(?<tag>[1-6])\b[^>]*>(?<html>[\s\S]*?)<\/h\k<tag>>/gim;

/** By pattern: a parser would take a second over a long notebook, and would have to be loaded before any cell shows. */
export const headingsIn = memo(itself, ({ id: cellId, type, source }: CellView): Heading[] => {
  if (type !== 'markdown') return [];
  return [...editorText(source).replace(VERBATIM, '').matchAll(HEADING)].map(({ groups = {} }) => {
    const { hashes, line, above, rule, tag, html } = groups;
    const level = hashes?.length ?? Number(tag ?? (rule?.startsWith('=') ? 1 : 2));
    return { cellId, level, text: plain(line ?? above ?? html ?? '') };
  });
});

/** Formulas stay as they were written. */
function plain(markdown: string): string {
  const { text, formulas } = liftMath(markdown);
  const bare = text
    .replace(/\s#+\s*$/, '')
    .replace(/!?\[([^\]]*)\]\([^)]*\)/g, '$1')
    .replace(/<\/?[a-z][^>]*>|[*`]/gi, '')
    .trim();
  return restoreMath(bare, formulas);
}

export const headingsOf = memo(byMarkdown, (contents) => markdownCells(contents).flatMap(headingsIn));

/** Which of the headings the cell at `index` comes under, or -1. */
export function headingAt(contents: Contents, index: number): number {
  return headingsOf(contents).findLastIndex(({ cellId }) => indexIn(contents.order, cellId) <= index);
}
