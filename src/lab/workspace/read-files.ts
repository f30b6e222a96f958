// The files that cells read and write.

import { showErrorMessage } from '@jupyterlab/apputils';
import { rootBehind, servedPath } from '../../core/paths.ts';
import { listen, onComingToFront } from '../../ui/listening.ts';
import type { Jupyter } from '../jupyter.ts';
import type { LabNotebook } from '../notebook/notebook.ts';

/** Jupyter tells only of the changes that this page makes. */
export function followFiles({ app, tracker }: Jupyter, notebooks: ReadonlySet<LabNotebook>): void {
  const check = (changed?: string): void => {
    for (const { path, runner } of notebooks) if (path !== changed) void runner.checkDisk();
  };
  onComingToFront(() => check());
  // As from one of Jupyter's terminals.
  app.shell.currentChanged?.connect((_, { newValue }) => newValue && tracker.has(newValue) && check());
  app.serviceManager.contents.fileChanged.connect((_, { newValue }) => check(newValue?.path));
  listen(window, ['pagehide'], () => {
    for (const { runner } of notebooks) runner.storeRuns();
  });
}

/** What opens a file that the notebook's kernel has named. Nothing for one outside the server's root. */
export function openerOf(
  { app }: Jupyter,
  { path: from, runner }: LabNotebook,
  file: string,
): (() => void) | undefined {
  const path = servedPath(file, from, rootBehind(runner.folder, from));
  if (path === undefined) return undefined;
  const command = file.endsWith('/') ? 'filebrowser:go-to-path' : 'docmanager:open';
  if (!app.commands.hasCommand(command)) return undefined;
  return () =>
    void app.commands
      .execute(command, { path: path || '/' })
      .catch((error: Error) => showErrorMessage(`Can't open ${file}`, error));
}
