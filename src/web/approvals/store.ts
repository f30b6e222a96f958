import { create } from 'zustand';
import type { Card } from '../../core/approval/card.ts';
import { Signal } from '../../core/signal.ts';
import { applyCardsPatch } from '../../protocol/cards.ts';
import { keepDraftsOf } from '../../ui/card/index.ts';
import { onEvent } from '../connection.ts';

/** Every waiting card, the oldest first. */
export const useCards = create<{ readonly cards: readonly Card[] }>(() => ({ cards: [] }));

/** A key was pressed in the empty message box. */
export const keyInEmptyBox = new Signal<KeyboardEvent>();

onEvent('cards', (patch) => {
  const cards = applyCardsPatch(useCards.getState().cards, patch);
  useCards.setState({ cards });
  keepDraftsOf(cards);
});
