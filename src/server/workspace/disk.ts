import { isUtf8 } from 'node:buffer';
import { constants, lstatSync, realpathSync, renameSync, type Stats } from 'node:fs';
import { access, open, readFile, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import { invalidNotebook, messageOf } from '../../core/errors.ts';
import { newId } from '../../core/text.ts';
import { isMissing } from './paths.ts';

const MOST_MEGABYTES = 256;
const CHUNK_LENGTH = 1 << 20;

/** Differs after any write to the file, and stays the same over a rename. */
export type Stamp = string;

function stampFrom({ ino, size, mtimeMs }: Stats): Stamp {
  return `${ino}:${size}:${mtimeMs}`;
}

/** Null unless there is a plain file at exactly this real path: a link put in its place could lead anywhere. */
export function stampOf(absolute: string): Stamp | null {
  try {
    const stats = lstatSync(absolute);
    return stats.isFile() && realpathSync.native(absolute) === absolute ? stampFrom(stats) : null;
  } catch (error) {
    if (isMissing(error)) return null;
    throw error;
  }
}

/** A system error in words, without the name of the call or of a temporary file. */
export function causeOf(error: unknown): string {
  const words = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1];
  return words ? `${words}.` : messageOf(error);
}

export async function readNotebookText(absolute: string): Promise<string> {
  const megabytes = (await stat(absolute)).size / 2 ** 20;
  if (megabytes > MOST_MEGABYTES) {
    throw invalidNotebook(`it is too large: ${Math.ceil(megabytes)} MB, and the limit is ${MOST_MEGABYTES} MB.`);
  }
  const bytes = await readFile(absolute);
  if (!isUtf8(bytes)) throw invalidNotebook('it is not UTF-8 text. Save it again as UTF-8.');
  return bytes.toString();
}

/** Joins small pieces, so that there are few writes and the event loop turns between them. */
export function* inChunks(pieces: readonly string[]): Generator<string> {
  let chunk = '';
  for (const piece of pieces) {
    chunk += piece;
    if (chunk.length < CHUNK_LENGTH) continue;
    yield chunk;
    chunk = '';
  }
  yield chunk;
}

/**
 * Replaces the file whole or not at all, and gives its new stamp. Gives null, and changes nothing, if the file no
 * longer has the `expected` one. That last look, just before the rename, is what atomic-write libraries lack.
 */
export async function replaceFile(absolute: string, pieces: readonly string[], expected: Stamp): Promise<Stamp | null> {
  try {
    return await writeAndRename(absolute, pieces, expected);
  } catch (error) {
    if (stampOf(absolute) !== expected) return null;
    throw error;
  }
}

async function writeAndRename(absolute: string, pieces: readonly string[], expected: Stamp): Promise<Stamp | null> {
  // A rename would replace a read-only file too.
  await access(absolute, constants.W_OK);
  const { mode, uid, gid } = await stat(absolute);
  const temporary = join(dirname(absolute), `.sayso-${newId()}.tmp`);
  const handle = await open(temporary, 'wx', 0o600);
  try {
    for (const chunk of inChunks(pieces)) await handle.writeFile(chunk);
    // Only root can give a file away, and some file systems have no owners or modes.
    await handle.chown(process.getuid?.() === 0 ? uid : -1, gid).catch(() => {});
    await handle.chmod(mode).catch(() => {});
    await handle.sync();
    await handle.close();
    const stamp = stampOf(temporary);
    if (stampOf(absolute) !== expected) return null;
    renameSync(temporary, absolute);
    return stamp;
  } finally {
    await handle.close();
    await rm(temporary, { force: true });
  }
}
