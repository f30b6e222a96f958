// Values, for the person's page only. They are not in the core's `Runner`, so no tool can reach them.

import { SaysoError } from '../../core/errors.ts';
import tables from '../../core/python/helper/tables.py?raw';
import values from '../../core/python/helper/values.py?raw';
import { evaluateReply } from '../../core/python/helper.ts';
import type { OpenNotebook } from '../../core/workspace.ts';
import type { Handlers } from '../../protocol/calls.ts';
import { PAGE_COLUMNS, PAGE_ROWS, type TablePage } from '../../protocol/table.ts';
import type { FolderWorkspace } from '../workspace/index.ts';
import { readinessOf } from './readiness.ts';

/** Adds the two modules to the kernel's helper when they are first needed, and calls one function of them. */
const CALLER = `
import json, sys, types
for name, source in sources.items():
    if "_sayso." + name not in sys.modules:
        module = types.ModuleType("_sayso." + name)
        module.__package__ = "_sayso"
        exec(compile(source, "<sayso " + name + ">", "exec"), vars(module))
        sys.modules[module.__name__] = module
work = getattr(sys.modules["_sayso.tables"], method)
answer = sys.modules["_sayso.faults"].reply(lambda: work(names, json.loads(request)))
`;

/** JSON's strings are Python's too. */
const literal = JSON.stringify;

/** Null where the kernel isn't ready: asking one that is off would start it. */
async function look<T>(notebook: OpenNotebook, method: 'previews' | 'page', request: object): Promise<T | null> {
  if (readinessOf(notebook) !== 'ready') return null;
  const scope = literal({ sources: { values, tables }, method, request: JSON.stringify(request) });
  const run = `lambda scope: __import__('builtins').exec(${literal(CALLER)}, scope) or scope['answer']`;
  return evaluateReply(notebook.kernel, `(${run})({**${scope}, 'names': (lambda: 0).__globals__})`);
}

export function variableHandlers(workspace: FolderWorkspace): Handlers<'variables.list' | 'variables.table'> {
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
      const previews = await look<[string, boolean][]>(notebook, 'previews', { names });
      if (!previews) return null;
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
      const request = { ...query, rows: PAGE_ROWS, columns: PAGE_COLUMNS };
      const page = await look<TablePage | string>(notebook, 'page', request);
      if (typeof page === 'string') throw new SaysoError('INVALID_ARGUMENT', page);
      return page;
    },
  };
}
