import { once } from 'node:events';
import { WebSocket } from 'ws';

export const keyOf = (url) => new URL(url).hash.replace('#key=', '');
export const logIn = (url, key = keyOf(url)) => fetch(new URL('/login', url), { method: 'POST', body: key });

/** Gives the first event's name, or the code that the socket was closed with. */
export async function greet(port, credential, opening) {
  const socket = new WebSocket(`ws://127.0.0.1:${port}/socket`);
  await once(socket, 'open');
  socket.send(JSON.stringify({ credential, pageId: 'page', opening }));
  const [first] = await Promise.race([once(socket, 'message'), once(socket, 'close')]);
  socket.close();
  return typeof first === 'number' ? first : JSON.parse(first).event;
}
