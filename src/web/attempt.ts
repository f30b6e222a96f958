import { asSaysoError, messageOf } from '../core/errors.ts';
import type { Method, Params } from '../protocol/calls.ts';
import { call } from './connection.ts';
import { toast } from './toasts.ts';

/** For a call whose result isn't needed. A failure becomes a toast, and gives false. */
export function attempt<M extends Method>(method: M, params: Params<M>): Promise<boolean> {
  return call(method, params).then(
    () => true,
    (error) => report(error) ?? false,
  );
}

export function report(error: unknown): undefined {
  toast(messageOf(error));
}

/** For a failure that the person can't act on. A lost connection is no news: the page says so already. */
export function logFault(error: unknown): undefined {
  if (asSaysoError(error).code !== 'ABORTED') console.error(error);
}
