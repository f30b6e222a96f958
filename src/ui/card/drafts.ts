import type { Card } from '../../core/approval/card.ts';
import { keptStore } from '../kept-store.ts';
import { type CardProps, type Draft, EMPTY_DRAFT } from './props.ts';

/** By card id. A card and its banners share one, and it outlasts their scrolling out of view and a reload. */
const useDrafts = keptStore<Readonly<Record<string, Draft>>>('sessionStorage', 'sayso.reasons', {});

export function useDraft({ id }: Card): Pick<CardProps, 'draft' | 'onDraft'> {
  return {
    draft: useDrafts((drafts) => drafts[id] ?? EMPTY_DRAFT),
    onDraft: (draft) => setDraft(id, draft),
  };
}

export function draftOf(cardId: string): Draft {
  return useDrafts.getState()[cardId] ?? EMPTY_DRAFT;
}

export function setDraft(cardId: string, draft: Draft): void {
  useDrafts.setState({ [cardId]: draft });
}

export function keepDraftsOf(cards: readonly Card[]): void {
  const drafts = Object.entries(useDrafts.getState()).filter(([id]) => cards.some((card) => card.id === id));
  useDrafts.setState(Object.fromEntries(drafts), true);
}
