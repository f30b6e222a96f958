// As in Jupyter, formulas are lifted out before the markdown is read, so that `_`, `*` and `\\` in them survive.

export interface Formula {
  /** As it was written, with its delimiters. */
  readonly written: string;
  readonly tex: string;
  readonly display: boolean;
}

/** Up to 5,000 characters within one paragraph. The bound keeps unclosed delimiters cheap. */
const BODY = String.raw`(?:\\[^]|(?!\n[ \t]*\n)[^\\]){1,5000}?`;

const CODE_OR_MATH = new RegExp(
  [
    // Left alone: fences, code spans, link targets, web addresses and escaped dollars.
    '^[ \\t>]*(?<fence>`{3,}(?=[^`\\n]*$)|~{3,})[^]*?(?:^[ \\t>]*\\k<fence>|(?![^]))',
    '(?<!`)(?<ticks>`+)(?!`)(?:(?!\\n\\n)[^]){1,5000}?\\k<ticks>',
    String.raw`\]\([^\s)]*|https?://[^\s"<]+|\\{1,2}\$`,
    String.raw`\$\$(?<dollars>[^]{1,10000}?)\$\$`,
    String.raw`\\\\\[(?<brackets>${BODY})\\\\\]`,
    String.raw`(?<environment>\\begin\{(?<name>[a-zA-Z]+\*?)\}[^]{0,10000}?\\end\{\k<name>\})`,
    String.raw`\\\\\((?<parentheses>${BODY})\\\\\)`,
    // A digit after the second dollar makes both of them prices.
    String.raw`\$(?<dollar>(?:\\[^]|(?!\n[ \t]*\n)[^\\$\x60]){1,5000})\$(?!\d)`,
  ].join('|'),
  'gm',
);

const PLACEHOLDER = /\uE000(\d+)\uE001/g;

export function liftMath(source: string): { text: string; formulas: Formula[] } {
  const formulas: Formula[] = [];
  const text = source.replace(CODE_OR_MATH, (written, ...rest) => {
    const { dollars, brackets, environment, parentheses, dollar } = rest.at(-1) as Record<string, string | undefined>;
    const displayed = dollars ?? brackets ?? environment;
    const tex = displayed ?? parentheses ?? dollar;
    if (tex === undefined) return written;
    return `\uE000${formulas.push({ written, tex, display: displayed !== undefined }) - 1}\uE001`;
  });
  return { text, formulas };
}

/** Undoes `liftMath`, where only plain text can go. */
export function restoreMath(text: string, formulas: readonly Formula[]): string {
  return text.replace(PLACEHOLDER, (found, index) => formulas[Number(index)]?.written ?? found);
}

const DEFINITION = /\\(?:(?:re)?newcommand|def|DeclareMathOperator)\b/;

/** The formulas that define commands, as markdown. */
export function definitionsIn(source: string): string {
  const formulas = DEFINITION.test(source) ? liftMath(source).formulas : [];
  return formulas.flatMap(({ written }) => (DEFINITION.test(written) ? `${written}\n\n` : [])).join('');
}

/** Puts each formula back as it was written, and returns the elements that are to be typeset. */
export function placeMath(content: DocumentFragment, formulas: readonly Formula[]): Map<HTMLElement, Formula> {
  const placed = new Map<HTMLElement, Formula>();
  if (formulas.length === 0) return placed;
  for (const name of ['alt', 'title']) {
    for (const element of content.querySelectorAll(`[${name}]`)) {
      element.setAttribute(name, restoreMath(element.getAttribute(name) ?? '', formulas));
    }
  }
  const texts = [content, ...content.querySelectorAll('*')].flatMap((parent) => [...parent.childNodes]);
  for (const node of texts) {
    if (!(node instanceof Text) || node.data.search(PLACEHOLDER) === -1) continue;
    const literal = node.parentElement?.closest('code, pre, style');
    const parts = node.data.split(PLACEHOLDER).map((part, index) => {
      const formula = index % 2 === 1 ? formulas[Number(part)] : undefined;
      if (!formula || literal) return formula?.written ?? part;
      const element = node.ownerDocument.createElement('span');
      element.textContent = formula.written;
      placed.set(element, formula);
      return element;
    });
    node.replaceWith(...parts);
  }
  return placed;
}

let typesetter: typeof import('./typeset.ts') | undefined;

/** KaTeX loads with the first formula. After that a few formulas are done before it returns, so nothing flickers. */
export async function typesetMath(
  root: DocumentOrShadowRoot,
  placed: ReadonlyMap<HTMLElement, Formula>,
  preamble: string,
): Promise<void> {
  typesetter ??= await import('./typeset.ts');
  await typesetter.typeset(root, placed, liftMath(preamble).formulas);
}
