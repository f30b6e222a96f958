import { ChevronDown, FolderCheck, ListChecks } from 'lucide-react';
import type { ReactNode } from 'react';
import type { SessionSummary } from '../../core/session/summary.ts';
import { Visible } from '../../ui/code/index.ts';
import { Button, Menu, MenuItem, MenuSeparator } from '../../ui/controls/index.ts';
import { ProposeToggle } from '../../ui/modes/index.ts';
import { showDialog } from '../dialog.ts';
import { useSessionListShown } from '../shell/width.ts';
import { toggleProposeMode } from './modes.ts';
import { SessionActions } from './SessionActions.tsx';
import { ListToggle } from './SessionList.tsx';

export function SessionHeader({ session }: { readonly session: SessionSummary | undefined }): ReactNode {
  const listShown = useSessionListShown();
  return (
    <header className="session-header row">
      {!listShown && <ListToggle label="Show the list of sessions" />}
      {session ? <TitleMenu session={session} /> : <h1 className="session-title">Start a session</h1>}
      {session && !session.chat && !session.closed && <ProposeToggle session={session} onToggle={toggleProposeMode} />}
    </header>
  );
}

function TitleMenu({ session }: { readonly session: SessionSummary }): ReactNode {
  const trigger = (
    <Button variant="quiet" className="session-title">
      <span className="truncate">
        <Visible text={session.title} />
      </span>
      <ChevronDown />
    </Button>
  );
  return (
    <Menu trigger={trigger}>
      <MenuItem icon={ListChecks} onSelect={() => showDialog('SessionRules', { sessionId: session.id })}>
        Allowed in this session
      </MenuItem>
      <MenuItem icon={FolderCheck} onSelect={() => showDialog('RulesDialog', {})}>
        Allowed in this folder
      </MenuItem>
      <MenuSeparator />
      <SessionActions session={session} />
    </Menu>
  );
}
