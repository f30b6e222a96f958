import type { Message } from './message.ts';
import type { SessionState } from './state.ts';

export type QueuedMessage = Message & { readonly id: string };

/** One of the steps that an agent lists for itself. */
export interface Todo {
  readonly content: string;
  readonly status: 'pending' | 'in_progress' | 'completed';
}

/** What only a chat has. */
export interface ChatDetails {
  readonly agentId: string;
  readonly model: string | null;
  readonly models: readonly { readonly id: string; readonly name: string }[];
  /** Messages that wait for the agent's next step, or for the turn to end. */
  readonly queued: readonly QueuedMessage[];
  /** A turn is going. Where a start of Sayso finds this set, the turn was cut short. */
  readonly inTurn?: boolean;
  /** Says so where Sayso can't hold this agent's own tools. */
  readonly caveat?: string;
  /** Both are known once the agent has started. */
  readonly takesImages?: boolean;
  readonly takesSteering?: boolean;
  /** A hash of the instructions that its conversation has had. */
  readonly instructed?: string;
  readonly todos?: readonly Todo[];
  /** In tokens. */
  readonly context?: { readonly used: number; readonly size: number };
  /** By the agent's estimate. `reported` is the last of its own running totals, which can start again. */
  readonly cost?: { readonly amount: number; readonly currency: string; readonly reported: number };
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

export function runsUnasked({ mode, grants }: Pick<SessionSummary, 'mode' | 'grants'>): boolean {
  return mode === 'auto' || (mode !== 'plan' && grants.includes('run'));
}

export function canBeStopped({ activity, running }: SessionSummary): boolean {
  return activity !== 'idle' || running;
}
