import { styleSheetOf } from './Enclosure.tsx';
import { formulaCss, renderFormulas } from './formulas.ts';
import { defines, definitionsIn, type Formula } from './math.ts';

/** Each takes some milliseconds, so those after the first few wait until they come near the view. */
const AT_ONCE = 10;

const sheet = styleSheetOf(formulaCss());
// The spaces at which a line can break are in a font with no width, and a shadow root can't declare a font.
const fonts = [...sheet.cssRules].filter((rule) => rule instanceof CSSFontFaceRule);
document.adoptedStyleSheets.push(styleSheetOf(fonts.map(({ cssText }) => cssText).join('')));

export async function typeset(
  root: DocumentOrShadowRoot,
  placed: ReadonlyMap<HTMLElement, Formula>,
  preamble: string,
): Promise<void> {
  if (!root.adoptedStyleSheets.includes(sheet)) root.adoptedStyleSheets.push(sheet);
  const all = [...placed];
  const first = all.slice(0, Math.max(AT_ONCE, all.findLastIndex(([, { tex }]) => defines(tex)) + 1));
  await renderFormulas(new Map(first), preamble);
  if (first.length === all.length) return;
  const own = definitionsIn(first.map(([, { written }]) => written).join('\n\n'));
  typesetWhenNear(new Map(all.slice(first.length)), preamble + own);
}

function typesetWhenNear(placed: ReadonlyMap<HTMLElement, Formula>, preamble: string): void {
  const observer = new IntersectionObserver(
    (entries) => {
      const near = new Set(entries.filter(({ isIntersecting }) => isIntersecting).map(({ target }) => target));
      for (const element of near) observer.unobserve(element);
      if (near.size > 0) void renderFormulas(new Map([...placed].filter(([element]) => near.has(element))), preamble);
    },
    { rootMargin: '50%', scrollMargin: '50%' },
  );
  for (const element of placed.keys()) observer.observe(element);
}
