import { setFlagsFromString } from 'node:v8';
import type { Kernel } from '../core/kernel.ts';
import type { NotebookDocument } from '../core/notebook/document.ts';
import type { Consent } from '../core/running/consent.ts';
import { NotebookRunner, type Surroundings } from '../core/running/runner.ts';
import type { Runner } from '../core/running/types.ts';
import { watchFolder } from './local-disk.ts';
import { loadPythonParser } from './python-parser.ts';

let isFrugal = false;

/** By default the heap may grow to four times what is in use, and a flood of output fills that with garbage. */
function collectSooner(): void {
  if (!isFrugal) setFlagsFromString('--heap-growing-percent=50');
  isFrugal = true;
}

export async function createRunner(
  document: NotebookDocument,
  kernel: Kernel,
  consent: Consent,
  surroundings?: Surroundings,
): Promise<Runner> {
  // Not before there is output, as opening a large notebook is quicker without it.
  document.resultChanged.on(collectSooner);
  return new NotebookRunner(document, kernel, consent, await loadPythonParser(), { watchFolder, ...surroundings });
}
