// A report in a line.

import { groupBy } from '../../core/lists.ts';
import type { CellReport, FileChange, OutputChange, ValueChange } from '../../core/report/report.ts';
import { countFiles, type FileCounts, type ReportSummary, type SummaryRow } from '../../core/report/summary.ts';
import { type Phrase, wordValue } from '../../core/report/wording.ts';
import type { ChangedCell } from '../../core/session/entries.ts';
import { counted, listOf } from '../../core/text.ts';

/** With more changed outputs or files than this, they are no longer the exception. */
const FEW = 3;

/** A cell that adds a column does what it says, and nothing that was there has changed. */
export function isOnlyAdded({ differences }: ValueChange): boolean {
  return differences.every((each) => each.kind === 'columns' && each.went.length === 0);
}

/** Whether anything differs from before. New outputs don't count, and nor does a failure that has been told. */
export function hasNews(summary: ReportSummary, failedCellId?: string): boolean {
  return summary.rows.some(({ cellId, values, files, warnings, output }) => {
    const differs = warnings.length > 0 || output?.change === 'changed' || output?.change === 'gone';
    return !values.every(isOnlyAdded) || files.length > 0 || (differs && cellId !== failedCellId);
  });
}

/** Such as "3 outputs changed, 11 the same". */
export function headlineOfStep(summary: ReportSummary): string {
  // On its own, that outputs are the same would pass for an all-clear.
  const pending = summary.outputs.same && !summary.outputs.changed ? wordOutdated(summary) : '';
  return capitalised([wordOutputs(summary), ...wordTheRest(summary), pending].filter(Boolean).join('; '));
}

/** Such as "11 cells edited. Every output is the same but 1 figure." */
export function headlineOfTurn(summary: ReportSummary, cells: readonly ChangedCell[]): string {
  const { changed, outputs, outdated } = summary;
  const { changed: count = 0, same = 0, new: fresh, gone } = outputs;
  const kinds = Object.entries(changed).map(([of, each]) => counted(each, of === 'text' ? 'printed text' : of));
  const areExceptions = count > 0 && count <= FEW && same > 2 * count && !fresh && !gone && !outdated;
  const changes = [...groupBy(cells, ({ change }) => change)];
  return [
    changes
      .map(([change, { length }], index) => `${index === 0 ? counted(length, 'cell') : length} ${change}`)
      .join(', '),
    [areExceptions ? `every output is the same but ${listOf(kinds)}` : wordOutputs(summary), ...wordTheRest(summary)]
      .filter(Boolean)
      .join('; '),
    wordOutdated(summary),
  ]
    .flatMap((sentence) => (sentence ? `${capitalised(sentence)}.` : []))
    .join(' ');
}

function wordOutdated({ outdated }: ReportSummary): string {
  return outdated ? `${counted(outdated, 'cell')} ${outdated === 1 ? 'has' : 'have'} yet to run` : '';
}

function wordOutputs(summary: ReportSummary): string {
  const { changed = 0, same = 0, gone = 0, new: fresh = 0 } = summary.outputs;
  const counts = { changed, new: fresh, gone, 'the same': same };
  const parts = Object.entries(counts).filter(([, count]) => count > 0);
  if (parts.length === 1 && same > 0) {
    if (summary.outdated) return `${counted(same, 'output')} ${same === 1 ? 'is' : 'are'} the same`;
    return same === 1 ? 'the output is the same' : 'every output is the same';
  }
  return parts
    .map(([word, count], index) => {
      if (index > 0) return `${count} ${word}`;
      return word === 'new' ? counted(count, 'new output') : `${counted(count, 'output')} ${word}`;
    })
    .join(', ');
}

/** Values go without saying where outputs have changed. */
function wordTheRest(summary: ReportSummary): string[] {
  const names = new Set(
    summary.rows.flatMap(({ values }) => values.filter((value) => !isOnlyAdded(value)).map(({ name }) => name)),
  );
  return [
    ...(names.size > 0 && !summary.outputs.changed ? [`${counted(names.size, 'value')} changed`] : []),
    ...wordFileCounts(summary),
  ];
}

/** What became of the files that are not listed is not known. */
function wordFileCounts({ files, moreFiles }: FileCounts): string[] {
  if (!moreFiles) return Object.entries(files).map(([change, count]) => `${counted(count, 'file')} ${change}`);
  const all = Object.values(files).reduce((sum, count) => sum + count, moreFiles);
  return [`${counted(all, 'file')} written or deleted`];
}

/** Such as "figure changed". */
export function wordOutput({ change, of }: OutputChange): string {
  if (of === 'error' && change !== 'gone') return 'failed';
  const noun = of === 'text' || of === 'error' ? 'output' : of;
  if (change === 'same') return `same ${noun}`;
  return change === 'new' ? `new ${noun}` : `${noun} ${change}`;
}

function wordFile({ change, path }: FileChange): Phrase {
  return [`${capitalised(change)} `, { code: path }];
}

export function wordFacts({ values, files, unlisted }: CellReport & Pick<SummaryRow, 'unlisted'>): Phrase[] {
  const rest = unlisted ? [[`And ${unlisted} more`]] : [];
  return [...values.map((value) => wordValue(value)), ...files.map(wordFile), ...rest];
}

/** For the one line that a cell has, where more than a few files are only counted. */
export function wordInBrief(report: CellReport): Phrase[] {
  if (report.files.length <= FEW) return wordFacts(report);
  return [...wordFacts({ ...report, files: [] }), ...wordFileCounts(countFiles([report])).map((words) => [words])];
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
