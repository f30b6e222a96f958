// What a column of texts holds. It has a type only if one spelling fits every cell, and its cells show as they are.

import type { Parsing } from '../../../core/tables/origin.ts';
import { quoted } from './database.ts';
import type { SqlColumn } from './loaded.ts';
import { bare, isMissing, type Mark, NOTATIONS, type Notation } from './numbers.ts';
import { DURATION, fits, nanosecondsIn, TIME_FORMATS, type TimeFormat } from './times.ts';

/** What nearly all numbers look like. */
const ORDINARY = /^-?(?:0|[1-9]\d{0,14})(?:\.\d+)?$/;
/** A code, such as 01234. */
const LEADING_ZERO = /^[-+]?0\d/;
/** Up to so many digits, a whole number is exact as a float, as a 64-bit integer and as a decimal. */
const [FLOAT_DIGITS, WHOLE_DIGITS, DECIMAL_DIGITS] = [15, 18, 38];
/** A column that starts with so many numbers or dates was meant to have only those. */
const MOSTLY = 3;

/** What tells whether `1,234` or `1.234` has decimals, in a column where nothing else does. */
export interface Habit {
  /** The decimal mark that goes with the file's delimiter, or that its other columns have. */
  readonly mark: Mark;
  /** So the other mark is surely for thousands. */
  readonly isSure: boolean;
}

export class ColumnGuess {
  #notations = NOTATIONS;
  #formats: readonly TimeFormat[] = TIME_FORMATS;
  #areDurations = true;
  /** Without any, its durations are times of day, which sort well as texts. */
  #hasDays = false;
  /** How many of its cells had a value while it still could have a type, and the one that ended that. */
  #values = 0;
  #last = '';
  #isPadded = false;
  /** Its decimal mark, once a cell has had one that can be nothing else. */
  decimalMark: Mark | undefined;
  #hasSignLast = false;
  readonly #missing = new Set<string>();
  /** What its numbers have besides digits. */
  readonly #marks = new Set<string>();
  /** By the decimal mark: the most digits before it, and after it. */
  readonly #digits = { '.': { whole: 0, scale: 0 }, ',': { whole: 0, scale: 0 } };

  see(cell: string, isPadded: boolean): void {
    this.#isPadded ||= isPadded;
    if (cell === '' || (this.#notations.length + this.#formats.length === 0 && !this.#areDurations)) return;
    const isOrdinary = ORDINARY.test(cell);
    if (!isOrdinary && isMissing(cell)) {
      this.#missing.add(cell);
      return;
    }
    this.#areDurations &&= DURATION.test(cell);
    this.#hasDays ||= this.#areDurations && cell.includes('day');
    if (this.#notations.length + this.#formats.length === 0) return;
    this.#values++;
    this.#last = cell;
    if (this.#formats.length > 0 && !this.#formats.every((format) => fits(format, cell)))
      this.#formats = this.#formats.filter((format) => fits(format, cell));
    if (this.#notations.length === 0) return;
    const point = cell.indexOf('.');
    if (!isOrdinary || (point >= 0 && this.decimalMark !== '.')) this.#seeNumber(cell);
    else if (point >= 0) this.#digits['.'].scale = Math.max(this.#digits['.'].scale, cell.length - point - 1);
  }

  /** `parse` makes its `value` from its `text`, which are both names in SQL. */
  column(
    name: string,
    text: string,
    value: string,
    habit: Habit,
  ): { column: SqlColumn; parse?: string; doubt?: string } {
    const padded = this.#isPadded;
    const common = { name, text, value, verbatim: true, nullable: true };
    const missing = [...this.#missing];
    const filled =
      missing.length > 0 ? `CASE WHEN ${text} NOT IN (${missing.map(quoted).join()}) THEN ${text} END` : text;
    const [time, other] = this.#values > 0 ? this.#formats : [];
    const isAmbiguous = other?.format.includes('%m');
    if (time && !isAmbiguous) {
      const { format, dtype } = time;
      const column = { ...common, kind: 'time', dtype, parsing: { padded, missing, format } } as const;
      return { column, parse: `strptime(${filled}, ${quoted(format)})` };
    }
    if (this.#areDurations && this.#hasDays) {
      const column = { ...common, kind: 'duration', dtype: 'duration', parsing: { padded, missing } } as const;
      return { column, parse: nanosecondsIn(filled) };
    }
    const fitting = this.#values > 0 ? this.#notations : [];
    const notation = fitting.find(({ decimalMark }) => decimalMark === habit.mark) ?? fitting[0];
    const otherMark = habit.mark === '.' ? ',' : '.';
    const fitsEither = new Set(fitting.map(({ decimalMark }) => decimalMark)).size > 1;
    const isOpen = fitsEither && !habit.isSure && this.#marks.has(otherMark);
    const type = notation && !isOpen && this.#numberType(notation);
    if (!type) {
      const column = { ...common, value: text, kind: 'text', dtype: 'text', parsing: { padded } } as const;
      const isMixed = this.#values > MOSTLY && !notation && !LEADING_ZERO.test(this.#last);
      const why =
        (isAmbiguous && `“${this.#last}” could start with its day or its month`) ||
        (isOpen && `its “${otherMark}” could mark decimals or thousands`) ||
        (isMixed && `it has “${this.#last.slice(0, 40)}”`);
      return { column, doubt: why ? `“${name}” sorts and filters as text, since ${why}.` : undefined };
    }
    const { kind, sql, scale } = type;
    const replacements = this.#replacements(notation);
    const plain = replacements.reduce(
      (all, [from, to]) => `regexp_replace(${all}, ${quoted(from)}, ${quoted(to)}, 'g')`,
      filled,
    );
    const dtype = kind === 'whole' ? 'whole number' : 'number';
    return {
      column: { ...common, kind, dtype, parsing: { padded, missing, replacements, scale } },
      parse: `(${plain})::${sql}`,
    };
  }

  #seeNumber(cell: string): void {
    const number = bare(cell);
    this.#notations = LEADING_ZERO.test(number) ? [] : this.#notations.filter(({ pattern }) => pattern.test(number));
    this.#hasSignLast ||= /\d\D*[-−]\D*$/.test(cell);
    for (const mark of cell.replace(/\d+/g, '')) this.#marks.add(mark);
    const [mark, other] = new Set(this.#notations.map(({ decimalMark }) => decimalMark));
    this.decimalMark = mark && !other && this.#marks.has(mark) ? mark : undefined;
    for (const { decimalMark } of this.#notations) {
      const [most, at] = [this.#digits[decimalMark], number.indexOf(decimalMark)];
      const before = at < 0 ? number : number.slice(0, at);
      if (before.length > FLOAT_DIGITS) most.whole = Math.max(most.whole, before.replace(/\D/g, '').length);
      if (at >= 0) most.scale = Math.max(most.scale, number.length - at - 1);
    }
  }

  /** Long ids that differ only in their last digits would be the same float. */
  #numberType({ decimalMark }: Notation): { kind: SqlColumn['kind']; sql: string; scale?: number } | undefined {
    const { whole, scale } = this.#digits[decimalMark];
    const hasLetters = [...this.#marks].some((mark) => /[a-z]/i.test(mark));
    if (!hasLetters && !this.#marks.has(decimalMark) && whole <= WHOLE_DIGITS) return { kind: 'whole', sql: 'BIGINT' };
    if (hasLetters || whole <= FLOAT_DIGITS) return { kind: 'real', sql: 'DOUBLE' };
    return whole + scale <= DECIMAL_DIGITS ? { kind: 'decimal', sql: `DECIMAL(38, ${scale})`, scale } : undefined;
  }

  #replacements({ decimalMark }: Notation): NonNullable<Parsing['replacements']> {
    const marks = [...this.#marks];
    const spare = marks.filter((mark) => mark !== decimalMark && !/[-−(a-z]/i.test(mark)).sort();
    const minus = marks.filter((mark) => '−('.includes(mark));
    const steps: (false | [string, string])[] = [
      spare.length > 0 && [`[${spare.join('')}]`, ''],
      minus.length > 0 && [`[${minus.join('')}]`, '-'],
      this.#hasSignLast && ['^(.+)-$', '-\\1'],
      decimalMark === ',' && this.#marks.has(',') && [',', '.'],
    ];
    return steps.filter((step) => step !== false);
  }
}
