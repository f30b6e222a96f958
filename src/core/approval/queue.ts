import { SaysoError } from '../errors.ts';
import type { JsonObject } from '../json.ts';
import type { Run } from '../running/types.ts';
import { Signal } from '../signal.ts';
import { cutToBytes } from '../text.ts';
import { isAllLeftOut } from './amendment.ts';
import type { Answer, Card } from './card.ts';

const REASON_LIMIT = 2048;
const SETTLED_KEPT = 20;
export const WAITING_LIMIT = 10_000;

/** Sayso's own. The step shows the `reason`, and the agent also gets the `advice`. */
export interface Denial {
  readonly reason: string;
  readonly advice?: string;
}

export type Settlement =
  | Extract<Answer, { kind: 'allow' | 'start' }>
  /** Run anyway: the person's own run has taken the request's cells along. */
  | { readonly kind: 'joined'; readonly run: Run }
  | {
      readonly kind: 'deny';
      readonly reason: string | null;
      readonly by: 'person' | 'sayso';
      readonly advice?: string;
      /** The report of a try, which the person sends along. */
      readonly tried?: JsonObject;
    }
  | { readonly kind: 'withdrawn' };

export interface Waiting {
  card: Card;
  /** Called exactly once. */
  onSettled(settlement: Settlement): void;
}

export interface Settled {
  readonly card: Card;
  readonly settlement: Settlement;
}

/** The requests that wait for the person. Each leaves it once, and never for lack of room. */
export class RequestQueue<W extends Waiting> {
  /** The card with this id came, was redrawn, or went. */
  readonly changed = new Signal<string>();
  readonly #waiting = new Map<string, W>();
  #settled: readonly Settled[] = [];

  /** The oldest first. */
  get waiting(): readonly W[] {
    return [...this.#waiting.values()];
  }

  /** The newest few, so that an answer which comes too late can be told what it missed. */
  get settled(): readonly Settled[] {
    return this.#settled;
  }

  find(cardId: string): W | undefined {
    return this.#waiting.get(cardId);
  }

  checkRoom(): void {
    if (this.#waiting.size < WAITING_LIMIT) return;
    const message = `${WAITING_LIMIT} requests are waiting, which is the limit. Wait until the person has answered some.`;
    throw new SaysoError('ABORTED', message);
  }

  add(request: W): void {
    this.#waiting.set(request.card.id, request);
    this.changed.emit(request.card.id);
  }

  redraw(request: W, card: Card): void {
    request.card = card;
    this.changed.emit(card.id);
  }

  settle(request: W, settlement: Settlement): void {
    const { card } = request;
    if (!this.#waiting.delete(card.id)) return;
    this.#settled = [...this.#settled, { card, settlement }].slice(-SETTLED_KEPT);
    try {
      request.onSettled(settlement);
    } finally {
      this.changed.emit(card.id);
    }
  }

  /** False where the answer was not taken: the card is gone, or a yes was given to what it no longer shows. */
  answer(cardId: string, version: number, answer: Answer, tried?: JsonObject): boolean {
    const request = this.#waiting.get(cardId);
    if (!request) return false;
    if (answer.kind === 'deny') {
      const reason = answer.reason?.trim() ? cutToBytes(answer.reason.trim(), REASON_LIMIT) : null;
      this.settle(request, { kind: 'deny', reason, by: 'person', ...(tried && { tried }) });
      return true;
    }
    if (version !== request.card.version || !isOffered(answer, request.card)) return false;
    this.settle(request, answer);
    return true;
  }

  deny(request: W, denial: Denial): void {
    this.settle(request, { kind: 'deny', by: 'sayso', ...denial });
  }

  denyWhere(matches: (request: W) => boolean, denial: Denial): void {
    for (const request of this.waiting.filter(matches)) this.deny(request, denial);
  }
}

function isOffered(answer: Exclude<Answer, { kind: 'deny' }>, { subject, always }: Card): boolean {
  if (answer.kind === 'start') return subject.kind === 'plan';
  if (subject.kind === 'plan' || isAllLeftOut(subject)) return false;
  return answer.scope === 'once' || (always !== null && (answer.scope === 'session' || always.inFolder));
}
