import { type EventEmitter, once } from 'node:events';
import { createServer, type IncomingMessage, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Duplex } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { getRequestListener } from '@hono/node-server';
import type { Hono } from 'hono';
import { HOST } from '../instance.ts';

/** Time for a Sayso that has just taken the port to say so. */
const RIVAL_MS = 250;

/** A plain name, which can't lead out of the folder. */
export const ASSET_PATH = /^\/assets\/\w[\w.-]*$/;

export type Upgrade = (request: IncomingMessage, socket: Duplex, head: Buffer) => void;

/** Takes the port, and answers nothing until `route` is called. */
export async function listen(port: number): Promise<{ server: Server; port: number }> {
  // An upload of any size comes in one request. An idle connection is its client's to close: were Sayso to close it
  // just as the client reuses it, that call would fail.
  const server = createServer({ noDelay: true, requestTimeout: 0, keepAliveTimeout: 0 }).listen(port, HOST);
  await once(server, 'listening');
  return { server, port: (server.address() as AddressInfo).port };
}

/** The wanted port or an error. With none wanted, the last one if that is free, else any. */
export async function takePort(wanted: number | undefined, last: number): Promise<{ server: Server; port: number }> {
  if (!wanted) return listen(last).catch(() => sleep(RIVAL_MS).then(() => listen(0)));
  return listen(wanted).catch((error: NodeJS.ErrnoException) => {
    const cause = error.code === 'EADDRINUSE' ? 'is already in use' : `can't be used (${error.code})`;
    throw new Error(`Port ${wanted} ${cause}. Choose another with --port, or let Sayso pick one with --port 0.`);
  });
}

export function route(server: Server, app: Hono, upgrades: ReadonlyMap<string | undefined, Upgrade>): void {
  const serve = getRequestListener(app.fetch);
  server.on('request', (request, response) => {
    if (isLocal(request) || isFrameLoading(request)) void serve(request, response);
    else response.writeHead(403).end('Sayso answers only its own page, and programs on this machine.');
  });
  server.on('upgrade', (request, socket, head) => {
    socket.on('error', () => socket.destroy());
    const upgrade = upgrades.get(request.url);
    if (upgrade && isLocal(request)) upgrade(request, socket, head);
    else refuseUpgrade(socket);
  });
}

/** Gives a function that says whether a request or a socket has been open at any time since it was last called. */
export function followUse(server: Server): () => boolean {
  let open = 0;
  let used = false;
  const follow = (_: IncomingMessage, stream: EventEmitter): void => {
    open++;
    used = true;
    stream.once('close', () => open--);
  };
  server.on('request', follow).on('upgrade', follow);
  return () => {
    const answer = used;
    used = open > 0;
    return answer;
  };
}

/** Gives a function that resolves once the POST requests to this path that are open by then have had their answers. */
export function followAnswers(server: Server, path: string): () => Promise<unknown> {
  const open = new Set<Promise<void>>();
  server.on('request', ({ method, url }, response) => {
    if (method !== 'POST' || url !== path) return;
    const answered: Promise<void> = new Promise((resolve) => response.once('close', resolve));
    open.add(answered);
    void answered.then(() => open.delete(answered));
  });
  return () => Promise.all(open);
}

export function refuseUpgrade(socket: Duplex): void {
  socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
}

/**
 * A web site can reach loopback under a name of its own, or from its own origin; both are turned away. The port in
 * the name is free, so that a tunnel may forward another.
 */
function isLocal({ headers: { host = '', origin } }: Pick<IncomingMessage, 'headers'>): boolean {
  return (
    /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/.test(host) && (origin === undefined || origin === `http://${host}`)
  );
}

/** An output's frame has an origin with no name. It gets Sayso's own scripts, styles and fonts, and nothing else. */
function isFrameLoading({ method, url = '', headers: { host, origin } }: IncomingMessage): boolean {
  return method === 'GET' && origin === 'null' && ASSET_PATH.test(url) && isLocal({ headers: { host } });
}
