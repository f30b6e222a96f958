import { markdownLanguage } from '@codemirror/lang-markdown';
import type { CellView } from '../../../protocol/notebook.ts';

export interface Heading {
  readonly cellId: string;
  readonly level: number;
  readonly text: string;
}

export function headingsOf(cells: readonly CellView[]): Heading[] {
  const headings: Heading[] = [];
  for (const { id: cellId, type, source } of cells) {
    if (type !== 'markdown') continue;
    for (let node = markdownLanguage.parser.parse(source).topNode.firstChild; node; node = node.nextSibling) {
      const level = /Heading(\d)$/.exec(node.name)?.[1];
      if (level) headings.push({ cellId, level: Number(level), text: plain(source.slice(node.from, node.to)) });
    }
  }
  return headings;
}

function plain(heading: string): string {
  return heading
    .replace(/^#+|\s#+\s*$|\n\s*[=-]+\s*$/g, '')
    .replace(/\[([^\]]*)\]\([^)]*\)/g, '$1')
    .replace(/<[^>]*>|[*`]/g, '')
    .trim();
}
