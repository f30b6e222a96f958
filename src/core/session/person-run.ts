import type { ShownChange } from '../approval/card.ts';
import { SaysoError } from '../errors.ts';
import type { Scratch } from '../running/scratch.ts';
import type { PlannedCell, Run, RunIntent, RunPlan } from '../running/types.ts';
import { hashSource } from '../text.ts';
import type { OpenNotebook } from '../workspace.ts';
import type { ResolvedEdit } from './agent-edits.ts';
import type { Cards, WaitingCells } from './cards.ts';
import { land, planWith, resolve, show } from './cell-requests.ts';
import { findPickUp, withoutHeld } from './pick-up.ts';

/** Why the person's run has not started. Send it again with `confirm: token` to go ahead. */
export interface RunPrompt {
  readonly token: string;
  /** Cells in the run that a card waits to run or edit. Going ahead answers those cards with yes. */
  readonly waiting: readonly { readonly cellId: string; readonly name: string; readonly agentName: string }[];
  /** Cells whose code has to be seen: those that need a yes of their own, and others that the cards would run. */
  readonly held: readonly PlannedCell[];
  /** All that going ahead does, where the cards ask for more than a run of `waiting`. */
  readonly covers?: { readonly changes: readonly ShownChange[]; readonly plan: RunPlan };
  readonly left: RunPlan['left'];
  /** Sent again with `withoutHeld`, it would still run something. */
  readonly mayLeaveOut?: boolean;
  readonly language: string;
}

export interface PersonRun {
  /** `earlier` picks up where the person left off. */
  readonly cells: readonly string[] | 'all' | 'stale' | 'earlier';
  /** Of the `earlier` cells, those are left out for which the person would be asked. */
  readonly withoutHeld?: boolean;
  /** The cells were not picked one by one, as with Run all above. */
  readonly sweep?: boolean;
  readonly only?: boolean;
  /** Run only mine: no card is answered, and nothing that one asks for happens. */
  readonly onlyMine?: boolean;
  /** It runs in place of `cells`. A look is no yes to a card, so it implies `onlyMine`. */
  readonly scratch?: Scratch;
  readonly confirm?: string;
  readonly rememberCostly?: boolean;
}

interface Review {
  readonly intent: RunIntent;
  readonly plan: RunPlan;
  /** The cards that the run would answer, in the order that their changes would land. */
  readonly joined: readonly WaitingCells[];
  readonly waiting: RunPrompt['waiting'];
  readonly changes: readonly ShownChange[];
}

const NOTHING_TO_PICK_UP = 'There is nothing to pick up: no Python cell of an earlier kernel is left to run by itself.';

/** Starts the person's run, unless it would reach a cell that they must be asked about first. */
export function runForPerson(
  notebook: OpenNotebook,
  wish: PersonRun,
  cards: Cards,
): { prompt: RunPrompt } | { run: Run } {
  const { prompt, intent, plan, joined } = review(notebook, wish, cards);
  if (prompt && wish.confirm !== prompt.token) return { prompt };
  if (prompt && wish.rememberCostly) rememberCostly(notebook, prompt.held);

  // One run serves the person and the cards that they have just said yes to, so that no cell runs twice.
  for (const { request, asker } of joined) land(request, asker);
  const sources = new Map(plan.cells.map(({ cellId, source }) => [cellId, source]));
  const run = notebook.runner.start(intent, { sessionId: null, sources, alsoRuns: () => true });
  for (const waiting of joined) {
    const { subject } = waiting.card;
    const asked = subject.kind === 'cells' ? subject.plan?.cells.filter(({ role }) => role !== 'first') : [];
    const isTheTurns = (id: string) => asked?.some(({ cellId }) => cellId === id) === true;
    waiting.asker.session.turns.follow(waiting.asker.callId, notebook, run, isTheTurns);
    cards.queue.settle(waiting, { kind: 'joined', run });
  }
  return { run };
}

/** What `runForPerson` would ask first, if anything. */
export function promptFor(notebook: OpenNotebook, wish: PersonRun, cards: Cards): RunPrompt | undefined {
  return review(notebook, wish, cards).prompt;
}

export function rememberCostly({ consent }: OpenNotebook, cells: readonly PlannedCell[]): void {
  for (const { cellId, source, needs } of cells) if (needs.includes('costly')) consent.allowCostly(cellId, source);
}

function review(notebook: OpenNotebook, wish: PersonRun, cards: Cards): Review & { readonly prompt?: RunPrompt } {
  const { scratch, only } = wish;
  const cellIds = scratch?.intent.cellIds ?? namedCells(notebook, wish);
  const loads = wish.cells === 'stale' || wish.cells === 'earlier';
  const intent = { cellIds, scratch, only, loads, isWaitedOn: (id: string) => !!cards.askingToRun(notebook, id, true) };
  const reviewed = (wish.onlyMine || scratch ? withoutCards : withCards)(notebook, intent, cards);
  const { plan, joined, waiting, changes } = reviewed;

  // To pick a cell and run it is to say yes to it. To run them all is not.
  const [named, isSweep] = [new Set(cellIds), typeof wish.cells === 'string' || wish.sweep];
  const onCards = new Set([...waiting, ...changes].map(({ cellId }) => cellId));
  const isExtra = ({ cellId, role }: PlannedCell) => role === 'named' && !named.has(cellId);
  const held = plan.cells
    .filter(({ cellId }) => !onCards.has(cellId) && (isSweep || !named.has(cellId)))
    .filter((cell) => cell.needs.length > 0 || isExtra(cell));
  if (waiting.length === 0 && held.length === 0) return reviewed;

  const covers = changes.length > 0 || held.some(isExtra) ? { changes, plan } : undefined;
  const shown = [
    joined.map(({ card }) => [card.id, card.version]),
    changes,
    (covers ? plan.cells : held).map(({ cellId, source }) => [cellId, source]),
  ];
  const token = hashSource(JSON.stringify(shown));
  const mayLeaveOut =
    wish.cells === 'earlier' && waiting.length === 0 && withoutHeld(notebook.runner, cellIds).length > 0;
  return {
    ...reviewed,
    prompt: { token, waiting, held, covers, mayLeaveOut, left: plan.left, language: notebook.kernel.info.language },
  };
}

/** The person's run together with all that is asked by the cards whose cells it reaches. */
function withCards(notebook: OpenNotebook, own: RunIntent, cards: Cards): Review {
  const plan = notebook.runner.plan({ ...own, isWaitedOn: undefined });
  const named = new Set(own.cellIds);
  // A dependent that holds an agent's unrun edit would be left, but its card is a question worth asking now.
  const reached = [...plan.cells, ...plan.left.filter(({ hold }) => hold)].flatMap(({ cellId, name }) => {
    // The person may well run a cell as it is while an edit to it waits.
    const card = cards.askingToRun(notebook, cellId, !named.has(cellId));
    return card ? [{ cellId, name, card }] : [];
  });
  const answerable = [...new Set(reached.map(({ card }) => card))].filter((card) => cards.canTakeYes(card));
  if (answerable.length === 0) return { intent: own, plan, joined: [], waiting: [], changes: [] };

  const { joined, resolved } = resolveTogether(answerable);
  const waiting = reached.filter(({ card }) => joined.includes(card));
  const intents = joined.map(({ request }) => request.intent);
  const deletedIds = intents.flatMap((intent) => intent.deletedIds ?? []);
  const cellIds = [...own.cellIds, ...waiting.map(({ cellId }) => cellId), ...intents.flatMap((each) => each.cellIds)];
  const intent: RunIntent = {
    cellIds: [...new Set(cellIds)].filter((cellId) => !deletedIds.includes(cellId)),
    deletedIds,
    isWaitedOn: (cellId) => {
      const card = cards.askingToRun(notebook, cellId, true);
      return card !== undefined && !joined.includes(card);
    },
  };
  return {
    intent,
    plan: planWith(notebook, intent, resolved) ?? { cells: [], left: [] },
    joined,
    waiting: waiting.map(({ cellId, name, card: { card } }) => ({ cellId, name, agentName: card.agentName })),
    changes: show(notebook, resolved),
  };
}

/** A card whose changes can't follow those of an earlier one is not answered, and goes on waiting. */
function resolveTogether(candidates: readonly WaitingCells[]): { joined: WaitingCells[]; resolved: ResolvedEdit[] } {
  const [joined, resolved]: [WaitingCells[], ResolvedEdit[]] = [[], []];
  for (const waiting of candidates.toSorted((a, b) => a.request.sequence - b.request.sequence)) {
    try {
      resolved.push(...resolve(waiting.request, waiting.asker, resolved));
      joined.push(waiting);
    } catch (error) {
      if (!(error instanceof SaysoError && error.code === 'CELL_NOT_FOUND')) throw error;
    }
  }
  return { joined, resolved };
}

/** Where the person's cells would need an agent's waiting code to run first, they run as in plain Jupyter. */
function withoutCards({ runner, consent, document }: OpenNotebook, own: RunIntent): Review {
  const isTheirs = (cellId: string) =>
    own.isWaitedOn?.(cellId) && consent.replacedBy(document.get(cellId)) !== undefined;
  const mine = { ...own, cellIds: own.cellIds.filter((cellId) => !isTheirs(cellId)) };
  const intent = runner.plan(mine).cells.some(({ cellId }) => isTheirs(cellId)) ? { ...mine, only: true } : mine;
  return { intent, plan: runner.plan(intent), joined: [], waiting: [], changes: [] };
}

function namedCells({ document, runner }: OpenNotebook, wish: PersonRun): readonly string[] {
  const { cells } = wish;
  if (typeof cells !== 'string') return cells;
  if (cells === 'earlier') {
    const { cellIds } = findPickUp(runner);
    if (cellIds.length === 0) throw new SaysoError('INVALID_ARGUMENT', NOTHING_TO_PICK_UP);
    return wish.withoutHeld ? withoutHeld(runner, cellIds) : cellIds;
  }
  const ids = document.cells.map(({ id }) => id);
  return cells === 'all' ? ids : ids.filter((id) => ['stale', 'edited', 'blocked'].includes(runner.status(id).state));
}
