// A process that reads one file as a table. See ../readers.ts.

import { accessSync, constants, statSync } from 'node:fs';
import { basename } from 'node:path';
import { messageOf, SaysoError } from '../../../core/errors.ts';
import { MEGABYTE } from '../../../core/limits.ts';
import { inDigits } from '../../../core/text.ts';
import { errorCode } from '../../../system/errors.ts';
import type { FromReader, Request, TableFile, ToReader } from '../engine.ts';
import { Database } from './database.ts';
import type { Load, Loading } from './loaded.ts';
import { SqlTable } from './sql-table.ts';

interface Format {
  readonly name: string;
  readonly mostMb: number;
  /** Its start can be shown before the rest has been read. */
  readonly hasGlance: boolean;
  loader(): Promise<{ readonly load: Load }>;
}

const CSV = { name: 'CSV', mostMb: 1024, hasGlance: true, loader: () => import('./csv.ts') };
const JSONL = { name: 'JSON Lines', mostMb: 1024, hasGlance: true, loader: () => import('./jsonl.ts') };
const FEATHER = { name: 'Feather', mostMb: 1024, hasGlance: true, loader: () => import('./feather.ts') };
const PARQUET = {
  name: 'Parquet',
  mostMb: Number.POSITIVE_INFINITY,
  hasGlance: false,
  loader: () => import('./parquet.ts'),
};
const XLSX = { name: 'an Excel workbook', mostMb: 50, hasGlance: false, loader: () => import('./xlsx.ts') };
const FORMATS: Readonly<Record<string, Format>> = {
  '.jsonl': JSONL,
  '.ndjson': JSONL,
  '.feather': FEATHER,
  '.arrow': FEATHER,
  '.parquet': PARQUET,
  '.pq': PARQUET,
  '.xlsx': XLSX,
  '.xlsm': XLSX,
};
/** A smaller file is read whole about as soon. */
const GLANCE_FROM = 2 * MEGABYTE;

const opening = Database.open(process.argv[2] ?? '');
// The others take long enough to read for this not to matter.
void PARQUET.loader();
let whole: Promise<SqlTable> | undefined;
let glance: Promise<SqlTable> | undefined;
let isRead = false;

async function open(format: Format, file: TableFile, part: Loading['part']): Promise<SqlTable> {
  const [database, { load }] = await Promise.all([opening, format.loader()]);
  return new SqlTable(database, await load({ database, file, part }));
}

async function answer(format: Format, { file, name, request }: ToReader): Promise<unknown> {
  accessSync(file.absolute, constants.R_OK);
  const { size } = statSync(file.absolute);
  if (size === 0 && format !== CSV && format !== JSONL) throw new SaysoError('INVALID_ARGUMENT', 'The file is empty.');
  if (size > format.mostMb * MEGABYTE) {
    const why = `Such a file opens here up to ${inDigits(format.mostMb)} MB. Read it in a cell, or save it as Parquet.`;
    throw new SaysoError('INVALID_ARGUMENT', why);
  }
  const asked = name === 'page' ? (request as Request<'page'>) : undefined;
  if (asked?.glance && format.hasGlance && size > GLANCE_FROM && !isRead) {
    glance ??= open(format, file, 'start');
    const page = await (await glance).page(asked);
    return { ...page, file: { ...page.file, isGlance: true } };
  }
  whole ??= open(format, file, 'whole');
  const table = await whole;
  isRead = true;
  return table[name](request as never);
}

function explain(error: unknown, { name }: Format, { absolute }: TableFile): string {
  if (error instanceof SaysoError) return error.message;
  if (errorCode(error) === 'EACCES') return 'Sayso has no permission to read the file.';
  const [cause = ''] = messageOf(error).replaceAll(absolute, basename(absolute)).split('\n');
  // A library that trips over the file has nothing to say of it.
  const detail = error instanceof TypeError || error instanceof RangeError ? '' : ` (${cause.slice(0, 300)})`;
  return `The file can’t be read as ${name}. It may be damaged, or of another kind${detail}.`;
}

process.on('message', async (message: ToReader) => {
  const format = FORMATS[message.file.extension] ?? CSV;
  const reply: FromReader = await answer(format, message).then(
    (value) => ({ id: message.id, answer: value }),
    (error) => ({ id: message.id, failure: explain(error, format, message.file) }),
  );
  process.send?.(reply);
});
