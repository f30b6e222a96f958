// Numbers as spreadsheets, R and pandas write them.

/** No value, or a spreadsheet's error such as #DIV/0!. */
const NO_VALUE = /^(?:NA|N\/A|NaN|null|#[A-Z/0]+[!?]|#N\/A|)$/i;
export const isMissing = (cell: string): boolean => NO_VALUE.test(cell);

const UNIT = /\s*[\p{Sc}%]\s*/u;

interface Notation {
  readonly pattern: RegExp;
  toPlain(text: string): string;
}

const PLAIN: Notation = {
  pattern: /^[-+]?(?:(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?|inf(?:inity)?)$/i,
  toPlain: (text) => text.replace(/inf.*/i, 'Infinity'),
};
/** 1,234.5 */
const POINT: Notation = {
  pattern: /^[-+]?(?:\d+|\d{1,3}(?:[,'’\s]\d{3})+)(?:\.\d+)?$/,
  toPlain: (text) => text.replace(/[,'’\s]/g, ''),
};
/** 1.234,5 */
const COMMA: Notation = {
  pattern: /^[-+]?(?:\d+|\d{1,3}(?:[.\s]\d{3})+)(?:,\d+)?(?:e[-+]?\d+)?$/i,
  toPlain: (text) => text.replace(/[.\s]/g, '').replace(',', '.'),
};

/**
 * A column's numbers, with NaN for no value, if one notation fits every cell. Where two do, as with "1,234",
 * `decimalComma` decides.
 */
export function numbersIn(cells: readonly string[], decimalComma: boolean): (number | bigint)[] | undefined {
  const texts = cells.map((cell) => (isMissing(cell) ? null : withPlainSign(cell.replace(UNIT, ''))));
  const notation = (decimalComma ? [PLAIN, COMMA, POINT] : [PLAIN, POINT, COMMA]).find(({ pattern }) =>
    texts.every((text) => text === null || pattern.test(text)),
  );
  return notation && texts.map((text) => (text === null ? Number.NaN : exactly(notation.toPlain(text))));
}

/** Long ids that differ only in their last digits are the same double. */
function exactly(plain: string): number | bigint {
  const digits = /^([-+]?\d{16,})(?:\.0*)?$/.exec(plain)?.[1];
  return digits ? BigInt(digits) : Number(plain);
}

/** Accounts put a negative amount in brackets, or its sign last. */
function withPlainSign(text: string): string {
  return text.replace('−', '-').replace(/^\((.+)\)$|^(.+)-$/, '-$1$2');
}
