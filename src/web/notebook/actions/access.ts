import { ACCESS_NAMES, type Access } from '../../../core/notebook/access.ts';
import type { PersonEdit } from '../../../core/notebook/person-edits.ts';
import { toast } from '../../toasts.ts';
import type { Notebook } from '../state/notebook.ts';
import { selectedCells } from '../state/selection.ts';
import { change } from './cells.ts';

/** Said wherever a person could take hiding for more than it is. */
export const HIDING_LIMIT = 'Code that runs can still read any variable.';

function setAccess(notebook: Notebook, access: Access, changes: PersonEdit[]): void {
  if (change(notebook, changes) && access === 'none') toast(`${ACCESS_NAMES.none}. ${HIDING_LIMIT}`);
}

export function setCellAccess(notebook: Notebook, access: Access): void {
  const cells = selectedCells(notebook).filter((cell) => cell.access !== access);
  const changes = cells.map(({ id }) => ({ kind: 'access', cellId: id, access }) as const);
  setAccess(notebook, access, changes);
}

export function setNotebookAccess(notebook: Notebook, access: Access): void {
  if (access !== notebook.state.info?.access) setAccess(notebook, access, [{ kind: 'notebook-access', access }]);
}
