import type { EditorState } from '@codemirror/state';
import { createStore, type StoreApi } from 'zustand';
import type { ScratchView } from '../../../protocol/notebook.ts';
import type { Notebook } from '../state/notebook.ts';

export interface ScratchState {
  readonly isOpen: boolean;
  /** The editor clears it once it has the keyboard. */
  readonly wantsFocus: boolean;
  /** With the text, the cursor and the undo history. */
  readonly editor: EditorState | null;
  readonly result: ScratchView | null;
}

const stores = new WeakMap<Notebook, StoreApi<ScratchState>>();

/** Each tab has one, for as long as the tab is open. */
export function scratchOf(notebook: Notebook): StoreApi<ScratchState> {
  const store =
    stores.get(notebook) ??
    createStore<ScratchState>(() => ({ isOpen: false, wantsFocus: false, editor: null, result: null }));
  stores.set(notebook, store);
  return store;
}

export function openScratch(notebook: Notebook): void {
  scratchOf(notebook).setState({ isOpen: true, wantsFocus: true });
}
