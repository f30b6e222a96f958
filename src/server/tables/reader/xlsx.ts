import { counted } from '../../../core/text.ts';
import { Cells } from './cells.ts';
import { type Load, refusal } from './loaded.ts';
import { VOID } from './numbers.ts';
import { readWorkbook } from './workbook.ts';

const DAY = 86_400_000;
/** Excel counts from here, so a time of day or a duration comes as a date soon after. */
const ZERO = Date.UTC(1899, 11, 30);
const FIRST_REAL_DATE = Date.UTC(1901, 0);
const BATCH_ROWS = 10_000;
const UNCALCULATED =
  'Formulas with no saved result count as missing. To get their results, save the file from a spreadsheet program.';

export const load: Load = async (loading) => {
  const { absolute, sheet: wanted } = loading.file;
  const workbook = await readWorkbook(absolute);
  const sheets = workbook.map(({ sheet }) => sheet);
  // A cover with a few lines of text often comes before the table.
  const likeliest = [
    ...workbook.filter((each) => each.sheet === wanted),
    ...workbook.filter((each) => each.data.length > 1 && Number(each.data[0]?.length) > 1),
    ...workbook.filter((each) => each.data.length > 0),
    ...workbook,
  ];
  const { sheet, data } = likeliest[0] ?? {};
  if (sheet === undefined || !data) throw refusal('The workbook has no sheet.');

  const margin = Math.max(0, data[0]?.findIndex((_, at) => data.some((row) => row[at] !== null)) ?? 0);
  const spellings = data[0]?.map((_, at) => spellingOf(data.map((row) => row[at]))) ?? [];
  const textsOf = (row: readonly unknown[]) => row.map((value, at) => textOf(value, spellings[at])).slice(margin);
  const cells = new Cells(loading, { habit: { mark: '.', isSure: true }, keepsBlanks: true });
  for (let at = 0; at < data.length; at += BATCH_ROWS) cells.add(data.slice(at, at + BATCH_ROWS).map(textsOf));
  const { from, columns, notices, layout } = await cells.finish();
  // Its dates have no spelling of their own to keep.
  const shown = columns.map((column) =>
    column.parsing?.format === '%Y-%m-%d %H:%M:%S'
      ? { ...column, verbatim: false, text: `coalesce(${column.text}, '')` }
      : column,
  );
  const isUncalculated = data.some((row) =>
    row.some((cell) => typeof cell === 'string' && cell.startsWith(`${VOID}=`)),
  );
  return {
    from,
    columns: shown,
    facts: { notices: isUncalculated ? [...notices, UNCALCULATED] : notices, sheets, sheet },
    // pandas would read them as zeros, or drop their rows.
    origin: isUncalculated ? UNCALCULATED : { kind: 'xlsx', sheet, skipped: layout.skipped, margin },
  };
};

interface Spelling {
  /** The library rounds down to the millisecond, so that many a whole second comes as .999. */
  readonly hasWholeSeconds: boolean;
  readonly hasDurations: boolean;
}

function spellingOf(column: readonly unknown[]): Spelling {
  const times = column.filter((value) => value instanceof Date).map(Number);
  return {
    hasWholeSeconds: times.every((time) => time % 1000 === 0 || (time + 1) % 1000 === 0),
    hasDurations: times.every((time) => time >= ZERO && time < FIRST_REAL_DATE),
  };
}

/** As pandas spells it. */
function textOf(value: unknown, spelling?: Spelling): string {
  if (typeof value === 'boolean') return value ? 'True' : 'False';
  if (!(value instanceof Date)) return String(value ?? '');
  const time = spelling?.hasWholeSeconds ? Math.round(Number(value) / 1000) * 1000 : Number(value);
  const [date, clock = ''] = new Date(time).toISOString().replace('Z', '000').replace('.000000', '').split('T');
  const days = Math.floor((time - ZERO) / DAY);
  if (days === 0) return clock;
  return spelling?.hasDurations ? `${counted(days, 'day')}, ${clock.replace(/^0/, '')}` : `${date} ${clock}`;
}
