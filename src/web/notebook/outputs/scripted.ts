// Outputs that are nothing without their script. Libraries expect an earlier output to have loaded them into the
// page. Frames share nothing, so each gets a page that loads what it needs.

import type { BundleView } from '../../../protocol/notebook.ts';
import { inlineText } from './values.tsx';

export const PLOTLY = 'application/vnd.plotly.v1+json';
export const JAVASCRIPT = 'application/javascript';

export function needsScript(html: string): boolean {
  // Colab's tables and scikit-learn's diagrams carry a script for a button, and read well without it.
  if (/class="(?:colab-df-container|sk-top-container)/.test(html)) return false;
  return /<(?:script|iframe)[\s>]/i.test(html);
}

/** It only loads Bokeh for later outputs, or says that it is doing so. */
export function onlyLoadsLibrary(data: BundleView): boolean {
  const html = inlineText(data['text/html']) ?? '';
  return 'application/vnd.bokehjs_load.v0+json' in data || html.includes('class="bk-notebook-logo"');
}

export function plotlyPage(figure: string): string {
  const draw = `const { config, ...figure } = JSON.parse(${literal(figure)});
    Plotly.newPlot(element, { ...figure, config: { responsive: true, ...config } });`;
  return pageOf(draw, ['https://cdn.plot.ly/plotly-4.4.0.min.js']);
}

export function javascriptPage(script: string, data: BundleView): string {
  if (!('application/vnd.bokehjs_exec.v0+json' in data)) return pageOf(script, []);
  const version = /"version":"([\w.-]+)"/.exec(script)?.[1];
  const roots = /render_items = .*?"roots":(\{.*?\})/.exec(script)?.[1] ?? '{}';
  const addRoots = `for (const id of Object.values(${roots})) element.append(Object.assign(document.createElement('div'), { id }));`;
  const parts = ['', '-gl', '-widgets', '-tables', '-mathjax'];
  return pageOf(
    addRoots + script,
    parts.map((part) => `https://cdn.bokeh.org/bokeh/release/bokeh${part}-${version}.min.js`),
  );
}

/** As in Jupyter, the script draws into `element`. */
function pageOf(script: string, libraries: readonly string[]): string {
  return `<div id="output"></div>
${libraries.map((url) => `<script src="${url}"></script>`).join('')}
<script>new Function('element', ${literal(script)})(document.getElementById('output'))</script>`;
}

/** Without this, a figure whose library can't be fetched would be a blank with no reason given. */
export function reportingFailure(html: string): string {
  return `<body><script>{
  let told = false;
  addEventListener('error', ({ target, message }) => {
    if (told || !(target.localName === 'script' || (message && document.body.offsetHeight === 0))) return;
    told = true;
    const line = document.body.appendChild(document.createElement('div'));
    line.style.padding = '8px';
    line.textContent = message ?? 'This output needs ' + target.src + ', which could not be loaded.';
  }, true);
}</script>${html}`;
}

/** A string in JavaScript that can't end the script element around it. */
function literal(text: string): string {
  return JSON.stringify(text).replaceAll('<', '\\u003c');
}
