import { create } from 'zustand';
import type { SessionSummary } from '../../core/session/summary.ts';
import { onEvent } from '../connection.ts';

export const useSessions = create<{ readonly sessions: readonly SessionSummary[]; readonly frontId: string | null }>(
  () => ({ sessions: [], frontId: null }),
);

onEvent('sessions', (sessions) => useSessions.setState({ sessions }));

/** The agent that a question about a cell would go to. */
export function useAgentName(): string {
  return useSessions(
    ({ sessions, frontId }) => sessions.find(({ id, chat }) => id === frontId && chat)?.agentName ?? 'Claude',
  );
}
