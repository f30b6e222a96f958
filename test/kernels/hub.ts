// What stands between Sayso and a Jupyter server: a JupyterHub that can be in trouble, and a company's proxy.

import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { connect } from 'node:net';
import { onTestFinished } from 'vitest';

/** No name server is ever asked for it, since a label has at most 63 letters. So only the proxy can reach it. */
export const FAR_HOST = `${'far'.repeat(22)}.invalid`;

async function listen(server) {
  const sockets = new Set();
  server.on('connection', (socket) => sockets.add(socket.on('error', () => {})));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const cut = () => {
    for (const socket of sockets) socket.destroy();
  };
  onTestFinished(() => cut(server.close()));
  return { port: server.address().port, cut };
}

function passOn(port, path, incoming, response) {
  const { method, headers } = incoming;
  const outgoing = request({ host: '127.0.0.1', port, path, method, headers, agent: false }, (answer) =>
    answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
  );
  incoming.pipe(outgoing.on('error', () => response.destroy()));
}

function join(port, near, greeting = '') {
  const far = connect(port, '127.0.0.1').on('error', () => near.destroy());
  far.write(greeting);
  near.on('close', () => far.destroy());
  near.pipe(far).pipe(near);
}

/** It passes all on to the server at `url`, except while its `trouble` is a status to answer with, or `nothing`. */
export async function standInForHub(url) {
  const { port } = new URL(url);
  const hub = { trouble: undefined, refused: [] };
  const refuses = ({ method, url }, socket) => {
    if (!hub.trouble) return false;
    hub.refused.push(`${method} ${url}`);
    if (hub.trouble !== 'nothing') socket.end(`HTTP/1.1 ${hub.trouble} Trouble\r\nConnection: close\r\n\r\n`);
    return true;
  };
  const server = createServer(
    (incoming, response) => refuses(incoming, incoming.socket) || passOn(port, incoming.url, incoming, response),
  ).on('upgrade', (incoming, socket) => {
    const headers = Object.entries(incoming.headers).map(([name, value]) => `${name}: ${value}\r\n`);
    if (!refuses(incoming, socket)) join(port, socket, `GET ${incoming.url} HTTP/1.1\r\n${headers.join('')}\r\n`);
  });
  const own = await listen(server);
  return Object.assign(hub, { url: url.replace(`:${port}`, `:${own.port}`), cut: own.cut });
}

/** A proxy for which `FAR_HOST` is this machine, and there is no other. `asked` lists all that is asked of it. */
export async function startProxy() {
  const asked = [];
  const server = createServer((incoming, response) => {
    asked.push(`${incoming.method} ${incoming.url}`);
    const { hostname, port, pathname, search } = new URL(incoming.url);
    if (hostname === FAR_HOST) passOn(port, pathname + search, incoming, response);
    else response.writeHead(403).end();
  }).on('connect', ({ url }, socket) => {
    asked.push(`CONNECT ${url}`);
    const [hostname, port] = url.split(':');
    if (hostname !== FAR_HOST) return void socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    join(port, socket);
  });
  return { url: `http://127.0.0.1:${(await listen(server)).port}`, asked };
}
