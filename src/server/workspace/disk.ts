import { isUtf8 } from 'node:buffer';
import { lstatSync, realpathSync, type Stats, statSync } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { getSystemErrorMap } from 'node:util';
import { invalidNotebook, messageOf } from '../../core/errors.ts';
import { NOTEBOOK_BYTES, tooLarge } from '../../core/limits.ts';
import { placeIn } from '../../core/notebook/ipynb/place.ts';
import { attempt, goOnWith, isMissing } from '../../system/errors.ts';

/** The clock that stamps files runs a little behind. */
const CLOCK_SLACK_MS = 50;

/** Differs after any write to the file, and stays the same over a rename. */
export type Stamp = string;

export function stampFrom({ ino, size, mtimeMs }: Stats): Stamp {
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

/** A link counts, also a broken one. */
export function entryExists(absolute: string): boolean {
  return attempt(() => Boolean(lstatSync(absolute)), goOnWith(false, `look at ${absolute}`));
}

/** Whether the file was written, made or moved at `time` or later. */
export function changedSince(absolute: string, time: number): boolean {
  return (statSync(absolute, { throwIfNoEntry: false })?.ctimeMs ?? time) >= time - CLOCK_SLACK_MS;
}

/** A system error in words, without the name of the call or of a temporary file. */
export function causeOf(error: unknown): string {
  const words = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1];
  return words ? `${words}.` : messageOf(error);
}

export async function readNotebookText(absolute: string): Promise<string> {
  const { size } = await stat(absolute);
  if (size > NOTEBOOK_BYTES) throw invalidNotebook(`it is ${tooLarge(size, NOTEBOOK_BYTES)}`);
  const bytes = await readFile(absolute);
  const text = bytes.toString();
  if (isUtf8(bytes)) return text;
  const at = text.indexOf('\ufffd');
  const place = placeIn(text, at);
  // A cut can fall inside a character.
  if (at === text.length - 1) throw invalidNotebook(`it is cut short at ${place}.`);
  throw invalidNotebook(`it is not UTF-8 text at ${place}. Save it again as UTF-8.`);
}
