import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { counted } from '../../src/core/text.ts';
import type { Figure } from './stage.ts';
import { describeFigure, median } from './statistics.ts';

const VERSION = 1;

/** What came of all rounds of one trial, for one subject. */
export interface Outcome {
  readonly figures: Readonly<Record<string, Figure>>;
  readonly rounds: number;
  /** One for each round that failed. `capMs` is set where a wait ran into it. */
  readonly failures: readonly { readonly message: string; readonly capMs?: number }[];
  /** The hardware, and the versions of what was measured. */
  readonly setting: readonly string[];
  readonly date: string;
}

/** By the name of a trial, and then of a subject. */
export type Results = Record<string, Record<string, Outcome>>;

export function readResults(file: string): Results {
  if (!existsSync(file)) return {};
  const { version, results } = JSON.parse(readFileSync(file, 'utf8'));
  if (version !== VERSION) throw new Error(`${file} has format ${version}, and this benchmark reads ${VERSION}.`);
  return results;
}

export function writeResults(file: string, results: Results): void {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, `${JSON.stringify({ version: VERSION, results }, null, 1)}\n`);
}

export function withRound(earlier: Outcome | undefined, round: Outcome): Outcome {
  if (!earlier) return round;
  const figures = { ...earlier.figures };
  for (const [row, { unit, samples }] of Object.entries(round.figures)) {
    figures[row] = { unit, samples: [...(figures[row]?.samples ?? []), ...samples] };
  }
  const failures = [...earlier.failures, ...round.failures];
  return { ...round, figures, failures, rounds: earlier.rounds + round.rounds };
}

/** NaN where it was not measured. */
export function medianOf(outcome: Outcome | undefined, row: string): number {
  return median(outcome?.figures[row]?.samples ?? []);
}

/** One cell of a table. */
export function describeRow(outcome: Outcome | undefined, row: string): string {
  const figure = outcome?.figures[row];
  if (figure) return describeFigure(figure);
  const failure = outcome?.failures.at(-1);
  if (!failure) return '';
  return failure.capMs ? `did not finish in ${failure.capMs / 1000} s` : 'failed';
}

/** What stands under a table: where it was measured, and the trials that failed or had fewer rounds. */
export function describeRuns(results: Results): string {
  const runs = Object.entries(results).flatMap(([trial, subjects]) =>
    Object.entries(subjects).map(([subject, outcome]) => ({ trial, subject, ...outcome })),
  );
  const distinct = (values: readonly string[]) => [...new Set(values)].join(', ');
  const dates = distinct(runs.map(({ date }) => date.slice(0, 10)));
  const mostRounds = Math.max(...runs.map(({ rounds }) => rounds));
  const remarks = runs.flatMap(({ trial, subject, failures, rounds }) => {
    const how = distinct(failures.map(({ message }) => message));
    if (!how && rounds === mostRounds) return [];
    return `- \`${trial}\`, ${subject}: ${counted(rounds, 'round')}${how && `, ${failures.length} failed. ${how}`}`;
  });
  const setting = distinct(runs.flatMap(({ setting }) => setting));
  return `Measured on ${dates}, in ${counted(mostRounds, 'round')}: ${setting}.\n\n${remarks.join('\n')}`.trim();
}
