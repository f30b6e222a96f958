import type { Hono } from 'hono';
import type { Cards } from '../../core/session/cards.ts';
import type { Handlers } from '../../protocol/calls.ts';
import type { Page } from '../page.ts';
import type { FolderWorkspace } from '../workspace/index.ts';
import { Blobs } from './blobs.ts';
import { Editors } from './editor.ts';
import { type KernelMethod, kernelHandlers } from './kernel-handlers.ts';
import { type NotebookMethod, notebookHandlers } from './notebook-handlers.ts';
import { PageNotebooks } from './page-notebooks.ts';
import { createRoutes } from './routes.ts';
import { type ScratchMethod, scratchHandlers } from './scratch-handlers.ts';
import { Views } from './views.ts';
import { type WidgetMethod, widgetHandlers } from './widget-handlers.ts';

export interface NotebookService {
  /** Serves outputs and the folder's images. Its addresses can't be guessed, so it needs no credential. */
  readonly routes: Hono;
  readonly filesUrl: string;
  /** Call it once for each connection. */
  handlersFor(page: Page): Handlers<KernelMethod | NotebookMethod | WidgetMethod>;
  scratchHandlersFor(page: Page, cards: Cards): Handlers<ScratchMethod>;
}

export function createNotebookService(workspace: FolderWorkspace): NotebookService {
  const blobs = new Blobs();
  const shared = { workspace, editors: new Editors(workspace), views: new Views(blobs) };
  return {
    ...createRoutes(blobs, workspace.folder),
    scratchHandlersFor: (page, cards) => scratchHandlers(page, shared, cards),
    handlersFor(page) {
      const notebooks = new PageNotebooks(page, shared);
      return {
        ...kernelHandlers(notebooks, page),
        ...notebookHandlers(notebooks, shared),
        ...widgetHandlers(page, notebooks),
      };
    },
  };
}
