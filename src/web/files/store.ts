import type { ReactNode } from 'react';
import { create } from 'zustand';
import { parentOf } from '../../core/paths.ts';
import type { FileQuery } from '../../protocol/workspace.ts';
import { keptStore } from '../../ui/kept-store.ts';
import { onEvent } from '../connection.ts';
import { afterMove } from './paths.ts';

const FIRST_VIEW: Omit<FileQuery, 'filter' | 'limit'> = { directory: '', sort: 'name', reverse: false, hidden: false };

/** What the list shows. It lasts over a reload. */
export const useView = keptStore('sessionStorage', 'sayso.files', FIRST_VIEW);

interface FilesState {
  readonly filter: string;
  readonly selected: readonly string[];
  /** Where the keyboard is, and where a range starts. */
  readonly active: string | null;
  readonly anchor: string | null;
  readonly clipboard: { readonly paths: readonly string[]; readonly cut: boolean } | null;
  readonly dialog: ReactNode;
}

export const useFiles = create<FilesState>(() => ({
  filter: '',
  selected: [],
  active: null,
  anchor: null,
  clipboard: null,
  dialog: null,
}));

export function select(paths: readonly string[]): void {
  useFiles.setState({ selected: paths, active: paths.at(-1) ?? null, anchor: paths[0] ?? null });
}

/** Going up leaves the keyboard on the directory that was left. */
export function enterDirectory(directory: string): void {
  const left = useView.getState().directory;
  useView.setState({ directory });
  useFiles.setState({ filter: '' });
  select(left && parentOf(left) === directory ? [left] : []);
}

export const showFileDialog = (dialog: ReactNode): void => useFiles.setState({ dialog });

onEvent('file-moved', (move) => useView.setState(({ directory }) => ({ directory: afterMove(directory, move) })));
