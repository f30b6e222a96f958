// DuckDB's decimals have up to 38 digits. Longer ones, such as BigQuery's, are kept as their texts.

import { constants } from 'node:fs';
import { chmod, copyFile, open } from 'node:fs/promises';
import { BLOB, type DuckDBBlobValue, DuckDBScalarFunction, INTEGER, VARCHAR } from '@duckdb/node-api';
import type { Database } from './database.ts';
import type { SqlColumn } from './loaded.ts';

export const MOST_DIGITS = 38;

export function decimalText(units: bigint | number, scale: number): string {
  if (scale <= 0) return `${units}${'0'.repeat(-scale)}`;
  const digits = String(units)
    .replace('-', '')
    .padStart(scale + 1, '0');
  return `${units < 0 ? '-' : ''}${digits.slice(0, -scale)}.${digits.slice(-scale)}`;
}

/** `text` is in SQL. All of a column's texts have the same number of decimals. */
export function asLongDecimal(column: SqlColumn, text: string): SqlColumn {
  const value = `replace(${text}, '.', '')::BIGNUM`;
  return { ...column, kind: 'other', dtype: 'decimal', text, value, unordered: true };
}

/** Defines `decimal_text(bytes, scale)` in SQL, for a decimal as Parquet stores it. */
export function defineDecimalText(database: Database): Promise<void> {
  const textOf = ({ bytes }: DuckDBBlobValue, scale: number): string =>
    decimalText(BigInt.asIntN(8 * bytes.length, BigInt(`0x0${Buffer.from(bytes).toString('hex')}`)), scale);
  const definition = DuckDBScalarFunction.create({
    name: 'decimal_text',
    parameterTypes: [BLOB, INTEGER],
    returnType: VARCHAR,
    mainFunction(_, input, output) {
      const rows = input.getRows() as [DuckDBBlobValue | null, number][];
      for (const [at, [bytes, scale]] of rows.entries()) output.setItem(at, bytes && textOf(bytes, scale));
      output.flush();
    },
  });
  return database.use(async (connection) => connection.registerScalarFunction(definition));
}

/**
 * DuckDB reads a long decimal from Parquet as a float, and has no option against that. This makes a copy of the file
 * in which it finds plain bytes. `names` are those of all the schema's elements, and `isLong` tells which to change.
 */
export async function copyWithBytes(
  from: string,
  to: string,
  names: readonly string[],
  isLong: (at: number) => boolean,
): Promise<void> {
  await copyFile(from, to, constants.COPYFILE_FICLONE);
  await chmod(to, 0o600);
  const file = await open(to, 'r+');
  try {
    const read = async (start: number, length: number) =>
      (await file.read(Buffer.alloc(length), 0, length, start)).buffer;
    const end = (await file.stat()).size - 8;
    const start = end - (await read(end, 4)).readUInt32LE();
    const footer = await read(start, end - start);
    let place = 0;
    for (const [at, name] of names.entries()) {
      const named = withLength(name);
      place = footer.indexOf(named, place) + named.length;
      // In Thrift, each field starts with how far its number is from the last one's. After a leap of 15, the fields
      // that follow the name, which say that it is a decimal, are unknown ones that a reader skips.
      if (isLong(at)) footer.writeUInt8(footer.readUInt8(place) | 0xf0, place);
    }
    await file.write(footer, 0, footer.length, start);
  } finally {
    await file.close();
  }
}

/** A text as Thrift writes it, after the last byte of its length. */
function withLength(text: string): Buffer {
  const bytes = Buffer.from(text);
  return Buffer.concat([Buffer.of(bytes.length < 128 ? bytes.length : bytes.length >> 7), bytes]);
}
