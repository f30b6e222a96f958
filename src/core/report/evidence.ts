// From what is known of a cell's run to its report.

import type { Cell } from '../notebook/cell.ts';
import { isInterruption, type Output } from '../notebook/output.ts';
import { findingsBetween, isParsed } from './differences.ts';
import { findingsOfJoin } from './joins.ts';
import { compareOutputs } from './outputs.ts';
import type { Profile, Profiles } from './profile.ts';
import type { CellReport, Difference, FileChange, ValueChange, ValueWarningKind, Warning } from './report.ts';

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
  readonly moreFiles?: number;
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

type ValueWarning = Extract<Warning, { kind: ValueWarningKind }>;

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
  const { before, outputs, files, moreFiles, isEdited } = evidence;
  const cellId = before.id;
  const { values, warnings } = compareValues(evidence);
  const [was, now] = [before.outputs, outputs].map(errorIn);
  const hasRun = evidence.last !== undefined || before.executionCount !== null || before.outputs.length > 0;
  if (now !== undefined && now !== was && hasRun) warnings.unshift({ kind: 'new-error', cellId, name: now });
  for (const { path, change, losesWork } of files)
    if (losesWork && change !== 'created') warnings.push({ kind: 'file-replaced', cellId, name: path, change });
  const output = outputs.some(isInterruption) ? undefined : compareOutputs(before.outputs, outputs);
  return { cellId, name, warnings, values, files, moreFiles, output, isInherited: !isEdited };
}

/** Of two runs of one cell, as if the second had been the only one. */
export function netOf(first: Evidence, second: Evidence): Evidence {
  return {
    ...second,
    before: first.before,
    last: first.last,
    files: netFiles([...first.files, ...second.files]),
    moreFiles: second.moreFiles ?? first.moreFiles,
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
  const { before: cell, last, found, made, isEdited } = evidence;
  const [values, warnings]: [ValueChange[], Warning[]] = [[], []];
  // Of a cell that ran elsewhere and is as it was, nothing is known that its values could differ from.
  if (!made || (!last && !isEdited)) return { values, warnings };
  // Once edited it is compared with what it read, but it may have dropped those rows all along.
  const ranElsewhere =
    !last && cell.executionCount !== null && !cell.outputs.some(({ output_type }) => output_type === 'error');
  for (const name of new Set([...made.keys(), ...(last?.profiles.keys() ?? [])])) {
    const earlier = last?.profiles.get(name);
    // A value that it used to change, and now only reads, stays as it was found.
    const [before, after] = [earlier ?? found.get(name), made.get(name) ?? found.get(name)];
    if (!after) continue;
    const findings = before ? findingsBetween(before, after) : findingsOfJoin(after, found);
    if (findings.length > 0) values.push({ name, differences: findings.map(([difference]) => difference) });
    for (const [difference, kind] of findings) {
      // To parse the text that it read is what such a cell is for.
      if (kind === 'type-changed' && before && !earlier && isParsed(difference.column, before, after)) continue;
      const more = { ...(ranElsewhere && { mayBeOld: true }), ...(kind === 'rows-lost' && idsOf(before, after)) };
      const warning = kind && ({ kind, cellId: cell.id, name, difference, ...more } as const);
      // A difference from what it read is its own doing.
      if (warning && !(earlier && isInherited(warning, evidence))) warnings.push(warning);
    }
  }
  return { values, warnings };
}

function idsOf(...profiles: (Profile | undefined)[]): Pick<ValueWarning, 'between'> {
  const [before, after] = profiles.map((profile) => profile?.kind === 'table' && profile.id);
  return before && after ? { between: { before, after } } : {};
}

/** An edited cell may have a slip of its own, so there a finding comes from above only if one there can account for it. */
function isInherited(warning: ValueWarning, { inherited, isEdited }: Evidence): boolean {
  return inherited.some((above) =>
    isEdited
      ? above.kind === warning.kind && 'difference' in above && accountsFor(above.difference, warning.difference)
      : FOLLOWS_FROM[warning.kind].includes(above.kind),
  );
}

function accountsFor(above: Difference, own: Difference): boolean {
  if (above.kind === 'rows' && own.kind === 'rows') {
    const [moved, moves] = [Math.abs(above.after - above.before), Math.abs(own.after - own.before)];
    return moves <= moved || moves * above.before <= moved * own.before;
  }
  if ('went' in above && 'went' in own) return own.went.every((each) => above.went.includes(each));
  if (JSON.stringify([above.before, above.after]) === JSON.stringify([own.before, own.after])) return true;
  if (own.kind !== 'missing' && own.kind !== 'infinite') return false;
  return above.kind === own.kind && above.column === own.column && own.after - own.before <= above.after - above.before;
}

/**
 * For each of these runs, the values that differ only on the way: edited cells hand them on until they are as they
 * were before, as where a cell is split or a step moves down.
 */
export function passingIn(runs: Iterable<Evidence>): Map<Evidence, string[]> {
  const passing = new Map<Evidence, string[]>();
  const chains = new Map<string, { runs: Evidence[]; before?: Profile }>();
  for (const run of runs) {
    const { last, found, made, isEdited } = run;
    for (const name of new Set([...found.keys(), ...(made?.keys() ?? [])])) {
      const chain = (found.has(name) && chains.get(name)) || { runs: [] };
      chain.runs.push(run);
      if (last) chain.before = last.profiles.get(name);
      const now = isEdited && chain.runs.length > 1 ? made?.get(name) : undefined;
      const isAsBefore = now && chain.before && findingsBetween(chain.before, now).length === 0;
      for (const each of isAsBefore ? chain.runs : []) passing.set(each, [...(passing.get(each) ?? []), name]);
      if (isAsBefore || !isEdited) chains.delete(name);
      else chains.set(name, chain);
    }
  }
  return passing;
}

export function withoutWarningsOf(names: readonly string[], report: CellReport): CellReport {
  const warnings = report.warnings.filter((warning) => !('difference' in warning && names.includes(warning.name)));
  return warnings.length === report.warnings.length ? report : { ...report, warnings };
}
