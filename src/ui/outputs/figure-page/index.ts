// A page of its own for one figure, for where there is no server to give it a frame. Its parent hands it the libraries.

import vegaUrl from '@prebuilt/vega/build/vega.min.js?url';
import embedUrl from '@prebuilt/vega-embed/build/vega-embed.min.js?url';
import liteUrl from '@prebuilt/vega-lite/build/vega-lite.min.js?url';
import plotlyUrl from 'plotly.js-dist-min/plotly.min.js?url';
import type { Chart } from '../../../core/notebook/charts.ts';
import type { Drawing } from '../../../protocol/frame.ts';
import { fetchText } from '../values.ts';
import figureScript from './script.js?raw';

export { figureScript };

const LIBRARIES = { plotly: [plotlyUrl], vega: [vegaUrl, liteUrl, embedUrl] };
const NO_LIBRARY = 'A library for the figures could not be read. Reload the page and try again.';

/** JSON that can't end the script element around it. */
export const inert = (value: unknown): string => JSON.stringify(value).replaceAll('<', '\\u003c');

/** With `asPicture`, it answers with the address of a PNG, or null, in place of its height. */
export function figurePage(drawing: Drawing & { readonly asPicture?: true }, head = ''): string {
  const body = `<div id="figure"></div><script type="application/json" id="drawing">${inert(drawing)}</script>`;
  return `<!doctype html>${head}<body style="margin:0;font:13px sans-serif">${body}<script>${figureScript}</script>`;
}

export function librariesFor(kind: Chart['kind'], get?: (url: string) => Promise<Response>): Promise<string[]> {
  return Promise.all(LIBRARIES[kind].map((url) => fetchText(url, NO_LIBRARY, get)));
}
