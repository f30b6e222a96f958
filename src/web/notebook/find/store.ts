import { create } from 'zustand';
import type { Notebook } from '../state/notebook.ts';
import { selectedIds } from '../state/selection.ts';
import type { Match, Query } from './matches.ts';

export interface FindState {
  /** The view that has the bar, if it is open. */
  readonly notebook: Notebook | null;
  /** Goes up each time that the bar is asked for. */
  readonly opened: number;
  readonly replacing: boolean;
  readonly query: Query;
  /** The cells that were selected when the bar was asked for, and whether to search only those. */
  readonly selection: readonly string[];
  readonly inSelection: boolean;
  /** What the cells highlight. */
  readonly pattern: RegExp | null;
  readonly current: Match | null;
}

export const useFind = create<FindState>(() => ({
  notebook: null,
  opened: 0,
  replacing: false,
  selection: [],
  inSelection: false,
  query: { text: '', matchCase: false, wholeWord: false, regex: false },
  pattern: null,
  current: null,
}));

export function openFind(notebook: Notebook, replacing: boolean): void {
  const selected = notebook.state.cursor?.selectedText;
  useFind.setState(({ opened, query }) => ({
    notebook,
    opened: opened + 1,
    replacing,
    selection: selectedIds(notebook.state),
    inSelection: false,
    query: selected && !selected.includes('\n') ? { ...query, text: selected, regex: false } : query,
  }));
}
