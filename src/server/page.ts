import type { Listenable } from '../core/signal.ts';
import type { SendEvent } from '../protocol/events.ts';

/** One connection of one of the person's pages. */
export interface Page {
  /** Stays the same over reloads and reconnections. */
  readonly id: string;
  readonly send: SendEvent;
  readonly disconnected: Listenable<void>;
}
