// A write outlasts a kill at once, but a power cut only once it is on the device. That takes too long for a keystroke
// to wait, so it follows a moment later, off the main thread.

import { open } from 'node:fs/promises';
import { dirname } from 'node:path';
import { windows } from '../../system/environment.ts';
import { goOnWith } from '../../system/errors.ts';

const FLUSH_MS = 100;

const unflushed = new Set<string>();
let flushing: Promise<unknown> = Promise.resolve();

/** For a file in Sayso's own folder that has been added to or, with `newName`, made, replaced or removed. */
export function flushSoon(path: string, { newName }: { newName: boolean }): void {
  if (unflushed.size === 0) setTimeout(flushStored, FLUSH_MS).unref();
  unflushed.add(path);
  if (newName) unflushed.add(dirname(path));
}

/** Resolves once all that has been written to Sayso's own folder so far is on the device. */
export async function flushStored(): Promise<void> {
  flushing = flushing.then(() => {
    const paths = [...unflushed];
    unflushed.clear();
    return Promise.all(paths.map(flush));
  });
  await flushing;
}

/** Does what it can: the file may be gone, and not every system can flush a directory. */
export async function flush(path: string): Promise<void> {
  // Windows flushes only what is open for writing, and elsewhere a directory can't be.
  const note = goOnWith(undefined, `flush ${path}`, 'EISDIR', 'EPERM', 'EINVAL', 'ENOTSUP');
  const file = await open(path, windows ? 'r+' : 'r').catch(note);
  await file?.sync().catch(note);
  await file?.close().catch(note);
}
