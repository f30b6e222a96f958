// The outputs that are only data for Plotly or Vega.

import { readSetting } from './cell.ts';
import type { Output } from './output.ts';

export const PLOTLY = 'application/vnd.plotly.v1+json';
export const VEGA = /^application\/vnd\.(vega|vegalite)\.v\d+[.+]json$/;

/** How long a page has to draw a chart for an agent. */
export const CHART_MS = 8000;

/** `source` and `options` are JSON. */
export type Chart =
  | { readonly kind: 'plotly'; readonly source: string }
  | { readonly kind: 'vega'; readonly source: string; readonly options: string };

const known = new WeakMap<Output, Chart | undefined>();

export function chartOf(mime: string, source: string, embedOptions?: unknown): Chart | undefined {
  if (mime === PLOTLY) return { kind: 'plotly', source };
  const language = VEGA.exec(mime)?.[1];
  if (!language) return mime === 'text/html' ? altairChart(source) : undefined;
  const mode = language === 'vega' ? 'vega' : 'vega-lite';
  return { kind: 'vega', source, options: JSON.stringify({ ...Object(embedOptions), mode }) };
}

export function chartIn(output: Output): Chart | undefined {
  if (!('data' in output)) return undefined;
  if (!known.has(output)) {
    const { data, metadata } = output;
    const mime = Object.keys(data).find((type) => type === PLOTLY || VEGA.test(type)) ?? 'text/html';
    const value = data[mime] ?? '';
    const source = typeof value === 'string' ? value : JSON.stringify(value);
    known.set(output, chartOf(mime, source, readSetting(metadata, mime, 'embed_options')));
  }
  return known.get(output);
}

/** Altair's HTML is a loader that ends in a call with the chart and its options. Only those two are taken. */
function altairChart(html: string): Chart | undefined {
  if (!/^\s*<(?:style>\s*#|div id=")altair-viz-/.test(html)) return undefined;
  const start = html.indexOf('\n  })({');
  const end = html.lastIndexOf(');');
  try {
    const [spec, options] = JSON.parse(`[${html.slice(start + '\n  })('.length, end)}]`);
    return { kind: 'vega', source: JSON.stringify(spec), options: JSON.stringify(options ?? {}) };
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}
