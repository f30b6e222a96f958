import { create } from 'zustand';
import { asSaysoError } from '../../../core/errors.ts';
import { logFault } from '../../attempt.ts';
import { call } from '../../connection.ts';
import { askToDiscard } from '../../dialog.ts';
import { nameOf } from '../../files/paths.ts';
import { Notebook } from './notebook.ts';
import { NotebookFile } from './notebook-file.ts';

/** A row of tabs, and the one of them that is on show. There are at most two, side by side. */
export interface Pane {
  readonly tabs: readonly Notebook[];
  readonly shown: Notebook;
}

interface Tabs {
  readonly panes: readonly Pane[];
  /** Those of all panes. */
  readonly tabs: readonly Notebook[];
  /** The one that the person used last, which commands act on. It is on show. */
  readonly front: Notebook | null;
}

export const useTabs = create<Tabs>(() => ({ panes: [], tabs: [], front: null }));

/** Lays the tabs out anew. A pane whose tab on show has left it shows the next, and an empty pane goes. */
function arrange(rows: readonly (readonly Notebook[])[], wanted = useTabs.getState().front): void {
  const old = useTabs.getState();
  const panes = rows.flatMap((tabs, side) => {
    const before = old.panes[side];
    const kept = [wanted, before?.shown].find((tab) => tab && tabs.includes(tab));
    const shown = kept ?? (before && tabs[before.tabs.indexOf(before.shown)]) ?? tabs.at(-1);
    return shown ? { tabs, shown } : [];
  });
  const tabs = rows.flat();
  const front = wanted && tabs.includes(wanted) ? wanted : (panes[sideOf(wanted)] ?? panes[0])?.shown;
  useTabs.setState({ panes, tabs, front: front ?? null });
}

export function tabRows(): (readonly Notebook[])[] {
  return useTabs.getState().panes.map(({ tabs }) => tabs);
}

/** 0 for the left pane, or the only one, and 1 for the right. */
export function sideOf(notebook: Notebook | null): number {
  return notebook && tabRows()[1]?.includes(notebook) ? 1 : 0;
}

/** Of several views of a notebook, the one in front, or else one that is on show. */
export function findTab(path: string): Notebook | undefined {
  const { front, panes, tabs } = useTabs.getState();
  return [front ?? [], panes.map(({ shown }) => shown), tabs].flat().find((notebook) => notebook.path === path);
}

export function openFiles(): NotebookFile[] {
  return [...new Set(useTabs.getState().tabs.map(({ file }) => file))];
}

export function bringToFront(notebook: Notebook): void {
  if (useTabs.getState().front !== notebook) arrange(tabRows(), notebook);
}

/** Puts a tab in the pane on `side`, which it makes if need be: before another tab, or else last. */
export function placeTab(notebook: Notebook, side: number, before?: Notebook, activate = true): void {
  const rows = tabRows().map((tabs) => tabs.filter((other) => other !== notebook));
  const row = rows[side] ?? [];
  rows[Math.min(side, rows.length)] = row.toSpliced(before ? row.indexOf(before) : row.length, 0, notebook);
  arrange(rows, activate ? notebook : undefined);
}

/** One more view, also of a notebook that has one. It is not in a pane yet. */
export function newView(path: string): Notebook {
  return new Notebook(findTab(path)?.file ?? new NotebookFile(path));
}

/** A notebook opened in the background still comes to the front where there is no other. */
export function openTab(path: string, activate = true): Notebook {
  const existing = findTab(path);
  const notebook = existing ?? newView(path);
  if (!existing) placeTab(notebook, sideOf(useTabs.getState().front), undefined, activate);
  else if (activate) bringToFront(notebook);
  return notebook;
}

/** Brings a notebook to the front for the person, keyboard and all. */
export function enterTab(path: string): void {
  enterView(openTab(path));
}

export function enterView(notebook: Notebook): void {
  bringToFront(notebook);
  notebook.set({ focusWish: true });
}

export function closeTab(notebook: Notebook): void {
  if (notebook.state.unsent && viewsOf(notebook.file).length === 1)
    askToDiscard(nameOf(notebook.path), () => dropTab(notebook));
  else dropTab(notebook);
}

export function dropTab(notebook: Notebook): void {
  const { file } = notebook;
  const hadKeyboard = useTabs.getState().front === notebook && document.activeElement?.closest('.nb-column');
  notebook.close();
  arrange(tabRows().map((tabs) => tabs.filter((other) => other !== notebook)));
  if (hadKeyboard) useTabs.getState().front?.set({ focusWish: true });
  if (file.watched && viewsOf(file).length === 0) call('notebook.unwatch', { path: file.path }).catch(logFault);
}

export function viewsOf(file: NotebookFile): Notebook[] {
  return useTabs.getState().tabs.filter((notebook) => notebook.file === file);
}

/** The tabs follow their file, with their places, their undo histories and any typing. */
export function retarget(file: NotebookFile, path: string): void {
  if (findTab(path)) {
    if (useTabs.getState().front?.file === file) openTab(path);
    for (const notebook of viewsOf(file)) dropTab(notebook);
    return;
  }
  file.path = path;
  file.replica.disconnect();
  arrange(tabRows());
  void watch(file);
}

export async function watch(file: NotebookFile): Promise<void> {
  file.watched = true;
  // Outputs that are on show already, or at two places, must all come at once.
  const [view, second] = viewsOf(file);
  const around = file.state.info || second ? undefined : (view?.place?.row ?? '');
  try {
    const { path } = await call('notebook.watch', { path: file.path, around });
    file.set({ failure: null });
    if (path !== file.path) retarget(file, path);
  } catch (error) {
    const { code, message } = asSaysoError(error);
    if (code !== 'ABORTED') file.set({ failure: message });
  }
}
