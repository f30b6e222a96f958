import type { JupyterFrontEnd } from '@jupyterlab/application';
import type { Cell } from '@jupyterlab/cells';
import type { IDocumentManager } from '@jupyterlab/docmanager';
import type { INotebookTracker, NotebookPanel } from '@jupyterlab/notebook';

/** What Sayso uses of JupyterLab, Notebook or JupyterLite. */
export interface Jupyter {
  readonly app: JupyterFrontEnd;
  readonly tracker: INotebookTracker;
  readonly documents: IDocumentManager;
  /** False in Notebook, where each notebook has a browser tab, and so a gate, of its own. */
  readonly hasTabs: boolean;
}

/** The open views of a notebook. The first is the one that the person is most likely to be looking at. */
export function viewsOf({ tracker }: Jupyter, path: string): NotebookPanel[] {
  const rank = (view: NotebookPanel): number => (view === tracker.currentWidget ? 2 : Number(view.isVisible));
  return tracker.filter((view) => !view.isDisposed && view.context.path === path).sort((a, b) => rank(b) - rank(a));
}

/** Those that are open, and those to come. */
export function onEachView({ tracker }: Jupyter, meet: (view: NotebookPanel) => unknown): void {
  tracker.forEach(meet);
  tracker.widgetAdded.connect((_, view) => meet(view));
}

export function cellIn({ content }: NotebookPanel, cellId: string): Cell | undefined {
  return content.widgets.find(({ model }) => model.id === cellId);
}

/** Whether JupyterLab would send just this code, if it ran the cell now. */
export function holds(cell: Cell, code: string): boolean {
  return !cell.isDisposed && cell.model.type === 'code' && cell.model.sharedModel.getSource() === code;
}

/**
 * JupyterLab's commands go to its tracker's current notebook. While no notebook has the keyboard, a new view becomes
 * that, even in the background, and a click in the old one doesn't undo it. This hands the role straight back.
 */
export function keepInBackground({ tracker }: Jupyter, view: NotebookPanel): void {
  let front = tracker.currentWidget;
  const handBack = (): void => {
    if (tracker.currentWidget !== view || !front || front.isDisposed) return;
    // The tracker has no public way to set it.
    (tracker as unknown as { _pool: { current: NotebookPanel } })._pool.current = front;
  };
  const follow = (_: unknown, current: NotebookPanel | null): void => {
    if (current !== view) {
      // Another such view may be current for an instant.
      if (!current || current.isVisible) front = current;
    } else {
      tracker.currentChanged.disconnect(follow);
      if (!view.node.contains(document.activeElement)) queueMicrotask(handBack);
    }
  };
  tracker.currentChanged.connect(follow);
  view.disposed.connect(() => tracker.currentChanged.disconnect(follow));
}
