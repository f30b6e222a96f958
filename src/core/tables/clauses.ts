// From filters as they were typed to the few plain tests that a kernel, a file's reader and written code all apply.

import { SaysoError } from '../errors.ts';
import { nanosecondsOf } from './duration.ts';
import { type ColumnHead, type ColumnKind, type Filter, isNumeric, isTemporal, type View } from './table.ts';
import { spanOf } from './time-span.ts';

export type Comparison = '==' | '<' | '<=' | '>' | '>=';

/** A missing value passes only `missing`. A time is compared as its own zone's clock shows it. */
export interface Check {
  readonly op: Comparison | 'missing' | 'matches';
  /** For `matches` a pattern, in any case of letters, that every engine reads alike. A duration is in microseconds. */
  readonly value: string;
}

/** It holds where all of its checks do. */
export interface Condition {
  readonly column: string;
  readonly checks: readonly Check[];
}

/** A row is shown if each clause holds, and a clause holds if any of its conditions does, or with `not` if none does. */
export interface Clause {
  readonly any: readonly Condition[];
  readonly not: boolean;
}

const NUMBER = /^[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d{1,3})?$/i;

export function testsFor(kind: ColumnKind): Filter['test'][] {
  if (kind === 'text') return ['is', 'is-not', 'contains', 'lacks', 'starts', 'ends', 'missing', 'present'];
  if (kind === 'truth') return ['is', 'is-not', 'missing', 'present'];
  if (kind === 'other') return ['missing', 'present'];
  return ['between', 'is', 'is-not', '<', '<=', '>', '>=', 'missing', 'present'];
}

/** `columns` has those that the filters name, and with a search all of them. */
export function clausesOf(view: Pick<View, 'filters' | 'search' | 'hidden'>, columns: readonly ColumnHead[]): Clause[] {
  const clauses = view.filters.map((filter) => {
    const column = columns.find(({ key }) => key === filter.column);
    if (!column) throw refusal(`There is no column “${filter.column}” to filter by.`);
    return clauseOf(filter, column);
  });
  const text = view.search.trim();
  if (!text) return clauses;
  const shown = columns.filter(({ key }) => !view.hidden.includes(key));
  return [...clauses, { any: shown.flatMap((column) => searchIn(column, text)), not: false }];
}

/** Throws where the filter doesn't fit the column. */
export function clauseOf({ test, values }: Filter, { key, kind }: ColumnHead): Clause {
  if (!testsFor(kind).includes(test)) throw refusal(`The filter on “${key}” doesn’t fit the type that it has now.`);
  const [first = '', second = ''] = values;
  const compare = (op: Comparison, text: string): Check[] => {
    const checks = comparing(kind, op, text);
    if (checks) return checks;
    throw refusal(`“${text}” is not ${EXAMPLES[kind]}, which is what “${key}” holds.`);
  };
  const alternatives = (): Check[][] => {
    if (test === 'missing' || test === 'present') return [[{ op: 'missing', value: '' }]];
    if (test === 'is' || test === 'is-not') return values.map((text) => compare('==', text));
    if (test === 'between') return [[...compare('>=', first), ...compare('<=', second)]];
    if (test === 'contains' || test === 'lacks') return [[matching(first)]];
    if (test === 'starts' || test === 'ends')
      return [[test === 'starts' ? matching(first, '^') : matching(first, '', '$')]];
    return [compare(test, first)];
  };
  const not = test === 'is-not' || test === 'lacks' || test === 'present';
  return { any: alternatives().map((checks) => ({ column: key, checks })), not };
}

const A_NUMBER = 'a number such as -1234.5';
const EXAMPLES: Partial<Record<ColumnKind, string>> = {
  whole: A_NUMBER,
  real: A_NUMBER,
  decimal: A_NUMBER,
  date: 'a date such as 2024-05-31',
  time: 'a time such as 2024-05-31 or 2024-05-31 14:30',
  duration: 'a duration such as 90 min or 2 days 01:30:00',
  truth: 'true or false',
};

/** A text that has it, or a number or a date that is it. */
function searchIn({ key, kind }: ColumnHead, text: string): Condition[] {
  const checks = kind === 'text' ? [matching(text)] : comparing(kind, '==', text);
  return checks ? [{ column: key, checks }] : [];
}

function matching(text: string, before = '', after = ''): Check {
  return { op: 'matches', value: before + text.replace(/[\\^$.|?*+()[\]{}]/g, '\\$&') + after };
}

function comparing(kind: ColumnKind, op: Comparison, typed: string): Check[] | undefined {
  if (kind === 'text') return [{ op, value: typed }];
  const text = typed.trim().toLowerCase();
  if (kind === 'truth') return text === 'true' || text === 'false' ? [{ op, value: text }] : undefined;
  if (isTemporal(kind)) return withinSpan(op, spanOf(text, kind === 'time'));
  if (kind === 'duration') return lasting(op, nanosecondsOf(text));
  if (kind === 'real' && /^-?inf$/.test(text)) return [{ op, value: text }];
  if (!isNumeric(kind) || !NUMBER.test(text) || !Number.isFinite(Number(text))) return undefined;
  if (kind === 'real') return [{ op, value: Number(text).toString() }];
  return exactly(op, text, kind === 'whole');
}

/** With no exponent, which a library would take for a float. Among whole numbers, `< 2.5` is `<= 2`. */
function exactly(op: Comparison, text: string, isWhole: boolean): Check[] | undefined {
  const [, sign, whole = '', fraction = '', exponent = '0'] = /^([-+]?)(\d*)\.?(\d*)(?:e(.+))?$/.exec(text) ?? [];
  const places = fraction.length - Number(exponent);
  const digits = (whole + fraction + '0'.repeat(Math.max(0, -places))).padStart(places + 1, '0');
  const point = digits.length - Math.max(0, places);
  const [units, rest] = [BigInt(digits.slice(0, point)), digits.slice(point).replace(/0+$/, '')];
  const minus = sign === '-' ? '-' : '';
  // No engine has a type for more.
  if (`${units}${rest}`.length > 38) return undefined;
  if (!rest) return [{ op, value: String(minus ? -units : units) }];
  if (!isWhole) return [{ op, value: `${minus}${units}.${rest}` }];
  const value = String(minus ? -units - 1n : units);
  const [below, above] = [{ op: '<=', value } as const, { op: '>', value } as const];
  return op === '==' ? [below, above] : [op.startsWith('<') ? below : above];
}

/** One that is finer stands for all of its microsecond. */
function lasting(op: Comparison, nanoseconds: bigint | undefined): Check[] | undefined {
  if (nanoseconds === undefined) return undefined;
  const rest = ((nanoseconds % 1000n) + 1000n) % 1000n;
  const start = (nanoseconds - rest) / 1000n;
  return rest === 0n ? [{ op, value: `${start}` }] : withinSpan(op, [`${start}`, `${start + 1n}`]);
}

/** "Up to 31 May" takes in all of that day. */
function withinSpan(op: Comparison, span: readonly [string, string] | undefined): Check[] | undefined {
  if (!span) return undefined;
  const [start, end] = span;
  if (op === '==')
    return [
      { op: '>=', value: start },
      { op: '<', value: end },
    ];
  return [{ op: op.startsWith('<') ? '<' : '>=', value: op === '<' || op === '>=' ? start : end }];
}

function refusal(why: string): SaysoError {
  return new SaysoError('INVALID_ARGUMENT', why);
}
