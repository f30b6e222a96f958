// A save writes a draft beside the file and renames it. Atomic-write libraries do that much, but they can't leave
// alone a file that has changed in the meantime.

import { constants, existsSync, renameSync, type Stats } from 'node:fs';
import { access, type FileHandle, link, open, readdir, rm, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { MEGABYTE, tooLarge } from '../../core/limits.ts';
import { hashSource, newId } from '../../core/text.ts';
import { windows } from '../../system/environment.ts';
import { errorCode, goOnWith, logFault } from '../../system/errors.ts';
import { flush } from '../storage/flush.ts';
import { type Stamp, stampFrom, stampOf } from './disk.ts';

const HOLDING = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;

interface Replacing {
  /** The stamp that the file must still have, or null if there must be none. */
  readonly expected: Stamp | null;
  /** The most bytes that it may have. */
  readonly limit?: number;
  /** Called with the new stamp, just before it takes effect. */
  readonly announce?: (stamp: Stamp) => void;
}

/** Writes the file whole or not at all, and gives its new stamp. Null means that another writer came first. */
export async function replaceFile(
  absolute: string,
  pieces: readonly string[],
  replacing: Replacing,
): Promise<Stamp | null> {
  const draft = join(dirname(absolute), `${draftPrefix(absolute)}${newId()}.tmp`);
  try {
    const stamp = await writeDraft(
      draft,
      inChunks(pieces, replacing.limit),
      replacing.expected === null ? null : absolute,
    );
    return await putInPlace(draft, stamp, absolute, replacing);
  } catch (error) {
    if (stampOf(absolute) !== replacing.expected) return null;
    throw error;
  } finally {
    await rm(draft, { force: true }).catch(goOnWith(undefined, `remove ${draft}`));
  }
}

/**
 * A rename parts a file from its hard links. This writes the same text into what they lead to, and puts that back, so
 * the notebook's own name leads to a whole file throughout. Gives the stamp that the file then has.
 */
export async function rejoinHardLinks(absolute: string, pieces: readonly string[], expected: Stamp): Promise<Stamp> {
  const shared = sharedName(absolute);
  if (!existsSync(shared)) return expected;
  try {
    const stamp = await withFile(open(shared, constants.O_WRONLY | constants.O_NOFOLLOW), (file) =>
      fill(file, inChunks(pieces)),
    );
    return (await putInPlace(shared, stamp, absolute, { expected })) ?? expected;
  } catch (error) {
    // The notebook is saved, and its next save tries this again.
    logFault(`write to the hard links of ${absolute}`, error);
    return expected;
  }
}

/** Removes the file's drafts but one: those that a killed process left, and those that another is writing. */
export async function removeDrafts(absolute: string, spared = ''): Promise<void> {
  const [directory, prefix] = [dirname(absolute), draftPrefix(absolute)];
  const names = await readdir(directory).catch(goOnWith([], `look for drafts in ${directory}`));
  const drafts = names.filter((name) => name.startsWith(prefix) && name !== basename(spared));
  await Promise.all(drafts.map((name) => rm(join(directory, name)).catch(goOnWith(undefined, `remove ${name}`))));
}

/**
 * Of two processes that get here together, at least one finds its draft gone or the file changed. So neither
 * overwrites the other, and there is no lock for a killed one to leave behind.
 */
async function putInPlace(draft: string, stamp: Stamp, absolute: string, replacing: Replacing): Promise<Stamp | null> {
  await removeDrafts(absolute, draft);
  // Freeing a large file takes a while. Held open, that happens when it is closed, and doesn't hold up the server.
  const old = windows ? null : await open(absolute, HOLDING).catch(goOnWith(null, `open ${absolute}`));
  try {
    replacing.announce?.(stamp);
    if (stampOf(absolute) !== replacing.expected) return null;
    renameSync(draft, absolute);
    // Until then a power cut would bring the old file back.
    await flush(dirname(absolute));
    return stamp;
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return null;
    throw error;
  } finally {
    await old?.close();
  }
}

/** A rename would replace a read-only file too, and `access` lets root write anything. */
export async function checkWritable(absolute: string): Promise<Stats> {
  const stats = await stat(absolute);
  if ((stats.mode & 0o222) === 0) throw new Error('it is read-only.');
  await access(absolute, constants.W_OK);
  return stats;
}

async function writeDraft(draft: string, chunks: Iterable<Uint8Array>, original: string | null): Promise<Stamp> {
  if (original === null) return withFile(open(draft, 'wx'), (file) => fill(file, chunks));
  const { mode, uid, gid, nlink } = await checkWritable(original);
  return withFile(open(draft, 'wx', 0o600), async (file) => {
    // Only root can give a file away, and some file systems have no owners or modes.
    await file
      .chown(process.getuid?.() === 0 ? uid : -1, gid)
      .catch(goOnWith(undefined, `keep the owner of ${original}`));
    await file.chmod(mode).catch(goOnWith(undefined, `keep the mode of ${original}`));
    const stamp = await fill(file, chunks);
    if (nlink > 1)
      await link(original, sharedName(original)).catch(
        goOnWith(undefined, `keep the hard links of ${original}`, 'EEXIST'),
      );
    return stamp;
  });
}

async function fill(file: FileHandle, chunks: Iterable<Uint8Array>): Promise<Stamp> {
  let size = 0;
  for (const chunk of chunks) {
    await file.writeFile(chunk);
    size += chunk.length;
  }
  await file.truncate(size);
  await file.sync();
  return stampFrom(await file.stat());
}

async function withFile<T>(opening: Promise<FileHandle>, work: (file: FileHandle) => Promise<T>): Promise<T> {
  const file = await opening;
  return work(file).finally(() => file.close());
}

/** The text as UTF-8, a megabyte at a time in the same buffer, so that the server's other work goes on in between. */
function* inChunks(pieces: readonly string[], limit = Number.POSITIVE_INFINITY): Generator<Uint8Array> {
  const encoder = new TextEncoder();
  const buffer = Buffer.allocUnsafe(MEGABYTE);
  let filled = 0;
  // It starts at a byte for each character, so most files that are too large are refused before any writing.
  let size = pieces.reduce((sum, { length }) => sum + length, 0);
  for (let piece of pieces) {
    while (piece !== '' && size <= limit) {
      const { read, written } = encoder.encodeInto(piece, buffer.subarray(filled));
      piece = piece.slice(read);
      filled += written;
      size += written - read;
      if (piece === '') break;
      yield buffer.subarray(0, filled);
      filled = 0;
    }
  }
  if (size > limit) throw new Error(`it is ${tooLarge(size, limit)} Clear some outputs.`);
  yield buffer.subarray(0, filled);
}

/** A save or an upload that is not finished. */
export function isDraft(name: string): boolean {
  return /^\.sayso-[\w.-]+$/.test(name);
}

function draftPrefix(absolute: string): string {
  return `.sayso-${hashSource(basename(absolute))}-`;
}

/** Holds on to what the file's hard links lead to, while the file is replaced. */
function sharedName(absolute: string): string {
  return join(dirname(absolute), `.sayso-${hashSource(basename(absolute))}.link`);
}
