import { serveStatic } from '@hono/node-server/serve-static';
import { type Context, Hono, type MiddlewareHandler } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { FRAME_PATHS, FRAME_SANDBOX } from '../../protocol/frame.ts';
import { packagePath } from '../../system/package-root.ts';
import type { PageCredentials } from '../auth/page-credentials.ts';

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

function setHeaders(context: Context, headers: Record<string, string>): void {
  const common = { 'Referrer-Policy': 'no-referrer', 'X-Content-Type-Options': 'nosniff' };
  for (const [name, value] of Object.entries({ ...common, ...headers })) context.header(name, value);
}

function serveDocument(path: string, policy: Policy, headers = {}): MiddlewareHandler {
  const file = serveStatic({ root, path });
  return (context, next) => {
    const directives = policy(new URL(context.req.url).host).join('; ');
    setHeaders(context, { ...headers, 'Cache-Control': 'no-cache', 'Content-Security-Policy': directives });
    return file(context, next);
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
  const assets = serveStatic({ root });
  return new Hono().get('/assets/*', (context, next) => {
    // Sayso's own code, which is no secret. A frame loads it from an origin that has no name.
    setHeaders(context, { 'Cache-Control': 'max-age=31536000, immutable', 'Access-Control-Allow-Origin': '*' });
    return assets(context, next);
  });
}
