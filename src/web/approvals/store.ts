import { create } from 'zustand';
import type { Card } from '../../core/approval/card.ts';
import { Signal } from '../../core/signal.ts';
import { applyCardsPatch } from '../../protocol/cards.ts';
import { type CardProps, keepDraftsOf, useDraft } from '../../ui/card/index.ts';
import { report } from '../attempt.ts';
import { reveal } from '../bridge.ts';
import { call, onEvent, useConnection } from '../connection.ts';

/** Every waiting card, the oldest first. */
export const useCards = create<{ readonly cards: readonly Card[] }>(() => ({ cards: [] }));

/** A key was pressed in the empty message box. */
export const keyInEmptyBox = new Signal<KeyboardEvent>();

onEvent('cards', (patch) => {
  const cards = applyCardsPatch(useCards.getState().cards, patch);
  useCards.setState({ cards });
  keepDraftsOf(cards);
});

/** Connects a card or a banner to the server. */
export function useCardProps(card: Card, guardIsOver: boolean): CardProps {
  const connected = useConnection((connection) => connection.status === 'open');
  return {
    card,
    ...useDraft(card),
    ready: guardIsOver && connected,
    onAnswer: (answer) => void call('card.answer', { cardId: card.id, version: card.version, answer }).catch(report),
    onShowCell: (cellId) => {
      if ('notebookPath' in card.subject) reveal.emit({ notebookPath: card.subject.notebookPath, cellId });
    },
  };
}
