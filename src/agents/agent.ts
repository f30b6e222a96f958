import type { ChatDetails } from '../core/session/summary.ts';

/** One running process of a chat agent, which holds one conversation. */
export interface Agent {
  /** False once its process has ended or is of no more use. The next message starts another. */
  readonly isAlive: boolean;
  /** Resolves when the turn is over. Rejects with an `AgentFailure` where it was cut short. */
  prompt(text: string, model: string | null): Promise<void>;
  /** Asks it to end the turn. */
  interrupt(): void;
  /** Ends the process, and with it any turn. */
  close(): Promise<void>;
}

/** The chat, as an agent sees it. */
export interface AgentHost {
  /** How the notebook works, for the model. */
  readonly instructions: string;
  /** A directory in Sayso's own folder that lasts as long as the session. */
  readonly dataPath: string;
  /** The conversation to take up again. */
  readonly resumeId: string | null;
  /** With null, the next process starts from the recap. */
  setResumeId(id: string | null): void;
  /** What has been said so far, for a model that starts without it. */
  recap(): string;
  offerModels(models: ChatDetails['models'], current: string | null): void;
  /** The whole text so far of the reply with this id. An empty one takes the reply back. */
  say(replyId: string, text: string): void;
  /** Trouble that the agent is still trying to get past. */
  warn(text: string): void;
  /** Its model is at work, even if there is nothing to show. */
  showLife(): void;
}

/** Its message is one or two sentences for the person. */
export class AgentFailure extends Error {
  /** What helps most. */
  readonly action: 'retry' | 'settings' | 'new-session';

  constructor(message: string, action: AgentFailure['action'] = 'retry') {
    super(message);
    this.action = action;
  }
}

/** The name under which agents get Sayso's tools. */
export const TOOL_SERVER = 'sayso';

/** Marks these lines, in a message to the model, as Sayso's words and not the person's. */
export function fromSayso(lines: readonly string[]): string {
  // They quote names and text from notebooks, which must not be able to end the block and speak as the person.
  const text = lines.join('\n').replace(/<(?=\s*\/\s*sayso)/gi, '&lt;');
  return lines.length > 0 ? `<sayso>\n${text}\n</sayso>\n` : '';
}
