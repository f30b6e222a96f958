import { isAllLeftOut } from '../../core/approval/amendment.ts';
import type { Card, ShownChange, Subject } from '../../core/approval/card.ts';
import { VERBS } from '../../core/approval/card.ts';
import { listNames, type Phrase } from '../../core/approval/phrase.ts';
import type { PlannedCell, RunPlan } from '../../core/running/types.ts';
import { counted, listOf } from '../../core/text.ts';
import { formatDuration } from '../duration.ts';
import { describeCosts, describeHold, describeStored, SLOW_MS } from './cell-wording.ts';

/** With `isNamed`, the question has the cell's name already. */
export function describeChange({ kind, name, place }: ShownChange, isNamed = false): Phrase {
  const what = isNamed ? [`${VERBS[kind]} it`] : [`${VERBS[kind]} `, { name }];
  if (!place) return what;
  const below = /^below (.*)/s.exec(place.text)?.[1];
  return [...what, ...(below ? [' below ', { name: below }] : [kind === 'move' ? ' to the top' : ' at the top'])];
}

/** Only in Python can the kernel be put back as it was. */
export function describeScratch(language = 'python'): string {
  return language === 'python'
    ? 'It adds no cell and keeps no variable.'
    : 'It adds no cell. What it defines or changes stays in the kernel.';
}

/** Where a yes or a no does other than the question suggests. */
export function describeStanding({ subject, outdated }: Card): string | undefined {
  if (subject.kind !== 'cells' || outdated) return undefined;
  if (isAllLeftOut(subject)) return 'Nothing is ticked. Tick a change, or deny them all.';
  if (!subject.applied) return undefined;
  return subject.offered
    ? 'The agent’s change is made, and stays if you deny. Your text waits with the run.'
    : 'The change is made, and stays if you deny. Only the run waits.';
}

/** For a step, such as "You edited 1 and left out 2 of 5 changes." Empty where the person amended nothing. */
export function describeAmendments(subject: Subject | undefined): string {
  const offered = (subject?.kind === 'cells' && subject.offered) || [];
  const edited = offered.filter(({ source, leftOut }) => source !== undefined && !leftOut).length;
  const leftOut = offered.filter((each) => each.leftOut).length;
  if (offered.length === 1) return 'You edited the proposed source.';
  const did = [edited > 0 && `edited ${edited}`, leftOut > 0 && `left out ${leftOut}`].filter((part) => part !== false);
  return did.length > 0 ? `You ${listOf(did)} of ${offered.length} changes.` : '';
}

const MOST_NAMED = 3;

function nameOrCount(cells: readonly { readonly name: string }[]): Phrase {
  return cells.length > MOST_NAMED ? [counted(cells.length, 'cell')] : listNames(cells);
}

/** Such as "Loads model, stored yesterday, if it still fits. ", to begin the grey line. Empty where nothing is loaded. */
export function describeLoads({ cells }: RunPlan): Phrase {
  const stored = cells.flatMap((cell) => cell.stored ?? []);
  if (stored.length === 0) return [];
  // Only the run can tell whether what a cell reads is as it was.
  const proviso = stored.length === 1 ? 'if it still fits' : 'if they still fit';
  return [
    'Loads ',
    ...nameOrCount(cells.filter((cell) => cell.stored)),
    `, ${describeStored(...stored)}, ${proviso}. `,
  ];
}

export function describePickUp(plan: RunPlan): Phrase {
  const computed = plan.cells.filter(({ stored }) => !stored);
  const ms = computed.reduce((sum, { lastMs = 0 }) => sum + lastMs, 0);
  const asked = plan.cells.filter(({ needs }) => needs.length > 0);
  const [left, ...otherLeft] = plan.left;
  const whyLeft = left?.hold && otherLeft.length === 0 ? `, which ${describeHold(left.hold, left.costs)}` : '';
  const took = ms >= 1000 ? `, which took ${formatDuration(ms)}` : '';
  return [
    ...describeLoads(plan),
    ...(computed.length > 0 ? [`Runs ${counted(computed.length, 'cell')}${took}. `] : []),
    ...(asked.length > 0 ? ['Asks before it runs ', ...nameOrCount(asked), '. '] : []),
    ...(left ? ['Leaves out ', ...nameOrCount(plan.left), `${whyLeft}.`] : []),
  ];
}

/** The rest of the grey line. Empty where nothing else happens. */
export function describeConsequences(plan: RunPlan, changes: readonly ShownChange[], affected = 0): string {
  const count = (role: PlannedCell['role']): number =>
    plan.cells.filter((cell) => cell.role === role && !cell.stored).length;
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

/** What to know about a cell before it runs, to follow its name. Empty for most cells. */
export function describeHints(cell: PlannedCell): string {
  const malformed = cell.isMalformed ? ['appears to have a syntax error'] : [];
  const byHand = cell.needs.includes('by-hand') ? ['is marked to run only by hand'] : [];
  const { stored, role, lastMs = 0 } = cell;
  if (!stored) return [...malformed, ...describeCosts(cell), ...byHand].join(', and ');
  // A slow dependent is left stale where nothing fits.
  const mayCompute = role !== 'after' && lastMs > SLOW_MS;
  const fallback = `was ${describeStored(stored)}, and computes (${formatDuration(lastMs)}) only if that no longer fits`;
  return [...describeCosts({ ...cell, lastMs: 0 }), ...(mayCompute ? [fallback] : []), ...byHand].join(', and ');
}
