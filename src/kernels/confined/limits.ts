import { execFile } from 'node:child_process';
import { lstat, opendir, readdir, readFile, stat } from 'node:fs/promises';
import { freemem, totalmem } from 'node:os';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { promisify } from 'node:util';
import { inDigits } from '../../core/text.ts';

export interface ConfinedLimits {
  readonly memoryBytes: number;
  /** In its scratch folder. */
  readonly diskBytes: number;
  readonly outputBytes: number;
  readonly threads: number;
}

const MB = 2 ** 20;
const WATCH_MS = 50;
const MAX_FILES = 5000;

/** Linux counts what it could free. macOS doesn't, and so always seems to have none. */
export function usualLimits(): ConfinedLimits {
  const spare = process.platform === 'linux' ? 0.75 * freemem() : Infinity;
  const memoryBytes = Math.floor(Math.min((process.constrainedMemory() || Infinity) / 2, totalmem() / 2, spare));
  return { memoryBytes, diskBytes: 1024 * MB, outputBytes: 50 * MB, threads: 1000 };
}

export function megabytes(bytes: number): string {
  return `${inDigits(Math.round(bytes / MB))} MB`;
}

async function measure(pid: number): Promise<{ bytes: number; threads: number }> {
  if (process.platform !== 'linux') {
    const { stdout } = await promisify(execFile)('/bin/ps', ['-o', 'rss=', '-p', String(pid)]);
    return { bytes: 1024 * Number(stdout), threads: 0 };
  }
  const status = await readFile(`/proc/${pid}/status`, 'utf8');
  const field = (name: string) => Number(new RegExp(`^${name}:\\s*(\\d+)`, 'm').exec(status)?.[1] ?? 0);
  const kilobytes = field('RssAnon') + field('RssShmem') + field('VmSwap') + field('VmPTE');
  return { bytes: 1024 * kilobytes, threads: field('Threads') };
}

/** What has been deleted but is still open, as Python's temporary files are, is in no folder. */
async function namelessBytes(pid: number): Promise<number> {
  if (process.platform !== 'linux') return 0;
  const folder = `/proc/${pid}/fd`;
  const names = await readdir(folder).catch(() => []);
  const files = await Promise.all(names.map((name) => stat(join(folder, name)).catch(() => undefined)));
  return files.reduce((sum, file) => sum + (file?.nlink === 0 ? 512 * file.blocks : 0), 0);
}

async function holdsMore(pid: number, folder: string, maxBytes: number): Promise<boolean> {
  let [files, bytes] = [0, await namelessBytes(pid)];
  const folders = [folder];
  for (const each of folders) {
    for await (const entry of await opendir(each)) {
      const path = join(each, entry.name);
      bytes += 512 * (await lstat(path)).blocks;
      if (++files > MAX_FILES || bytes > maxBytes) return true;
      if (entry.isDirectory()) folders.push(path);
    }
  }
  return bytes > maxBytes;
}

/** Resolves with a sentence once the process is past a limit, or with nothing at the `signal`. */
export async function watchLimits(
  pid: number,
  folder: string,
  { memoryBytes, diskBytes, threads }: ConfinedLimits,
  signal: AbortSignal,
): Promise<string | undefined> {
  while (!signal.aborted) {
    // The process may just have ended, or have deleted a file that was listed.
    const use = await measure(pid).catch(() => undefined);
    if (use && use.bytes > memoryBytes) return `The try needed more than its ${megabytes(memoryBytes)} of memory.`;
    if (use && use.threads > threads) return `The try started more than its ${threads} threads.`;
    if (await holdsMore(pid, folder, diskBytes).catch(({ code }) => code !== 'ENOENT'))
      return `The try wrote more than its ${megabytes(diskBytes)}, or ${MAX_FILES} temporary files.`;
    await delay(WATCH_MS);
  }
  return undefined;
}
