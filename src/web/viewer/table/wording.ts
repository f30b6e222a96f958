import { type Filter, isNumeric, type TableColumn } from '../../../core/tables/table.ts';

export const TEST_NAMES: Readonly<Record<Filter['test'], string>> = {
  is: 'is',
  'is-not': 'is not',
  '<': '<',
  '<=': '≤',
  '>': '>',
  '>=': '≥',
  between: 'is between',
  contains: 'contains',
  lacks: 'doesn’t contain',
  starts: 'starts with',
  ends: 'ends with',
  missing: 'is missing',
  present: 'is not missing',
};

export function wordFilter({ column, test, values }: Filter): string {
  if (test === 'between' && values[0] === values[1]) return `${column} is ${values[0]}`;
  const listed = values.map((value) => value || '“”').join(test === 'between' ? ' and ' : ' or ');
  return `${column} ${TEST_NAMES[test]} ${listed}`.trim();
}

const DECIMALS = /^-?\d+\.(\d+)$/;
const MIDNIGHT = / 00:00:00$/;

/** To six decimals, or to six digits if it is very small or very large. */
export function rounded(text: string): string {
  const number = Number(text);
  if (!Number.isFinite(number) || !/[.e]/.test(text)) return text;
  const size = Math.abs(number);
  if (size !== 0 && (size < 0.001 || size >= 1e15)) return Number(number.toPrecision(6)).toExponential();
  return (DECIMALS.exec(text)?.[1]?.length ?? 0) <= 6 ? text : number.toFixed(6).replace(/(?<=\.\d+?)0+$/, '');
}

/** What each cell shows: floats with their points lined up, and times without a midnight that all of them have. */
export function shownTexts({ cells, kind, verbatim }: TableColumn): string[] {
  const texts = cells.map((cell) => (typeof cell === 'string' ? cell : cell.missing));
  if (verbatim) return texts;
  if (kind === 'time' && cells.every((cell) => typeof cell !== 'string' || MIDNIGHT.test(cell)))
    return texts.map((text) => text.replace(MIDNIGHT, ''));
  if (kind !== 'real') return texts;
  const short = texts.map(rounded);
  const places = short.map((text) => DECIMALS.exec(text)?.[1]?.length ?? 0);
  const most = Math.max(0, ...places);
  return short.map((text, row) => (places[row] ? text + '0'.repeat(most - (places[row] ?? 0)) : text));
}

/** One end of a column's range, in the little room that a header has. */
export function briefly(text: string, { kind, verbatim }: TableColumn): string {
  if (kind === 'time') return text.replace(/[ T]\d+:\d\d.*/, '');
  if (kind === 'duration') return text.replace(/^(-?)0 days /, '$1').replace(/ days?,? ([^.]*).*/, 'd $1');
  // Cut off, a long number would look like a smaller one.
  if (isNumeric(kind) && /^-?\d{10}/.test(text) && Number(text)) return Number(text).toExponential(2);
  if (!isNumeric(kind) || kind === 'whole' || (verbatim && text.length <= 9) || !Number.isFinite(Number(text)))
    return text;
  const number = Number(text);
  return Math.abs(number) >= 1000 && Math.abs(number) < 1e15
    ? number.toFixed(0)
    : rounded(String(Number(number.toPrecision(4))));
}

export function share(part: number, all: number): string {
  const percent = (100 * part) / all;
  return part < all && percent > 99 ? '>99%' : part > 0 && percent < 1 ? '<1%' : `${Math.round(percent)}%`;
}
