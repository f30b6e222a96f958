import { constants } from 'node:os';
import { STOP_SIGNALS } from '../command.ts';

/** From now on a signal doesn't end the process. It aborts this, with the usual exit code for it as the reason. */
export function catchSignals(): AbortSignal {
  const stopping = new AbortController();
  for (const name of STOP_SIGNALS) process.on(name, () => stopping.abort(128 + constants.signals[name]));
  return stopping.signal;
}
