import { create } from 'zustand';
import type { SessionSummary } from '../../core/session/summary.ts';
import { onEvent } from '../connection.ts';

const FRONT_KEY = 'sayso.session';

interface Sessions {
  /** The latest first. */
  readonly sessions: readonly SessionSummary[];
  /** Null for Start a session. Each browser tab has its own, and keeps it over a reload. */
  readonly frontId: string | null;
  readonly loaded: boolean;
}

export const useSessions = create<Sessions>(() => ({
  sessions: [],
  frontId: sessionStorage.getItem(FRONT_KEY),
  loaded: false,
}));

onEvent('sessions', (sessions) => useSessions.setState({ sessions, loaded: true }));

/** Undefined on Start a session, which also stands in for a session that is gone. */
export function frontSession({ sessions, frontId } = useSessions.getState()): SessionSummary | undefined {
  return sessions.find((session) => session.id === frontId);
}

export function showSession(frontId: string | null): void {
  useSessions.setState({ frontId });
  if (frontId === null) sessionStorage.removeItem(FRONT_KEY);
  else sessionStorage.setItem(FRONT_KEY, frontId);
}
