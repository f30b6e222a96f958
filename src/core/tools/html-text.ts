import { compile } from 'html-to-text';

/** Of markup, once its styles and scripts are out. The rest of a longer one is left out. */
const LONGEST = 400_000;
const UNREAD = /<(style|script)\b[\s\S]*?(?:<\/\1\s*>|$)/gi;
/** Each row and column that a cell spans is laid out. */
const WIDE_SPAN = /\b(col|row)span\s*=\s*["']?\s*\+?\d{3,}["']?/gi;

let convert: ((html: string) => string) | undefined;

/** What a person would read of it, with tables in columns. */
export function htmlText(html: string): string {
  convert ??= compile({
    wordwrap: false,
    limits: { maxDepth: 100 },
    selectors: [
      { selector: 'table', format: 'dataTable', options: { uppercaseHeaderCells: false, colSpacing: 2 } },
      { selector: 'a', options: { ignoreHref: true } },
      ...['img', 'svg'].map((selector) => ({ selector, format: 'skip' })),
      ...[1, 2, 3, 4, 5, 6].map((level) => ({ selector: `h${level}`, options: { uppercase: false } })),
    ],
  });
  const markup = html.replace(UNREAD, '').replace(WIDE_SPAN, '$1span="99"');
  // The library's tables have no place for a caption.
  const captioned = markup
    .slice(0, LONGEST)
    .replace(/(<table\b[^<>]*>)\s*<caption\b[^<>]*>([^<]*)<\/caption>/gi, '<div>$2</div>$1');
  const text = convert(captioned).replaceAll('\u00a0', ' ').replace(/^\n+/, '').trimEnd();
  return markup.length > LONGEST ? `${text}\n[… the rest is left out …]` : text || '[HTML with no text]';
}
