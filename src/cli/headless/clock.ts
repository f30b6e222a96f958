// What `check` takes for a reading of the clock.

import type { Output } from '../../core/notebook/output.ts';

const TIME = String.raw`(?<![\d:.])(?:[01]?\d|2[0-3]):[0-5]\d`;
/** Logging has its milliseconds after a comma, where a row of a CSV has its next value. */
const SECONDS = String.raw`:[0-6]\d(?:\.\d+|,\d{3}(?= ))?`;
const TIME_OF_DAY = new RegExp(`${TIME}(?:(?:${SECONDS})? ?[AP]M\\b|${SECONDS}(?!\\d|:\\d))`, 'gi');

const twoDigits = (number: number): string => String(number).padStart(2, '0');

/** Each may as well be data. So it passes only in a cell that shows the date, or the minute, of this very run. */
const READINGS: readonly { readonly pattern: RegExp; at(moment: Date): string }[] = [
  {
    pattern: new RegExp(String.raw`\d{4}-\d\d-\d\d[T ]${TIME}(?:${SECONDS})?(?:Z|[+-]\d\d:?\d\d)?`, 'g'),
    at: (moment) => `${moment.toISOString().slice(0, 10)}[T ]${twoDigits(moment.getUTCHours())}:`,
  },
  {
    pattern: /\b\w{3} \w{3} [ \d]\d \d\d:\d\d:\d\d (?:[A-Z]+ )?\d{4}/g,
    at: (moment) =>
      `${moment.toUTCString().slice(8, 11)} [ 0]?${moment.getUTCDate()} ${twoDigits(moment.getUTCHours())}:`,
  },
  {
    pattern: /datetime\((?:\d+, ){4,6}\d+/g,
    at: (moment) =>
      `datetime\\(${[moment.getUTCFullYear(), moment.getUTCMonth() + 1, moment.getUTCDate(), moment.getUTCHours()].join(', ')},`,
  },
  {
    pattern: new RegExp(String.raw`${TIME}(?![\d:]| ?[AP]M)`, 'gi'),
    at: (moment) => String.raw`(?<![\d:])${moment.toISOString().slice(11, 16)}(?![\d:])`,
  },
];

/** Gives the patterns that don't count in the outputs of a cell that ran between these times. */
export function clockPatterns(began: number, ended: number): (outputs: readonly Output[]) => RegExp[] {
  const moments: Date[] = [];
  for (let time = began - (began % 60_000); time <= ended; time += 60_000) {
    // In UTC, and in the local time.
    moments.push(new Date(time), new Date(time - new Date(time).getTimezoneOffset() * 60_000));
  }
  const readings = READINGS.map(({ pattern, at }) => ({
    pattern,
    now: new RegExp([...new Set(moments.map(at))].join('|')),
  }));
  return (outputs) => {
    const text = JSON.stringify(outputs);
    return [...readings.filter(({ now }) => now.test(text)).map(({ pattern }) => pattern), TIME_OF_DAY];
  };
}
