import { dirname } from 'node:path';
import { NotebookDocument } from '../../core/notebook/document.ts';
import { Consent } from '../../core/running/consent.ts';
import type { Runner } from '../../core/running/types.ts';
import type { OpenNotebook } from '../../core/workspace.ts';
import type { Kernels, NotebookKernel } from '../../kernels/index.ts';
import { createRunner } from '../runner.ts';
import { IdleKernel } from './idle-kernel.ts';
import type { Folder, Place } from './paths.ts';
import { readNotebook } from './reading.ts';
import { NotebookRecords } from './records.ts';
import { SyncedFile } from './synced-file.ts';
import type { Trash } from './trash.ts';

/** All of an open notebook that lasts over a rename. */
export interface NotebookParts {
  readonly document: NotebookDocument;
  readonly kernel: NotebookKernel;
  readonly runner: Runner;
  readonly consent: Consent;
  readonly file: SyncedFile;
  readonly idleKernel: IdleKernel;
}

export type FolderNotebook = OpenNotebook & NotebookParts;

export async function loadNotebook(
  place: Place,
  folder: Folder,
  kernels: Kernels,
  trash: Trash,
): Promise<NotebookParts> {
  const recordsOf = ({ path }: Place) => new NotebookRecords(folder.home, path);
  const reading = await readNotebook(place, recordsOf(place).readIds());
  const consent = new Consent(recordsOf(place).readConsent());
  const document = new NotebookDocument(reading.file.notebook);
  const ownPick = recordsOf(place).readKernel();
  const kernel = await kernels.forNotebook({
    directory: dirname(place.absolute),
    metadata: document.metadata,
    ownPick,
  });
  const runner = await createRunner(document, kernel, consent);
  const file = new SyncedFile(place, reading, {
    document,
    consent,
    recordsOf,
    isBusy: (cellId) => document.indexOf(cellId) !== -1 && ['queued', 'running'].includes(runner.status(cellId).state),
    keepOriginal: (original) => trash.keepCopy(original),
  });
  return { document, kernel, runner, consent, file, idleKernel: new IdleKernel(kernel, runner) };
}

export function notebookAt(path: string, parts: NotebookParts): FolderNotebook {
  return {
    ...parts,
    path,
    get dirty() {
      return parts.file.dirty;
    },
    save: () => parts.file.save(),
  };
}
