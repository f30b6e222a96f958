import { create } from 'zustand';
import { isWithin } from '../../core/paths.ts';
import { keptStore } from '../../ui/kept-store.ts';
import { onEvent } from '../connection.ts';
import { afterMove } from '../files/paths.ts';
import { useRoom } from '../shell/width.ts';

/** A file, or with `variable`, a table in the kernel of the notebook at `path`. */
export interface Viewed {
  readonly id: string;
  readonly path: string;
  readonly variable?: string;
}

const NONE_OPEN: { readonly open: readonly Viewed[]; readonly frontId: string | null } = { open: [], frontId: null };

/** What is open in the pane under the notebook. It lasts over a reload. */
export const useViewers = keptStore('sessionStorage', 'sayso.viewers', NONE_OPEN);

/** The viewer that the person has just asked for, until it has taken the keyboard. */
export const useViewerFocusWish = create<string | null>(() => null);

export function openViewer({ path, variable }: Omit<Viewed, 'id'>): void {
  const { open } = useViewers.getState();
  const existing = open.find((other) => other.path === path && other.variable === variable);
  const id = existing?.id ?? crypto.randomUUID();
  useViewers.setState({ open: existing ? open : [...open, { id, path, variable }], frontId: id });
  useViewerFocusWish.setState(id, true);
  useRoom.setState({ pane: 'notebook' });
}

export function closeViewer(id: string): void {
  useViewers.setState(({ open, frontId }) => {
    const others = open.filter((viewed) => viewed.id !== id);
    const next = others[open.findIndex((viewed) => viewed.id === id)] ?? others.at(-1);
    return { open: others, frontId: frontId === id ? (next?.id ?? null) : frontId };
  });
}

/** The ids of the viewers that hold typing which is not on disk. */
export const unsaved = new Set<string>();

/** For a file or a directory that has been deleted. */
export function closeViewersIn(gone: string): void {
  for (const { id, path } of useViewers.getState().open) {
    if (isWithin(path, gone) && !unsaved.has(id)) closeViewer(id);
  }
}

onEvent('file-moved', (move) => {
  useViewers.setState(({ open }) => ({ open: open.map((each) => ({ ...each, path: afterMove(each.path, move) })) }));
});
