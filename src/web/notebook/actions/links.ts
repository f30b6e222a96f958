// Where the links and images in a notebook's content lead.

import { useMemo } from 'react';
import type { CellView } from '../../../protocol/notebook.ts';
import type { ResolveImage } from '../../../ui/markdown/index.ts';
import { useConnection } from '../../connection.ts';
import { toast } from '../../toasts.ts';
import { openViewer } from '../../viewer/store.ts';
import { webImage } from '../outputs/web-image.ts';
import { markdownCells } from '../state/contents.ts';
import { headingsOf } from '../state/headings.ts';
import { type Notebook, useNotebook } from '../state/notebook.ts';
import { selectCell } from '../state/selection.ts';
import { enterTab } from '../state/tabs.ts';

/** A link may hold a stray `%`. */
export function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch (error) {
    if (error instanceof URIError) return text;
    throw error;
  }
}

/** The path in the folder that `href` names from the notebook at `from`, still URL-encoded. */
export function pathInFolder(from: string, href: string): string | undefined {
  const base = `file:///${from.split('/').map(encodeURIComponent).join('/')}`;
  const url = URL.parse(href, base);
  return url?.protocol === 'file:' ? url.pathname.slice(1) : undefined;
}

/** What `attachment:name` stands for. */
export function attachmentAt<T>(source: string, attachments: Readonly<Record<string, T>> = {}): T | undefined {
  const name = /^attachment:(.*)/s.exec(source)?.[1];
  return name === undefined ? undefined : (attachments[name] ?? attachments[decoded(name)]);
}

export function useImageResolver(attachments?: CellView['attachments']): ResolveImage {
  const { path } = useNotebook();
  const filesUrl = useConnection(({ welcome }) => welcome?.filesUrl);
  return useMemo(() => imageResolver(path, filesUrl, attachments), [path, filesUrl, attachments]);
}

export function imageResolver(path: string, filesUrl?: string, attachments?: CellView['attachments']): ResolveImage {
  const resolve = (source: string) => {
    const file = pathInFolder(path, source);
    return file ? filesUrl + file : attachmentAt(source, attachments);
  };
  return Object.assign(resolve, { fromWeb: webImage });
}

export function goToHeading(notebook: Notebook, cellId: string): void {
  selectCell(notebook, cellId);
  notebook.set({ scrollWish: { cellId, to: 'top' } });
}

export function followLink(notebook: Notebook, href: string): void {
  const cellId = href.startsWith('#') ? findAnchor(notebook, decoded(href.slice(1))) : /^cell:(.*)/.exec(href)?.[1];
  const file = href.startsWith('#') ? undefined : pathInFolder(notebook.path, href);
  if (cellId && notebook.state.order.includes(cellId)) goToHeading(notebook, cellId);
  else if (file?.endsWith('.ipynb')) enterTab(decoded(file));
  else if (file) openViewer({ path: decoded(file) });
  else toast(`The notebook has no ${href}.`);
}

/** Jupyter and GitHub spell a heading's anchor differently, so only letters and digits count. */
function findAnchor(notebook: Notebook, anchor: string): string | undefined {
  const key = (text: string) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
  const declares = ({ source }: CellView) =>
    [...source.matchAll(/\b(?:id|name)=["']?([^"'>]+)/g)].some(([, name]) => name === anchor);
  return (
    headingsOf(notebook.state).find(({ text }) => key(text) === key(anchor))?.cellId ??
    markdownCells(notebook.state).find(declares)?.id
  );
}
