import katex from 'katex';
import type { Formula } from './math.ts';

/** MathJax knows these, and KaTeX doesn't. */
const MACROS = {
  '\\label': '\\@firstoftwo{}{#1}',
  '\\require': '\\@firstoftwo{}{#1}',
  '\\mbox': '\\text{#1}',
  '\\DeclareMathOperator': '\\@ifstar\\@limitsOperator\\@plainOperator',
  '\\@plainOperator': '\\def#1{\\operatorname{#2}}',
  '\\@limitsOperator': '\\def#1{\\operatorname*{#2}}',
};

/** Notebooks are written for MathJax, which lets either command define any name, known or not. */
function forKatex(tex: string): string {
  return tex
    .replace(/\{eqnarray\*?\}/g, '{aligned}')
    .replace(/\\(?:re)?newcommand\*?\s*(\{\s*(\\[a-z]+)\s*\}|(\\[a-z]+))/gi, '\\def$2$3{}\\renewcommand{$2$3}');
}

/** After this long the page gets a turn, so a text of a thousand formulas doesn't freeze it. */
const SLICE_MS = 15;

export async function renderFormulas(
  placed: ReadonlyMap<HTMLElement, Formula>,
  preamble: readonly Formula[],
): Promise<void> {
  // The macros are shared, so that one formula can define a command for the next.
  const options = {
    macros: { ...MACROS },
    globalGroup: true,
    throwOnError: false,
    errorColor: 'var(--error)',
    strict: false,
    maxSize: 50,
  };
  for (const { tex, display } of preamble) katex.renderToString(forKatex(tex), { ...options, displayMode: display });
  let sliceEnd = performance.now() + SLICE_MS;
  for (const [element, { tex, display }] of placed) {
    katex.render(forKatex(tex), element, { ...options, displayMode: display });
    if (performance.now() < sliceEnd) continue;
    // An export's formulas are never in the page.
    const wasShown = element.isConnected;
    await new Promise((resolve) => setTimeout(resolve));
    if (wasShown && !element.isConnected) return;
    sliceEnd = performance.now() + SLICE_MS;
  }
}
