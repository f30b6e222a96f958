import { report } from '../../attempt.ts';
import { askAgent } from '../../bridge.ts';
import { call } from '../../connection.ts';
import type { Notebook } from '../state/notebook.ts';

/** Points the message box at a cell, and at the text selected in it. With `send`, that message goes at once. */
export function askAbout(notebook: Notebook, cellId: string, send?: string): void {
  const { path, state } = notebook;
  const selectedText = state.active === cellId ? state.cursor?.selectedText : undefined;
  call('notebook.links', { path, cellId }).then(({ name }) => {
    askAgent.emit({ mention: { notebookPath: path, cellId, name, selectedText }, send });
  }, report);
}
