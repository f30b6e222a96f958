import type { ShownChange } from '../../core/approval/card.ts';
import { VERBS } from '../../core/approval/card.ts';
import type { LeftCell, PlannedCell, RunPlan } from '../../core/running/types.ts';
import { counted } from '../../core/text.ts';
import { formatDuration } from '../duration.ts';

const LIST = new Intl.ListFormat('en-GB');

/** Such as "a, b and c". */
export const listOf = (words: readonly string[]): string => LIST.format(words);

export const WHY_LEFT: Record<NonNullable<LeftCell['hold']>, string> = {
  waiting: 'another request waits on it',
  'person-edit': 'has your unrun edit',
  'agent-code': 'has code that no one allowed',
  costly: 'appears costly',
  'by-hand': 'runs only by hand',
};

export function describeChange({ kind, name, place }: ShownChange): string {
  const where = kind === 'move' && place?.after === null ? place.text.replace(/^at/, 'to') : place?.text;
  return [VERBS[kind], name, where].filter(Boolean).join(' ');
}

/** The grey line. Empty where nothing else happens. */
export function describeConsequences(plan: RunPlan, changes: readonly ShownChange[], affected = 0): string {
  const count = (role: PlannedCell['role']): number => plan.cells.filter((cell) => cell.role === role).length;
  const [first, after, left] = [count('first'), count('after'), plan.left.length];
  const several = (count('named') || changes.length) > 1;
  return [
    first > 0 && `First runs ${counted(first, 'cell')} that ${several ? 'they need' : 'it needs'}.`,
    after > 0 &&
      `Also re-runs ${counted(after, 'cell')} that ${after === 1 ? 'depends' : 'depend'} on ${several ? 'them' : 'it'}.`,
    left > 0 && `Leaves ${counted(left, 'cell')} stale.`,
    affected > 0 && `Affects ${counted(affected, after + left > 0 ? 'more cell' : 'cell')}, which won’t re-run.`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** Past this, a last duration is worth a hint of its own. */
const SLOW_MS = 30_000;

/** What to know about a cell before it runs, to follow its name. Empty for most cells. */
export function describeHints({ effects, needs, lastMs = 0 }: PlannedCell): string {
  const hints = [
    effects.length > 0 && `appears to ${listOf(effects)}`,
    lastMs > SLOW_MS && `took ${formatDuration(lastMs)} last time`,
    needs.includes('by-hand') && 'is marked to run only by hand',
  ].filter((hint) => hint !== false);
  return hints.join(', and ');
}
