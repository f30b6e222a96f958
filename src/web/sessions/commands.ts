import { MODE_LABELS, MODES } from '../../core/approval/modes.ts';
import { canBeStopped, type SessionSummary } from '../../core/session/summary.ts';
import { attempt } from '../attempt.ts';
import type { Command } from '../bridge.ts';
import { focusMessageBox } from '../chat/drafts.ts';
import { openOverlay } from '../shell/overlay.ts';
import { pickMode, sessionToToggle, toggleProposeMode } from './modes.ts';
import { frontSession, showSession } from './store.ts';

/** Null is Start a session. The keyboard goes there too. */
export function goToSession(sessionId: string | null): void {
  showSession(sessionId);
  focusMessageBox.emit();
}

/** A command on the session in front. */
function onFront(
  name: string,
  title: string,
  run: (sessionId: string) => void,
  applies: (session: SessionSummary) => boolean = () => true,
): Omit<Command, 'group'> {
  const target = (): SessionSummary | undefined => [frontSession()].find((session) => session && applies(session));
  return {
    id: `sayso:${name}`,
    title,
    isEnabled: () => target() !== undefined,
    run: () => {
      const session = target();
      if (session) run(session.id);
    },
  };
}

export const SESSION_COMMANDS: readonly Command[] = [
  { id: 'sayso:new-session', title: 'New session', run: () => goToSession(null) },
  { id: 'sayso:focus-message', title: 'Go to the message box', run: () => focusMessageBox.emit() },
  {
    id: 'sayso:toggle-propose-mode',
    title: 'Toggle Propose mode',
    isEnabled: () => sessionToToggle() !== undefined,
    run: toggleProposeMode,
  },
  ...MODES.map((mode) => ({
    id: `sayso:mode-${mode}`,
    title: `Mode: ${MODE_LABELS[mode].name}`,
    run: () => void pickMode(mode),
  })),
  onFront('stop', 'Stop the agent', (sessionId) => attempt('chat.stop', { sessionId }), canBeStopped),
  onFront('session-rules', 'Allowed in this session', (sessionId) => openOverlay({ kind: 'session-rules', sessionId })),
  onFront('rename-session', 'Rename session', (sessionId) => openOverlay({ kind: 'rename', sessionId })),
  onFront(
    'close-session',
    'Close session',
    (sessionId) => attempt('session.close', { sessionId }),
    ({ closed }) => !closed,
  ),
  onFront('delete-session', 'Delete session', (sessionId) => openOverlay({ kind: 'delete', sessionId })),
].map((command) => ({ ...command, group: 'Session' }));
