import { create } from 'zustand';
import { asSaysoError } from '../../../core/errors.ts';
import { call } from '../../connection.ts';
import { showDialog } from './dialogs.ts';
import { Notebook } from './notebook.ts';

export const useTabs = create<{ readonly tabs: readonly Notebook[]; readonly front: Notebook | null }>(() => ({
  tabs: [],
  front: null,
}));

export function findTab(path: string): Notebook | undefined {
  return useTabs.getState().tabs.find((notebook) => notebook.path === path);
}

/** A notebook opened in the background still comes to the front where there is no other. */
export function openTab(path: string, activate = true): Notebook {
  const { tabs, front } = useTabs.getState();
  const notebook = findTab(path) ?? new Notebook(path);
  useTabs.setState({
    tabs: tabs.includes(notebook) ? tabs : [...tabs, notebook],
    front: activate || !front ? notebook : front,
  });
  return notebook;
}

export function closeTab(notebook: Notebook): void {
  if (notebook.state.unsent) showDialog({ kind: 'discard', notebook });
  else dropTab(notebook);
}

export function dropTab(notebook: Notebook): void {
  const { tabs, front } = useTabs.getState();
  const others = tabs.filter((other) => other !== notebook);
  const next = others[tabs.indexOf(notebook)] ?? others.at(-1) ?? null;
  useTabs.setState({ tabs: others, front: front === notebook ? next : front });
  if (notebook.watched) call('notebook.unwatch', { path: notebook.path }).catch(() => {});
}

/** The tab follows its file, with its place, its undo history and any typing. */
export function retargetTab(notebook: Notebook, path: string): void {
  const existing = findTab(path);
  if (existing) {
    if (useTabs.getState().front === notebook) openTab(path);
    dropTab(notebook);
    return;
  }
  notebook.path = path;
  notebook.replica.disconnect();
  useTabs.setState(({ tabs }) => ({ tabs: [...tabs] }));
  void watch(notebook);
}

export function stepTab(steps: number): void {
  const { tabs, front } = useTabs.getState();
  const next = front && tabs.at((tabs.indexOf(front) + steps) % tabs.length);
  if (next) enterTab(next.path);
}

/** Brings a notebook to the front for the person, keyboard and all. */
export function enterTab(path: string): void {
  openTab(path).set({ focusWish: true });
}

export async function watch(notebook: Notebook): Promise<void> {
  notebook.watched = true;
  try {
    const { path } = await call('notebook.watch', { path: notebook.path });
    notebook.set({ failure: null });
    if (path !== notebook.path) retargetTab(notebook, path);
  } catch (error) {
    const { code, message } = asSaysoError(error);
    if (code !== 'ABORTED') notebook.set({ failure: message });
  }
}

export function fileName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** With its last slash, or empty for the top of the folder. */
export function directoryOf(path: string): string {
  return path.slice(0, path.lastIndexOf('/') + 1);
}
