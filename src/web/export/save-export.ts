import { toScript } from '../../core/export/script.ts';
import { languageOf } from '../../core/notebook/language.ts';
import { saveText } from '../../ui/saving.ts';
import { call, useConnection } from '../connection.ts';
import { nameOf } from '../files/paths.ts';

export type ExportFormat = 'html' | 'html-without-code' | 'script';

export async function saveExport(format: ExportFormat, path: string): Promise<void> {
  const contents = await call('export.contents', { path, outputs: format !== 'script' });
  const { notebook, outdated } = contents;
  const language = languageOf(notebook.metadata) ?? contents.language;
  const title = nameOf(path).replace(/\.ipynb$/i, '');
  if (format === 'script') {
    const { text, extension } = toScript(notebook, language);
    return saveText(text, title + extension);
  }
  const { toHtml } = await import('./document.tsx');
  const server = { filesUrl: useConnection.getState().welcome?.filesUrl ?? '', fetch: (url: string) => fetch(url) };
  const about = { path, title, language, outdated, withCode: format === 'html', server };
  saveText(await toHtml(notebook, about), `${title}.html`);
}
