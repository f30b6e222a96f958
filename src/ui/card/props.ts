import type { ComponentType } from 'react';
import type { Amendment } from '../../core/approval/amendment.ts';
import type { Answer, Card, CellsSubject } from '../../core/approval/card.ts';
import type { PlannedCell } from '../../core/running/types.ts';

export interface PendingAmendment {
  readonly amendment: Amendment;
  /** Once the gate has taken it: the version of the card that shows it. */
  readonly shownIn?: number;
  /** Why the gate didn't take it. */
  readonly refusal?: string;
}

/** What the person has filled in on a card, and not yet sent. */
export interface Draft {
  readonly reason: string;
  readonly rememberCostly: boolean;
  /** The id of the try whose report goes with a denial. */
  readonly sendsTry?: string;
  /** By the index of their change. */
  readonly amendments?: Readonly<Record<number, PendingAmendment>>;
}

export const EMPTY_DRAFT: Draft = { reason: '', rememberCostly: false };

export type NamedCell = Pick<PlannedCell, 'cellId' | 'name'>;

/** What the card and the banner both take. */
export interface CardProps {
  readonly card: Card;
  /** Cells that depend on the request's, and that a yes would not run. */
  readonly affected?: readonly NamedCell[];
  readonly draft: Draft;
  /** False while no answer can be given. */
  readonly ready: boolean;
  /** The host's part of a card that would run code: a try, or why there is none. */
  readonly Try: ComponentType<TryProps>;
  onDraft(draft: Draft): void;
  onAnswer(answer: Answer): void;
  onShowCell(cellId: string): void;
}

export interface TryProps extends CardProps {
  readonly subject: CellsSubject;
  /** On a card: whether its banner is in view. */
  readonly isRepeated?: boolean;
}

export function denial({ reason, sendsTry }: Draft): Answer {
  return { kind: 'deny', reason: reason.trim() || null, ...(sendsTry && { sendsTry }) };
}

export function allowance({ rememberCostly }: Draft, scope: 'once' | 'session' | 'folder'): Answer {
  return { kind: 'allow', scope, ...(rememberCostly && { rememberCostly }) };
}

/** What the orange button says. */
export function acceptance(card: Card, draft: Draft): Answer {
  return card.subject.kind === 'plan' ? { kind: 'start', mode: 'ask' } : allowance(draft, 'once');
}
