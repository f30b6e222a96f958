import { messageOf } from '../core/errors.ts';
import type { NotebookDocument } from '../core/notebook/document.ts';
import { compareOutputs } from '../core/report/outputs.ts';
import type { FileChange, OutputChange } from '../core/report/report.ts';
import type { RanCell } from '../core/running/types.ts';
import { counted, listOf } from '../core/text.ts';
import { clockPatterns } from './headless/clock.ts';
import { FromTheTop, type Halt, type Outcome } from './headless/from-the-top.ts';
import { openNotebook } from './headless/notebook.ts';
import { catchSignals } from './headless/signals.ts';
import { coloured, harmless, harmlessJson, note, print } from './headless/terminal.ts';
import { loadViews } from './headless/views.ts';
import { type CellLabel, mention, wordSkipped } from './headless/wording.ts';
import type { Options } from './options.ts';

const EXIT_CODES = { same: 0, different: 1, stopped: 1, 'not-started': 2 };

const MOST_FILES_NAMED = 5;

interface Difference extends CellLabel, OutputChange {
  /** Such as "table changed". */
  readonly summary: string;
  /** Each line starts with `-` for the saved output, `+` for the new one, or a space. */
  readonly diff: readonly string[];
}

/** What `--json` prints for a notebook. */
interface Checked {
  readonly path: string;
  readonly status: keyof typeof EXIT_CODES;
  /** Counts the outputs that are the same. */
  readonly same: number;
  readonly differences: readonly Difference[];
  readonly skipped: readonly CellLabel[];
  readonly unreached: readonly CellLabel[];
  /** Those that the cells left with other bytes. */
  readonly files: readonly FileChange[];
  /** Why it did not start, or did not get to its end. */
  readonly problem?: Partial<Pick<Halt, 'kind' | 'cell'>> & { readonly message: string };
}

/** `sayso check`. Gives the exit code, which is that of the worst. */
export async function checkNotebooks(names: readonly string[], options: Options): Promise<number> {
  const stopping = catchSignals();
  const notebooks: Checked[] = [];
  for (const path of names) {
    if (stopping.aborted) break;
    const checked = await check(path, options, stopping).catch((error): Checked => {
      note(messageOf(error));
      const problem = { message: messageOf(error) };
      return { path, status: 'not-started', same: 0, differences: [], skipped: [], unreached: [], files: [], problem };
    });
    notebooks.push(checked);
    if (!options.json && checked.status !== 'not-started') await print(describe(checked));
  }
  if (options.json) await print(`${harmlessJson({ notebooks })}\n`);
  return stopping.aborted ? stopping.reason : Math.max(...notebooks.map(({ status }) => EXIT_CODES[status]));
}

async function check(path: string, options: Options, stopping: AbortSignal): Promise<Checked> {
  const began = Date.now();
  const notebook = await openNotebook(path, options);
  const run = new FromTheTop(notebook, { stopping, forgives: failedSoBefore });
  const { ran, skipped, halt, unreached } = await run.run().finally(() => run.end());
  // A cell that was cut short has no result to compare.
  const whole = halt && halt.kind !== 'error' ? ran.filter(({ cellId }) => cellId !== halt.cell.cellId) : ran;
  const { same, differences } = await compare(whole, notebook.document, began);
  const problem = halt && { kind: halt.kind, cell: halt.cell, message: halt.message };
  const status = halt ? 'stopped' : differences.length > 0 ? 'different' : 'same';
  const files = ran.flatMap((cell) => cell.files.map(({ path, change }) => ({ path, change })));
  return { path, status, same, differences, skipped, unreached, files, problem };
}

/** An error that the file has too is one of its outputs. Any other may be there to stop the cells below. */
function failedSoBefore({ before, outputs }: RanCell): boolean {
  const [was, now] = [before.outputs, outputs].map((each) => each.findLast((output) => output.output_type === 'error'));
  return was !== undefined && was.ename === now?.ename;
}

async function compare(
  ran: Outcome['ran'],
  document: NotebookDocument,
  began: number,
): Promise<Pick<Checked, 'same' | 'differences'>> {
  const clockIn = clockPatterns(began, Date.now());
  const differences: Difference[] = [];
  let same = 0;
  for (const { label, before } of ran) {
    // A later cell or a thread may have changed what it showed at first.
    const { outputs } = document.get(before.id);
    const change = compareOutputs(before.outputs, outputs, clockIn(outputs));
    if (change?.change === 'same') same++;
    if (!change || change.change === 'same') continue;
    const { wordOutput, diffOutputs } = await loadViews();
    differences.push({ ...label, ...change, summary: wordOutput(change), diff: diffOutputs(before.outputs, outputs) });
  }
  return { same, differences };
}

function describe({ path, status, same, differences, skipped, unreached, files, problem }: Checked): string {
  const differing = `${counted(differences.length, 'output')} ${differences.length === 1 ? 'differs' : 'differ'}`;
  const rest = unreached.length > 0 ? `; ${counted(unreached.length, 'cell')} did not run` : '';
  const headline = status === 'same' ? 'every output is the same' : `${differing}, ${same} the same${rest}`;
  const colourOf = (line: string) => (line.startsWith('-') ? 'red' : line.startsWith('+') ? 'green' : 'dim');
  const lines = [
    coloured('bold', harmless(`${path}: ${headline}`)),
    ...differences.flatMap((difference) => [
      harmless(`  ${mention(difference)}: ${difference.summary}`),
      ...difference.diff.map((line) => `    ${coloured(colourOf(line), harmless(line))}`),
    ]),
    ...(files.length > 0 ? [harmless(`  ${describeFiles(files)}`)] : []),
    ...(skipped.length > 0 ? [harmless(`  ${wordSkipped(skipped)}`)] : []),
    ...(problem ? [harmless(problem.message).replace(/^/gm, '  ')] : []),
  ];
  return `${lines.join('\n')}\n`;
}

function describeFiles(files: readonly FileChange[]): string {
  const all = [...new Set(files.map(({ change, path }) => `${change} ${path}`))];
  const more = all.length > MOST_FILES_NAMED ? ['wrote or deleted others'] : [];
  return `Its cells ${listOf([...all.slice(0, MOST_FILES_NAMED), ...more])}.`;
}
