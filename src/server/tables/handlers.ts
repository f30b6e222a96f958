// Values, for the person's page only. They are not in the core's `Runner`, so no tool can reach them.

import { posix } from 'node:path';
import { SaysoError } from '../../core/errors.ts';
import { type Clause, clausesOf } from '../../core/tables/clauses.ts';
import { codeOf } from '../../core/tables/code.ts';
import type { Origin } from '../../core/tables/origin.ts';
import { inDigits } from '../../core/text.ts';
import type { TableRequest, TableSource } from '../../protocol/table.ts';
import type { FolderWorkspace } from '../workspace/index.ts';
import type { Engine } from './engine.ts';
import type { TableHandlers } from './index.ts';
import { kernelEngine, NotReady } from './kernel-engine.ts';
import { Readers } from './readers.ts';

/** In one answer, as for the clipboard. */
const MOST_CELLS = 1_000_000;

export function createHandlers(workspace: FolderWorkspace): TableHandlers {
  const readers = new Readers();

  async function ask<T>(
    { source, version, view }: TableRequest,
    question: (engine: Engine, clauses: Clause[]) => Promise<T>,
  ): Promise<T | null> {
    try {
      const engine =
        source.kind === 'file'
          ? readers.engineFor(workspace.folder.locate(source.path), source)
          : kernelEngine(workspace, source, version);
      const keys = view.search.trim() ? null : view.filters.map(({ column }) => column);
      return await question(engine, clausesOf(view, keys?.length === 0 ? [] : await engine('heads', { keys })));
    } catch (error) {
      if (error instanceof NotReady) return null;
      throw error;
    }
  }

  async function lastCellOf(source: TableSource): Promise<string | undefined> {
    if (source.kind !== 'variable') return source.kind === 'output' ? source.cellId : undefined;
    const notebook = workspace.findOpen(source.path);
    const [variable] = (await notebook?.runner.variables([source.name])) ?? [];
    return notebook?.document.cells.findLast(({ id }) => variable?.cellIds.includes(id))?.id;
  }

  return {
    'table.prepare': () => readers.prepare(),
    'table.close': ({ path }) => readers.close(path),
    'table.page': ({ window, glance, ...table }) => {
      if ((window.rows + window.pinnedRows.length) * (window.columns + table.view.pinned.length) > MOST_CELLS) {
        const why = `At most ${inDigits(MOST_CELLS)} cells can be copied at once. Filter or hide some first.`;
        throw new SaysoError('INVALID_ARGUMENT', why);
      }
      return ask(table, (engine, clauses) => engine('page', { clauses, view: table.view, window, glance }));
    },
    'table.summary': ({ column, ...table }) => ask(table, (engine, clauses) => engine('summary', { clauses, column })),
    'table.code': ({ library, directory, ...table }) =>
      ask(table, async (engine, clauses) => {
        const { source, view } = table;
        const keys = [...clauses.flatMap(({ any }) => any), view.sort].flatMap((each) => each?.column ?? []);
        const { origin, columns } = await engine('origin', { keys });
        const path = posix.relative(`/${directory}`, `/${source.path}`);
        // To pandas, a name that starts with ~ is in a home folder, and one with a colon may be an address.
        const located: Origin =
          'expression' in origin ? origin : { ...origin, path: path.replace(/^(?=~|[^/]*:)/, './') };
        return { code: codeOf(library, { origin: located, columns }, view, clauses), after: await lastCellOf(source) };
      }),
  };
}
