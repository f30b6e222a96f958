import { diffArrays, diffWordsWithSpace } from 'diff';
import { highlightLines, type Span } from './highlight.ts';

export interface Row {
  readonly kind: 'same' | 'removed' | 'added';
  /** Counts from 1, in the text before for a removed line and in the text after for any other. */
  readonly number: number;
  readonly spans: readonly Span[];
}

/** A run of rows. A folded one is unchanged, and far from any change. */
export interface Stretch {
  readonly folded: boolean;
  readonly rows: readonly Row[];
}

type Range = readonly [from: number, to: number];

const CONTEXT = 3;
const SHORTEST_FOLD = 4;
/** Past this many differences the texts are shown one after the other, which is quicker and reads no worse. */
const MOST_EDITS = 1000;

const textOf = (spans: readonly Span[]): string => spans.map((span) => span.text).join('');

export function rowsOf(source: string, kind: Row['kind'], language?: string): Row[] {
  if (source === '') return [];
  return highlightLines(source, language).map((spans, index) => ({ kind, number: index + 1, spans }));
}

/** Makes each run of rows of one kind a single row of plain text. */
export function mergeRows(rows: readonly Row[]): Row[] {
  const starts = rows.flatMap((row, index) => (row.kind === rows[index - 1]?.kind ? [] : [{ row, index }]));
  return starts.map(({ row, index }, run) => {
    const lines = rows.slice(index, starts[run + 1]?.index).map(({ spans }) => textOf(spans));
    return { ...row, spans: [{ text: lines.join('\n'), classes: '' }] };
  });
}

export function diffRows(before: string, after: string, language?: string): Row[] {
  const old = rowsOf(before, 'removed', language);
  const fresh = rowsOf(after, 'added', language);
  const lines = (rows: Row[]): string[] => rows.map((row) => textOf(row.spans));
  const parts = diffArrays(lines(old), lines(fresh), { maxEditLength: MOST_EDITS });
  if (!parts) return [...old, ...fresh];

  const runs: Row[][] = [];
  for (const [index, { added, removed, count }] of parts.entries()) {
    const gone = added ? [] : old.splice(0, count);
    const come = removed ? [] : fresh.splice(0, count);
    if (removed) runs.push(gone);
    else if (!added) runs.push(come.map((row) => ({ ...row, kind: 'same' })));
    else if (parts[index - 1]?.removed) runs.push(...markWords(runs.pop() ?? [], come));
    else runs.push(come);
  }
  return runs.flat();
}

/** Marks the words that differ between each removed line and the added line that takes its place. */
function markWords(removed: Row[], added: Row[]): [Row[], Row[]] {
  for (const [index, old] of removed.entries()) {
    const fresh = added[index];
    if (!fresh) break;
    const ranges = changedRanges(textOf(old.spans), textOf(fresh.spans));
    if (!ranges) continue;
    removed[index] = { ...old, spans: markRanges(old.spans, ranges.removed) };
    added[index] = { ...fresh, spans: markRanges(fresh.spans, ranges.added) };
  }
  return [removed, added];
}

/** Null where the lines have too little in common for marks to help. */
function changedRanges(before: string, after: string): { removed: Range[]; added: Range[] } | null {
  const ranges = { removed: [] as Range[], added: [] as Range[] };
  let [inBefore, inAfter, shared] = [0, 0, 0];
  for (const { added, removed, value } of diffWordsWithSpace(before, after, { maxEditLength: 60 }) ?? []) {
    if (removed) ranges.removed.push([inBefore, inBefore + value.length]);
    else if (added) ranges.added.push([inAfter, inAfter + value.length]);
    else shared += value.length;
    if (!added) inBefore += value.length;
    if (!removed) inAfter += value.length;
  }
  return shared * 2 > Math.min(before.length, after.length) ? ranges : null;
}

function markRanges(spans: readonly Span[], ranges: readonly Range[]): Span[] {
  let end = 0;
  return spans.flatMap(({ text, classes }) => {
    const start = end;
    end += text.length;
    const cuts = [start, ...ranges.flat().filter((cut) => cut > start && cut < end)];
    return cuts.map((from, index) => ({
      text: text.slice(from - start, (cuts[index + 1] ?? end) - start),
      classes: ranges.some(([low, high]) => low <= from && from < high) ? `${classes} diff-word` : classes,
    }));
  });
}

/** Where nothing changed, as for a cell that only moves, the first lines stay open. */
export function foldContext(rows: readonly Row[]): Stretch[] {
  const isSame = ({ kind }: Row): boolean => kind === 'same';
  const unchanged = rows.every(isSame);
  const runs: { folded: boolean; rows: Row[] }[] = [];
  for (const [index, row] of rows.entries()) {
    const near = rows.slice(Math.max(0, index - CONTEXT), index + CONTEXT + 1);
    const folded = unchanged ? index > CONTEXT : near.every(isSame);
    const last = runs.at(-1);
    if (last?.folded === folded) last.rows.push(row);
    else runs.push({ folded, rows: [row] });
  }
  return runs.map((run) => ({ ...run, folded: run.folded && run.rows.length >= SHORTEST_FOLD }));
}
