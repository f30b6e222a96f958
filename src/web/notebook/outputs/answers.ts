// All that a frame can get from the page.

import type { Loan, Scripted } from '../../../core/lending/loans.ts';
import {
  BLOBS_URL,
  type Drawing,
  type FrameAnswers,
  type FrameRequest,
  type FromFrame,
} from '../../../protocol/frame.ts';
import type { Library } from '../../../protocol/widgets.ts';
import type { ResolveImage } from '../../../ui/markdown/index.ts';
import { logFault } from '../../attempt.ts';
import { call } from '../../connection.ts';
import type { Post } from './frame-link.ts';
import type { PanelLinks } from './panel-links.ts';
import type { WidgetView } from './widget-view.ts';

export interface FrameAsker {
  readonly path: string;
  readonly drawing: Drawing;
  readonly live: boolean;
  readonly resolveImage: ResolveImage;
  readonly widget?: WidgetView;
  readonly panels?: PanelLinks;
  preamble?(): string;
  lend?(borrower: Scripted): Promise<readonly Loan[]>;
}

const BLOB = new RegExp(`^${BLOBS_URL}[\\w-]+$`);

/** Kept, since a busy kernel would be slow to hand one over again. */
const libraries = new Map<string, string>();

/** The frame waits, so it gets null where there is no answer. */
export function reply(asker: FrameAsker, { id, request }: Extract<FromFrame, { type: 'ask' }>, post: Post): void {
  void answer(asker, request)
    .catch(logFault)
    .then((value) => post({ type: 'answer', id, value: value ?? null }));
}

async function answer(asker: FrameAsker, request: FrameRequest): Promise<FrameAnswers[keyof FrameAnswers]> {
  if (request.kind === 'library') return readLibrary(asker.path, request.library);
  if (request.kind === 'asset') return /^\/assets\/\w[\w.-]*$/.test(request.url) ? fetchBlob(request.url) : null;
  if (request.kind === 'widget') {
    await asker.widget?.send(request.messageId, request.message);
    return null;
  }
  if (request.kind === 'loans') return asker.lend?.(request.borrower) ?? null;
  if (request.kind === 'preamble') return asker.preamble?.() ?? '';
  if (request.kind === 'panel') {
    const { panelId, message } = request;
    await (message ? asker.panels?.send(panelId, message) : asker.panels?.watch(panelId));
    return null;
  }
  // Code that ran here could read the folder anyway. A saved output gets the one file that it shows.
  const own = isFile(asker.drawing) && request.path === asker.drawing.source;
  const address = own
    ? addressOfFile(asker.drawing, asker.resolveImage)
    : asker.live && asker.resolveImage(request.path);
  return address ? fetchBlob(address) : null;
}

async function fetchBlob(address: string): Promise<Blob | null> {
  const response = await fetch(address);
  return response.ok ? response.blob() : null;
}

const isFile = ({ kind }: Drawing): boolean => kind === 'pdf' || kind === 'page';

export function addressOfFile({ source }: Drawing, resolveImage: ResolveImage): string | undefined {
  return BLOB.test(source) ? source : (resolveImage(source) ?? undefined);
}

async function readLibrary(path: string, library: Library): Promise<string | null> {
  const key = JSON.stringify([path, library]);
  const script = libraries.get(key) ?? (await call('widget.library', { path, library }));
  if (script) libraries.set(key, script);
  return script;
}
