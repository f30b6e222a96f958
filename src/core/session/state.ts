import { z } from 'zod';
import { MODES, type NotebookNeed } from '../approval/modes.ts';
import type { Rule } from '../approval/rule.ts';
import type { ChatDetails } from './summary.ts';

/** All of a session but its history. It is stored as it stands. */
export const sessionState = z.object({
  id: z.string(),
  agentName: z.string(),
  title: z.string(),
  /** Null for an outside agent. */
  chat: z.custom<ChatDetails>().nullable(),
  /** The chat agent's own name for the conversation. */
  resumeId: z.string().nullable(),
  /** Which outside agent this is, where its token outlives a restart. */
  agentKey: z.string().nullable(),
  mode: z.enum(MODES),
  /** "Stop me if data is lost". */
  stopsOnLoss: z.boolean().optional(),
  /** "Try each card". */
  triesCards: z.boolean().optional(),
  /** What "Always this session" has granted on top of the mode, in notebooks and on the machine. */
  grants: z.array(z.custom<NotebookNeed>()).readonly(),
  rules: z.array(z.custom<Rule>()).readonly(),
  /** The notebook that a call with no `notebookPath` means. */
  notebookPath: z.string().nullable(),
  /** The notebooks that the agent has looked at, so that it hears of the person's edits to them. */
  seenPaths: z.array(z.string()),
  /** What the agent has yet to hear, under keys that keep it from hearing a thing twice. */
  notices: z.record(z.string(), z.string()),
  unread: z.boolean(),
  closed: z.boolean(),
  updatedAt: z.number(),
});
export type SessionState = Readonly<z.infer<typeof sessionState>>;
