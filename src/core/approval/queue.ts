import type { Run } from '../running/types.ts';
import { Signal } from '../signal.ts';
import { cutToBytes } from '../text.ts';
import type { Answer, Card } from './card.ts';

const REASON_LIMIT = 2048;

export type Settlement =
  | Extract<Answer, { kind: 'allow' | 'start' }>
  /** Run anyway: the person's own run has taken the request's cells along. */
  | { readonly kind: 'joined'; readonly run: Run }
  | { readonly kind: 'deny'; readonly reason: string | null; readonly by: 'person' | 'sayso' }
  | { readonly kind: 'withdrawn' };

export interface Waiting {
  card: Card;
  /** Called exactly once. */
  onSettled(settlement: Settlement): void;
}

/** The requests that wait for the person. Each leaves it once, and never for lack of room. */
export class RequestQueue<W extends Waiting> {
  readonly changed = new Signal();
  readonly #waiting = new Map<string, W>();

  /** The oldest first. */
  get waiting(): readonly W[] {
    return [...this.#waiting.values()];
  }

  add(request: W): void {
    this.#waiting.set(request.card.id, request);
    this.changed.emit();
  }

  settle(request: W, settlement: Settlement): void {
    if (!this.#waiting.delete(request.card.id)) return;
    request.onSettled(settlement);
    this.changed.emit();
  }

  /** False where the answer was not taken: the card is gone, or a yes was given to what it no longer shows. */
  answer(cardId: string, version: number, answer: Answer): boolean {
    const request = this.#waiting.get(cardId);
    if (!request) return false;
    if (answer.kind === 'deny') {
      const reason = answer.reason?.trim() ? cutToBytes(answer.reason.trim(), REASON_LIMIT) : null;
      this.settle(request, { kind: 'deny', reason, by: 'person' });
      return true;
    }
    if (version !== request.card.version || !isOffered(answer, request.card)) return false;
    this.settle(request, answer);
    return true;
  }

  denyWhere(matches: (request: W) => boolean, reason: string): void {
    for (const request of this.waiting.filter(matches)) this.settle(request, { kind: 'deny', reason, by: 'sayso' });
  }
}

function isOffered(answer: Exclude<Answer, { kind: 'deny' }>, { subject, always }: Card): boolean {
  if (answer.kind === 'start') return subject.kind === 'plan';
  if (subject.kind === 'plan') return false;
  return answer.scope === 'once' || (always !== null && (answer.scope === 'session' || always.inFolder));
}
