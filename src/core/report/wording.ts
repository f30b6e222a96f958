// A report's findings in words. Each is worded as a fact.

import { groupBy } from '../lists.ts';
import { counted, inDigits } from '../text.ts';
import type { Difference, ValueChange, Warning } from './report.ts';

/** Text, with the names in it set apart. */
export type Phrase = readonly (string | { readonly code: string })[];

const MOST_LISTED = 3;
const MOST_CLAUSES = 4;

/** Whether texts from the data may be quoted. An agent is told only how many. */
type Quoting = 'quote' | 'count';

/** A line for each value, error or file, such as "`df` 16,000 → 13,714 rows; `site` no longer has Georgetown". */
export function wordWarnings(
  warnings: readonly Warning[],
  quoting: Quoting = 'quote',
  nameOf?: (cellId: string) => string | undefined,
): { cellId: string; name: string; phrase: Phrase }[] {
  const lines = groupBy(warnings, (each) => JSON.stringify([each.cellId, 'difference' in each, each.name]));
  return [...lines.values()].flatMap((line) => {
    const [first] = line;
    const differences = line.flatMap((warning) => ('difference' in warning ? warning.difference : []));
    if (!first) return [];
    const { cellId, name } = first;
    if (first.kind === 'new-error') {
      const cell = nameOf?.(cellId);
      return { cellId, name, phrase: [...(cell ? [{ code: cell }, ' now'] : ['Now']), ' fails with ', { code: name }] };
    }
    if (first.kind === 'file-replaced')
      return { cellId, name, phrase: [first.change === 'deleted' ? 'Deleted ' : 'Replaced ', { code: name }] };
    const doubt = first.mayBeOld ? [' (it may have done so before the edit)'] : [];
    return { cellId, name, phrase: [...wordValue({ name, differences }, quoting), ...doubt] };
  });
}

/** With `most`, the rest of the clauses are counted. */
export function wordValue({ name, differences }: ValueChange, quoting: Quoting = 'quote', most = MOST_CLAUSES): Phrase {
  const plain = differences.filter(
    (each) => each.kind === 'values' && each.column !== undefined && each.before === undefined,
  );
  const clauses = differences.filter((each) => !plain.includes(each)).map((each) => wordDifference(each, quoting));
  if (plain.length > 0)
    clauses.push(['other values or order in ', ...listOf(plain.map(({ column = '' }) => ({ code: column })))]);
  const shown = clauses.length > most + 1 ? [...clauses.slice(0, most), [`${clauses.length - most} more`]] : clauses;
  const sampled = differences.some(({ isSampled }) => isSampled) ? [' (columns from a sample)'] : [];
  const isOfColumn = differences[0]?.column !== undefined;
  return [
    { code: name },
    isOfColumn ? ': ' : ' ',
    ...shown.flatMap((clause, index) => (index > 0 ? ['; ', ...clause] : clause)),
    ...sampled,
  ];
}

export function plainText(phrase: Phrase): string {
  return phrase.map((part) => (typeof part === 'string' ? part : `\`${part.code}\``)).join('');
}

function wordDifference(difference: Difference, quoting: Quoting): Phrase {
  const column = difference.column === undefined ? [] : [{ code: difference.column }, ' '];
  return [...column, ...wordChange(difference, quoting)];
}

function wordChange(difference: Difference, quoting: Quoting): Phrase {
  const counts = (before: number, after: number) => `${inDigits(before)} → ${inDigits(after)}`;
  switch (difference.kind) {
    case 'rows':
      return [`${counts(difference.before, difference.after)} ${difference.after === 1 ? 'row' : 'rows'}`];
    case 'joined':
      return [
        `has ${inDigits(difference.after)} ${difference.after === 1 ? 'row' : 'rows'}, and `,
        { code: difference.from },
        ` ${inDigits(difference.before)}`,
      ];
    case 'length':
      return [`length ${counts(difference.before, difference.after)}`];
    case 'missing':
    case 'infinite':
      return [
        `${counts(difference.before, difference.after)} ${difference.kind === 'missing' ? 'missing' : 'not finite'}`,
      ];
    case 'shape':
      return [`shape (${difference.before.join(', ')}) → (${difference.after.join(', ')})`];
    case 'type':
      return [`${difference.before} → ${difference.after}`];
    case 'number':
      return [apart(difference.before, difference.after)];
    case 'text':
      return [quoting === 'quote' ? `“${difference.before}” → “${difference.after}”` : 'has another text'];
    case 'values':
      if (difference.before === undefined || difference.after === undefined) return ['has other values or order'];
      return [`mean ${apart(difference.before, difference.after)}`];
    case 'columns':
      return wordCameAndWent(difference, (names) => [
        names.length > 1 ? 'columns ' : 'column ',
        ...listOf(names.map((code) => ({ code }))),
      ]);
    case 'categories':
      if (quoting === 'count')
        return wordCameAndWent(difference, ({ length }, areNew) => [
          areNew ? counted(length, 'new value') : `${length} of its values`,
        ]);
      return wordCameAndWent(difference, (labels) =>
        listOf(labels.map((label) => (label.trim() === label && label) || `“${label}”`)),
      );
  }
}

function wordCameAndWent(
  { went, came }: Extract<Difference, { went: unknown }>,
  list: (names: readonly string[], areNew: boolean) => Phrase,
): Phrase {
  const lost = went.length > 0 ? ['no longer has ', ...list(went, false)] : [];
  return came.length > 0 ? [...lost, lost.length > 0 ? ', and now has ' : 'now has ', ...list(came, true)] : lost;
}

function listOf(items: Phrase): Phrase {
  const shown =
    items.length > MOST_LISTED + 1 ? [...items.slice(0, MOST_LISTED), `${items.length - MOST_LISTED} more`] : items;
  return shown.flatMap((item, index) => (index === 0 ? [item] : [index === shown.length - 1 ? ' and ' : ', ', item]));
}

/** Two numbers, with as few digits as tell them apart. */
function apart(before: string | number, after: string | number): string {
  const round = (value: string | number, digits: number): string => {
    const number = Number(value);
    if (!Number.isFinite(number) || Math.abs(number) > Number.MAX_SAFE_INTEGER) return String(value);
    return Number.isInteger(number) || Math.abs(number) >= 10 ** digits
      ? inDigits(Math.round(number))
      : number.toLocaleString('en', { maximumSignificantDigits: digits });
  };
  const digits = [4, 6, 9, 12].find((each) => round(before, each) !== round(after, each)) ?? 17;
  return `${round(before, digits)} → ${round(after, digits)}`;
}
