import type { CellReport, Report } from '../../src/core/report/report.ts';
import { type Case, type Draft, type Finding, isSlip } from './case.ts';
import type { Truth } from './truth.ts';

const isWarning = (finding: Finding) => finding !== 'output' && !finding.startsWith('changed ');

function findingsIn({ warnings, values, output }: CellReport): Finding[] {
  return [
    ...warnings.map(({ kind, name }): Finding => `${kind} ${name}`),
    ...values.map(({ name }): Finding => `changed ${name}`),
    ...(output && output.change !== 'same' ? (['output'] as const) : []),
  ];
}

function faultsAt({ id, source, findings }: Draft, report: Report, truth: Truth): string[] {
  const row = report.find(({ cellId }) => cellId === id);
  const found = row ? findingsIn(row) : [];
  const differs = truth.outputDiffers.get(id);
  const faults = [
    ...findings.filter((finding) => !found.includes(finding)).map((finding) => `no "${finding}"`),
    ...(findings.some(isWarning) ? [] : found.filter(isWarning).map((finding) => `a needless "${finding}"`)),
    ...(row && differs === !found.includes('output') ? [`its output is ${differs ? 'not ' : ''}the same`] : []),
  ];
  return faults.map((fault) => `${fault} at ${source.split('\n')[0]?.slice(0, 70)}`);
}

/** What is wrong with a case's report, or with the case itself. */
export function faultsOf(planted: Case, drafts: readonly Draft[], report: Report, truth: Truth): string[] {
  const changesResults = truth.differsInTheEnd || [...truth.outputDiffers.values()].includes(true);
  if (isSlip(planted) && !changesResults && !truth.differsOnTheWay) return ['it is no slip: nothing changes'];
  if (!isSlip(planted) && changesResults) return ['it is not harmless'];
  return drafts.flatMap((draft) => faultsAt(draft, report, truth));
}
