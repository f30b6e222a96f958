import { report } from '../../attempt.ts';
import { call } from '../../connection.ts';
import { toast } from '../../toasts.ts';
import { withEditor } from '../editor/Editor.tsx';
import type { Notebook } from '../state/notebook.ts';
import { refocus, selectCell } from '../state/selection.ts';
import { toggleFold } from './cells.ts';

export function undoChange(notebook: Notebook, redo: boolean): void {
  const select = ({ cellId }: { cellId: string | null }): void => {
    const { order, active } = notebook.state;
    if (active === null) refocus(notebook);
    else selectCell(notebook, cellId !== null && order.includes(cellId) ? cellId : active);
  };
  notebook.file.lastDone = 'change';
  holdKeysFor(notebook, call('notebook.undo', { path: notebook.path, redo }).then(select));
}

/** The typing in the selected cell, as in JupyterLab. But after a delete, the delete is what the person means. */
export function undoLastDone(notebook: Notebook, redo: boolean): void {
  if (notebook.file.lastDone === 'change') undoChange(notebook, redo);
  else holdKeysFor(notebook, undoTyping(notebook, redo));
}

async function undoTyping(notebook: Notebook, redo: boolean): Promise<void> {
  const commands = await import('../editor/assistance.ts');
  const cell = notebook.activeCell;
  if (!cell || !withEditor(notebook, cell.id, redo ? commands.redo : commands.undo)) {
    return toast(`This cell has no typing to ${redo ? 'redo. Shift-Z redoes' : 'undo. Z undoes'} a change to cells.`);
  }
  selectCell(notebook, cell.id);
  if (!cell.folded) return;
  toggleFold(notebook, 'source');
  notebook.file.lastDone = 'typing';
}

function holdKeysFor(notebook: Notebook, undoing: Promise<void>): void {
  notebook.undoing = undoing.catch(report).finally(() => {
    notebook.undoing = null;
  });
}
