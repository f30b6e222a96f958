// The gate holds a card's amendments, so that every tab shows the same. A draft holds them only on their way there.

import { useEffect, useEffectEvent } from 'react';
import { type Amendment, isAllLeftOut } from '../../core/approval/amendment.ts';
import type { Card } from '../../core/approval/card.ts';
import { messageOf } from '../../core/errors.ts';
import { draftOf, setDraft } from './drafts.ts';
import type { Draft, PendingAmendment } from './props.ts';

/** The plan is redrawn when the typing pauses. */
const PAUSE_MS = 150;

/** Gives the version of the card that shows the amendment, or null if the card has gone. */
export type SendAmendment = (index: number, amendment: Amendment) => Promise<number | null>;

/** By the index of their change, those that the card doesn't show yet. */
export function pendingOn({ version }: Card, { amendments = {} }: Draft): Map<number, PendingAmendment> {
  const pending = Object.entries(amendments).filter(([, { shownIn = Infinity }]) => version < shownIn);
  return new Map(pending.map(([index, each]) => [Number(index), each]));
}

/** A yes has to cover something, and the plan has to be that of the text on the screen. */
export function takesYes(card: Card, draft: Draft): boolean {
  return pendingOn(card, draft).size === 0 && !isAllLeftOut(card.subject);
}

export function withAmendment(draft: Draft, index: number, pending: PendingAmendment): Draft {
  return { ...draft, amendments: { ...draft.amendments, [index]: pending } };
}

/** Without `send`, as while the connection is lost, they wait. A card and its banner both send, which does no harm. */
export function useSentAmendments(card: Card, { amendments }: Draft, send: SendAmendment | undefined): void {
  const sendUnsent = useEffectEvent((isRetry: boolean) => {
    for (const [index, { amendment, shownIn, refusal }] of pendingOn(card, draftOf(card.id))) {
      if (send && shownIn === undefined && (isRetry || !refusal)) void deliver(card.id, index, amendment, send);
    }
  });
  useEffect(() => {
    if (!amendments) return;
    const timer = setTimeout(sendUnsent, PAUSE_MS, false);
    return () => clearTimeout(timer);
  }, [amendments]);
  const canSend = send !== undefined;
  useEffect(() => {
    if (canSend) sendUnsent(true);
  }, [canSend]);
}

async function deliver(cardId: string, index: number, amendment: Amendment, send: SendAmendment): Promise<void> {
  const outcome = await send(index, amendment).then(
    (version) => ({ shownIn: version ?? 0 }),
    (error: unknown) => ({ refusal: messageOf(error) }),
  );
  const draft = draftOf(cardId);
  const isLatest = draft.amendments?.[index]?.amendment === amendment;
  if (isLatest) setDraft(cardId, withAmendment(draft, index, { amendment, ...outcome }));
}
