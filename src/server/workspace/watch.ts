import { type FSWatcher, statSync, watch } from 'node:fs';
import { basename, dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Unsubscribe } from '../../core/signal.ts';
import { attempt, goOnWith } from '../../system/errors.ts';
import { type Stamp, stampFrom, stampOf } from './disk.ts';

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

/** Calls `check` whenever the file may have changed. It watches the directory, since most programs replace a file. */
export function watchFile(absolute: string, check: () => void): Unsubscribe {
  return watchEntries(dirname(absolute), SETTLE_MS, check, basename(absolute));
}

export function watchDirectory(absolute: string, changed: () => void): Unsubscribe {
  return watchEntries(absolute, 3 * SETTLE_MS, (hasSign) => hasSign && changed());
}

/**
 * Calls `check` once events have paused, and also by the clock: a network drive sends no events, and neither does a
 * directory further up that is moved. `hasSign` says that there was an event, or that the directory has changed.
 */
function watchEntries(
  directory: string,
  pauseMs: number,
  check: (hasSign: boolean) => void,
  only?: string,
): Unsubscribe {
  const stampNow = () => attempt(() => stampFrom(statSync(directory)), goOnWith(null, `watch ${directory}`));
  // The system may be out of watches, which leaves the clock.
  const listen = () =>
    attempt<FSWatcher | undefined>(
      () => watch(directory, { persistent: false }, (_, name) => (only ?? name) === name && hear()).on('error', hear),
      goOnWith(undefined, `watch ${directory}`),
    );
  let [stamp, watcher, heard] = [stampNow(), listen(), false];
  let pause: NodeJS.Timeout | undefined;

  function hear(): void {
    heard = true;
    clearTimeout(pause);
    pause = setTimeout(look, pauseMs).unref();
  }

  function look(): void {
    const before = stamp;
    stamp = stampNow();
    // A watch stays with a directory that is moved or replaced.
    if (stamp !== before) {
      watcher?.close();
      watcher = listen();
    }
    check(heard || stamp !== before);
    heard = false;
  }

  const poll = setInterval(look, POLL_MS).unref();
  return () => {
    clearInterval(poll);
    clearTimeout(pause);
    watcher?.close();
  };
}
