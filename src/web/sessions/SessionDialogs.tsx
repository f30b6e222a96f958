import type { ReactNode } from 'react';
import { Confirm, Naming } from '../../ui/controls/index.ts';
import { SessionRulesDialog } from '../../ui/modes/rule-lists.tsx';
import { attempt } from '../attempt.ts';
import { focusMessageBox } from '../chat/drafts.ts';
import { call } from '../connection.ts';
import { closeOverlay } from '../shell/overlay.ts';
import { frontSession, useSessions } from './store.ts';

interface SessionDialogProps {
  readonly sessionId: string;
}

const useSession = (sessionId: string) => useSessions(({ sessions }) => sessions.find(({ id }) => id === sessionId));
const useTitle = (sessionId: string): string => useSession(sessionId)?.title ?? '';

export function SessionRules({ sessionId }: SessionDialogProps): ReactNode {
  const session = useSession(sessionId);
  const remove = (ruleId: string) => attempt('session.removeRule', { sessionId, ruleId });
  return session && <SessionRulesDialog session={session} onRemove={remove} onClose={closeOverlay} />;
}

export function RenameDialog({ sessionId }: SessionDialogProps): ReactNode {
  return (
    <Naming
      title="Rename session"
      label="Title"
      verb="Rename"
      initial={useTitle(sessionId)}
      selectAll
      act={(title) => call('session.rename', { sessionId, title })}
      onClose={closeOverlay}
    />
  );
}

export function DeleteDialog({ sessionId }: SessionDialogProps): ReactNode {
  const remove = async (): Promise<void> => {
    const inFront = frontSession()?.id === sessionId;
    if ((await attempt('session.delete', { sessionId })) && inFront) focusMessageBox.emit();
  };
  return (
    <Confirm
      title={`Delete “${useTitle(sessionId)}”?`}
      description="Its history goes for good, and its turns can no longer be restored. Your notebooks stay as they are."
      label="Delete"
      danger
      act={remove}
      onClose={closeOverlay}
    />
  );
}
