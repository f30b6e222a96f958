// Papa Parse splits the text, since DuckDB's own reader refuses an untidy file, or else drops cells from it.

import { Readable } from 'node:stream';
import Papa from 'papaparse';
import { Cells } from './cells.ts';
import { guessDelimiter } from './csv-delimiter.ts';
import type { Load } from './loaded.ts';
import { readText } from './text.ts';

/** A first line that tells Excel the delimiter. */
const SEP_LINE = /^"?sep=(.)"?\n/i;

export const load: Load = async (loading) => {
  const { file } = loading;
  const { facts, codec, chunks, ends } = await readText(loading);
  const start = (await chunks.next()).value ?? '';
  const [sepLine = '', named] = SEP_LINE.exec(start) ?? [];
  const body = start.slice(sepLine.length);
  const isTabbed = file.extension === '.tsv';
  const delimiter = file.delimiter ?? named ?? (isTabbed ? '\t' : guessDelimiter(body));

  async function* all(): AsyncIterable<string> {
    yield body;
    yield* chunks;
  }
  // Where a comma is the decimal mark, spreadsheets put semicolons between the cells.
  const cells = new Cells(loading, { habit: { mark: delimiter === ';' ? ',' : '.', isSure: delimiter === ',' } });
  let [records, faultyRow] = [sepLine ? 1 : 0, 0];
  await new Promise((complete, error) => {
    const chunk = ({ data, errors }: Papa.ParseResult<string[]>): void => {
      const fault = errors.find(({ type, row = 0 }) => type === 'Quotes' && row < data.length);
      if (fault && loading.part === 'whole') faultyRow ||= records + (fault.row ?? 0) + 1;
      records += data.length;
      cells.add(data);
    };
    Papa.parse<string[]>(Readable.from(all()), { delimiter, newline: '\n', chunk, complete, error });
  });

  const { from, columns, notices, layout } = await cells.finish();
  const fault = faultyRow > 0 && `Line ${faultyRow} has a stray quote, so the table may be wrong from there.`;
  // To a library, each line of such a file is followed by a blank one.
  const isDoubled = ends.has('\r\r\n');
  const hasOddEnds = isDoubled || ends.has('\r');
  const origin = {
    kind: 'csv',
    delimiter,
    encoding: codec,
    skipped: (layout.skipped + (sepLine ? 1 : 0)) * (isDoubled ? 2 : 1),
    isRegular: layout.isRegular && !sepLine && !hasOddEnds && !ends.has('\n\n'),
    hasOddEnds,
    hasSpareCells: layout.hasSpareCells,
    rowsWithBlanks: isDoubled ? undefined : layout.rowsWithBlanks,
  } as const;
  return {
    from,
    columns,
    facts: { ...facts, delimiter, notices: fault ? [...notices, fault] : notices },
    origin: fault || origin,
  };
};
