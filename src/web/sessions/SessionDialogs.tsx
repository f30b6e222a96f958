import type { ReactNode } from 'react';
import { Dialog } from '../../ui/controls/index.ts';
import { SessionRulesDialog } from '../../ui/modes/rule-lists.tsx';
import { attempt } from '../attempt.ts';
import { closeDialog } from '../dialog.ts';
import { SessionList } from './SessionList.tsx';
import { useSessions } from './store.ts';

export function SessionRules({ sessionId }: { readonly sessionId: string }): ReactNode {
  const session = useSessions(({ sessions }) => sessions.find(({ id }) => id === sessionId));
  const remove = (ruleId: string) => attempt('session.removeRule', { sessionId, ruleId });
  return session && <SessionRulesDialog session={session} onRemove={remove} onClose={closeDialog} />;
}

export function SessionDrawer(): ReactNode {
  return (
    <Dialog title="Sessions" bare onClose={closeDialog}>
      <SessionList drawer />
    </Dialog>
  );
}
