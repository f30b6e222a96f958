import type { Dialect, Writing } from './code.ts';
import type { CodeColumn } from './origin.ts';
import { frameOf as pandasFrameOf } from './pandas-code.ts';
import { callOf, dictOf, listOf, quoted } from './python.ts';

/** polars takes a name that looks like these for a choice of several columns. */
const PATTERN = /^"(?:\*|\^.*\$)"$/;
/** polars has no reader for `2 days 01:30:00`. */
const TO_DURATION = [
  String.raw`.pipe(lambda s: s.str.extract(r"([\d:.]+)$").str.to_time("%H:%M:%S%.f").cast(pl.Duration("us"))`,
  String.raw`pl.duration(days=s.str.extract(r"^(-?\d+) day").cast(pl.Int64).fill_null(0)))`,
].join(' + ');

export const polars: Dialect = {
  open(writing) {
    writing.imports.need('pl');
    return [...frameOf(writing), ...typesOf(writing)];
  },
  check(column, { op, value }, { imports }) {
    if (op === 'missing') return `${withoutNan(column)}.is_null()`;
    if (op === 'matches') return `${columnOf(column)}${castOf(column)}.str.contains(${quoted(`(?i)${value}`)})`;
    // To polars, NaN is greater than any number.
    const plain = op.startsWith('>') ? withoutNan(column) : columnOf(column);
    const clock = column.hasZone ? '.dt.replace_time_zone(None)' : '';
    // Otherwise the time to compare with is cut to the column's own unit.
    const isFine = (column.kind === 'time' || column.kind === 'duration') && !/(?:^|00)0$/.test(value);
    const unit = isFine ? '.dt.cast_time_unit("us")' : '';
    return `${plain}${castOf(column)}${clock}${unit} ${op} ${imports.literal(column.kind, value)}`;
  },
  isAmong: (column, texts) => `${columnOf(column)}${castOf(column)}.is_in(${texts})`,
  definite: (test) => `(${test}).fill_null(False)`,
  filter: (test) => `.filter(${test})`,
  sort(column, descending, { origin }) {
    if (column.isIndex) return descending ? ['.reverse()'] : [];
    const key = withoutNan(column) + (origin.kind.startsWith('polars') ? '' : castOf(column));
    return [callOf('.sort', key, descending && 'descending=True', 'nulls_last=True', 'maintain_order=True')];
  },
  select: (columns) =>
    `.select(${columns.map((column) => (isNamed(column) ? column.label : columnOf(column))).join(', ')})`,
  drop: (columns) => (columns.every(isNamed) ? `.drop(${columns.map(({ label }) => label).join(', ')})` : undefined),
};

/** A reader names a column that has none as it likes. */
const isNamed = ({ label }: CodeColumn): boolean =>
  label?.startsWith('"') === true && label !== '""' && !PATTERN.test(label);
const columnOf = (column: CodeColumn): string =>
  isNamed(column) ? `pl.col(${column.label})` : `pl.nth(${column.position})`;
const withoutNan = (column: CodeColumn): string => columnOf(column) + (column.kind === 'real' ? '.fill_nan(None)' : '');
const castOf = ({ needsCast, kind }: CodeColumn): string => (needsCast && kind === 'text' ? '.cast(pl.String)' : '');

function frameOf(writing: Writing): string[] {
  const { origin, columns } = writing;
  // polars reads a blank line as a row, and has no reader of its own for a sheet.
  const byPandas = () => [`pl.from_pandas(${pandasFrameOf(writing).join('')})`];
  switch (origin.kind) {
    case 'polars':
      return [origin.expression];
    case 'polars-series':
      return [origin.expression, '.to_frame()'];
    case 'arrow':
      return [`pl.from_arrow(${origin.expression})`];
    case 'arrow-array':
      return [`pl.from_arrow(${origin.expression})`, '.to_frame("values")'];
    case 'parquet':
      return [callOf('pl.read_parquet', quoted(origin.path), noGlob(origin.path))];
    case 'feather':
      return [`pl.from_arrow(${writing.imports.need('feather')}.read_table(${quoted(origin.path)}))`];
    case 'csv': {
      if (!origin.isRegular) return byPandas();
      const separator = origin.delimiter !== ',' && `separator=${quoted(origin.delimiter)}`;
      const encoding = origin.encoding !== 'utf-8' && `encoding=${quoted(origin.encoding)}`;
      return [
        callOf(
          'pl.read_csv',
          quoted(origin.path),
          separator,
          encoding,
          noGlob(origin.path),
          'infer_schema=False, null_values=""',
        ),
      ];
    }
    case 'jsonl': {
      const schema = dictOf(
        columns.flatMap((column) => (column.label ? `${column.label}: ${jsonTypeOf(column)}` : [])),
      );
      const bytes = `${writing.imports.need('Path')}(${quoted(origin.path)}).read_bytes()`;
      return [`pl.read_ndjson(${bytes}, schema=${schema})`];
    }
    default:
      return byPandas();
  }
}

const noGlob = (path: string): string | false => /[*?[]/.test(path) && 'glob=False';

function jsonTypeOf(column: CodeColumn): string {
  return column.kind === 'truth' ? 'pl.Boolean' : (typeOf(column) ?? 'pl.String');
}

function typeOf({ kind, parsing }: CodeColumn): string | undefined {
  if (kind === 'decimal') return `pl.Decimal(38, ${parsing?.scale ?? 0})`;
  return kind === 'whole' ? 'pl.Int64' : kind === 'real' ? 'pl.Float64' : undefined;
}

/** The step that makes the cells of a text file what the view takes them for. */
function typesOf({ origin, columns }: Writing): string[] {
  if (origin.kind === 'jsonl') return [];
  const made = columns.flatMap((column) => {
    if (!column.parsing) return [];
    const { padded, missing = [], replacements = [], format } = column.parsing;
    const words = [...missing, ...(padded ? [''] : [])];
    const steps = [
      padded ? '.str.strip_chars()' : '',
      words.length > 0 ? `.replace(${listOf(words.map(quoted))}, None)` : '',
      ...replacements.map(([from, to]) => `.str.replace_all(${quoted(from)}, ${quoted(to.replace('\\1', '$$1'))})`),
      format ? `.str.to_datetime(${quoted(format.replace('.%f', '%.f'))})` : '',
      column.kind === 'duration' ? TO_DURATION : '',
      typeOf(column) ? `.cast(${typeOf(column)})` : '',
    ].join('');
    return steps ? columnOf(column) + steps : [];
  });
  return made.length > 0 ? [`.with_columns(${made.join(', ')})`] : [];
}
