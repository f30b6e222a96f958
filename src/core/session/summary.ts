import type { Mention } from './entries.ts';
import type { SessionState } from './state.ts';

/** What only a chat has. */
export interface ChatDetails {
  readonly agentId: string;
  readonly model: string | null;
  readonly models: readonly { readonly id: string; readonly name: string }[];
  /** Messages that wait for the turn to end. */
  readonly queued: readonly { readonly id: string; readonly text: string; readonly mention?: Omit<Mention, 'name'> }[];
  /** A turn is going. Where a start of Sayso finds this set, the turn was cut short. */
  readonly inTurn?: boolean;
  /** Says so where Sayso can't hold this agent's own tools. */
  readonly caveat?: string;
}

export interface SessionSummary extends Omit<SessionState, 'resumeId' | 'agentKey' | 'seenPaths' | 'notices'> {
  readonly activity: 'idle' | 'working' | 'waiting';
  /** A run that it started goes on. That can outlast the call and the turn. */
  readonly running: boolean;
  /** Cards answered since none was left. With 1, and two still to come, the front card says "2 of 3". */
  readonly answered: number;
  /** Questions that the agent has announced and not yet asked. They follow the waiting cards after "Then:". */
  readonly upcoming: readonly string[];
}

/** The button reads Propose mode for as long as this holds. */
export function editsAskFirst({ mode, grants }: Pick<SessionSummary, 'mode' | 'grants'>): boolean {
  return mode === 'manual' && !grants.includes('edit');
}

export function canBeStopped({ activity, running }: SessionSummary): boolean {
  return activity !== 'idle' || running;
}
