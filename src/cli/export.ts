import { toScript } from '../core/export/script.ts';
import { languageOf } from '../core/notebook/language.ts';
import { readNotebook } from '../server/workspace/reading.ts';
import { findFile } from './headless/place.ts';
import { print } from './headless/terminal.ts';

interface ExportOptions {
  readonly to: 'script' | 'html';
  readonly code: boolean;
}

/** `sayso export`. It needs no server and no kernel, and runs nothing. */
export async function exportNotebook(path: string, { to, code }: ExportOptions): Promise<number> {
  if (to === 'script' && !code) throw new Error('--no-code goes with --to html.');
  await print(await (to === 'script' ? scriptOf(path) : (await import('./headless/html.ts')).htmlOf(path, code)));
  return 0;
}

async function scriptOf(path: string): Promise<string> {
  const { notebook } = (await readNotebook({ path, absolute: findFile(path) }, [])).file;
  return toScript(notebook, languageOf(notebook.metadata) ?? 'python').text;
}
