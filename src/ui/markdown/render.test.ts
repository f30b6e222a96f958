import { expect, test } from 'vitest';
import { cutMarkdown, renderMarkdown } from './render.ts';

test('the parts of a text read as the whole does, and none ends inside a list, a fence or open HTML', () => {
  const blocks = [
    '# A [link][far]\n\n',
    '1. one\n\n2. two\n\n   more\n\n',
    '```\na\n\nb\n```\n\n',
    '<details>\n\n<div class="alert">\n\ninside\n\n</div>\n\nstill\n\n</details>\n\n',
    'The end\n\n[far]: https://example.org',
  ];
  const source = blocks.join('').replaceAll('\n', '\r\n');
  const { parts, env } = cutMarkdown(source, 1);
  expect(parts.slice(0, 4)).toEqual(blocks.slice(0, 4));
  expect(parts.map((part) => renderMarkdown(part, false, env)).join('')).toBe(renderMarkdown(source, false));
});
