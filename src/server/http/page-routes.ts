import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type Context, type Handler, Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { getMimeType } from 'hono/utils/mime';
import { FRAME_PATHS, FRAME_SANDBOX } from '../../protocol/frame.ts';
import { isMissing } from '../../system/errors.ts';
import { packagePath } from '../../system/package-root.ts';
import type { PageCredentials } from '../auth/page-credentials.ts';
import { ASSET_PATH } from './listen.ts';

type Policy = (host: string) => readonly string[];

/** No script but the page's own runs, and nothing in a notebook or a reply can make the page fetch from elsewhere. */
const pagePolicy: Policy = (host) => [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self' 'unsafe-inline'",
  "font-src 'self' data:",
  "img-src 'self' data: blob:",
  "media-src 'self' data: blob:",
  `connect-src 'self' ws://${host}`,
  // This also keeps a frame from going elsewhere by itself.
  "frame-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
];

/** The sandbox gives the frame an origin of its own, however it is opened. */
const openPolicy: Policy = () => [`sandbox ${FRAME_SANDBOX}`, "frame-ancestors 'self'"];

/** It also names the host, since in Safari `'self'` matches nothing for a sandboxed document. */
const sealedPolicy: Policy = (host) => [
  ...openPolicy(host),
  'default-src data: blob:',
  // Plotly compiles its WebGL commands.
  `script-src 'self' http://${host} blob: 'unsafe-eval'`,
  `style-src 'self' http://${host} 'unsafe-inline'`,
  `font-src 'self' http://${host} data:`,
  'worker-src blob:',
  "frame-src 'none'",
  "object-src 'none'",
  "base-uri 'none'",
  "form-action 'none'",
];

const root = packagePath('dist/page');

/** In one piece: as a stream, each file would cost a server that has just started three times as much. */
async function serveFile(context: Context, path: string, headers: Record<string, string>): Promise<Response> {
  const content = await readFile(join(root, path)).catch((error) => (isMissing(error) ? null : Promise.reject(error)));
  if (!content) return context.notFound();
  return new Response(content, {
    headers: {
      'Content-Type': getMimeType(path) ?? 'application/octet-stream',
      'Referrer-Policy': 'no-referrer',
      'X-Content-Type-Options': 'nosniff',
      ...headers,
    },
  });
}

function serveDocument(path: string, policy: Policy, headers = {}): Handler {
  return (context) => {
    const directives = policy(new URL(context.req.url).host).join('; ');
    return serveFile(context, path, { ...headers, 'Cache-Control': 'no-cache', 'Content-Security-Policy': directives });
  };
}

/** The page's files, its sign-in, and the frames in which outputs are drawn. */
export function pageRoutes(credentials: PageCredentials): Hono {
  return new Hono()
    .post('/login', bodyLimit({ maxSize: 1024 }), async (context) => {
      const credential = credentials.trade(await context.req.text());
      return credential === null ? context.text('This link is used up or too old.', 401) : context.text(credential);
    })
    .get('/', serveDocument('index.html', pagePolicy, { 'Cross-Origin-Opener-Policy': 'same-origin' }))
    .get(FRAME_PATHS.open, serveDocument('frame/index.html', openPolicy))
    .get(FRAME_PATHS.sealed, serveDocument('frame/index.html', sealedPolicy))
    .route('/', assetRoutes());
}

export function assetRoutes(): Hono {
  // Sayso's own code, which is no secret. A frame loads it from an origin that has no name.
  const headers = { 'Cache-Control': 'max-age=31536000, immutable', 'Access-Control-Allow-Origin': '*' };
  return new Hono().get('/assets/*', (context) =>
    ASSET_PATH.test(context.req.path) ? serveFile(context, context.req.path, headers) : context.notFound(),
  );
}
