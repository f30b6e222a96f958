import { toScript } from '../../core/export/script.ts';
import { languageOf } from '../../core/notebook/language.ts';
import { saveText } from '../../ui/saving.ts';
import { call } from '../connection.ts';
import { nameOf } from '../files/paths.ts';

export async function saveExport(format: 'html' | 'script', path: string): Promise<void> {
  const contents = await call('export.contents', { path, outputs: format === 'html' });
  const { notebook, outdated } = contents;
  const language = languageOf(notebook.metadata) ?? contents.language;
  const title = nameOf(path).replace(/\.ipynb$/i, '');
  if (format === 'script') {
    const { text, extension } = toScript(notebook, language);
    return saveText(text, title + extension);
  }
  const { toHtml } = await import('./document.tsx');
  saveText(await toHtml(notebook, { path, title, language, outdated }), `${title}.html`);
}
