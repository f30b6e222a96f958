// The columns of a file that states its types.

import { type DataType, type Field, Type } from '@uwdata/flechette';
import type { ColumnKind } from '../../../core/tables/table.ts';
import { durationText, periodText, UNITS } from './counted-times.ts';
import { type Database, quoted } from './database.ts';
import { checkWidth, type SqlColumn } from './loaded.ts';

const WHOLE = /^(U?)(TINYINT|SMALLINT|INTEGER|BIGINT|HUGEINT)$/;
const BITS: Readonly<Record<string, number>> = { TINYINT: 8, SMALLINT: 16, INTEGER: 32, BIGINT: 64, HUGEINT: 128 };
const NAMED: Readonly<Record<string, readonly [ColumnKind, string]>> = {
  FLOAT: ['real', 'float32'],
  DOUBLE: ['real', 'float64'],
  VARCHAR: ['text', 'string'],
  BOOLEAN: ['truth', 'bool'],
  DATE: ['date', 'date'],
};

export const valueTypeOf = (type: DataType): DataType => (type.typeId === Type.Dictionary ? type.dictionary : type);

/** `from` has them as c0, c1 and so on, after `r`. Arrow's `fields` tell what DuckDB's types leave out. */
export async function typedColumns(
  database: Database,
  from: string,
  names: readonly string[],
  fields: readonly Field[],
): Promise<SqlColumn[]> {
  checkWidth(names.length);
  const types = await database.rows<[string, string]>(`DESCRIBE ${from}`);
  return types.slice(1).map(([value, type], at) => {
    const stated = fields[at]?.type;
    const common = { name: names[at] ?? '', value, text: `${value}::VARCHAR`, nullable: true };
    const [extension, details] = ['name', 'metadata'].map((key) => fields[at]?.metadata?.get(`ARROW:extension:${key}`));
    if (extension === 'pandas.period') {
      const { freq } = JSON.parse(details ?? '');
      return { ...common, kind: 'other', dtype: `period[${freq}]`, text: periodText(value, freq), frequency: freq };
    }
    if (extension) return { ...common, kind: 'other', dtype: extension, unordered: true };
    return {
      ...common,
      needsCast: stated?.typeId === Type.Dictionary,
      ...typed(value, type, stated && valueTypeOf(stated)),
    };
  });
}

function typed(value: string, type: string, stated?: DataType): Pick<SqlColumn, 'kind' | 'dtype'> & Partial<SqlColumn> {
  if (stated?.typeId === Type.Duration) {
    const { unit } = stated;
    const nanoseconds = `(${value}::HUGEINT * ${1000 ** (3 - unit)})`;
    return { kind: 'duration', dtype: `duration[${UNITS[unit]}]`, value: nanoseconds, text: durationText(value, unit) };
  }
  if (type.startsWith('TIMESTAMP') && !type.endsWith(']')) {
    const zone = (stated?.typeId === Type.Timestamp && stated.timezone) || (/TZ|ZONE/.test(type) && 'UTC');
    return zone ? zoned(value, zone, type.endsWith('_NS')) : { kind: 'time', dtype: 'timestamp' };
  }
  const [, unsigned, size] = WHOLE.exec(type) ?? [];
  if (size) return { kind: 'whole', dtype: `${unsigned ? 'u' : ''}int${BITS[size]}` };
  const [kind, dtype] = NAMED[type] ?? [/^DECIMAL[(\d,)]+$/.test(type) ? 'decimal' : 'other', type.toLowerCase()];
  return { kind, dtype, unordered: kind === 'other' && type !== 'TIME' };
}

/** DuckDB keeps only the moment, so the zone's clock and its offset are worked out here. */
function zoned(
  value: string,
  zone: string,
  hasNanoseconds: boolean,
): Pick<SqlColumn, 'kind' | 'dtype'> & Partial<SqlColumn> {
  const utc = hasNanoseconds ? `make_timestamp_ns(epoch_ns(${value}))` : `make_timestamp(epoch_us(${value}))`;
  const [, sign, hours, minutes] = /^([-+])(\d\d):?(\d\d)$/.exec(zone === 'UTC' ? '+00:00' : zone) ?? [];
  const moment = `timezone('UTC', ${utc}::TIMESTAMP)`;
  const offset = sign
    ? `(${sign}${Number(hours) * 3600 + Number(minutes) * 60})::BIGINT`
    : `((epoch_us(timezone(${quoted(zone)}, ${moment})) - epoch_us(${moment})) // 1000000)`;
  const local = hasNanoseconds
    ? `make_timestamp_ns(epoch_ns(${value}) + ${offset} * 1000000000)`
    : `make_timestamp(epoch_us(${value}) + ${offset} * 1000000)`;
  const suffix = `printf('%s%02d:%02d', if(${offset} < 0, '-', '+'), abs(${offset}) // 3600, abs(${offset}) // 60 % 60)`;
  const text = `${local}::VARCHAR || ${suffix}`;
  return { kind: 'time', dtype: `timestamp[${zone}]`, value: utc, text, clock: `${local}::TIMESTAMP`, hasZone: true };
}
