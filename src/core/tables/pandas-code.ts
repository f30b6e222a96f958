import type { Dialect, Writing } from './code.ts';
import type { CodeColumn, CsvOrigin } from './origin.ts';
import { callOf, dictOf, listOf, quoted } from './python.ts';

/** So that pandas guesses no type, which would lose leading zeros and the last digits of long ids. */
const AS_TEXT = 'dtype="string", keep_default_na=False, na_values=[""]';
/** Otherwise whole numbers with a gap among them become floats. */
const TO_PANDAS = '.to_pandas(ignore_metadata=True, integer_object_nulls=True)';
const DTYPES: Partial<Record<CodeColumn['kind'], string>> = { whole: 'Int64', real: 'Float64', truth: 'boolean' };

export const pandas: Dialect = {
  open: (writing) => [...frameOf(writing), ...typesOf(writing)],
  check(column, { op, value }, { imports }) {
    if (op === 'missing') return `${seriesOf(column)}.isna()`;
    const plain = seriesOf(column) + castOf(column) + (column.hasZone ? '.dt.tz_localize(None)' : '');
    if (op === 'matches') return `${plain}.str.contains(${quoted(value)}, case=False, na=False)`;
    return `${plain} ${op} ${imports.literal(column.kind, value)}`;
  },
  isAmong: (column, texts) => `${seriesOf(column)}${castOf(column)}.isin(${texts})`,
  definite: (test, columns) => `(${test})${columns.some(({ nullable }) => nullable) ? '.fillna(False)' : ''}`,
  filter: (test) => `.loc[lambda d: ${test}]`,
  sort(column, descending, { origin }) {
    const isOwn = origin.kind.startsWith('pandas');
    if (column.isIndex && !isOwn) return descending ? ['.iloc[::-1]'] : [];
    // A frame's own categories sort in their order, and those of a file or of Arrow by value.
    const cast = isOwn ? '' : castOf(column);
    const options = [descending && 'ascending=False', 'kind="stable"', cast && `key=lambda s: s${cast}`];
    if (column.label) return [callOf('.sort_values', column.label, ...options)];
    const order = `${seriesOf(column)}.reset_index(drop=True)${callOf('.sort_values', ...options)}.index`;
    return [`.iloc[lambda d: ${order}]`];
  },
  select(columns) {
    const labels = labelsOf(columns);
    return labels ? `.loc[:, ${labels}]` : `.iloc[:, ${listOf(columns.map(({ position }) => position))}]`;
  },
  drop: (columns) => labelsOf(columns) && `.drop(columns=${labelsOf(columns)})`,
};

function labelsOf(columns: readonly CodeColumn[]): string | undefined {
  return columns.every(({ label }) => label) ? listOf(columns.map(({ label = '' }) => label)) : undefined;
}

function seriesOf({ label, position, isIndex }: CodeColumn): string {
  if (isIndex) return `d.index.get_level_values(${position}).to_series(index=d.index)`;
  return label ? `d[${label}]` : `d.iloc[:, ${position}]`;
}

function castOf({ needsCast, kind }: CodeColumn): string {
  return needsCast ? `.astype(${kind === 'text' ? '"string"' : 'object'})` : '';
}

/** A text file's cells all come as text. */
export function frameOf({ origin, columns, imports }: Writing): string[] {
  const labels = columns.flatMap(({ label }) => label ?? []);
  const names = `names=${listOf(labels)}`;
  const margin = origin.kind === 'xlsx' ? origin.margin : 0;
  const width = `usecols=range(${margin ? `${margin}, ` : ''}${margin + labels.length})`;
  const read = (how: string, file: string, ...options: (string | false)[]) => [
    callOf(`${imports.need('pd')}.${how}`, file, ...options, AS_TEXT),
  ];
  switch (origin.kind) {
    case 'pandas':
      return [origin.expression];
    case 'pandas-series':
      return [origin.expression, '.to_frame()'];
    case 'arrow':
      return [origin.expression, TO_PANDAS];
    case 'arrow-array':
      return [`${imports.need('pa')}.table({"values": ${origin.expression}})`, TO_PANDAS];
    case 'parquet':
      return [`${imports.need('pq')}.ParquetFile(${quoted(origin.path)}).read()`, TO_PANDAS];
    case 'feather':
      return [`${imports.need('feather')}.read_table(${quoted(origin.path)})`, TO_PANDAS];
    case 'csv': {
      const [path, encoding] = [quoted(origin.path), `encoding=${quoted(origin.encoding)}`];
      const options = csvOptions(origin, names, width);
      if (!origin.hasOddEnds) return read('read_csv', path, origin.encoding !== 'utf-8' && encoding, ...options);
      return read(
        'read_csv',
        `${imports.need('io')}.StringIO(${imports.need('Path')}(${path}).read_text(${encoding}))`,
        ...options,
      );
    }
    case 'xlsx':
      return read(
        'read_excel',
        quoted(origin.path),
        `sheet_name=${quoted(origin.sheet)}`,
        `skiprows=${origin.skipped}`,
        'header=None',
        names,
        width,
      );
    case 'jsonl': {
      // Not by `read_json`, which turns "007" into 7, and whole numbers with a gap among them into floats.
      const lines = `${imports.need('Path')}(${quoted(origin.path)}).read_bytes().splitlines()`;
      const records = `[${imports.need('json')}.loads(line) for line in ${lines} if line.strip()]`;
      return [`${imports.need('pd')}.DataFrame(${records}, columns=${listOf(labels)}, dtype=object)`];
    }
    default: {
      const { expression, axes = 1, isRecords } = origin;
      const flat = isRecords ? axes > 1 && '.ravel()' : axes > 2 && `.reshape(-1, ${labels.length})`;
      return [`${imports.need('pd')}.DataFrame(${expression}${flat || ''})`];
    }
  }
}

function csvOptions(origin: CsvOrigin, names: string, width: string): (string | false)[] {
  const { delimiter, skipped, isRegular, hasSpareCells, rowsWithBlanks } = origin;
  return [
    delimiter !== ',' && `sep=${quoted(delimiter)}`,
    !isRegular && `skiprows=${skipped}, ${names}`,
    hasSpareCells && width,
    rowsWithBlanks !== undefined && `skip_blank_lines=False, nrows=${rowsWithBlanks}`,
  ];
}

/** The steps that make the cells of a file what the view takes them for. */
function typesOf({ columns, imports }: Writing): string[] {
  const [made, dtypes]: [string[], string[]] = [[], []];
  for (const column of columns) {
    if (column.frequency && column.label) {
      const period = `${imports.need('pd')}.Period(ordinal=getattr(n, "ordinal", n), freq=${quoted(column.frequency)})`;
      made.push(`${column.label}: lambda d: ${seriesOf(column)}.map(lambda n: ${period}, na_action="ignore")`);
    }
    if (!column.parsing) continue;
    const { padded, missing = [], replacements = [], format } = column.parsing;
    const words = [...missing, ...(padded ? [''] : [])];
    const steps = [
      padded ? '.str.strip()' : '',
      words.length > 0 ? `.mask(lambda s: s.isin(${listOf(words.map(quoted))}))` : '',
      ...replacements.map(([from, to]) => `.str.replace(${quoted(from)}, ${quoted(to)}, regex=True)`),
      format ? `.pipe(${imports.need('pd')}.to_datetime, format=${quoted(format)})` : '',
      column.kind === 'duration' ? `.pipe(${imports.need('pd')}.to_timedelta)` : '',
      column.kind === 'decimal'
        ? `.astype(object).map(${imports.need('Decimal')}, na_action="ignore").where(lambda s: s.notna(), None)`
        : '',
    ].join('');
    if (steps) made.push(`${column.label}: lambda d: ${seriesOf(column)}${steps}`);
    if (DTYPES[column.kind]) dtypes.push(`${column.label}: "${DTYPES[column.kind]}"`);
  }
  return [...made.map((each) => `.assign(**{${each}})`), ...(dtypes.length > 0 ? [`.astype(${dictOf(dtypes)})`] : [])];
}
