import { type FSWatcher, watch } from 'node:fs';
import { basename, dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Unsubscribe } from '../../core/signal.ts';
import { isMissing, logFault } from '../../system/errors.ts';
import { type Stamp, stampOf } from './disk.ts';

/** Lets a program that writes in several steps finish. */
const SETTLE_MS = 30;
const POLL_MS = 1000;
const GRACE_MS = 500;

/** Null if the file stays away. `git checkout` and many editors remove a file just before they write it. */
export async function awaitFile(absolute: string): Promise<Stamp | null> {
  for (let waited = 0; ; waited += SETTLE_MS) {
    const stamp = stampOf(absolute);
    if (stamp !== null || waited >= GRACE_MS) return stamp;
    await sleep(SETTLE_MS);
  }
}

/**
 * Calls `check` whenever the file may have changed. It watches the directory, since most programs save by replacing
 * the file, and also polls: a network drive sends no events, and neither does a directory further up that is moved.
 */
export function watchFile(absolute: string, check: () => void): Unsubscribe {
  const poll = setInterval(check, POLL_MS).unref();
  let settle: NodeJS.Timeout | undefined;
  let watcher: FSWatcher | undefined;
  try {
    watcher = watch(dirname(absolute), { persistent: false }, (_event, name) => {
      if (name !== basename(absolute)) return;
      clearTimeout(settle);
      settle = setTimeout(check, SETTLE_MS).unref();
    }).on('error', check);
  } catch (error) {
    // The system may be out of watches, which leaves polling.
    if (!isMissing(error)) logFault(`watch ${dirname(absolute)}`, error);
  }
  return () => {
    clearInterval(poll);
    clearTimeout(settle);
    watcher?.close();
  };
}
