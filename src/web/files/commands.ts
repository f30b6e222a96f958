// Every command of the file list, once: for its keys and its menu.

import { isWithin } from '../../core/paths.ts';
import type { WorkspaceEntry } from '../../core/workspace.ts';
import { attempt } from '../attempt.ts';
import { useRunningKernels } from '../panels/following.ts';
import { askToMove, askToRenameFile, askToTrash } from './FileDialogs.tsx';
import { copyPaths, copyTo, download, moveToTrash, openEntry, paste } from './operations.ts';
import { useFiles, useView } from './store.ts';

interface FileCommand {
  readonly title: string;
  /** The first is the one that the menu shows. */
  readonly keys?: readonly string[];
  readonly danger?: boolean;
  /** By default, to any selection that isn't empty. */
  applies?(paths: readonly string[]): boolean;
  run(paths: readonly string[], entries: readonly WorkspaceEntry[]): void;
}

const runningIn = (paths: readonly string[]): string[] =>
  useRunningKernels.getState().filter((notebook) => paths.some((path) => isWithin(notebook, path)));

export const shutDown = (path: string): unknown => attempt('kernel.action', { path, action: 'shutdown' });

export const FILE_COMMANDS: readonly (readonly FileCommand[])[] = [
  [
    {
      title: 'Open',
      keys: ['Enter'],
      run: (_, entries) => entries.filter(({ type }) => entries.length === 1 || type !== 'directory').map(openEntry),
    },
    {
      title: 'Shut down the kernel',
      applies: (paths) => runningIn(paths).length > 0,
      run: (paths) => runningIn(paths).map(shutDown),
    },
  ],
  [
    {
      title: 'Rename…',
      keys: ['F2'],
      applies: (paths) => paths.length === 1,
      run: ([path = '']) => askToRenameFile(path),
    },
    { title: 'Move to…', run: askToMove },
    { title: 'Duplicate', keys: ['Mod-D'], run: (paths) => copyTo(null, paths) },
    { title: 'Cut', keys: ['Mod-X'], run: (paths) => useFiles.setState({ clipboard: { paths, cut: true } }) },
    { title: 'Copy', keys: ['Mod-C'], run: (paths) => useFiles.setState({ clipboard: { paths, cut: false } }) },
    {
      title: 'Paste',
      keys: ['Mod-V'],
      applies: () => useFiles.getState().clipboard !== null,
      run: () => paste(useView.getState().directory),
    },
  ],
  [
    { title: 'Copy path', keys: ['Alt-Shift-C'], run: copyPaths },
    { title: 'Download', run: download },
  ],
  [
    {
      title: 'Move to the trash',
      keys: ['Delete', 'Mod-Backspace'],
      danger: true,
      // Undo brings a file back, but not a kernel's variables.
      run: (paths) => (runningIn(paths).length > 0 ? askToTrash(paths) : moveToTrash(paths)),
    },
  ],
];

export function applies(command: FileCommand, entries: readonly WorkspaceEntry[]): boolean {
  return command.applies?.(entries.map(({ path }) => path)) ?? entries.length > 0;
}

export function runOn(command: FileCommand, entries: readonly WorkspaceEntry[]): void {
  const paths = entries.map(({ path }) => path);
  if (applies(command, entries)) command.run(paths, entries);
}
