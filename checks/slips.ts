// Plants slips and harmless rewrites in notebooks, one at a time, and judges the report of each run.

import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Command } from 'commander';
import { newCell } from '../src/core/notebook/cell.ts';
import type { Operation } from '../src/core/notebook/operations.ts';
import type { Report } from '../src/core/report/report.ts';
import type { Run } from '../src/core/running/types.ts';
import { openKernels } from '../src/kernels/index.ts';
import { PYTHON } from './python.ts';
import { LiveNotebook } from './reactivity/live-notebook.ts';
import { readNotebooks } from './reactivity/notebooks.ts';
import { type Case, type Draft, draftsAfter, draftsOf, isSlip } from './slips/case.ts';
import { sensors } from './slips/large.ts';
import { clinic } from './slips/pandas.ts';
import { shop } from './slips/polars.ts';
import { publicNotebooks } from './slips/public.ts';
import { truthsOf } from './slips/truth.ts';
import { faultsOf } from './slips/verdict.ts';

/** Makes the notebook into `drafts` as one batch, and runs that. */
function become(notebook: LiveNotebook, drafts: readonly Draft[]): Promise<Run> {
  const sources = new Map(notebook.document.cells.map(({ id, source }) => [id, source]));
  const deletedIds = notebook.ids.filter((cellId) => !drafts.some(({ id }) => id === cellId));
  const operations = drafts.flatMap(({ id, source }, index): Operation | [] => {
    if (!sources.has(id))
      return { kind: 'insert', cell: newCell('code', source, id), after: drafts[index - 1]?.id ?? null };
    return sources.get(id) === source ? [] : { kind: 'update', cellId: id, fields: { source } };
  });
  const cellIds = drafts.filter(({ id, source }) => sources.get(id) !== source).map(({ id }) => id);
  const deletions = deletedIds.map((cellId): Operation => ({ kind: 'delete', cellId }));
  return notebook.run({ cellIds, deletedIds, stopOnError: false }, [...operations, ...deletions]);
}

async function reportsOf(
  sources: readonly string[],
  cases: readonly Case[],
  changed: Draft[][],
  folder: string,
): Promise<Report[]> {
  const kernels = await openKernels({ root: folder, python: PYTHON });
  const notebook = await LiveNotebook.open(await kernels.forNotebook({ directory: folder, metadata: {} }), sources);
  notebook.allowsUnforeseen = true;
  const reports: Report[] = [];
  try {
    await notebook.runAll();
    for (const [index, drafts] of changed.entries()) {
      await become(notebook, draftsOf(sources));
      await notebook.runStale();
      if (cases[index]?.restartsFirst) await notebook.runner.restart();
      reports.push(notebook.runner.reportOn((await become(notebook, drafts)).ran));
    }
    return reports;
  } finally {
    notebook.runner.dispose();
    await kernels.shutdown();
  }
}

/** Prints what is wrong, and gives for each case whether all was right. */
async function judge(name: string, sources: readonly string[], cases: readonly Case[], scratch: string) {
  const newFolder = () => mkdtempSync(join(scratch, 'run-'));
  const changed = cases.map((planted) => draftsAfter(sources, planted));
  const [truths, reports] = await Promise.all([
    truthsOf(draftsOf(sources), changed, newFolder()),
    reportsOf(sources, cases, changed, newFolder()),
  ]);
  console.log(`${name}: ${cases.length} cases`);
  return cases.map((planted, index) => {
    const [drafts, report, truth] = [changed[index], reports[index], truths[index]];
    const faults = drafts && report && truth ? faultsOf(planted, drafts, report, truth) : ['it did not run'];
    for (const fault of faults) console.error(`  ${planted.title}: ${fault}`);
    return { isSlip: isSlip(planted), isRight: faults.length === 0 };
  });
}

const command = new Command('npm run check:slips --')
  .argument('[folder]', 'a folder with the public notebooks that checks/slips/public.ts names')
  .option('--only <pattern>', 'take only the cases whose notebook or title matches')
  .parse();
const only = new RegExp(command.opts<{ only?: string }>().only ?? '');
const [folder] = command.args;
const found = folder ? readNotebooks(folder) : [];
if (!folder) console.log('Not run: the cases in public notebooks, because no folder was named.');

const analyses = [clinic, shop, sensors, ...(folder ? publicNotebooks : [])].flatMap(({ name, ...analysis }) => {
  const cases = analysis.cases.filter(({ title }) => only.test(`${name}: ${title}`));
  const sources = analysis.sources ?? found.find((notebook) => notebook.name === name)?.sources;
  if (cases.length === 0) return [];
  return sources ? { name, sources, cases } : command.error(`There is no ${name} in ${folder}.`);
});

const scratch = mkdtempSync(join(tmpdir(), 'sayso-check-'));
const judged = Promise.all(analyses.map(({ name, sources, cases }) => judge(name, sources, cases, scratch)));
const results = (await judged.finally(() => rmSync(scratch, { recursive: true, force: true }))).flat();

const score = (ofSlips: boolean) => {
  const some = results.filter((result) => result.isSlip === ofSlips);
  return `${some.filter(({ isRight }) => isRight).length} of ${some.length}`;
};
console.log(`${score(true)} slips were reported where they began. ${score(false)} harmless rewrites had no warning.`);
process.exitCode = results.length > 0 && results.every(({ isRight }) => isRight) ? 0 : 1;
