import { type ColumnSummary, isNumeric, isTemporal, LONGEST_CELL } from '../../../core/tables/table.ts';
import type { Database } from './database.ts';
import { present, type SqlColumn } from './loaded.ts';

const BINS = 16;
const TOP = 12;

/** `rows` follows FROM, and ends in a WHERE. */
export async function summaryOf(database: Database, rows: string, column: SqlColumn): Promise<ColumnSummary> {
  const { kind, text } = column;
  const value = present(column);
  const hasBins = isNumeric(kind) || isTemporal(kind) || kind === 'duration';
  const hasRange = hasBins || (kind === 'other' && !column.unordered);
  const number = isTemporal(kind) ? `epoch(${value})` : `${value}::DOUBLE`;
  const finite = `FILTER (isfinite(${number}))`;
  const bounds = hasBins ? `, min(${number}) ${finite}, max(${number}) ${finite}` : '';
  const ends = `, arg_min(r, ${value}), arg_max(r, ${value})${bounds}`;
  const [figures = []] = await database.rows(`SELECT count(*), count(${value})${hasRange ? ends : ''} FROM ${rows}`);
  const [all = 0, filled = 0, least, greatest, low = 0, high = 0] = figures.map(Number);
  const summary = { rows: all, missing: all - filled };
  if (filled === 0 || (kind === 'other' && !hasRange)) return summary;

  if (!hasRange) {
    const groups = `SELECT ${value} AS v, count(*) AS n, min(r) AS first FROM ${rows} AND v IS NOT NULL GROUP BY v`;
    const sql = `SELECT left(v::VARCHAR, ${LONGEST_CELL}), n, count(*) OVER () FROM (${groups}) ORDER BY n DESC, first LIMIT ${TOP}`;
    const top = await database.rows<[string, bigint, bigint]>(sql);
    return {
      ...summary,
      top: top.map(([name, count]) => [name, Number(count)]),
      distinct: Number(top[0]?.[2]),
      counted: all,
    };
  }

  const span = kind === 'whole' ? high - low + 1 : high - low;
  const count = span === 0 ? 1 : kind === 'whole' ? Math.min(BINS, span) : BINS;
  const bin = `least(${count - 1}, floor((${number} / ${span || 1} - ${low / (span || 1)}) * ${count} + 1e-9))::INTEGER`;
  const textAt = async (row?: number) =>
    (await database.rows<[string]>(`SELECT ${text} FROM ${rows} AND r = ${row}`))[0]?.[0] ?? '';
  const [counts, ...range] = await Promise.all([
    hasBins && Number.isFinite(span)
      ? database.rows(`SELECT ${bin}, count(*) FROM ${rows} AND isfinite(${number}) GROUP BY 1`)
      : [],
    textAt(least),
    textAt(greatest),
  ]);
  if (!hasBins) return { ...summary, range };
  const bins = Array.from({ length: count }, (_, at) => Number(counts.find(([own]) => own === at)?.[1] ?? 0));
  return { ...summary, range, bins };
}
