// The files that cells read and write.

import { isNotebookName, servedPath } from '../../../core/paths.ts';
import { onComingToFront } from '../../../ui/listening.ts';
import { logFault } from '../../attempt.ts';
import { call, useConnection } from '../../connection.ts';
import { enterDirectory } from '../../files/store.ts';
import { showPanel } from '../../panels/store.ts';
import { openViewer } from '../../viewer/store.ts';
import { enterTab, openFiles } from '../state/tabs.ts';

/** What opens a file that the kernel of the notebook at `from` has named. Nothing for one outside the served folder. */
export function openerOf(from: string, file: string): (() => void) | undefined {
  const path = servedPath(file, from, useConnection.getState().welcome?.folder.root);
  if (path === undefined) return undefined;
  if (!file.endsWith('/')) return () => (isNotebookName(path) ? enterTab(path) : openViewer({ path }));
  return () => {
    enterDirectory(path);
    showPanel('files');
  };
}

/** A Jupyter server and a network mount tell of no changes, and most are made while the person is elsewhere. */
export function checkFilesOnReturn(): void {
  onComingToFront(() => {
    for (const { path, watched } of openFiles()) if (watched) call('notebook.checkDisk', { path }).catch(logFault);
  });
}
