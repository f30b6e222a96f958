import { type FSWatcher, statSync, watch } from 'node:fs';
import type { Unsubscribe } from '../../core/signal.ts';
import { isMissing, logFault } from '../../system/errors.ts';

/** Changes that come this close together are told as one. */
const GATHER_MS = 80;
const POLL_MS = 2000;

/** It also polls: a network drive sends no events, and a watch stays with a directory that is moved or replaced. */
export function watchDirectory(absolute: string, changed: () => void): Unsubscribe {
  let watcher: FSWatcher | undefined;
  let gathering: NodeJS.Timeout | undefined;
  let mark = markOf(absolute);

  const notice = (): void => {
    gathering ??= setTimeout(() => {
      gathering = undefined;
      mark = markOf(absolute);
      listen();
      changed();
    }, GATHER_MS).unref();
  };
  const listen = (): void => {
    watcher?.close();
    try {
      watcher = watch(absolute, { persistent: false }, notice).on('error', notice);
    } catch (error) {
      // The system may be out of watches, which leaves polling.
      if (!isMissing(error)) logFault(`watch ${absolute}`, error);
    }
  };
  const poll = setInterval(() => markOf(absolute) !== mark && notice(), POLL_MS).unref();
  listen();
  return () => {
    clearInterval(poll);
    clearTimeout(gathering);
    watcher?.close();
  };
}

function markOf(absolute: string): string {
  try {
    const { ino, mtimeMs } = statSync(absolute);
    return `${ino}:${mtimeMs}`;
  } catch (error) {
    if (!isMissing(error)) logFault(`watch ${absolute}`, error);
    return 'gone';
  }
}
