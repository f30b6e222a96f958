import { notebookNotFound, SaysoError } from '../../core/errors.ts';
import { decodeNotebook, type NotebookFile } from '../../core/notebook/ipynb/codec.ts';
import type { KnownCell } from '../../core/notebook/ipynb/ids.ts';
import { type Recovered, withUnsaved } from '../../core/notebook/unsaved.ts';
import type { NotebookRecord } from '../../core/record/notebook-record.ts';
import { isMissing } from '../../system/errors.ts';
import { causeOf, readNotebookText, type Stamp, stampOf } from './disk.ts';
import { readUnsaved } from './journal.ts';
import type { LocatedPath } from './paths.ts';
import { removeDrafts } from './replace-file.ts';

export interface Reading {
  readonly file: NotebookFile;
  readonly stamp: Stamp;
}

/** The error's `cause` is a `SaysoError` where the fault is in the content, and reading it again won't help. */
function unreadable(path: string, cause: unknown): SaysoError {
  const error = new SaysoError('INVALID_NOTEBOOK', `${path} can't be read: ${causeOf(cause)}`, { path });
  return Object.assign(error, { cause });
}

export async function readNotebook({ path, absolute }: LocatedPath, known: readonly KnownCell[]): Promise<Reading> {
  try {
    // Taken first, so that a write during the read is seen as a further change.
    const stamp = stampOf(absolute);
    if (stamp !== null) return { file: decodeNotebook(await readNotebookText(absolute), known), stamp };
  } catch (error) {
    if (!isMissing(error)) throw unreadable(path, error);
  }
  throw notebookNotFound(path);
}

/** Reads the file, and merges in the changes that the last Sayso had not saved when it ended. */
export async function readAndRecover(
  home: string,
  place: LocatedPath,
  record: NotebookRecord,
): Promise<Recovered & { readonly reading: Reading }> {
  const unsaved = readUnsaved(home, place.path, stampOf(place.absolute));
  const reading = await readNotebook(place, unsaved?.known ?? record.get('ids')?.cells ?? []);
  if (!unsaved) return { reading, notebook: reading.file.notebook, keptBoth: 0 };
  await removeDrafts(place.absolute);
  return { reading, ...withUnsaved(reading.file.notebook, unsaved.edits) };
}
