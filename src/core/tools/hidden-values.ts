import type { CellReport, Difference, Warning } from '../report/report.ts';

/**
 * A cell's report where code is hidden. `mayTell` says which values no hidden cell has had a part in. The name of a
 * column or a file may be a hidden cell's text, so it has to be one that `mayName` allows.
 */
export function withoutHiddenValues(
  report: CellReport,
  mayTell: (cellId: string, name: string) => boolean,
  mayName: (text: string) => boolean,
): CellReport {
  const { cellId } = report;
  const open = (difference: Difference): Difference[] => {
    if (difference.column !== undefined && !mayName(difference.column)) return [];
    if (difference.kind === 'joined' && !mayTell(cellId, difference.from)) return [];
    if (difference.kind !== 'columns') return [difference];
    const [went = [], came = []] = [difference.went, difference.came].map((names) => names.filter(mayName));
    return went.length + came.length > 0 ? [{ ...difference, went, came }] : [];
  };
  const warnings = report.warnings.flatMap((warning): Warning[] => {
    if (warning.kind === 'new-error') return [warning];
    if (warning.kind === 'file-replaced') return mayName(warning.name) ? [warning] : [];
    return mayTell(cellId, warning.name)
      ? open(warning.difference).map((difference) => ({ ...warning, difference }))
      : [];
  });
  const values = report.values
    .filter(({ name }) => mayTell(cellId, name))
    .map(({ name, differences }) => ({ name, differences: differences.flatMap(open) }))
    .filter(({ differences }) => differences.length > 0);
  return { ...report, warnings, values, files: report.files.filter(({ path }) => mayName(path)) };
}
