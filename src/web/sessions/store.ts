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

/** A reply can name a session ahead of the list that has it. */
export function untilListed(sessionId: string): Promise<void> {
  return new Promise((resolve) => {
    const check = (): void => {
      if (!useSessions.getState().sessions.some(({ id }) => id === sessionId)) return;
      stop();
      resolve();
    };
    const stop = useSessions.subscribe(check);
    check();
  });
}

export function showSession(frontId: string | null): void {
  useSessions.setState({ frontId });
  if (frontId === null) sessionStorage.removeItem(FRONT_KEY);
  else sessionStorage.setItem(FRONT_KEY, frontId);
}
