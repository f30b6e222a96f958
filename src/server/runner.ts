import { setFlagsFromString } from 'node:v8';
import type { Kernel } from '../core/kernel.ts';
import type { NotebookDocument } from '../core/notebook/document.ts';
import type { Consent } from '../core/running/consent.ts';
import { NotebookRunner, type Surroundings } from '../core/running/runner.ts';
import type { Runner } from '../core/running/types.ts';
import { inside } from '../kernels/embedded/disk.ts';
import { watchFolder } from './local-disk.ts';
import { loadPythonParser } from './python-parser.ts';
import { saysoHome } from './storage/home.ts';

let isFrugal = false;

/** By default the heap may grow to four times what is in use, and a flood of output fills that with garbage. */
function collectSooner(): void {
  if (!isFrugal) setFlagsFromString('--heap-growing-percent=50');
  isFrugal = true;
}

/** A kernel on a Jupyter server has a folder of its own there. */
export function homeFor({ info: { origin } }: Kernel): string | undefined {
  return origin === 'server' ? undefined : origin === 'embedded' ? inside(saysoHome()) : saysoHome();
}

export async function createRunner(
  document: NotebookDocument,
  kernel: Kernel,
  consent: Consent,
  surroundings?: Surroundings,
): Promise<Runner> {
  // Not before there is output, as opening a large notebook is quicker without it.
  document.resultChanged.on(collectSooner);
  const usual = { watchFolder, filePlaces: () => ({ home: homeFor(kernel) }) };
  return new NotebookRunner(document, kernel, consent, await loadPythonParser(), { ...usual, ...surroundings });
}
