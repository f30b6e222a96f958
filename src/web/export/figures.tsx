// Plotly and Vega figures stay interactive in an export. Each is data for a sandboxed frame, and the file carries each
// library once, which it hands to the frames that ask.
// biome-ignore-all lint/security/noDangerouslySetInnerHtml: our own scripts, and JSON with no `<` in it

import type { ReactNode } from 'react';
import type { Drawing } from '../../protocol/frame.ts';
import { toBase64 } from '../../ui/base64.ts';
import { figurePage, figureScript, inert, librariesFor } from '../../ui/outputs/figure-page/index.ts';
import type { Context } from './content.tsx';
import hostScript from './in-file/host.js?raw';

export function figureOf(drawing: Drawing): ReactNode {
  const page = figurePage(drawing);
  return <iframe className="figure" title="Figure" sandbox="allow-scripts" data-library={drawing.kind} srcDoc={page} />;
}

/** The file's scripts, and the part of its policy that allows them. Nothing where it has no figure. */
export async function figureSupport({
  needs,
  server,
}: Context): Promise<{ scripts: ReactNode; allowed: string } | null> {
  const libraries: Record<string, string[]> = {};
  for (const name of ['plotly', 'vega'] as const) {
    if (needs.has(name)) libraries[name] = await librariesFor(name, server.fetch);
  }
  if (Object.keys(libraries).length === 0) return null;
  const scripts = (
    <>
      <script type="application/json" id="libraries" dangerouslySetInnerHTML={{ __html: inert(libraries) }} />
      <script dangerouslySetInnerHTML={{ __html: hostScript }} />
    </>
  );
  // A frame inherits the policy, and evaluates the library that it is handed.
  return { scripts, allowed: `${await hashOf(hostScript)} ${await hashOf(figureScript)} 'unsafe-eval'` };
}

async function hashOf(script: string): Promise<string> {
  // The parser reads each CRLF as one newline.
  const digest = await crypto.subtle.digest('SHA-256', new TextEncoder().encode(script.replaceAll('\r\n', '\n')));
  return `'sha256-${toBase64(new Uint8Array(digest))}'`;
}
