// The person's changes to what a card proposes: their own text for a cell, and changes that they leave out.

import type { CellsSubject, ShownChange, Subject } from './card.ts';

/** What the person makes of one change. Each replaces the one before it. */
export interface Amendment {
  /** Their text, in place of the agent's. */
  readonly source?: string;
  readonly leftOut?: boolean;
}

/** One of the agent's changes as it was proposed, and what the person has made of it. */
export interface OfferedChange extends Amendment {
  readonly proposed: ShownChange;
}

/** In the agent's order. An amendment names its change by its index here. */
export function offeredIn({ offered, changes }: CellsSubject): readonly OfferedChange[] {
  return offered ?? changes.map((proposed) => ({ proposed }));
}

/** Only a cell that is moved twice has two such changes. They are amended together. */
export function areAlike(one: ShownChange, other: ShownChange): boolean {
  return one.cellId === other.cellId && one.kind === other.kind;
}

export function canBeRewritten({ kind }: ShownChange): boolean {
  return kind === 'add' || kind === 'edit';
}

/** Changes that are in the notebook already are taken back with Undo. */
export function hasTicks(subject: CellsSubject): boolean {
  return !subject.applied && offeredIn(subject).length > 1;
}

/** There is nothing to say yes to. */
export function isAllLeftOut(subject: Subject): boolean {
  return subject.kind === 'cells' && subject.offered?.every(({ leftOut }) => leftOut) === true;
}
