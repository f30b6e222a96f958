import MarkdownIt, { type Env, type StateCore, type Token } from 'markdown-it';
import { highlightLines } from '../code/highlight.ts';

const forNotebooks = new MarkdownIt({ html: true, linkify: true, highlight });
const forAgents = new MarkdownIt({ html: false, linkify: true, highlight }).disable('image');

for (const parser of [forNotebooks, forAgents]) {
  // Otherwise "model.py" and "df.info" would be links.
  parser.linkify.set({ fuzzyLink: false });
  parser.core.ruler.push('tasks', markTasks);
}

/** The HTML is not yet safe to show. A part of a text needs the `env` that `cutMarkdown` gave. */
export function renderMarkdown(source: string, byAgent: boolean, env?: Env): string {
  return (byAgent ? forAgents : forNotebooks).render(source, env);
}

const CONTAINER = /<(\/?)(?:div|details|section|center|figure|blockquote|table|[ou]l|font|span)[\s>]/gi;

/**
 * Cuts a text into parts of a little over `length` that each read as they do in the whole: between blocks, and where
 * no HTML is open. `env` has the targets of links, which one part may define for another.
 */
export function cutMarkdown(source: string, length: number): { parts: string[]; env: Env } {
  const lines = source.split(/\r\n?|\n/);
  const [blocks, env, parts]: [Token[], Env, string[]] = [[], {}, []];
  forNotebooks.block.parse(lines.join('\n'), forNotebooks, env, blocks);
  let [part, taken, open] = ['', 0, 0];
  for (const { level, map, type, content } of blocks) {
    if (level === 0 && map && open === 0) {
      for (; taken < map[0]; taken++) part += `${lines[taken]}\n`;
      if (part.length >= length) {
        parts.push(part);
        part = '';
      }
    }
    if (type !== 'html_block') continue;
    for (const [, slash] of content.matchAll(CONTAINER)) open = Math.max(0, open + (slash ? -1 : 1));
  }
  return { parts: [...parts, part + lines.slice(taken).join('\n')], env };
}

function highlight(code: string, language: string): string {
  const { escapeHtml } = forAgents.utils;
  return highlightLines(code, language)
    .map((spans) => spans.map(({ text, classes }) => `<span class="${classes}">${escapeHtml(text)}</span>`).join(''))
    .join('\n');
}

function markTasks({ tokens, Token }: StateCore): void {
  for (const [index, { children }] of tokens.entries()) {
    const [item, first] = [tokens[index - 2], children?.[0]];
    if (item?.type !== 'list_item_open' || first?.type !== 'text' || !/^\[[ x]\] /i.test(first.content)) continue;
    const box = new Token('html_inline', '', 0);
    box.content = `<input type="checkbox" disabled${first.content[1] === ' ' ? '' : ' checked'}>`;
    first.content = first.content.slice('[x] '.length);
    children?.unshift(box);
    item.attrJoin('class', 'task');
  }
}
