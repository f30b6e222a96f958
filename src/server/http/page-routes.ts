import { serveStatic } from '@hono/node-server/serve-static';
import { Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { packagePath } from '../../package-root.ts';
import type { PageCredentials } from '../auth/page-credentials.ts';
import frame from './frame.html?raw';

/** No script but the page's own runs, and nothing in a notebook or a reply can make the page fetch from elsewhere. */
function pagePolicy(host: string): string {
  return [
    "default-src 'self' data: blob:",
    "script-src 'self'",
    "style-src 'self' 'unsafe-inline'",
    `connect-src 'self' ws://${host}`,
    "frame-src 'self' blob:",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ].join('; ');
}

/** The page's files, its sign-in, and the frame in which outputs may run script. */
export function pageRoutes(credentials: PageCredentials): Hono {
  const files = serveStatic({ root: packagePath('dist/page') });
  return new Hono()
    .post('/login', bodyLimit({ maxSize: 1024 }), async (context) => {
      const credential = credentials.trade(await context.req.text());
      return credential === null ? context.text('This link is used up or too old.', 401) : context.text(credential);
    })
    .get('/frame', (context) => {
      // The sandbox gives the frame an origin of its own, however it is opened.
      context.header('Content-Security-Policy', "sandbox allow-scripts; frame-ancestors 'self'");
      return context.html(frame);
    })
    .get('*', (context, next) => {
      const named = context.req.path.startsWith('/assets/');
      context.header('Cache-Control', named ? 'max-age=31536000, immutable' : 'no-cache');
      context.header('Content-Security-Policy', pagePolicy(new URL(context.req.url).host));
      context.header('Referrer-Policy', 'no-referrer');
      context.header('Cross-Origin-Opener-Policy', 'same-origin');
      context.header('X-Content-Type-Options', 'nosniff');
      return files(context, next);
    });
}
