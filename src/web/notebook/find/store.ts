import { create } from 'zustand';
import type { Notebook } from '../state/notebook.ts';
import type { Match, Query } from './matches.ts';

interface FindState {
  /** Goes up each time that the bar is asked for, and is 0 while it is closed. */
  readonly opened: number;
  readonly replacing: boolean;
  readonly query: Query;
  /** What the cells highlight. */
  readonly pattern: RegExp | null;
  readonly current: Match | null;
}

export const useFind = create<FindState>(() => ({
  opened: 0,
  replacing: false,
  query: { text: '', matchCase: false, wholeWord: false, regex: false },
  pattern: null,
  current: null,
}));

export function openFind(notebook: Notebook, replacing: boolean): void {
  const selected = notebook.state.cursor?.selectedText;
  useFind.setState(({ opened, query }) => ({
    opened: opened + 1,
    replacing,
    query: selected && !selected.includes('\n') ? { ...query, text: selected, regex: false } : query,
  }));
}
