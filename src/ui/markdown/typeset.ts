// Twice, because a shadow root can use fonts but can't declare them.
import 'katex/dist/katex.min.css';
import css from 'katex/dist/katex.min.css?inline';
import { styleSheetOf } from './Enclosure.tsx';
import { renderFormulas } from './formulas.ts';
import type { Formula } from './math.ts';

// Jupyter numbers no equation unless it has a tag.
const sheet = styleSheetOf(`${css} .katex .eqn-num::before { content: none }`);

export async function typeset(
  root: DocumentOrShadowRoot,
  placed: ReadonlyMap<HTMLElement, Formula>,
  preamble: readonly Formula[],
): Promise<void> {
  if (!root.adoptedStyleSheets.includes(sheet)) root.adoptedStyleSheets.push(sheet);
  await renderFormulas(placed, preamble);
}
