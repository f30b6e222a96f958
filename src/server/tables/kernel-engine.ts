import { SaysoError } from '../../core/errors.ts';
import type { Output } from '../../core/notebook/output.ts';
import { askAboutTables, type Place } from '../../core/python/table-helper.ts';
import type { OpenNotebook } from '../../core/workspace.ts';
import type { TableSource } from '../../protocol/table.ts';
import { readyNotebook } from '../variables/readiness.ts';
import type { FolderWorkspace } from '../workspace/index.ts';
import type { Engine } from './engine.ts';

type InKernel = Exclude<TableSource, { kind: 'file' }>;

/** The kernel is busy or off. */
export class NotReady extends Error {}

/** The kernel filters and sorts, so only what is on show ever leaves it. */
export function kernelEngine(workspace: FolderWorkspace, source: InKernel, version: string): Engine {
  const ready = (): OpenNotebook => {
    const notebook = readyNotebook(workspace, source.path);
    if (!notebook) throw new NotReady();
    return notebook;
  };
  const kernel = { evaluate: (expression: string) => ready().kernel.evaluate(expression) };
  let inPlace: Promise<unknown> | undefined;
  return async (name, request) => {
    // After a run, this puts in place the value that the name has at the notebook's end.
    if (source.kind === 'variable') inPlace ??= ready().runner.variables([source.name]);
    await inPlace;
    const asked = { ...request, place: placeOf(ready(), source), version };
    const answer = await askAboutTables(kernel, `tables.answers.${name}`, asked as never);
    if (typeof answer === 'string') throw new SaysoError('INVALID_ARGUMENT', answer);
    return answer as never;
  };
}

function placeOf({ document }: OpenNotebook, source: InKernel): Place {
  if (source.kind === 'variable') return { name: source.name };
  if (source.kind === 'lost') return { before: source.before, after: source.after };
  const cell = document.find(source.cellId);
  if (!cell) throw new SaysoError('CELL_NOT_FOUND', 'The cell that showed this has been deleted.');
  const texts = cell.outputs.filter((output) => 'data' in output).map(plainTextOf);
  const text = texts[source.output];
  if (text === undefined) throw new SaysoError('INVALID_ARGUMENT', 'The cell no longer has this output.');
  const count = (some: readonly unknown[]): number => some.filter((other) => other === text).length;
  return {
    cellId: cell.id,
    count: cell.executionCount,
    text,
    nth: count(texts.slice(0, source.output)),
    among: count(texts),
  };
}

function plainTextOf(output: Output): string | undefined {
  const text = 'data' in output ? output.data['text/plain'] : undefined;
  return text === undefined ? undefined : [text].flat().join('');
}
