import { create } from 'zustand';
import { SaysoError } from '../core/errors.ts';
import { PAGE_MESSAGE_BYTES, tooLarge } from '../core/limits.ts';
import { Signal, type Unsubscribe } from '../core/signal.ts';
import { byteLength } from '../core/text.ts';
import type { Method, Params, Result } from '../protocol/calls.ts';
import type { Events, PageMessage } from '../protocol/events.ts';
import type { News } from './socket.ts';

interface Socket {
  send(text: string): void;
  followSocket(listener: (news: News) => void): void;
}

export const useConnection = create<{
  readonly status: 'connecting' | 'open' | 'lost' | 'unauthorized';
  readonly welcome: Events['welcome'] | null;
}>(() => ({ status: 'connecting', welcome: null }));

const events = new Signal<{ event: keyof Events; data: unknown }>();
const waiting = new Map<number, { resolve(result: unknown): void; reject(error: Error): void }>();
let nextId = 0;
let socket: Socket | undefined;

/** `welcome` comes again after each reconnection: that is the time to send what the server has lost. */
export function onEvent<T extends keyof Events>(type: T, listener: (data: Events[T]) => void): Unsubscribe {
  return events.on(({ event, data }) => {
    if (event === type) listener(data as Events[T]);
  });
}

/** Rejects with ABORTED while there is no connection. Nothing is sent later: an old click must not act. */
export function call<M extends Method>(method: M, params: Params<M>): Promise<Result<M>> {
  if (useConnection.getState().status !== 'open') return Promise.reject(notConnected());
  const id = nextId++;
  const text = JSON.stringify({ id, method, params } satisfies PageMessage);
  // The server would close the socket. A character takes three bytes at most, so few messages need counting.
  const bytes = text.length * 3 > PAGE_MESSAGE_BYTES ? byteLength(text) : 0;
  if (bytes > PAGE_MESSAGE_BYTES) {
    return Promise.reject(new SaysoError('INVALID_ARGUMENT', `This change is ${tooLarge(bytes, PAGE_MESSAGE_BYTES)}`));
  }
  socket?.send(text);
  return new Promise((resolve, reject) => waiting.set(id, { resolve, reject }));
}

/** Call it once every listener is in place. */
export function connect(opened: Socket): void {
  socket = opened;
  onEvent('welcome', (welcome) => useConnection.setState({ welcome }));
  socket.followSocket(receive);
}

function receive(message: News): void {
  if ('status' in message) {
    useConnection.setState(message);
    for (const { reject } of waiting.values()) reject(notConnected());
    waiting.clear();
    return;
  }
  if ('event' in message) {
    if (message.event === 'welcome') useConnection.setState({ status: 'open' });
    events.emit(message);
    return;
  }
  const caller = waiting.get(message.id);
  waiting.delete(message.id);
  if (message.error) caller?.reject(new SaysoError(message.error.code, message.error.message));
  else caller?.resolve(message.result);
}

function notConnected(): SaysoError {
  return new SaysoError('ABORTED', 'Sayso is not connected just now.');
}
