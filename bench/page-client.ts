import { EventEmitter, once } from 'node:events';
import { WebSocket } from 'ws';
import type { Method, Params } from '../src/protocol/calls.ts';
import type { Events } from '../src/protocol/events.ts';

export interface PageClient {
  call<M extends Method>(method: M, params: Params<M>): Promise<void>;
  next<T extends keyof Events>(event: T, matches: (data: Events[T]) => unknown): Promise<Events[T]>;
}

/** Speaks for a page, with no browser. */
export async function connectPage(link: string): Promise<PageClient> {
  const { origin, host, hash } = new URL(link);
  const body = new URLSearchParams(hash.slice(1)).get('key');
  const credential = await (await fetch(`${origin}/login`, { method: 'POST', body })).text();
  const socket = new WebSocket(`ws://${host}/socket`);
  const messages = new EventEmitter();
  socket.on('message', (text) => {
    const message = JSON.parse(String(text));
    messages.emit(message.event ?? String(message.id), message.data ?? message);
  });
  await once(socket, 'open');
  socket.send(JSON.stringify({ credential, pageId: 'bench' }));

  let nextId = 0;
  const call: PageClient['call'] = async (method, params) => {
    const id = nextId++;
    socket.send(JSON.stringify({ id, method, params }));
    const [{ error }] = await once(messages, String(id));
    if (error) throw new Error(error.message);
  };
  const next: PageClient['next'] = (event, matches) =>
    new Promise((resolve) =>
      messages.on(event, function listener(data) {
        if (!matches(data)) return;
        messages.off(event, listener);
        resolve(data);
      }),
    );
  messages.on('collect-typing', (round) => call('page.typingSent', round));
  return { call, next };
}
