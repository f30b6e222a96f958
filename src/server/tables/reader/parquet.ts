// Nothing is loaded: each question reads the parts of the file that it needs.

import { join } from 'node:path';
import { tableFromIPC } from '@uwdata/flechette';
import { quotedPath } from './database.ts';
import type { Load } from './loaded.ts';
import { asLongDecimal, copyWithBytes, defineDecimalText, MOST_DIGITS } from './long-decimals.ts';
import { typedColumns } from './typed-columns.ts';

type Element = [name: string, children: bigint | null, digits: bigint | null, scale: bigint | null];

const isLong = (element?: Element): boolean => Number(element?.[2]) > MOST_DIGITS;

export const load: Load = async ({ database, file, part }) => {
  const path = quotedPath(file.absolute);
  const [elements, [stated]] = await Promise.all([
    database.rows<Element>(`SELECT name, num_children, precision, scale FROM parquet_schema(${path})`),
    database.rows<[string]>(`SELECT decode(value) FROM parquet_kv_metadata(${path}) WHERE key = 'ARROW:schema'`),
  ]);
  const own = topLevel(elements.slice(1));
  const inside = elements.find((element) => isLong(element) && !own.includes(element));
  const source = own.some(isLong) ? join(database.scratch, 'copy.parquet') : file.absolute;
  if (source !== file.absolute) {
    const names = elements.map(([name]) => name);
    await copyWithBytes(
      file.absolute,
      source,
      names,
      (at) => isLong(elements[at]) && own.includes(elements[at] as Element),
    );
    await defineDecimalText(database);
  }
  const aliases = own.map((_, at) => `c${at}`).join();
  const rows = `read_parquet(${quotedPath(source)}, hive_partitioning = false) AS file(${aliases})`;
  await database.rows(`CREATE VIEW "${part}" AS SELECT file_row_number AS r, ${aliases} FROM ${rows}`);
  const fields = stated ? tableFromIPC(new Uint8Array(Buffer.from(stated[0], 'base64'))).schema.fields : [];
  const columns = await typedColumns(
    database,
    `"${part}"`,
    own.map(([name]) => name),
    fields,
  );
  const rounded = `A list or a record has decimals of over ${MOST_DIGITS} digits, which show rounded here.`;
  return {
    from: `"${part}"`,
    columns: columns.map((column, at) =>
      isLong(own[at]) ? asLongDecimal(column, `decimal_text(c${at}, ${own[at]?.[3] ?? 0})`) : column,
    ),
    facts: { notices: inside ? [rounded] : [] },
    origin: { kind: 'parquet' },
    isOnDisk: true,
  };
};

/** The schema lists each nested column's parts straight after it. */
function topLevel(elements: readonly Element[]): Element[] {
  let inside = 0;
  return elements.filter(([, children]) => {
    const isTop = inside === 0;
    inside += Number(children ?? 0) - (isTop ? 0 : 1);
    return isTop;
  });
}
