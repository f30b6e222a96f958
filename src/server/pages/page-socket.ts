import type { WebSocket } from 'ws';
import { z } from 'zod';
import { asSaysoError, SaysoError } from '../../core/errors.ts';
import { MEGABYTE, NOTEBOOK_BYTES } from '../../core/limits.ts';
import { Signal } from '../../core/signal.ts';
import { callParams, type Handlers, type Method } from '../../protocol/calls.ts';
import { CLOSE_UNAUTHORIZED, type ServerMessage } from '../../protocol/events.ts';
import type { PageCredentials } from '../auth/page-credentials.ts';
import type { Page } from '../page.ts';

const HELLO_MS = 30_000;
const BEHIND_BYTES = MEGABYTE;
/** The browser's own word for a tab that is closed or reloaded. */
const GOING_AWAY = 1001;

const hello = z.object({ credential: z.string(), pageId: z.string(), opening: z.string().optional() });
const call = z.object({ id: z.int(), method: z.enum(Object.keys(callParams) as Method[]), params: z.unknown() });
const leaving = z.object({ leaving: z.literal(true) });

export type Welcome = (page: Page, wasClosed: () => boolean, opening?: string) => Handlers<Method>;

/** Speaks the page protocol on one socket. Nothing is sent or done until the person's credential has come. */
export function servePage(socket: WebSocket, credentials: PageCredentials, welcome: Welcome): void {
  const send = (message: ServerMessage): void => {
    // Not all can wait. A page that wakes up connects again, and gets everything afresh.
    if (socket.bufferedAmount > NOTEBOOK_BYTES) socket.terminate();
    else socket.send(JSON.stringify(message));
  };
  const disconnected = new Signal();
  const timer = setTimeout(() => socket.close(), HELLO_MS);
  let handlers: Handlers<Method> | undefined;
  let closed = false;

  const receive = (message: unknown): void => {
    if (!handlers) {
      const { credential, pageId, opening } = hello.parse(message);
      if (!credentials.accepts(credential)) {
        socket.close(CLOSE_UNAUTHORIZED);
        return;
      }
      clearTimeout(timer);
      const page: Page = {
        id: pageId,
        send: (event, data) => send({ event, data }),
        get isBehind() {
          return socket.bufferedAmount > BEHIND_BYTES;
        },
        disconnected,
      };
      handlers = welcome(page, () => closed, opening);
    } else if (leaving.safeParse(message).success) {
      closed = true;
    } else {
      const { id, method, params } = call.parse(message);
      dispatch(handlers, method, params)
        .then((result) => send({ id, result }))
        .catch((error: unknown) => {
          const { code, message } = asSaysoError(error);
          send({ id, error: { code, message } });
        });
    }
  };

  socket.on('message', (data) => {
    try {
      receive(JSON.parse(String(data)));
    } catch (error) {
      if (!(error instanceof z.ZodError || error instanceof SyntaxError)) console.error(asSaysoError(error).message);
      socket.close(1008);
    }
  });
  socket.on('error', () => socket.terminate());
  socket.on('close', (code) => {
    clearTimeout(timer);
    closed ||= code === GOING_AWAY;
    disconnected.emit();
  });
}

async function dispatch(handlers: Handlers<Method>, method: Method, params: unknown): Promise<unknown> {
  const { data, error } = callParams[method].safeParse(params);
  if (error) throw new SaysoError('INVALID_ARGUMENT', z.prettifyError(error));
  return (handlers[method] as (params: unknown) => unknown)(data);
}
