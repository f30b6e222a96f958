// Runs again what earlier outputs loaded, and this one builds on.

import requireUrl from 'requirejs/require.js?url';
import type { Loan, Scripted } from '../../core/lending/loans.ts';
import { standInForMathJax } from './maths.ts';
import { ask } from './page.ts';
import { isFetched, loadAsset, runScriptsIn } from './scripts.ts';

/** How long one loan may take to start, to fetch what it loads, and to set a global that it has promised. */
const [STARTING_MS, LOADING_MS, SETTING_MS] = [110, 20_000, 3000];
const USES_AMD = /\brequire(?:js)?(?:\.config\(|\(\s*\[)|(?<![.\w])define\(\s*["']/;
const DOES_WITHOUT = /typeof (?:require|define)|(?:window|root)\.require|define\.amd/;
const CALLS_MATHJAX = /\bMathJax\??\.(?:typeset|Hub\.(?:Queue|Typeset))/;
/** A stand-in would keep the real one from loading, and Plotly would take it for that. */
const BRINGS_MATHJAX = /mathjax[\w@./-]*\.js|\bPlotly\./i;

/** An Output widget draws many outputs in one frame. */
const taken = new Set<string>();
let borrowing: Promise<unknown> = Promise.resolve();
let isBusy = false;

/** What goes wrong meanwhile is shown with the output that it came from. */
export const isBorrowing = (): boolean => isBusy;

const pause = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

/** Gives the markup that the output draws into, if another has that. */
export function borrowFor(borrower: Scripted): Promise<string> {
  const done = borrowing.then(() => borrow(borrower));
  // The caller gets the failure.
  borrowing = done.catch(() => {});
  return done;
}

async function borrow(borrower: Scripted): Promise<string> {
  const loans = (await ask({ kind: 'loans', borrower })) ?? [];
  const sources = [...loans, borrower].map(({ source }) => source);
  if (sources.some((each) => CALLS_MATHJAX.test(each)) && !sources.some((each) => BRINGS_MATHJAX.test(each)))
    standInForMathJax();
  // The classic notebook had require.js. It changes how other libraries load, so it comes only where it must, and late.
  const needsAmd = sources.some((source) => USES_AMD.test(source) && !DOES_WITHOUT.test(source));
  const bringAmd = ({ source }: Scripted) =>
    needsAmd && USES_AMD.test(source) && !/window\.requirejs|define\.amd/.test(source) && !('requirejs' in window)
      ? loadAsset(requireUrl)
      : undefined;
  for (const loan of loans) {
    if (loan.isPlace || taken.has(loan.source)) continue;
    taken.add(loan.source);
    await bringAmd(loan);
    isBusy = true;
    await Promise.race([run(loan).catch(console.error), pause(LOADING_MS)]);
    isBusy = false;
  }
  if (!/<script[^>]+require(?:\.min)?\.js/.test(borrower.source)) await bringAmd(borrower);
  return loans.map(({ isPlace, source }) => (isPlace ? source : '')).join('');
}

async function run({ kind, source, awaited }: Loan): Promise<void> {
  const shown = new Set(document.body.children);
  // After the output, whose own ids then come first.
  const element = document.body.appendChild(Object.assign(document.createElement('div'), { className: 'lent' }));
  const loading = watchLoading();
  try {
    if (kind === 'javascript') new Function('element', source)(element);
    else await runHtml(element, source);
  } finally {
    // Panel's loader, for one, starts after a tenth of a second.
    if (source.includes('setTimeout(')) await pause(STARTING_MS);
    await loading.end();
    const deadline = Date.now() + SETTING_MS;
    while (awaited.some((name) => !(name in window)) && Date.now() < deadline) await pause(20);
    for (const added of document.body.children)
      if (!shown.has(added) && added.clientHeight > 0) added.classList.add('lent');
  }
}

async function runHtml(element: HTMLElement, html: string): Promise<void> {
  const { content } = Object.assign(document.createElement('template'), { innerHTML: html });
  for (const player of content.querySelectorAll('iframe, audio, video, object, embed')) player.remove();
  // A module in the page tells no one when it has run.
  for (const module of content.querySelectorAll<HTMLScriptElement>('script[type=module]:not([src])'))
    module.src = URL.createObjectURL(new Blob([module.text], { type: 'text/javascript' }));
  element.append(content);
  await runScriptsIn(element);
  document.dispatchEvent(new Event('DOMContentLoaded', { bubbles: true }));
}

/** In Jupyter, what a loader sends for has long come by the time that a later cell runs. */
function watchLoading(): { end(): Promise<void> } {
  const [pending, ended] = [new Set<Node>(), new Set<EventTarget | null>()];
  const fetches = (node: Node) =>
    (node instanceof HTMLScriptElement && isFetched(node)) ||
    (node instanceof HTMLLinkElement && node.rel === 'stylesheet' && node.href);
  const added = new MutationObserver((records) => {
    for (const { addedNodes } of records) for (const node of addedNodes) if (fetches(node)) pending.add(node);
  });
  added.observe(document, { childList: true, subtree: true });
  const listening = new AbortController();
  for (const type of ['load', 'error'])
    document.addEventListener(type, ({ target }) => ended.add(target), { capture: true, signal: listening.signal });
  return {
    async end() {
      do await pause(pending.size > 0 ? 20 : 0);
      while ([...pending].some((node) => node.isConnected && !ended.has(node)));
      added.disconnect();
      listening.abort();
    },
  };
}
