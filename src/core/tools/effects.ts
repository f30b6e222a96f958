// The report of a run as an agent gets it: with no text from the data, and nothing of hidden cells.

import type { JsonObject } from '../json.ts';
import { withoutHandedOn } from '../report/repeats.ts';
import type { CellReport, Difference, Report, Warning } from '../report/report.ts';
import { plainText, wordValue } from '../report/wording.ts';

const MOST_WARNINGS = 20;
const MOST_VARIABLES = 8;
const MOST_LISTED = 100;

/** `report` is one that the agent may see. */
export function effectsOf(report: Report): JsonObject {
  const warnings = report.flatMap((cell) => cell.warnings.flatMap(rowsOf));
  // What an edit did itself matters more than what follows from it.
  const cells = report.toSorted((a, b) => Number(a.isInherited) - Number(b.isInherited));
  const variables = withoutHandedOn(cells).flatMap(({ cellId, values }) => values.map((value) => ({ cellId, value })));
  const files = report.flatMap((cell) => cell.files.map(({ path, change }) => ({ path, change })));
  const isSame = ({ output }: CellReport) => output?.change === 'same';
  const changed = report.filter((cell) => cell.output && !isSame(cell)).map(({ cellId }) => cellId);
  const leftOut = Object.entries({
    warnings: warnings.length - MOST_WARNINGS,
    variables: variables.length - MOST_VARIABLES,
    outputs: changed.length - MOST_LISTED,
    files: report.reduce((count, { moreFiles = 0 }) => count + moreFiles, files.length) - MOST_LISTED,
  }).filter(([, count]) => count > 0);
  return {
    warnings: warnings.slice(0, MOST_WARNINGS),
    variables: variables.slice(0, MOST_VARIABLES).map(({ cellId, value }) => ({
      cellId,
      name: value.name,
      change: plainText(wordValue(value, 'count', 2).slice(2)),
    })),
    outputs: { changed: changed.slice(0, MOST_LISTED), same: report.filter(isSame).length },
    files: files.slice(0, MOST_LISTED),
    leftOut: leftOut.length > 0 ? Object.fromEntries(leftOut) : undefined,
  };
}

function rowsOf(warning: Warning): JsonObject[] {
  const { kind, cellId, name } = warning;
  if (!('difference' in warning)) return [{ kind, cellId, name }];
  const { difference, mayBeOld } = warning;
  const columns = difference.kind === 'columns' ? difference.went : [difference.column];
  return columns.map((column) => ({ kind, cellId, name, column, ...figuresOf(difference), mayBeOld }));
}

function figuresOf({ kind, before, after, isSampled }: Difference): JsonObject {
  const figure = (value: typeof before) =>
    kind === 'number' && Number.isFinite(Number(value)) ? Number(value) : value;
  return { before: figure(before), after: figure(after), sampled: isSampled };
}
