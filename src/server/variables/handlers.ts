// Values, for the person's page only. They are not in the core's `Runner`, so no tool can reach them.

import { SaysoError } from '../../core/errors.ts';
import { askHelper } from '../../core/python/helper.ts';
import type { OpenNotebook } from '../../core/workspace.ts';
import type { Handlers } from '../../protocol/calls.ts';
import { PAGE_COLUMNS, PAGE_ROWS } from '../../protocol/table.ts';
import type { FolderWorkspace } from '../workspace/index.ts';
import { readinessOf } from './readiness.ts';

export function variableHandlers(workspace: FolderWorkspace): Handlers<'variables.list' | 'variables.table'> {
  /** Checked before each question, since to ask a kernel that is off would start it. */
  const ready = (path: string): OpenNotebook | undefined => {
    const notebook = workspace.findOpen(path);
    return notebook && readinessOf(notebook) === 'ready' ? notebook : undefined;
  };
  return {
    'variables.list': async ({ path }) => {
      const notebook = ready(path);
      if (!notebook) return null;
      const variables = await notebook.runner.variables();
      if (variables.length === 0) return [];
      const names = variables.map(({ name }) => name);
      if (!ready(path)) return null;
      const previews = await askHelper(notebook.kernel, 'tables.previews', { names });
      return variables.map(({ columns: _, cellIds, ...variable }, index) => {
        const [preview = '', isTable = false] = previews[index] ?? [];
        const cells = cellIds
          .map((id) => ({ id, position: notebook.document.indexOf(id) + 1 }))
          .filter(({ position }) => position > 0);
        return { ...variable, preview, isTable, cells };
      });
    },
    'variables.table': async ({ path, ...query }) => {
      const notebook = ready(path);
      if (!notebook) return null;
      const [variable] = await notebook.runner.variables([query.name]);
      if (!variable) throw new SaysoError('INVALID_ARGUMENT', `The kernel has no variable ${query.name} just now.`);
      if (!ready(path)) return null;
      const request = { ...query, rows: PAGE_ROWS, columns: PAGE_COLUMNS };
      const page = await askHelper(notebook.kernel, 'tables.page', request);
      if (typeof page === 'string') throw new SaysoError('INVALID_ARGUMENT', page);
      return page;
    },
  };
}
