// Durations as people type them, and as pandas and Python print them.

/** Each with its length in microseconds. */
export const DURATION_UNITS = [
  { name: 'days', spelled: /^(?:d|days?)$/, length: 86_400_000_000n },
  { name: 'hours', spelled: /^(?:h|hrs?|hours?)$/, length: 3_600_000_000n },
  { name: 'minutes', spelled: /^(?:m|mins?|minutes?)$/, length: 60_000_000n },
  { name: 'seconds', spelled: /^(?:s|secs?|seconds?)$/, length: 1_000_000n },
  { name: 'milliseconds', spelled: /^(?:ms|milliseconds?)$/, length: 1000n },
  { name: 'microseconds', spelled: /^(?:[uµ]s|microseconds?)$/, length: 1n },
];

const AMOUNT = /(\d{1,12})(?:\.(\d{1,9}))? ?([a-zµ]+) ?/g;
const CLOCK = /(\d+):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?$/;
/** In `-1 days +23:00:00` and `-1 day, 23:00:00`, the sign is only that of the days. */
const DAYS_BACK = /^-(\d+ days?)(?: \+|, )(.+)$/;
const BILLION = 1_000_000_000n;
/** No library has a longer one. */
const LONGEST = 2n ** 63n;

/** Such as `90 min`, `1h 30m`, `1:30` or `2 days 01:30:00`, in nanoseconds. */
export function nanosecondsOf(text: string): bigint | undefined {
  const [, days, rest = ''] = DAYS_BACK.exec(text) ?? [];
  const [back, forward] = days ? [days, rest] : text.startsWith('-') ? [text.slice(1), '0s'] : ['0s', text];
  const [less, more] = [back, forward].map(sumOf);
  return less === undefined || more === undefined ? undefined : more - less;
}

function sumOf(text: string): bigint | undefined {
  const amounts = text
    .replace(',', '')
    .replace(CLOCK, (_, hours, minutes, seconds = 0) => `${hours}h${minutes}m${seconds}s`);
  if (amounts === '' || amounts.replace(AMOUNT, '') !== '') return undefined;
  let sum = 0n;
  for (const [, whole, fraction = '', name = ''] of amounts.matchAll(AMOUNT)) {
    const unit = DURATION_UNITS.find(({ spelled }) => spelled.test(name));
    if (!unit) return undefined;
    sum += (BigInt(whole + fraction.padEnd(9, '0')) * unit.length * 1000n) / BILLION;
  }
  return sum / 1000n < LONGEST ? sum : undefined;
}
