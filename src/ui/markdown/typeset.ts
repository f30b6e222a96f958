import katex from 'katex';
// Twice, because a shadow root can use fonts but can't declare them.
import 'katex/dist/katex.min.css';
import css from 'katex/dist/katex.min.css?inline';
import { styleSheetOf } from './Enclosure.tsx';
import type { Formula } from './math.ts';

const sheet = styleSheetOf(css);

export function typeset(root: ShadowRoot, placed: ReadonlyMap<HTMLElement, Formula>): void {
  root.adoptedStyleSheets.push(sheet);
  // Shared by the formulas, so that one can define a command for the next. MathJax knows these, and KaTeX doesn't.
  const macros = { '\\label': '\\@firstoftwo{}{#1}', '\\require': '\\@firstoftwo{}{#1}', '\\mbox': '\\text{#1}' };
  for (const [element, { tex, display }] of placed) {
    katex.render(tex.replace(/\{eqnarray\*?\}/g, '{aligned}'), element, {
      displayMode: display,
      macros,
      globalGroup: true,
      throwOnError: false,
      errorColor: 'var(--error)',
      strict: false,
      maxSize: 50,
    });
  }
}
