import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { connect } from 'node:net';
import { pipeline } from 'node:stream';
import { onTestFinished } from 'vitest';

/** A company's proxy that lets through only what is for the model, and lists the hosts that it has turned away. */
export async function startProxy(modelUrl) {
  const { host, hostname, port } = new URL(modelUrl);
  const refused = [];
  const server = createServer((incoming, response) => {
    const { url, method, headers } = incoming;
    if (new URL(url).host !== host) {
      refused.push(new URL(url).host);
      return response.writeHead(403).end();
    }
    const outgoing = request(url, { method, headers }, (answer) =>
      pipeline(answer, response.writeHead(answer.statusCode, answer.headers), () => {}),
    );
    pipeline(incoming, outgoing, () => {});
  });
  server.on('connect', ({ url }, socket) => {
    socket.on('error', () => socket.destroy());
    if (url !== host) {
      refused.push(url);
      return socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
    }
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    pipeline(socket, connect(Number(port), hostname), socket, () => {});
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  const url = `http://127.0.0.1:${server.address().port}`;
  return { refused, env: { HTTP_PROXY: url, HTTPS_PROXY: url, http_proxy: url, https_proxy: url } };
}
