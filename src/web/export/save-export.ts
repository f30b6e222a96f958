import { toScript } from '../../core/export/script.ts';
import { languageOf } from '../../core/notebook/language.ts';
import { call } from '../connection.ts';
import { nameOf } from '../files/paths.ts';
import { saveAs } from '../files/saving.ts';

/** Long enough for the person to pick a place, where the browser asks for one. */
const KEPT_MS = 600_000;

export async function saveExport(format: 'html' | 'script', path: string): Promise<void> {
  const contents = await call('export.contents', { path, outputs: format === 'html' });
  const { notebook } = contents;
  const language = languageOf(notebook.metadata) ?? contents.language;
  const title = nameOf(path).replace(/\.ipynb$/i, '');
  const { text, extension } =
    format === 'script'
      ? toScript(notebook, language)
      : {
          text: await (await import('./document.tsx')).toHtml(notebook, { path, title, language }),
          extension: '.html',
        };
  // Not text/html: a blob has the page's own origin.
  const url = URL.createObjectURL(new Blob([text], { type: 'application/octet-stream' }));
  saveAs(url, title + extension);
  setTimeout(() => URL.revokeObjectURL(url), KEPT_MS);
}
