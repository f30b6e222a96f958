import { parentOf } from '../../../core/paths.ts';
import { report } from '../../attempt.ts';
import { call } from '../../connection.ts';
import { showDialog } from '../../dialog.ts';
import type { ExportFormat } from '../../export/save-export.ts';
import { nameOf } from '../../files/paths.ts';
import { openTab, useTabs } from '../state/tabs.ts';

/** With no name, it is the first free "Untitled". Gives its path. */
export function createNotebook(
  directory = parentOf(useTabs.getState().front?.path ?? ''),
  name?: string,
): Promise<string | undefined> {
  return call('files.create', { directory, name }).then(({ path }) => {
    openTab(path).set({ editing: true, focusWish: true });
    return path;
  }, report);
}

export function askToRename(path: string): void {
  const act = (to: string) => call('files.rename', { path, to });
  const words = { title: 'Rename notebook', label: 'Path in the folder', verb: 'Rename' };
  showDialog('FieldDialog', { ...words, initial: path, selects: 'name', act });
}

export function askToDelete(path: string): void {
  showDialog('Confirm', {
    title: `Delete ${nameOf(path)}?`,
    description: 'It goes to the trash, from where Files can restore it. Its kernel is shut down.',
    label: 'Delete',
    danger: true,
    act: () => import('../../files/operations.ts').then(({ moveToTrash }) => moveToTrash([path])),
  });
}

/** The exporters load with the first export. */
export function exportAs(format: ExportFormat, path: string): void {
  import('../../export/save-export.ts').then(({ saveExport }) => saveExport(format, path)).catch(report);
}
