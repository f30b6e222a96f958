import { type FSWatcher, watch } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import type { Kernel } from '../core/kernel.ts';
import type { NotebookDocument } from '../core/notebook/document.ts';
import type { Consent } from '../core/running/consent.ts';
import { NotebookRunner } from '../core/running/runner.ts';
import type { Runner, WatchFolder } from '../core/running/types.ts';
import { attempt, goOnWith } from '../system/errors.ts';
import { loadPythonParser } from './python-parser.ts';

let isFrugal = false;

/** By default the heap may grow to four times what is in use, and a flood of output fills that with garbage. */
function collectSooner(): void {
  if (!isFrugal) setFlagsFromString('--heap-growing-percent=50');
  isFrugal = true;
}

/** Where the system has no watches left, files are still checked before each run. */
const watchFolder: WatchFolder = (folder, onChange) => {
  const begin = () =>
    watch(folder, { persistent: false }, (_, entry) => onChange(entry)).on('error', () => onChange(null));
  const watcher = attempt<FSWatcher | undefined>(begin, goOnWith(undefined, `watch ${folder}`));
  return () => watcher?.close();
};

export async function createRunner(document: NotebookDocument, kernel: Kernel, consent: Consent): Promise<Runner> {
  // Not before there is output, as opening a large notebook is quicker without it.
  document.resultChanged.on(collectSooner);
  return new NotebookRunner(document, kernel, consent, await loadPythonParser(), watchFolder);
}
