import type { Listenable } from '../core/signal.ts';
import type { SendEvent } from '../protocol/events.ts';

/** One connection of one of the person's pages. */
export interface Page {
  /** Stays the same over reloads and reconnections. */
  readonly id: string;
  readonly send: SendEvent;
  /** It has yet to take much of what was sent, as a frozen tab has. What can wait should. */
  readonly isBehind: boolean;
  readonly disconnected: Listenable<void>;
}
