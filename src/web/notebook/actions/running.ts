import type { Params } from '../../../protocol/calls.ts';
import type { RunPrompt } from '../../../protocol/notebook.ts';
import { attempt, report } from '../../attempt.ts';
import { call } from '../../connection.ts';
import { showDialog } from '../../dialog.ts';
import type { Notebook } from '../state/notebook.ts';
import { besideSelection, selectCell, selectedIds } from '../state/selection.ts';
import { endTyping } from '../state/typing.ts';
import { addCell } from './cells.ts';

type RunRequest = Omit<Params<'notebook.run'>, 'path'>;

/** Starts a run, or asks the person what the server wants to know first. */
export function run(notebook: Notebook, request: RunRequest): void {
  endTyping();
  call('notebook.run', { path: notebook.path, ...request }).then(
    (prompt) => prompt && askBeforeRun(notebook, prompt, (answer) => run(notebook, { ...request, ...answer })),
    report,
  );
}

export function askBeforeRun(
  notebook: Notebook,
  prompt: RunPrompt,
  onRun: (answer: Partial<RunRequest>) => void,
): void {
  showDialog('RunPromptDialog', { prompt, onShowCell: (cellId) => selectCell(notebook, cellId), onRun });
}

export function runCells(
  notebook: Notebook,
  cellIds: readonly string[],
  how?: Pick<RunRequest, 'only' | 'sweep'>,
): void {
  const cells = cellIds.filter((id) => notebook.state.cells.get(id)?.type === 'code');
  if (cells.length > 0) run(notebook, { cells, ...how });
}

export function runSelected(notebook: Notebook, then: 'stay' | 'advance' | 'insert', only?: boolean): void {
  const { active, anchor, order, cells } = notebook.state;
  const ids = selectedIds(notebook.state);
  runCells(notebook, ids, { only, sweep: ids.length > 1 });
  const next = besideSelection(notebook, 'below');
  if (then === 'stay') selectCell(notebook, active ?? undefined, anchor ?? undefined);
  else if (then === 'advance' && next) selectCell(notebook, next);
  else addCell(notebook, ids.at(-1) ?? order.at(-1) ?? null);
  // Past markdown, the output to wait for is still that of the code before it.
  const cellId = ids.findLast((id) => cells.get(id)?.type === 'code') ?? notebook.justRan?.cellId ?? '';
  notebook.justRan = { cellId, active: notebook.state.active };
}

export function tryCell({ path, state: { active } }: Notebook): void {
  endTyping();
  if (active) void attempt('try.cell', { path, cellId: active });
}

export function runAround(notebook: Notebook, side: 'above' | 'from here'): void {
  const { order, active } = notebook.state;
  const index = order.indexOf(active ?? '');
  runCells(notebook, side === 'above' ? order.slice(0, index) : order.slice(index), { sweep: true });
}

export function actOnKernel(notebook: Notebook, action: 'interrupt' | 'shutdown'): void {
  void attempt('kernel.action', { path: notebook.path, action });
}

export function restartKernel(notebook: Notebook, runAll: boolean): void {
  call('kernel.action', { path: notebook.path, action: 'restart' }).then(() => {
    if (runAll) run(notebook, { cells: 'all' });
  }, report);
}

export function askToRestart(notebook: Notebook, runAll: boolean): void {
  showDialog('Confirm', {
    title: runAll ? 'Restart the kernel and run all cells?' : 'Restart the kernel?',
    description: 'All variables are lost.',
    label: runAll ? 'Restart and run all' : 'Restart',
    act: () => restartKernel(notebook, runAll),
  });
}
