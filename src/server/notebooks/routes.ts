import { randomUUID } from 'node:crypto';
import { serveStatic } from '@hono/node-server/serve-static';
import { type Context, Hono } from 'hono';
import { getMimeType, mimes } from 'hono/utils/mime';
import { BLOBS_URL } from '../../protocol/frame.ts';
import { stampOf } from '../workspace/disk.ts';
import type { Folder } from '../workspace/paths.ts';
import { type Blobs, MEDIA } from './blobs.ts';

/** Opened in a tab of its own, an SVG or a PDF gets no origin, runs no script and loads nothing. */
const INERT = {
  'Content-Security-Policy': "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:",
  'X-Content-Type-Options': 'nosniff',
  'Referrer-Policy': 'no-referrer',
};

/** An `<img>` can't send a credential, so here the address itself is the secret. */
export function createRoutes(blobs: Blobs, folder: Folder): { routes: Hono; filesUrl: string } {
  const filesUrl = `/files/${randomUUID()}/`;
  const routes = new Hono();

  routes.get(`${BLOBS_URL}:key`, (context) => {
    const blob = blobs.find(context.req.param('key'));
    if (!blob) return context.text('This output is gone.', 404);
    const headers = {
      ...INERT,
      'Content-Type': blob.contentType,
      'Cache-Control': 'private, max-age=86400, immutable',
    };
    return new Response(blob.read(), { headers });
  });

  routes.get(`${filesUrl}:path{.+}`, async (context) => {
    const response = await serveFile(context, folder).catch(() => undefined);
    return response ?? context.text('The folder has no such file, or none of a kind that outputs show.', 404);
  });

  return { routes, filesUrl };
}

/** Pages and a figure's data are fetched and handed to a frame. At their own address they are only text. */
function contentTypeOf(path: string): string | undefined {
  if (/\.(?:html?|[ct]sv|(?:geo|topo)?json)$/.test(path)) return 'text/plain; charset=utf-8';
  const type = getMimeType(path, {
    ...mimes,
    wav: 'audio/wav',
    ogg: 'audio/ogg',
    flac: 'audio/flac',
    m4a: 'audio/mp4',
    mov: 'video/quicktime',
  });
  return type && MEDIA.test(type.replace(/;.*/, '')) ? type : undefined;
}

async function serveFile(context: Context, folder: Folder): Promise<Response | undefined> {
  const { absolute } = folder.locate(context.req.param('path') ?? '');
  const contentType = contentTypeOf(absolute.toLowerCase());
  const stamp = stampOf(absolute);
  if (!contentType || stamp === null) return undefined;
  const headers = { ...INERT, 'Content-Type': contentType, 'Cache-Control': 'private, no-cache', ETag: `"${stamp}"` };
  if (context.req.header('If-None-Match') === headers.ETag) return new Response(null, { status: 304, headers });
  // It answers for ranges, which seeking in a video needs.
  const response = (await serveStatic({ path: absolute })(context, async () => {})) ?? undefined;
  for (const [name, value] of Object.entries(headers)) response?.headers.set(name, value);
  return response;
}
