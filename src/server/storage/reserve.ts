// Sayso's own folder is usually on the same disk as the notebooks. When that fills up, this makes room for the journal.

import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { MEGABYTE } from '../../core/limits.ts';
import { errorCode, logFault } from '../../system/errors.ts';
import { saysoHome } from './home.ts';

const RETAKE_MS = 60_000;

const reservePath = (): string => join(saysoHome(), 'reserve');

/** Sets a megabyte aside, now or once there is room for it. */
export function takeReserve(): void {
  if (existsSync(reservePath())) return;
  try {
    mkdirSync(saysoHome(), { recursive: true, mode: 0o700 });
    // Some file systems would store zeros in no space at all.
    writeFileSync(reservePath(), randomBytes(MEGABYTE), { mode: 0o600 });
  } catch (error) {
    logFault('set disk space aside for the journal', error);
    giveUpReserve();
  }
}

/** If `write` finds the disk full, it is tried again in the space that was set aside. */
export function withReserve<T>(write: () => T): T {
  try {
    return write();
  } catch (error) {
    const code = errorCode(error);
    if ((code !== 'ENOSPC' && code !== 'EDQUOT') || !existsSync(reservePath())) throw error;
    giveUpReserve();
    return write();
  }
}

function giveUpReserve(): void {
  if (existsSync(reservePath())) rmSync(reservePath(), { force: true });
  setTimeout(takeReserve, RETAKE_MS).unref();
}
