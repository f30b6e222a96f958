import type { ReviewAction } from '../../core/review/actions.ts';
import type { Anchor } from '../../core/review/thread.ts';

/** What the views of one notebook's threads need of their host. */
export interface ReviewHost {
  readonly path: string;
  /** The agent that a question would go to, if there is one. */
  readonly agentName?: string;
  /** With `question`, which is the anchor that it is about, the action's message also goes to that agent. */
  act(action: ReviewAction, question?: Anchor): Promise<void>;
  /** The control that had the keyboard has gone. */
  refocus(): void;
}

export interface CommentedCell {
  readonly id: string;
  readonly source: string;
  readonly outputCount: number;
  /** It is hidden from agents, or its notebook is. */
  readonly isHidden: boolean;
}

/** A comment that the person has begun. With `asks`, they came to ask the agent. */
export interface Composing {
  readonly anchor: Anchor;
  readonly asks?: boolean;
}
