// The two things that can outlast a try: its report, if the person sends it, and whether the real run bore it out.

import type { JsonObject } from '../json.ts';
import { isInterruption } from '../notebook/output.ts';
import { findingsBetween } from '../report/differences.ts';
import { compareOutputs } from '../report/outputs.ts';
import type { RanCell } from '../running/types.ts';
import { effectsOf } from '../tools/effects.ts';
import { NotebookReader } from '../tools/notebook-reader.ts';
import type { OpenNotebook } from '../workspace.ts';
import type { Try } from './try.ts';

/** As the `effects` of a run. It has no outputs. */
export function reportForAgent(notebook: OpenNotebook, attempt: Try): JsonObject {
  const { report, ran, restsOn, request, state, leftOut } = attempt;
  const reader = new NotebookReader(notebook, () => null);
  const added = (request.pending ?? []).flatMap((operation) => (operation.kind === 'insert' ? operation.cell.id : []));
  const order = ran.map(({ cellId }) => cellId);
  const visible = reader.visibleIn(report, [...added, ...(request.intent.scratch?.intent.cellIds ?? [])], (cellId) =>
    [...restsOn].filter((other) => order.indexOf(other) <= order.indexOf(cellId)),
  );
  const failed = visible.filter(({ cellId }) => ran[order.indexOf(cellId)]?.status === 'error');
  return {
    ...effectsOf(visible),
    files: undefined,
    failed: failed.map(({ cellId }) => cellId),
    wanted: state.status === 'stopped' && !reader.hidesCode ? state.wish : undefined,
    incomplete: state.status !== 'done' || leftOut.some(({ cellId }) => reader.find(cellId)) || undefined,
  };
}

/** Of the cells that ran in both, those whose outputs or values differ. */
export function cellsUnlikeTry(tried: readonly RanCell[], real: readonly RanCell[]): string[] {
  const lastRuns = new Map(real.map((run) => [run.cellId, run]));
  return tried.flatMap((inTry) => {
    const run = lastRuns.get(inTry.cellId);
    const isWhole = run && run.status !== 'aborted' && !run.outputs.some(isInterruption);
    return isWhole && differ(inTry, run) ? run.cellId : [];
  });
}

function differ(inTry: RanCell, run: RanCell): boolean {
  if ((compareOutputs(inTry.outputs, run.outputs)?.change ?? 'same') !== 'same') return true;
  return [...(inTry.evidence.made ?? [])].some(([name, foreseen]) => {
    const made = run.evidence.made?.get(name);
    return made !== undefined && findingsBetween(foreseen, made).length > 0;
  });
}
