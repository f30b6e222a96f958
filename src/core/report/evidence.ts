// From what is known of a cell's run to its report.

import type { Cell } from '../notebook/cell.ts';
import { isInterruption, type Output } from '../notebook/output.ts';
import { findingsBetween } from './differences.ts';
import { compareOutputs } from './outputs.ts';
import type { Profiles } from './profile.ts';
import type { CellReport, FileChange, ValueChange, ValueWarningKind, Warning } from './report.ts';

/** What a cell's next run is compared with. */
export interface Baseline {
  readonly sourceHash: string;
  readonly profiles: Profiles;
}

export interface Evidence {
  /** The cell as the run found it, with the outputs that it replaced. */
  readonly before: Cell;
  readonly outputs: readonly Output[];
  readonly files: readonly FileChange[];
  /** Of its last run that came to its end, in any kernel. */
  readonly last: Baseline | undefined;
  /** Of the values that it read. */
  readonly found: Profiles;
  /** Of those that it made or changed. Absent where it didn't come to its end. */
  readonly made: Profiles | undefined;
  /** It is new, or its code is. */
  readonly isEdited: boolean;
  /** The warnings of the cells that it rests on, since it last ran. */
  readonly inherited: readonly Warning[];
}

/** For each warning, those further up that account for it. */
const FOLLOWS_FROM: Record<ValueWarningKind, readonly Warning['kind'][]> = {
  'rows-lost': ['rows-lost', 'category-lost', 'column-lost'],
  'rows-gained': ['rows-gained', 'category-lost'],
  'column-lost': ['column-lost', 'category-lost', 'rows-lost', 'type-changed'],
  'nulls-rose': ['nulls-rose', 'rows-gained', 'rows-lost', 'category-lost', 'not-finite'],
  'type-changed': ['type-changed', 'nulls-rose', 'rows-lost', 'rows-gained', 'category-lost'],
  'category-lost': ['category-lost', 'rows-lost', 'rows-gained', 'column-lost', 'nulls-rose', 'type-changed'],
  'not-finite': ['not-finite', 'nulls-rose', 'rows-lost'],
};

export function reportOf(evidence: Evidence, name: string): CellReport {
  const { before, outputs, files, isEdited } = evidence;
  const cellId = before.id;
  const { values, warnings } = compareValues(evidence);
  const [was, now] = [before.outputs, outputs].map(errorIn);
  const hasRun = evidence.last !== undefined || before.executionCount !== null || before.outputs.length > 0;
  if (now !== undefined && now !== was && hasRun) warnings.unshift({ kind: 'new-error', cellId, name: now });
  for (const { path, change, losesWork } of files)
    if (losesWork && change !== 'created') warnings.push({ kind: 'file-replaced', cellId, name: path, change });
  const output = outputs.some(isInterruption) ? undefined : compareOutputs(before.outputs, outputs);
  return { cellId, name, warnings, values, files, output, isInherited: !isEdited };
}

/** Of two runs of one cell, as if the second had been the only one. */
export function netOf(first: Evidence, second: Evidence): Evidence {
  return {
    ...second,
    before: first.before,
    last: first.last,
    files: netFiles([...first.files, ...second.files]),
    isEdited: first.isEdited || second.isEdited,
    inherited: [...first.inherited, ...second.inherited],
  };
}

function netFiles(files: readonly FileChange[]): FileChange[] {
  const net = new Map<string, FileChange>();
  for (const file of files) {
    const first = net.get(file.path) ?? file;
    if (first.change === 'created' && file.change === 'deleted') net.delete(file.path);
    else if (first.change === 'created') net.set(file.path, first);
    else net.set(file.path, { ...first, change: file.change === 'deleted' ? 'deleted' : 'changed' });
  }
  return [...net.values()];
}

function errorIn(outputs: readonly Output[]): string | undefined {
  const error = outputs.findLast((output) => output.output_type === 'error');
  return error?.output_type === 'error' && !isInterruption(error) ? error.ename : undefined;
}

function compareValues(evidence: Evidence): { values: ValueChange[]; warnings: Warning[] } {
  const { last, found, made, isEdited } = evidence;
  const [values, warnings]: [ValueChange[], Warning[]] = [[], []];
  // Of a cell that ran elsewhere and is as it was, nothing is known that its values could differ from.
  if (!made || (!last && !isEdited)) return { values, warnings };
  for (const name of new Set([...made.keys(), ...(last?.profiles.keys() ?? [])])) {
    // A value that it used to change, and now only reads, stays as it was found.
    const [before, after] = [last?.profiles.get(name) ?? found.get(name), made.get(name) ?? found.get(name)];
    const findings = before && after ? findingsBetween(before, after) : [];
    if (findings.length > 0) values.push({ name, differences: findings.map(([difference]) => difference) });
    for (const [difference, kind] of findings) {
      const warning = kind && ({ kind, cellId: evidence.before.id, name, difference } as const);
      if (warning && !isInherited(warning, evidence)) warnings.push(warning);
    }
  }
  return { values, warnings };
}

/** An edited cell may have a slip of its own, so there only the very same finding is taken to come from above. */
function isInherited(
  warning: Extract<Warning, { kind: ValueWarningKind }>,
  { inherited, isEdited }: Evidence,
): boolean {
  const figures = ({ difference: { before, after } }: typeof warning) => JSON.stringify([before, after]);
  return inherited.some((above) =>
    isEdited
      ? above.kind === warning.kind && figures(above) === figures(warning)
      : FOLLOWS_FROM[warning.kind].includes(above.kind),
  );
}
