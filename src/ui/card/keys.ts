import type { Answer, Card } from '../../core/approval/card.ts';
import { hasMod } from '../controls/index.ts';
import { takesYes } from './amending.ts';
import type { Guard } from './guard.ts';
import { acceptance, allowance, type Draft, denial } from './props.ts';

/** Safari ends a composition before it sends the Return that did so, which then has only this key code to show. */
const IME_KEY_CODE = 229;

export function isComposing(event: KeyboardEvent): boolean {
  return event.isComposing || event.keyCode === IME_KEY_CODE;
}

/** Neither a held key nor part of an input method's composition. */
export function isDeliberate(event: KeyboardEvent): boolean {
  return !event.repeat && !isComposing(event);
}

/** The answer that a key in the empty message box gives, if any. */
export function answerForKey(event: KeyboardEvent, card: Card, draft: Draft, guard: Guard): Answer | null {
  if (!isDeliberate(event) || event.shiftKey || event.altKey) return null;
  if (event.key === 'Escape') return denial(draft);
  if (event.key !== 'Enter' || !guard.wasSeenBefore(event) || !takesYes(card, draft)) return null;
  if (hasMod(event)) return card.always && allowance(draft, 'session');
  return event.ctrlKey || event.metaKey ? null : acceptance(card, draft);
}
