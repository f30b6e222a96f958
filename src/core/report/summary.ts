// A report as a session's history holds it: short whatever the size of the run, and with its outputs kept elsewhere.

import type { Output } from '../notebook/output.ts';
import type { RanCell } from '../running/types.ts';
import type { OutputShelf } from '../session/shelf.ts';
import type { CellReport, OutputChange, Report } from './report.ts';

const MOST_ROWS = 40;
/** Once a report has put this many characters on the shelf, it keeps no more outputs. */
const MOST_KEPT = 24_000_000;

export interface SummaryRow extends CellReport {
  readonly notebookPath: string;
  /** The keys of its outputs on the session's shelf. Absent where they are the same, or were too large to keep. */
  readonly kept?: { readonly before: string; readonly after: string };
}

export interface ReportSummary {
  /** The cells that have something to say, in the order in which they ran. */
  readonly rows: readonly SummaryRow[];
  /** How many more have. */
  readonly more: number;
  /** Of all cells, how many outputs are new, gone or the same. */
  readonly outputs: Readonly<Record<Exclude<OutputChange['change'], 'changed'>, number>>;
  /** Of all cells, how many outputs of each kind changed. */
  readonly changed: Readonly<Partial<Record<OutputChange['of'], number>>>;
  /** Cells whose outputs may yet change, since they have to run again. */
  readonly outdated?: number;
}

/** Runs in one notebook, and the report on them. */
export interface ReportedRuns {
  readonly notebookPath: string;
  readonly ran: readonly RanCell[];
  readonly report: Report;
}

const differs = ({ output }: CellReport): boolean => output !== undefined && output.change !== 'same';

/** What a row is kept for where there are too many, the weightiest first. */
const REASONS: readonly ((cell: CellReport) => boolean)[] = [
  ({ warnings }) => warnings.length > 0,
  (cell) => differs(cell) && cell.output?.of === 'error',
  ({ files }) => files.length > 0,
  (cell) => differs(cell) && cell.output?.change !== 'new',
  ({ values }) => values.length > 0,
  differs,
];

/** Undefined where no cell showed anything, or has anything to say. */
export function summarise(runs: readonly ReportedRuns[], shelf: OutputShelf): ReportSummary | undefined {
  const all = runs.flatMap(({ notebookPath, ran, report }) => report.map((cell) => ({ cell, notebookPath, ran })));
  const telling = new Set(REASONS.flatMap((reason) => all.filter(({ cell }) => reason(cell))));
  const outputs = { new: 0, gone: 0, same: 0 };
  const changed: Partial<Record<OutputChange['of'], number>> = {};
  for (const { change, of } of all.flatMap(({ cell }) => cell.output ?? [])) {
    if (change === 'changed') changed[of] = (changed[of] ?? 0) + 1;
    else outputs[change]++;
  }
  if (telling.size === 0 && outputs.same === 0) return undefined;

  const keep = keeperOn(shelf);
  const chosen = new Map(
    [...telling].slice(0, MOST_ROWS).map((each): [typeof each, SummaryRow] => {
      const { cell, notebookPath, ran } = each;
      const own = ran.filter(({ cellId }) => cellId === cell.cellId);
      const kept = differs(cell) ? keep(own[0]?.before.outputs ?? [], own.at(-1)?.outputs ?? []) : undefined;
      return [each, { ...cell, notebookPath, kept }];
    }),
  );
  return { rows: all.flatMap((each) => chosen.get(each) ?? []), more: telling.size - chosen.size, outputs, changed };
}

function keeperOn(shelf: OutputShelf): (before: readonly Output[], after: readonly Output[]) => SummaryRow['kept'] {
  let used = 0;
  return (earlier, later) => {
    const before = used < MOST_KEPT ? shelf.keep(earlier) : undefined;
    const after = before && shelf.keep(later);
    if (!before || !after) return undefined;
    used += shelf.sizeOf(before) + shelf.sizeOf(after);
    return { before, after };
  };
}
