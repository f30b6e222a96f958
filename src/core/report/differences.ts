// What differs between two profiles of a value, and which of that is worth a warning.

import { isSameList } from '../lists.ts';
import type { ColumnProfile, Profile, TableProfile } from './profile.ts';
import type { Difference, ValueWarningKind } from './report.ts';

export type Finding = readonly [Difference, ValueWarningKind?];

/** No more are profiled. */
const MAX_COLUMNS = 200;
/** In a sample, fewer values than this can come and go by chance, and so can this share of the rows. */
const CHANCE_COUNT = 10;
const CHANCE_SHARE = 0.01;
const NOT_FINITE = /nan|inf/;

export function findingsBetween(before: Profile, after: Profile): Finding[] {
  if (before.kind === 'table' && after.kind === 'table') return betweenTables(before, after);
  if (before.type === 'list' && after.type === 'list' && before.kind !== after.kind) return betweenLists(before, after);
  if (before.kind === 'collection' && after.kind === 'collection' && before.type === after.type) {
    if (before.length !== after.length) return [[{ kind: 'length', before: before.length, after: after.length }]];
    return differ(before.digest, after.digest) ? [[{ kind: 'values' }]] : [];
  }
  if ('text' in before && 'text' in after && before.kind === after.kind) {
    if (before.text === after.text || (after.kind === 'number' && isSameNumber(before.text, after.text))) return [];
    const broke = after.kind === 'number' && NOT_FINITE.test(after.text) && !NOT_FINITE.test(before.text);
    return [[{ kind: after.kind, before: before.text, after: after.text }, broke ? 'not-finite' : undefined]];
  }
  if (before.type === after.type) return before.kind === after.kind ? [] : [[{ kind: 'values' }]];
  // As after `df = df.dropna(inplace=True)`.
  const warning = before.kind === 'table' && after.type === 'NoneType' ? 'type-changed' : undefined;
  return [[{ kind: 'type', before: before.type, after: after.type }, warning]];
}

/** Only one of the two counts as a table of records. */
function betweenLists(before: Profile, after: Profile): Finding[] {
  const lengthOf = (list: Profile) => (list.kind === 'table' ? list.shape[0] : 'length' in list && list.length) || 0;
  const lengths = { before: lengthOf(before), after: lengthOf(after) };
  if (lengths.before === lengths.after) return [[{ kind: 'values' }]];
  const lostRows = before.kind === 'table' && lengths.after < lengths.before;
  return [lostRows ? [{ kind: 'rows', ...lengths }, 'rows-lost'] : [{ kind: 'length', ...lengths }]];
}

function differ(before: number | undefined, after: number | undefined): boolean {
  return before !== undefined && after !== undefined && before !== after;
}

/** The same sum in another order comes out a last digit apart. */
function isSameNumber(before: string | number, after: string | number): boolean {
  const [a, b] = [Number(before), Number(after)];
  return Number.isInteger(a) && Number.isInteger(b) ? a === b : Math.abs(a - b) <= 1e-12 * Math.abs(a);
}

function betweenTables(before: TableProfile, after: TableProfile): Finding[] {
  const [[rowsBefore = 1, ...restBefore], [rowsAfter = 1, ...restAfter]] = [before.shape, after.shape];
  const findings: Finding[] = [];
  if (before.type !== after.type) findings.push([{ kind: 'type', before: before.type, after: after.type }]);
  if (rowsBefore !== rowsAfter) {
    // A list is there to be added to.
    const gain = after.type === 'list' ? undefined : 'rows-gained';
    const warning = rowsAfter < rowsBefore ? 'rows-lost' : gain;
    findings.push([{ kind: 'rows', before: rowsBefore, after: rowsAfter }, warning]);
  }
  const [earlier, later] = [byName(before), byName(after)];
  if (hasAllNames(before) && hasAllNames(after)) {
    const columns = cameAndWent('columns', [...earlier.keys()], [...later.keys()]);
    const digests = new Set(columns?.came.flatMap((name) => later.get(name)?.digest ?? []));
    // One that has only been renamed is not lost.
    const isLost = (name: string) => !digests.delete(earlier.get(name)?.digest ?? Number.NaN);
    if (columns)
      findings.push([{ ...columns, ...widths(before, after) }, columns.went.some(isLost) ? 'column-lost' : undefined]);
  } else if (!isSameList(restBefore, restAfter)) {
    const isNarrower = restBefore.length === restAfter.length && (restAfter[0] ?? 0) < (restBefore[0] ?? 0);
    findings.push([
      { kind: 'shape', before: before.shape, after: after.shape },
      isNarrower ? 'column-lost' : undefined,
    ]);
  }
  for (const [name, was] of earlier) {
    const now = later.get(name);
    for (const [difference, warning] of now ? betweenColumns(side(before, was), side(after, now)) : [])
      findings.push([{ ...difference, column: name || undefined }, warning]);
  }
  return findings;
}

/** Whether a column of text has become one of decimals or of times. Whole numbers may have been codes, such as 00123. */
export function isParsed(column: string | undefined, before: Profile, after: Profile): boolean {
  const familyIn = (profile: Profile) => profile.kind === 'table' && byName(profile).get(column ?? '')?.family;
  return familyIn(before) === 'text' && (familyIn(after) === 'real' || familyIn(after) === 'time');
}

function widths(before: TableProfile, after: TableProfile): { before: number; after: number } {
  return { before: before.shape[1] ?? 0, after: after.shape[1] ?? 0 };
}

export function hasAllNames({ shape, type }: TableProfile): boolean {
  return shape.length === 2 && (shape[1] ?? 0) <= MAX_COLUMNS && !type.startsWith('numpy');
}

/** Of two columns with one name, the second goes by "name (2)". */
function byName({ columns }: TableProfile): Map<string, ColumnProfile> {
  const named = new Map<string, ColumnProfile>();
  for (const column of columns) {
    let name = column.name;
    for (let copy = 2; named.has(name); copy++) name = `${column.name} (${copy})`;
    named.set(name, column);
  }
  return named;
}

function cameAndWent<Kind extends string>(kind: Kind, before: readonly string[], after: readonly string[]) {
  const without = (all: readonly string[], others: readonly string[]) => all.filter((each) => !others.includes(each));
  const [went, came] = [without(before, after), without(after, before)];
  if (went.length + came.length === 0) return undefined;
  return { kind, before: before.length, after: after.length, went, came };
}

interface Side extends ColumnProfile {
  readonly library: string;
  readonly size: number;
  /** The share of it that was read. */
  readonly share: number;
}

function side({ type, shape, sampled = 1 }: TableProfile, column: ColumnProfile): Side {
  const library = type.split(' ', 1)[0] ?? '';
  const size = (library === 'numpy' ? shape : shape.slice(0, 1)).reduce((product, length) => product * length, 1);
  return { ...column, library, size, share: sampled };
}

function betweenColumns(before: Side, after: Side): Finding[] {
  // Nothing is known of the type of a column with no rows.
  if (before.size === 0 || after.size === 0) return [];
  const areAligned = before.size === after.size && before.share === after.share;
  const valuesDiffer = areAligned && before.library === after.library && differ(before.digest, after.digest);
  const findings = [
    typeFinding(before, after, valuesDiffer),
    countFinding('missing', withAllMissing(before), withAllMissing(after)),
    countFinding('infinite', before, after),
    categoryFinding(before, after),
  ].filter((finding) => finding !== undefined);
  if (!valuesDiffer || findings.length > 0) return findings;
  const [was, now] = [before.mean, after.mean];
  const moved = was !== undefined && now !== undefined && !isSameNumber(was, now);
  return [[{ kind: 'values', ...(moved && { before: was, after: now }), isSampled: hasSample(before, after) }]];
}

function hasSample(...sides: Side[]): true | undefined {
  return sides.some(({ share }) => share < 1) || undefined;
}

function withAllMissing(side: Side): Side {
  return side.missingInAll === undefined ? side : { ...side, missing: side.missingInAll, share: 1 };
}

function typeFinding(before: Side, after: Side, valuesDiffer: boolean): Finding | undefined {
  const isOtherKind = Boolean(before.family && after.family) && before.family !== after.family;
  if (!isOtherKind && (before.type === after.type || before.library !== after.library)) return undefined;
  // numpy's type for texts has the length of the longest in it.
  if (!isOtherKind && after.family === 'text' && after.library === 'numpy') return undefined;
  const [was, now] = before.type === after.type ? [before.family ?? '', after.family ?? ''] : [before.type, after.type];
  const isRepacked = !valuesDiffer && (!isOtherKind || [before.type, after.type].includes('category'));
  // pandas holds whole numbers as floats only for as long as some are missing.
  const lostGaps = after.family === 'whole' && after.size < before.size && Boolean(before.missing) && !after.missing;
  return [{ kind: 'type', before: was, after: now }, isRepacked || lostGaps ? undefined : 'type-changed'];
}

function countFinding(kind: 'missing' | 'infinite', before: Side, after: Side): Finding | undefined {
  const [found, finds] = [before[kind] ?? (kind === 'infinite' && before.family ? 0 : undefined), after[kind]];
  if (found === undefined || finds === undefined) return undefined;
  const [was, now] = [Math.round(found / before.share), Math.round(finds / after.share)];
  const rise = now / after.size - was / before.size;
  const isSampled = hasSample(before, after);
  const isCertain = Math.abs(rise) > CHANCE_SHARE || (found === 0 && finds >= CHANCE_COUNT);
  if (was === now || (isSampled && !isCertain)) return undefined;
  // More rows bring more gaps with them, which says nothing new.
  const rose = now > was && rise > (before.size === after.size ? 0 : (0.1 * was) / before.size);
  return [
    { kind, before: was, after: now, isSampled },
    rose ? (kind === 'missing' ? 'nulls-rose' : 'not-finite') : undefined,
  ];
}

function categoryFinding(before: Side, after: Side): Finding | undefined {
  if (!before.categories || !after.categories || before.family !== after.family) return undefined;
  // Where every row has a text of its own, as with names or labels, those are values.
  if (before.size <= after.size && before.categories.length === before.size && before.size > 1) return undefined;
  const isSampled = hasSample(before, after);
  const isCommon = (count: number, { size, share }: Side) => !isSampled || count > CHANCE_SHARE * size * share;
  const common = new Set(
    [before, after].flatMap(
      (each) => each.categories?.flatMap(([label, count]) => (isCommon(count, each) ? label : [])) ?? [],
    ),
  );
  const labelsOf = ({ categories = [] }: Side) =>
    categories.map(([label]) => label).filter((label) => common.has(label));
  const change = cameAndWent('categories', labelsOf(before), labelsOf(after));
  return change && [{ ...change, isSampled }, change.went.length > 0 ? 'category-lost' : undefined];
}
