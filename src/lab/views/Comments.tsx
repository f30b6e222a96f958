// Review threads in JupyterLab: under their cell, and in a panel of the sidebar.

import type { CodeMirrorEditor } from '@jupyterlab/codemirror';
import type { NotebookPanel } from '@jupyterlab/notebook';
import { type ReactNode, useCallback, useEffect, useMemo, useState, useSyncExternalStore } from 'react';
import { isHidden, notebookAccess } from '../../core/notebook/access.ts';
import { type ShownThread, shownThreads } from '../../core/review/shown.ts';
import { threadsOf } from '../../core/review/thread.ts';
import { type Listenable, Signal } from '../../core/signal.ts';
import { stopAll } from '../../ui/listening.ts';
import {
  CellThreads,
  type CommentedCell,
  type Composing,
  noteAsked,
  type ReviewHost,
  ThreadList,
} from '../../ui/review/index.ts';
import type { Host } from '../host.ts';
import type { LabNotebook } from '../notebook/notebook.ts';
import { CellSlot } from './CellSlot.tsx';
import { useFrontNotebook } from './front-notebook.ts';
import { useSignals } from './root.tsx';

/** The person begins a comment in one view of a notebook. */
export const commentBegun = new Signal<{ readonly view: NotebookPanel; readonly composing: Composing }>();

interface CellCommentsProps {
  readonly host: Host;
  readonly notebook: LabNotebook;
  readonly view: NotebookPanel;
  /** Cells may have other widgets. */
  readonly changed: Listenable<void>;
}

export function CellComments({ host, notebook, view, changed }: CellCommentsProps): ReactNode {
  const [composing, setComposing] = useState<Composing>();
  useEffect(() => commentBegun.on((begun) => begun.view === view && setComposing(begun.composing)), [view]);
  useSignals(changed);
  const ownHost = useReviewHost(host, notebook);
  const threads = Map.groupBy(useThreads(notebook, composing?.anchor.cellId), ({ anchor }) => anchor.cellId);
  if (view.isDisposed || (threads.size === 0 && !composing)) return null;
  const reviewHost = { ...ownHost, refocus: () => view.content.activate() };
  return view.content.widgets.map((widget) => {
    const { id } = widget.model;
    const own = composing?.anchor.cellId === id ? composing : undefined;
    const cell = (own || threads.has(id)) && commentedCell(notebook, id);
    return (
      cell && (
        <CellSlot key={id} cell={widget}>
          <CellThreads
            host={reviewHost}
            cell={cell}
            threads={threads.get(id) ?? []}
            composing={own}
            editorOf={() => (widget.editor as CodeMirrorEditor | null)?.editor}
            stopComposing={() => setComposing((now) => (now === own ? undefined : now))}
          />
        </CellSlot>
      )
    );
  });
}

export function CommentsPanel({ host }: { readonly host: Host }): ReactNode {
  const notebook = useFrontNotebook(host);
  return (
    <>
      <header className="row">
        <h2>Comments</h2>
      </header>
      {notebook ? <AllThreads {...{ host, notebook }} /> : <p className="sayso-text">No notebook is open.</p>}
    </>
  );
}

function AllThreads({ host, notebook }: Pick<CellCommentsProps, 'host' | 'notebook'>): ReactNode {
  return (
    <ThreadList
      host={useReviewHost(host, notebook)}
      threads={useThreads(notebook)}
      cellOf={(cellId) => commentedCell(notebook, cellId)}
      onShow={(focus) => host.pages.show(notebook.path, { activate: true, focus })}
    />
  );
}

/** Typing and runs redraw nothing, unless they are in a cell that has a thread, or in `alsoCellId`. */
function useThreads({ document, runner, mirror }: LabNotebook, alsoCellId?: string): ShownThread[] {
  const changed = useMemo(() => new Signal(), []);
  useSignals(changed);
  useEffect(() => {
    const isConcerned = (cellId: string): boolean =>
      cellId === alsoCellId || threadsOf(document.metadata).some(({ anchor }) => anchor.cellId === cellId);
    const outputsMayDiffer = (cellIds: readonly string[]): void => {
      if (!cellIds.some(isConcerned)) return;
      // Not in the midst of JupyterLab's own change.
      queueMicrotask(() => {
        mirror.readOutputs();
        changed.emit();
      });
    };
    return stopAll([
      document.changed.on(({ change, operations }) => {
        const isTyping = operations.every(({ kind }) => kind === 'update');
        if (!isTyping || change.cells.some(({ cellId }) => isConcerned(cellId))) changed.emit();
      }),
      runner.statusChanged.on(outputsMayDiffer),
      mirror.outputsTouched.on((cellId) => outputsMayDiffer([cellId])),
    ]);
  }, [document, runner, mirror, alsoCellId, changed]);
  return shownThreads(document, runner);
}

function useReviewHost({ gate, front }: Host, notebook: LabNotebook): Omit<ReviewHost, 'refocus'> {
  const subscribe = useCallback((redraw: () => void) => front.changed.on(redraw), [front]);
  const session = useSyncExternalStore(subscribe, () => front.listener);
  return {
    path: notebook.path,
    agentName: session?.state.agentName,
    async act(action, question) {
      notebook.mirror.readOutputs();
      gate.comments.act(notebook, action, question && session);
      if (question && session) noteAsked(action, session.state.agentName);
    },
  };
}

function commentedCell({ document }: LabNotebook, id: string): (CommentedCell & { index: number }) | undefined {
  const cell = document.find(id);
  if (!cell) return undefined;
  const hidden = isHidden(cell) || notebookAccess(document.metadata) === 'none';
  return { id, source: cell.source, outputCount: cell.outputs.length, isHidden: hidden, index: document.indexOf(id) };
}
