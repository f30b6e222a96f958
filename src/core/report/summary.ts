// A report as a session's history holds it: short whatever the size of the run, and with its outputs kept elsewhere.

import { groupBy } from '../lists.ts';
import type { Output } from '../notebook/output.ts';
import type { RanCell } from '../running/types.ts';
import type { OutputShelf } from '../session/shelf.ts';
import type { CellReport, FileChange, OutputChange, Report } from './report.ts';

const MOST_ROWS = 40;
const MOST_VALUES = 12;
const MOST_FILES = 20;
/** Once a report has put this many characters on the shelf, it keeps no more outputs. */
const MOST_KEPT = 24_000_000;

type Counts<Key extends string> = Readonly<Partial<Record<Key, number>>>;

export interface SummaryRow extends CellReport {
  readonly notebookPath: string;
  /** How many more values and files it changed than it lists. */
  readonly unlisted?: number;
  /** The keys of its outputs on the session's shelf. Absent where they are the same, or were too large to keep. */
  readonly kept?: { readonly before: string; readonly after: string };
}

export interface FileCounts {
  /** How many were created, changed or deleted. */
  readonly files: Counts<FileChange['change']>;
  /** How many more were one of these. */
  readonly moreFiles?: number;
}

export interface ReportSummary extends FileCounts {
  /** The cells that have something to say, in the order in which they ran. */
  readonly rows: readonly SummaryRow[];
  /** How many more have. */
  readonly more: number;
  /** Of all cells, how many outputs are new, changed, gone or the same. */
  readonly outputs: Counts<OutputChange['change']>;
  /** Of all cells, how many outputs of each kind changed. */
  readonly changed: Counts<OutputChange['of']>;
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
  const outputs = all.flatMap(({ cell }) => cell.output ?? []);
  if (telling.size + outputs.length === 0) return undefined;

  const keep = keeperOn(shelf);
  const chosen = new Map(
    [...telling].slice(0, MOST_ROWS).map((each): [typeof each, SummaryRow] => {
      const { cell, notebookPath, ran } = each;
      const own = ran.filter(({ cellId }) => cellId === cell.cellId);
      const kept = differs(cell) ? keep(own[0]?.before.outputs ?? [], own.at(-1)?.outputs ?? []) : undefined;
      return [each, { ...shortened(cell), notebookPath, kept }];
    }),
  );
  return {
    rows: all.flatMap((each) => chosen.get(each) ?? []),
    more: telling.size - chosen.size,
    outputs: countsOf(outputs.map(({ change }) => change)),
    changed: countsOf(outputs.flatMap(({ change, of }) => (change === 'changed' ? of : []))),
    ...countFiles(all.map(({ cell }) => cell)),
  };
}

export function countFiles(cells: readonly CellReport[]): FileCounts {
  return {
    files: countsOf(cells.flatMap(({ files }) => files.map(({ change }) => change))),
    moreFiles: cells.reduce((sum, { moreFiles = 0 }) => sum + moreFiles, 0) || undefined,
  };
}

function countsOf<Key extends string>(keys: readonly Key[]): Counts<Key> {
  return Object.fromEntries([...groupBy(keys, (key) => key)].map(([key, { length }]) => [key, length])) as Counts<Key>;
}

/** What has a warning is the last to go. */
function shortened(cell: CellReport): CellReport & Pick<SummaryRow, 'unlisted'> {
  const warned = new Set(cell.warnings.map(({ name }) => name));
  const first = <T>(items: readonly T[], nameOf: (item: T) => string, most: number): T[] =>
    items.toSorted((a, b) => Number(warned.has(nameOf(b))) - Number(warned.has(nameOf(a)))).slice(0, most);
  const values = first(cell.values, ({ name }) => name, MOST_VALUES);
  const files = first(cell.files, ({ path }) => path, MOST_FILES);
  const listed = new Set([...values.map(({ name }) => name), ...files.map(({ path }) => path)]);
  const warnings = cell.warnings.filter(({ kind, name }) => kind === 'new-error' || listed.has(name));
  const unlisted = cell.values.length + cell.files.length + (cell.moreFiles ?? 0) - values.length - files.length;
  return { ...cell, warnings, values, files, unlisted: unlisted || undefined };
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
