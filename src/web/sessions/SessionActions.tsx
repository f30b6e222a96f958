import { Archive, ArchiveRestore, Pencil, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { SessionSummary } from '../../core/session/summary.ts';
import { MenuItem } from '../../ui/controls/index.ts';
import { attempt } from '../attempt.ts';
import { askToDeleteSession, askToRenameSession } from './commands.ts';

/** The items of a session's menu, in the list and under its title. */
export function SessionActions({ session }: { readonly session: SessionSummary }): ReactNode {
  const { id: sessionId, closed } = session;
  return (
    <>
      <MenuItem icon={Pencil} onSelect={() => askToRenameSession(session)}>
        Rename
      </MenuItem>
      <MenuItem
        icon={closed ? ArchiveRestore : Archive}
        onSelect={() => attempt(closed ? 'session.reopen' : 'session.close', { sessionId })}
      >
        {closed ? 'Reopen' : 'Close'}
      </MenuItem>
      <MenuItem icon={Trash2} danger onSelect={() => askToDeleteSession(session)}>
        Delete
      </MenuItem>
    </>
  );
}
