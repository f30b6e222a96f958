// What can be done to files. On several, a failure is reported and the rest go on.

import { parentOf } from '../../core/paths.ts';
import { counted } from '../../core/text.ts';
import type { WorkspaceEntry } from '../../core/workspace.ts';
import { saveAs } from '../../ui/saving.ts';
import { report } from '../attempt.ts';
import { call } from '../connection.ts';
import { enterTab } from '../notebook/state/tabs.ts';
import { toast } from '../toasts.ts';
import { closeViewersIn, openViewer } from '../viewer/store.ts';
import { joinPath, nameOf } from './paths.ts';
import { noteViewsIn } from './reopening.ts';
import { enterDirectory, select, useFiles } from './store.ts';

async function forEach<Item, Done>(items: readonly Item[], act: (item: Item) => Promise<Done>): Promise<Done[]> {
  const done: Done[] = [];
  for (const item of items) await act(item).then((result) => done.push(result), report);
  return done;
}

export function describePaths(paths: readonly string[]): string {
  return paths.length === 1 ? nameOf(paths[0] ?? '') : counted(paths.length, 'item');
}

export function openEntry({ path, type }: Pick<WorkspaceEntry, 'path' | 'type'>): void {
  if (type === 'directory') enterDirectory(path);
  else if (type === 'notebook') enterTab(path);
  else openViewer({ path });
}

export async function moveTo(directory: string, paths: readonly string[]): Promise<void> {
  const moves = await forEach(
    paths.filter((path) => parentOf(path) !== directory),
    async (from) => ({ from, ...(await call('files.rename', { path: from, to: joinPath(directory, nameOf(from)) })) }),
  );
  if (moves.length === 0) return;
  const moved = moves.map(({ path }) => path);
  select(moved);
  const run = () => forEach(moves, ({ path, from }) => call('files.rename', { path, to: from }));
  toast(`Moved ${describePaths(moved)} to ${directory || 'the top folder'}.`, { label: 'Undo', run });
}

/** With no directory, each copy lies beside its original. */
export async function copyTo(directory: string | null, paths: readonly string[]): Promise<void> {
  const copies = await forEach(paths, (path) => call('files.copy', { path, directory: directory ?? parentOf(path) }));
  select(copies.map(({ path }) => path));
}

export function paste(directory: string): void {
  const { clipboard } = useFiles.getState();
  if (!clipboard) return;
  if (clipboard.cut) useFiles.setState({ clipboard: null });
  void (clipboard.cut ? moveTo : copyTo)(directory, clipboard.paths);
}

/** By its id in the trash, how to open again what was showing an item. */
const reopeners = new Map<string, (path: string) => void>();

export async function moveToTrash(paths: readonly string[]): Promise<void> {
  const trashed = await forEach(paths, async (path) => {
    const reopen = noteViewsIn(path);
    const { trashId } = await call('files.delete', { path });
    reopeners.set(trashId, reopen);
    closeViewersIn(path);
    return { path, trashId };
  });
  if (trashed.length === 0) return;
  const text = `Moved ${describePaths(trashed.map(({ path }) => path))} to the trash.`;
  toast(text, { label: 'Undo', run: () => restore(trashed.map(({ trashId }) => trashId)) });
}

export async function restore(trashIds: readonly string[]): Promise<void> {
  // The last to go comes back first, so that each tab finds the place that it left.
  const paths = await forEach(trashIds.toReversed(), async (trashId) => {
    const { path } = await call('files.restore', { trashId });
    reopeners.get(trashId)?.(path);
    reopeners.delete(trashId);
    return path;
  });
  if (paths.length === 0) return;
  select(paths);
  toast(`Restored ${paths.length === 1 ? paths[0] : describePaths(paths)}.`);
}

export function copyPaths(paths: readonly string[]): void {
  navigator.clipboard.writeText(paths.join('\n')).catch(report);
}

export function download(paths: readonly string[]): void {
  call('files.download', { paths: [...paths] }).then(({ url }) => saveAs(url), report);
}
