import { realpath } from 'node:fs/promises';
import { notebookNotFound } from '../core/errors.ts';
import { toScript } from '../core/export/script.ts';
import { languageOf } from '../core/notebook/language.ts';
import { readNotebook } from '../server/workspace/reading.ts';
import { isMissing } from '../system/errors.ts';

/** It needs no server and no kernel, and runs nothing. */
export async function exportScript(path: string): Promise<void> {
  const absolute = await realpath(path).catch((error) =>
    Promise.reject(isMissing(error) ? notebookNotFound(path) : error),
  );
  const { notebook } = (await readNotebook({ path, absolute }, [])).file;
  // A reader such as `head` may leave before the end.
  process.stdout.on('error', (error: NodeJS.ErrnoException) => process.exit(error.code === 'EPIPE' ? 0 : 1));
  process.stdout.write(toScript(notebook, languageOf(notebook.metadata) ?? 'python').text);
}
