// Nothing can wake an agent that works in its own app, so a thread says what its question waits for.

import { create } from 'zustand';
import type { ReviewAction } from '../../core/review/actions.ts';
import type { Thread } from '../../core/review/thread.ts';

/** By thread id, the latest question. */
const useAsked = create<Record<string, { readonly message?: string; readonly agentName: string }>>(() => ({}));

export function noteAsked({ threadId, message }: ReviewAction, agentName: string): void {
  useAsked.setState({ [threadId]: { message, agentName } });
}

/** The name of the agent that has yet to answer the thread's last message, if any. */
export function useAwaitedAgent({ id, status, messages }: Thread): string | undefined {
  const asked = useAsked((all) => all[id]);
  return status === 'open' && messages.at(-1)?.body === asked?.message ? asked?.agentName : undefined;
}
