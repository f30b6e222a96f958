import { ask } from './page.ts';

/** Typesets the formulas in an element's text. Most have none, and load nothing. */
export async function typeset(element: HTMLElement): Promise<void> {
  // biome-ignore lint/performance/useDomNodeTextContent: that has the scripts too, and they all have dollars
  if (!/[$\\]/.test(element.innerText)) return;
  const { findMath, typesetMath } = await import('../../ui/markdown/place-math.ts');
  const placed = findMath(element);
  if (placed.size > 0) await typesetMath(document, placed, await ask({ kind: 'preamble' }));
}

/** In Jupyter, scripts find MathJax in the page. This takes the calls of its versions 2 and 3 that typeset. */
export function standInForMathJax(): void {
  const typesetPromise = (targets: Iterable<unknown> = [document.body]) =>
    Promise.all(
      [...targets]
        .flatMap((target) => (typeof target === 'string' ? [...document.querySelectorAll(target)] : target))
        .map((element) => element instanceof HTMLElement && typeset(element)),
    );
  const typesetOne = (target: unknown = document.body) =>
    typesetPromise([typeof target === 'string' ? document.getElementById(target) : target].flat());
  const queue = async (...steps: unknown[]): Promise<void> => {
    for (const step of steps) {
      if (typeof step === 'function') step();
      else if (Array.isArray(step) && step[0] === 'Typeset') await typesetOne(step[2]);
    }
  };
  const MathJax = {
    typeset: typesetPromise,
    typesetPromise,
    typesetClear() {},
    Hub: { Queue: queue, Typeset: typesetOne },
  };
  if (!('MathJax' in window)) Object.assign(window, { MathJax });
}
