import { dirname } from 'node:path';
import { NotebookDocument } from '../../core/notebook/document.ts';
import { Consent } from '../../core/running/consent.ts';
import type { Runner } from '../../core/running/types.ts';
import type { OpenNotebook } from '../../core/workspace.ts';
import type { Kernels, NotebookKernel } from '../../kernels/index.ts';
import { createRunner } from '../runner.ts';
import { hasProcess, IdleKernel, type SpareKernels } from './idle-kernel.ts';
import type { Folder, Place } from './paths.ts';
import { RememberedLevels } from './protections.ts';
import { readAndRecover } from './reading.ts';
import { NotebookRecords } from './records.ts';
import { SyncedFile } from './synced-file.ts';
import type { Trash } from './trash.ts';

/** All of an open notebook that lasts over a rename. */
export interface NotebookParts {
  readonly document: NotebookDocument;
  readonly kernel: NotebookKernel;
  readonly runner: Runner;
  readonly consent: Consent;
  readonly levels: RememberedLevels;
  readonly file: SyncedFile;
  readonly idleKernel: IdleKernel;
}

export type FolderNotebook = OpenNotebook & NotebookParts;

/** `keptBoth` counts the cells that had new text both in the file and among the changes that a kill left unsaved. */
export async function loadNotebook(
  place: Place,
  { home }: Folder,
  kernels: Kernels,
  trash: Trash,
  spares: SpareKernels,
): Promise<{ parts: NotebookParts; keptBoth: number }> {
  const { reading, notebook, keptBoth } = await readAndRecover(home, place);
  const records = new NotebookRecords(home, place.path);
  const consent = new Consent(records.readConsent());
  const levels = new RememberedLevels(place.absolute, notebook);
  const document = new NotebookDocument(levels.applyTo(notebook));
  const ownPick = records.readKernel();
  const kernel = await kernels.forNotebook({
    directory: dirname(place.absolute),
    metadata: document.metadata,
    ownPick,
  });
  const runner = await createRunner(document, kernel, consent);
  const recovered = notebook !== reading.file.notebook;
  const file = new SyncedFile(place, reading, recovered, {
    home,
    document,
    consent,
    levels,
    statusChanged: runner.statusChanged,
    isBusy: (cellId) => document.indexOf(cellId) !== -1 && ['queued', 'running'].includes(runner.status(cellId).state),
    keepOriginal: (original) => trash.keepCopy(original),
  });
  return {
    parts: { document, kernel, runner, consent, levels, file, idleKernel: new IdleKernel(kernel, runner, spares) },
    keptBoth,
  };
}

/** A page shows it, or it has something that loading it again would not bring back. */
export function isInUse({ idleKernel, kernel, runner, file }: NotebookParts): boolean {
  return idleKernel.watched || hasProcess(kernel) || runner.runs.length > 0 || !file.isAtRest;
}

export function notebookAt(path: string, parts: NotebookParts): FolderNotebook {
  return {
    ...parts,
    path,
    get dirty() {
      return parts.file.dirty;
    },
    get problem() {
      return parts.file.problem;
    },
    checkFile: () => parts.file.check(),
    save: () => parts.file.save(),
  };
}
