import { MODE_LABELS, MODES } from '../../core/approval/modes.ts';
import { canBeStopped, type SessionSummary } from '../../core/session/summary.ts';
import { attempt } from '../attempt.ts';
import type { Command } from '../bridge.ts';
import { focusMessageBox } from '../chat/drafts.ts';
import { call } from '../connection.ts';
import { showDialog } from '../dialog.ts';
import { pickMode, sessionToToggle, toggleProposeMode } from './modes.ts';
import { frontSession, showSession } from './store.ts';

/** Null is Start a session. The keyboard goes there too. */
export function goToSession(sessionId: string | null): void {
  showSession(sessionId);
  focusMessageBox.emit();
}

export function askToRenameSession({ id: sessionId, title: initial }: SessionSummary): void {
  const act = (title: string) => call('session.rename', { sessionId, title });
  showDialog('FieldDialog', { title: 'Rename session', label: 'Title', verb: 'Rename', initial, selects: 'all', act });
}

export function askToDeleteSession({ id: sessionId, title }: SessionSummary): void {
  showDialog('Confirm', {
    title: `Delete “${title}”?`,
    description: 'Its history goes for good, and its turns can no longer be restored. Your notebooks stay as they are.',
    label: 'Delete',
    danger: true,
    async act() {
      const inFront = frontSession()?.id === sessionId;
      if ((await attempt('session.delete', { sessionId })) && inFront) focusMessageBox.emit();
    },
  });
}

/** A command on the session in front. */
function onFront(
  name: string,
  title: string,
  run: (session: SessionSummary) => void,
  applies: (session: SessionSummary) => boolean = () => true,
): Omit<Command, 'group'> {
  const target = (): SessionSummary | undefined => [frontSession()].find((session) => session && applies(session));
  return {
    id: `sayso:${name}`,
    title,
    isEnabled: () => target() !== undefined,
    run: () => {
      const session = target();
      if (session) run(session);
    },
  };
}

const isOpen = ({ closed }: SessionSummary): boolean => !closed;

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
  onFront('stop', 'Stop the agent', ({ id }) => attempt('chat.stop', { sessionId: id }), canBeStopped),
  onFront('session-rules', 'Allowed in this session', ({ id }) => showDialog('SessionRules', { sessionId: id })),
  onFront('rename-session', 'Rename session', askToRenameSession),
  onFront('close-session', 'Close session', ({ id }) => attempt('session.close', { sessionId: id }), isOpen),
  onFront('delete-session', 'Delete session', askToDeleteSession),
].map((command) => ({ ...command, group: 'Session' }));
