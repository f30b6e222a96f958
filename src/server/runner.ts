import type { Kernel } from '../core/kernel.ts';
import type { NotebookDocument } from '../core/notebook/document.ts';
import type { Consent } from '../core/running/consent.ts';
import { NotebookRunner } from '../core/running/runner.ts';
import type { Runner } from '../core/running/types.ts';
import { loadPythonParser } from './python-parser.ts';

export async function createRunner(document: NotebookDocument, kernel: Kernel, consent: Consent): Promise<Runner> {
  return new NotebookRunner(document, kernel, consent, await loadPythonParser());
}
