// Numbers as spreadsheets, R and pandas write them.

/** Starts a sheet's cell that has no value, only a word for why, such as its error. No text file has it. */
export const VOID = '\0';

/** No value, or a spreadsheet's error such as #DIV/0!. */
const NO_VALUE = /^(?:NA|N\/A|NaN|null|#[A-Z/0]+[!?]|#N\/A|)$/i;
export const isMissing = (cell: string): boolean => NO_VALUE.test(cell) || cell.startsWith(VOID);

const UNIT = /\s*[\p{Sc}%]\s*/u;

export type Mark = '.' | ',';

export interface Notation {
  readonly pattern: RegExp;
  readonly decimalMark: Mark;
}

const PLAIN: Notation = {
  pattern: /^[-+]?(?:(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?|inf(?:inity)?)$/i,
  decimalMark: '.',
};
/** 1,234.5 */
const POINT: Notation = { pattern: /^[-+]?(?:\d+|[1-9]\d{0,2}(?:[,'’\s]\d{3})+)(?:\.\d+)?$/, decimalMark: '.' };
/** 1.234,5 */
const COMMA: Notation = {
  pattern: /^[-+]?(?:\d+|[1-9]\d{0,2}(?:[.\s]\d{3})+)(?:,\d+)?(?:e[-+]?\d+)?$/i,
  decimalMark: ',',
};

export const NOTATIONS: readonly Notation[] = [PLAIN, POINT, COMMA];

/** Without its unit, and with a plain sign. Accounts put a negative amount in brackets, or its sign last. */
export function bare(cell: string): string {
  return cell
    .replace(UNIT, '')
    .replace('−', '-')
    .replace(/^\((.+)\)$|^(.+)-$/, '-$1$2');
}

export function isNumber(cell: string): boolean {
  return isMissing(cell) || NOTATIONS.some(({ pattern }) => pattern.test(bare(cell)));
}
