// DuckDB has no reader of its own for Arrow's files, so their values are handed to it.

import { readFile } from 'node:fs/promises';
import { DuckDBDataChunk, type DuckDBValue } from '@duckdb/node-api';
import { CompressionType, type DataType, type Field, setCompressionCodec, type Table, Type } from '@uwdata/flechette';
import { decodeIPC } from '@uwdata/flechette/src/decode/decode-ipc.js';
import { createTable } from '@uwdata/flechette/src/decode/table-from-ipc.js';
import { decompress } from 'fzstd';
import { decompressFrameSync } from 'lz4-napi';
import { checkWidth, type Load, refusal } from './loaded.ts';
import { asLongDecimal, decimalText, MOST_DIGITS } from './long-decimals.ts';
import { typedColumns, valueTypeOf } from './typed-columns.ts';

/** The most that DuckDB takes at once. */
const CHUNK_ROWS = 2048;
const WIDTHS = { 8: 'TINYINT', 16: 'SMALLINT', 32: 'INTEGER', 64: 'BIGINT' };
const TEXTS: readonly number[] = [Type.Utf8, Type.LargeUtf8, Type.Utf8View];

/** The copy starts where numbers of any width can be read from. */
const decoding = (unpack: (bytes: Buffer) => Uint8Array) => ({
  decode: (bytes: Uint8Array) => new Uint8Array(unpack(Buffer.from(bytes))),
  encode: (bytes: Uint8Array) => bytes,
});
setCompressionCodec(CompressionType.ZSTD, decoding(decompress));
setCompressionCodec(CompressionType.LZ4_FRAME, decoding(decompressFrameSync));

/** How a column is handed over, and what makes it its own type again. */
interface Handing {
  readonly type: string;
  convert?(value: never): DuckDBValue;
  restore?(column: string): string;
  /** It is only a text of the value. */
  readonly isSpelled?: boolean;
}

export const load: Load = async ({ database, file, part }) => {
  const table = tableOf(await readFile(file.absolute));
  const { fields } = table.schema;
  if (fields.length === 0) throw new Error('it has no columns');
  checkWidth(fields.length);
  const handings = fields.map(({ type }) => handingOf(valueTypeOf(type)));

  await database.use(async (connection) => {
    await connection.run(`CREATE TABLE handed_${part} (${handings.map(({ type }, at) => `c${at} ${type}`).join()})`);
    const appender = await connection.createAppender(`handed_${part}`);
    const types = fields.map((_, at) => appender.columnType(at));
    const columns = table.children.map((column) => column[Symbol.iterator]());
    for (
      let left = part === 'start' ? Math.min(CHUNK_ROWS, table.numRows) : table.numRows;
      left > 0;
      left -= CHUNK_ROWS
    ) {
      const chunk = DuckDBDataChunk.create(types, Math.min(left, CHUNK_ROWS));
      for (const [at, { convert }] of handings.entries()) {
        const values: DuckDBValue[] = [];
        for (let count = Math.min(left, CHUNK_ROWS); count > 0; count--) {
          const value = columns[at]?.next().value ?? null;
          values.push(value !== null && convert ? convert(value as never) : (value as DuckDBValue));
        }
        chunk.setColumnValues(at, values);
      }
      appender.appendDataChunk(chunk);
    }
    appender.closeSync();
    const restored = handings.map(({ restore }, at) => `${restore?.(`c${at}`) ?? `c${at}`} AS c${at}`);
    await connection.run(`CREATE VIEW "${part}" AS SELECT rowid AS r, ${restored.join()} FROM handed_${part}`);
  });

  const typed = await typedColumns(database, `"${part}"`, table.names as string[], fields);
  const columns = typed.map((column, at) => {
    const { typeId } = valueTypeOf((fields[at] as Field).type);
    if (!handings[at]?.isSpelled) return column;
    if (typeId === Type.Decimal) return asLongDecimal(column, column.value);
    const [name = ''] = Object.entries(Type).find(([, id]) => id === typeId) ?? [];
    return { ...column, kind: 'other' as const, dtype: name.toLowerCase(), unordered: true };
  });
  return { from: `"${part}"`, columns, facts: { notices: [] }, origin: { kind: 'feather' } };
};

function tableOf(bytes: Buffer): Table {
  const start = bytes.toString('latin1', 0, 6);
  if (start.startsWith('FEA1')) throw refusal('This is Feather’s first version, which can’t be read here.');
  const data = decodeIPC(bytes);
  // In a file, as against a stream, dictionaries hold for all rows wherever they are. polars puts them last.
  const ordered = start === 'ARROW1' ? { ...data, dictsBeforeRecord: undefined } : data;
  return createTable(ordered, { useBigInt: true, useBigIntTimestamp: true, useDecimalInt: true });
}

function handingOf(type: DataType): Handing {
  switch (type.typeId) {
    case Type.Bool:
      return { type: 'BOOLEAN' };
    case Type.Int:
      return { type: `${type.signed ? '' : 'U'}${WIDTHS[type.bitWidth]}` };
    case Type.Float:
      return { type: type.precision === 2 ? 'DOUBLE' : 'FLOAT' };
    case Type.Date:
      return { type: 'DOUBLE', restore: (ms) => `epoch_ms(${ms}::BIGINT)::DATE` };
    case Type.Duration:
      return { type: 'BIGINT' };
    case Type.Time:
    case Type.Timestamp: {
      const time = (count: string) =>
        type.unit === 3 ? `make_timestamp_ns(${count})` : `make_timestamp(${count} * ${1000 ** (2 - type.unit)})`;
      const ofDay = (count: string) => (type.unit === 3 ? `${time(count)}::TIME_NS` : `${time(count)}::TIME`);
      return { type: 'BIGINT', convert: BigInt, restore: type.typeId === Type.Time ? ofDay : time };
    }
    case Type.Decimal: {
      const convert = (units: bigint): string => decimalText(units, type.scale);
      if (type.precision > MOST_DIGITS || type.scale < 0) return { type: 'VARCHAR', convert, isSpelled: true };
      return { type: 'VARCHAR', convert, restore: (text) => `${text}::DECIMAL(${type.precision}, ${type.scale})` };
    }
    default:
      return TEXTS.includes(type.typeId)
        ? { type: 'VARCHAR' }
        : { type: 'VARCHAR', convert: (value) => spelled(value, type), isSpelled: true };
  }
}

/** A nested value, whose decimals and times have come as plain counts. */
function spelled(value: unknown, stated: DataType | undefined): string {
  const type = stated && valueTypeOf(stated);
  const children = type && 'children' in type ? type.children : [];
  if (value === null || value === undefined) return 'NULL';
  if (type?.typeId === Type.Decimal) return decimalText(value as bigint, type.scale);
  if (type?.typeId === Type.Date) return new Date(value as number).toISOString().slice(0, 10);
  if (type?.typeId === Type.Timestamp) {
    const perSecond = 1000n ** BigInt(type.unit);
    const rest = (((value as bigint) % perSecond) + perSecond) % perSecond;
    const seconds = new Date(Number(((value as bigint) - rest) / perSecond) * 1000).toISOString().slice(0, -5);
    return `${seconds}${rest ? decimalText(rest, 3 * type.unit).slice(1) : ''}${type.timezone ? 'Z' : ''}`;
  }
  if (typeof value !== 'object') return typeof value === 'string' ? JSON.stringify(value) : String(value);
  if (value instanceof Uint8Array && children.length === 0) return `0x${Buffer.from(value).toString('hex')}`;
  if (type?.typeId === Type.Struct) {
    // An entry of a map comes as a pair.
    const part = (name: string, at: number) =>
      Array.isArray(value) ? value[at] : (value as Record<string, unknown>)[name];
    return `{${type.children.map(({ name, type: own }, at) => `${name}: ${spelled(part(name, at), own)}`).join(', ')}}`;
  }
  return `[${Array.from(value as Iterable<unknown>, (item) => spelled(item, children[0]?.type)).join(', ')}]`;
}
