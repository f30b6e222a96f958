import { InputDialog, Notification } from '@jupyterlab/apputils';
import { fileRows } from '../../ui/card/cell-wording.ts';
import type { Jupyter } from '../jupyter.ts';
import type { LabNotebook } from '../notebook/notebook.ts';
import { openerOf } from '../workspace/read-files.ts';

/** Lists what the cell read and wrote when it last ran, and opens the one that the person picks. */
export async function showCellFiles(jupyter: Jupyter, notebook: LabNotebook, cellId: string): Promise<void> {
  const rows = fileRows(notebook.runner.links(cellId).files);
  if (rows.length === 0) return void Notification.info('This cell has read and written no files.', { autoClose: 4000 });
  const items = rows.map(({ text }) => text);
  const { value } = await InputDialog.getItem({ title: 'Files of This Cell', items, okLabel: 'Open' });
  const picked = rows.find(({ text }) => text === value);
  const open = picked && openerOf(jupyter, notebook, picked.file);
  if (open) open();
  else if (picked) Notification.info(`${picked.file} is outside Jupyter's folder.`, { autoClose: 4000 });
}
