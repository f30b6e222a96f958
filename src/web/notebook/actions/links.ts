// Where the links and images in a notebook's content lead.

import { useMemo } from 'react';
import type { CellView } from '../../../protocol/notebook.ts';
import type { ResolveImage } from '../../../ui/markdown/index.ts';
import { useConnection } from '../../connection.ts';
import { attachmentAt, decoded, pathInFolder } from '../../files/addresses.ts';
import { toast } from '../../toasts.ts';
import { openViewer } from '../../viewer/store.ts';
import { webImage } from '../outputs/web-image.ts';
import { markdownCells } from '../state/contents.ts';
import { headingsOf } from '../state/headings.ts';
import { type Notebook, useNotebook } from '../state/notebook.ts';
import { selectCell } from '../state/selection.ts';
import { enterTab } from '../state/tabs.ts';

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
