// Plotly and Vega figures stay interactive in an export. Each is data for a sandboxed frame, and the file carries each
// library once, which it hands to the frames that ask.
// biome-ignore-all lint/security/noDangerouslySetInnerHtml: our own scripts, and JSON with no `<` in it

import vegaUrl from '@prebuilt/vega/build/vega.min.js?url';
import embedUrl from '@prebuilt/vega-embed/build/vega-embed.min.js?url';
import liteUrl from '@prebuilt/vega-lite/build/vega-lite.min.js?url';
import plotlyUrl from 'plotly.js-dist-min/plotly.min.js?url';
import type { ReactNode } from 'react';
import type { Drawing } from '../../protocol/frame.ts';
import { fetchText } from '../../ui/outputs/values.ts';
import type { Context } from './content.tsx';
import frameScript from './in-file/frame.js?raw';
import hostScript from './in-file/host.js?raw';

const LIBRARIES = { plotly: [plotlyUrl], vega: [vegaUrl, liteUrl, embedUrl] };

const NO_LIBRARY = 'A library for the figures could not be read. Reload the page and try again.';

/** JSON that can't end the script element around it. */
const inert = (value: unknown): string => JSON.stringify(value).replaceAll('<', '\\u003c');

export function figureOf(drawing: Drawing): ReactNode {
  const body = `<div id="figure"></div><script type="application/json" id="drawing">${inert(drawing)}</script>`;
  const page = `<!doctype html><body style="margin:0;font:13px sans-serif">${body}<script>${frameScript}</script>`;
  return <iframe className="figure" title="Figure" sandbox="allow-scripts" data-library={drawing.kind} srcDoc={page} />;
}

/** The file's scripts, and the part of its policy that allows them. Nothing where it has no figure. */
export async function figureSupport(needs: Context['needs']): Promise<{ scripts: ReactNode; allowed: string } | null> {
  const libraries: Record<string, string[]> = {};
  for (const name of ['plotly', 'vega'] as const) {
    if (needs.has(name)) libraries[name] = await Promise.all(LIBRARIES[name].map((url) => fetchText(url, NO_LIBRARY)));
  }
  if (Object.keys(libraries).length === 0) return null;
  const scripts = (
    <>
      <script type="application/json" id="libraries" dangerouslySetInnerHTML={{ __html: inert(libraries) }} />
      <script dangerouslySetInnerHTML={{ __html: hostScript }} />
    </>
  );
  // A frame inherits the policy, and evaluates the library that it is handed.
  return { scripts, allowed: `${await hashOf(hostScript)} ${await hashOf(frameScript)} 'unsafe-eval'` };
}

async function hashOf(script: string): Promise<string> {
  // The parser reads each CRLF as one newline.
  const digest = await crypto.subtle.digest('SHA-256', new TextEncoder().encode(script.replaceAll('\r\n', '\n')));
  return `'sha256-${btoa(String.fromCharCode(...new Uint8Array(digest)))}'`;
}
