import { randomUUID } from 'node:crypto';
import { open } from 'node:fs/promises';
import { Readable } from 'node:stream';
import { Hono } from 'hono';
import { getMimeType } from 'hono/utils/mime';
import { stampOf } from '../workspace/disk.ts';
import type { Folder } from '../workspace/paths.ts';
import { BLOBS_URL, type Blobs } from './blobs.ts';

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
    const response = await serveImage(
      folder,
      context.req.param('path') ?? '',
      context.req.header('If-None-Match'),
    ).catch(() => undefined);
    return response ?? context.text('There is no such image in the folder.', 404);
  });

  return { routes, filesUrl };
}

async function serveImage(folder: Folder, path: string, cachedTag?: string): Promise<Response | undefined> {
  const { absolute } = folder.locate(path);
  const contentType = getMimeType(absolute.toLowerCase());
  const stamp = stampOf(absolute);
  if (!contentType?.startsWith('image/') || stamp === null) return undefined;
  const headers = { ...INERT, 'Content-Type': contentType, 'Cache-Control': 'private, no-cache', ETag: `"${stamp}"` };
  if (cachedTag === headers.ETag) return new Response(null, { status: 304, headers });
  const stream = (await open(absolute)).createReadStream();
  return new Response(Readable.toWeb(stream) as ReadableStream, { headers });
}
