// Where in a notebook each waiting card shows.

import { offeredIn } from '../../core/approval/amendment.ts';
import type { Card } from '../../core/approval/card.ts';

/** So many banners stay on the page wherever it is scrolled to, and so many show under one cell. */
export const BANNERS_AT_ONCE = 50;

export interface PlacedCard {
  readonly card: Card;
  /** The cell that it goes under, or null for the top. */
  readonly under: string | null;
}

export interface CellMark {
  readonly cardId: string;
  /** The card asks about this very cell, as against running it first or after. */
  readonly asked: boolean;
  readonly text: string;
}

interface PlacedCards {
  readonly banners: readonly PlacedCard[];
  readonly marks: ReadonlyMap<string, readonly CellMark[]>;
}

export function notebookOf({ subject }: Card): string | undefined {
  return 'notebookPath' in subject ? subject.notebookPath : undefined;
}

/** "Keep this?" has no banner, and leads to the cell of its first warning. */
export function warnedCellOf({ subject }: Card): string | undefined {
  return subject.kind === 'keep' ? subject.warnings[0]?.cellId : undefined;
}

export function placeCards(cards: readonly Card[], path: string, order: readonly string[]): PlacedCards {
  const banners: PlacedCard[] = [];
  const present = new Set(cards.length > 0 ? order : []);
  const marks = new Map<string, CellMark[]>();
  for (const card of cards) {
    const { id: cardId, subject, agentName } = card;
    if (subject.kind !== 'cells' || subject.notebookPath !== path) continue;
    const mark = (cellId: string, asked: boolean, text: string): void => {
      marks.set(cellId, [...(marks.get(cellId) ?? []), { cardId, asked, text }]);
    };
    const planned = subject.plan?.cells ?? [];
    // The banner stays where it is when the person leaves its change out.
    const change = offeredIn(subject)[0]?.proposed;

    for (const { cellId, role, stored } of planned) {
      if (role === 'named') mark(cellId, true, `${agentName} asks to run this.`);
      else if (stored) mark(cellId, false, 'Would be loaded.');
      else mark(cellId, false, role === 'first' ? 'Would run first.' : 'Would re-run after.');
    }
    for (const { cellId, kind, place } of subject.applied ? [] : subject.changes) {
      if (kind === 'add') {
        if (cellId !== change?.cellId && place?.after)
          mark(place.after, true, `${agentName} asks to add a cell below.`);
      } else if (!planned.some((cell) => cell.cellId === cellId && cell.role === 'named')) {
        mark(cellId, true, `${agentName} asks to ${kind} this.`);
      }
    }

    const named = planned.find(({ role }) => role === 'named') ?? planned[0];
    const wanted = [change?.cellId, change?.place?.after, named?.isScratch ? order.at(-1) : named?.cellId];
    const under = wanted.find((id) => id === null || (id !== undefined && present.has(id)));
    banners.push({ card, under: under ?? null });
  }
  return { banners, marks };
}
