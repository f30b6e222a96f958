import { create } from 'zustand';
import { SaysoError } from '../core/errors.ts';
import { Signal, type Unsubscribe } from '../core/signal.ts';
import { newId } from '../core/text.ts';
import type { Method, Params, Result } from '../protocol/calls.ts';
import { CLOSE_UNAUTHORIZED, type Events, type PageMessage, type ServerMessage } from '../protocol/events.ts';
import { obtainCredential } from './credential.ts';

const RETRY_MS = 500;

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
  send({ id, method, params });
  return new Promise((resolve, reject) => waiting.set(id, { resolve, reject }));
}

export async function connect(): Promise<void> {
  const credential = await obtainCredential();
  if (credential === null) return useConnection.setState({ status: 'unauthorized' });
  const pageId = sessionStorage.getItem('sayso.page') ?? newId();
  sessionStorage.setItem('sayso.page', pageId);
  addEventListener('pagehide', () => send({ leaving: true }));
  onEvent('welcome', (welcome) => useConnection.setState({ welcome }));
  open({ credential, pageId });
}

function open(hello: PageMessage): void {
  socket = new WebSocket(`ws://${location.host}/socket`);
  socket.onopen = () => send(hello);
  socket.onmessage = ({ data }) => receive(JSON.parse(data));
  socket.onclose = ({ code }) => {
    useConnection.setState({ status: code === CLOSE_UNAUTHORIZED ? 'unauthorized' : 'lost' });
    for (const { reject } of waiting.values()) reject(notConnected());
    waiting.clear();
    if (code !== CLOSE_UNAUTHORIZED) setTimeout(() => open(hello), RETRY_MS);
  };
}

function send(message: PageMessage): void {
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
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
