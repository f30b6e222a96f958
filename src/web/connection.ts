import { create } from 'zustand';
import { SaysoError } from '../core/errors.ts';
import { PAGE_MESSAGE_BYTES, tooLarge } from '../core/limits.ts';
import { Signal, type Unsubscribe } from '../core/signal.ts';
import { byteLength, newId } from '../core/text.ts';
import type { Method, Params, Result } from '../protocol/calls.ts';
import { CLOSE_UNAUTHORIZED, type Events, type PageMessage, type ServerMessage } from '../protocol/events.ts';
import { obtainCredential, onCredentialChanged } from './credential.ts';

const RETRY_MS = 500;
const PAGE_KEY = 'sayso.page';

export const useConnection = create<{
  readonly status: 'connecting' | 'open' | 'lost' | 'unauthorized';
  readonly welcome: Events['welcome'] | null;
}>(() => ({ status: 'connecting', welcome: null }));

const events = new Signal<{ event: keyof Events; data: unknown }>();
const waiting = new Map<number, { resolve(result: unknown): void; reject(error: Error): void }>();
let socket: WebSocket | undefined;
let nextId = 0;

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
  send(text);
  return new Promise((resolve, reject) => waiting.set(id, { resolve, reject }));
}

export async function connect(): Promise<void> {
  // The id is in storage only between a page and its reload, because a duplicated tab gets a copy of the storage.
  const pageId = sessionStorage.getItem(PAGE_KEY) ?? newId();
  sessionStorage.removeItem(PAGE_KEY);
  addEventListener('pagehide', () => {
    sessionStorage.setItem(PAGE_KEY, pageId);
    send({ leaving: true });
  });
  // A link pasted into this tab, or opened in another, lets a page in that was turned away.
  const tryAgain = (): void => {
    if (useConnection.getState().status !== 'unauthorized') return;
    useConnection.setState({ status: 'connecting' });
    void open(pageId);
  };
  addEventListener('hashchange', tryAgain);
  onCredentialChanged(tryAgain);
  onEvent('welcome', (welcome) => useConnection.setState({ welcome }));
  await open(pageId);
}

async function open(pageId: string): Promise<void> {
  const retry = (): void => {
    useConnection.setState({ status: 'lost' });
    // Not with a socket: after each one that fails, Firefox holds back the next for longer, up to a minute.
    setTimeout(() => fetch('/', { method: 'HEAD' }).then(() => open(pageId), retry), RETRY_MS);
  };
  const credential = await obtainCredential().catch((error) => {
    console.error(error);
    retry();
  });
  if (credential === null) useConnection.setState({ status: 'unauthorized' });
  if (!credential) return;
  socket = new WebSocket(`ws://${location.host}/socket`);
  socket.onopen = () => send({ credential, pageId });
  socket.onmessage = ({ data }) => receive(JSON.parse(data));
  socket.onclose = ({ code }) => {
    if (code === CLOSE_UNAUTHORIZED) useConnection.setState({ status: 'unauthorized' });
    else retry();
    for (const { reject } of waiting.values()) reject(notConnected());
    waiting.clear();
  };
}

function send(message: PageMessage | string): void {
  if (socket?.readyState === WebSocket.OPEN)
    socket.send(typeof message === 'string' ? message : JSON.stringify(message));
}

function receive(message: ServerMessage): void {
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
