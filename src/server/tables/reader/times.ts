// The spellings of dates and times that DuckDB, pandas and polars all read alike.

export interface TimeFormat {
  /** As `strptime` takes it. */
  readonly format: string;
  readonly dtype: string;
  readonly pattern: RegExp;
}

const MONTHS = 'January February March April May June July August September October November December'.split(' ');
const FIELDS: Readonly<Record<string, string>> = {
  // Older pandas has no times outside these years.
  '%Y': '(?<year>1[7-9]\\d\\d|2[01]\\d\\d)',
  '%m': '(?<month>0?[1-9]|1[0-2])',
  '%b': `(?<month>${MONTHS.map((name) => name.slice(0, 3)).join('|')})`,
  '%B': `(?<month>${MONTHS.join('|')})`,
  '%d': '(?<day>0?[1-9]|[12]\\d|3[01])',
  '%H': '(?:[01]?\\d|2[0-3])',
  '%M': '[0-5]\\d',
  '%S': '[0-5]\\d',
  '%f': '\\d{1,6}',
  '.': '\\.',
};
const DAYS = ['%Y-%m-%d', '%Y/%m/%d', '%d.%m.%Y', '%d/%m/%Y', '%m/%d/%Y', '%d-%m-%Y', '%m-%d-%Y'];
const NAMED_DAYS = ['%d %b %Y', '%d-%b-%Y', '%b %d, %Y', '%d %B %Y', '%B %d, %Y'];
const TIMES = [' %H:%M', ' %H:%M:%S', ' %H:%M:%S.%f'];

export const TIME_FORMATS: readonly TimeFormat[] = [
  ...[...DAYS, ...NAMED_DAYS].flatMap((day) => ['', ...TIMES].map((time) => day + time)),
  ...TIMES.flatMap((time) => ['', 'Z'].map((zone) => `%Y-%m-%dT${time.trim()}${zone}`)),
].map((format) => ({
  format,
  dtype: format.includes('%H') ? 'time' : 'date',
  pattern: new RegExp(`^${format.replace(/%.|\./g, (field) => FIELDS[field] as string)}$`),
}));

export function fits({ pattern }: TimeFormat, cell: string): boolean {
  // Most cells are told apart without their parts, which are slow to get.
  if (!/29|3[01]/.test(cell)) return pattern.test(cell);
  const { year, month = '', day } = pattern.exec(cell)?.groups ?? {};
  if (day === undefined || Number(day) <= 28) return day !== undefined;
  const index = Number(month) ? Number(month) - 1 : MONTHS.findIndex((name) => name.startsWith(month));
  return new Date(Date.UTC(Number(year), index, Number(day))).getUTCDate() > 28;
}

/** As pandas and Python print one. */
export const DURATION = /^(?:\d{1,5} days?,? |-\d{1,5} days \+)?(?:[01]?\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d{1,6})?$/;

/** In SQL, from the text of a `DURATION`. */
export function nanosecondsIn(text: string): string {
  const days = `coalesce(TRY_CAST(regexp_extract(${text}, '^(-?\\d+) day', 1) AS HUGEINT), 0)`;
  const rest = `epoch_us(('1970-01-01 ' || regexp_extract(${text}, '[\\d:.]+$'))::TIMESTAMP)`;
  return `(${days} * 86400000000 + ${rest}) * 1000`;
}
