import { PYTHON } from '../../checks/python.ts';
import { markdownTable } from '../harness/markdown.ts';
import { versionsIn } from '../harness/processes.ts';
import { describeRow, type Results } from '../harness/results.ts';
import type { Suite } from '../harness/suite.ts';
import type { Benchmark } from './benchmark.ts';
import { command, idle } from './command.ts';
import { reading, watching } from './disk.ts';
import { exporting } from './exports.ts';
import { saving } from './files.ts';
import { folder } from './folder.ts';
import { diff, history, restore, waiting } from './gate.ts';
import { kernels } from './kernels.ts';
import { page } from './page.ts';
import { planner, planning, values } from './reactivity.ts';
import { reports } from './reports.ts';
import { frames, tableFiles } from './tables.ts';
import { tools } from './tools.ts';
import { tries } from './tries.ts';
import { undo } from './undo.ts';

/** Sayso alone, feature by feature. */
const BENCHMARKS: readonly Benchmark[] = [
  ...[page, saving, folder, frames, tableFiles, exporting],
  ...[diff, restore, undo, waiting, history, tools],
  ...[planning, planner, values, reports, tries, reading, watching, kernels, command, idle],
];

export const wide: Suite = {
  rounds: 1,
  page: 'reference/timings.md',
  trials: BENCHMARKS.flatMap(({ trials }) => trials),
  prepare: () => versionsIn(PYTHON, 'ipykernel'),
  table: (results) => BENCHMARKS.flatMap((benchmark) => tableOf(benchmark, results) ?? []).join('\n\n'),
};

function tableOf({ title, trials }: Benchmark, results: Results): string | undefined {
  const headings = new Map(trials.map(({ subject, heading }) => [subject, heading]));
  const rows = [...new Set(trials.map(({ name }) => name))].flatMap((name) => {
    const outcomes = [...headings.keys()].map((subject) => results[name]?.[subject]);
    const labels = new Set(outcomes.flatMap((outcome) => Object.keys(outcome?.figures ?? {})));
    return [...labels].map((label) => [label, ...outcomes.map((outcome) => describeRow(outcome, label))]);
  });
  return rows.length > 0 ? markdownTable([title, ...headings.values()], rows) : undefined;
}
