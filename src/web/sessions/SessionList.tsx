import { PanelLeft } from 'lucide-react';
import { closeDialog, showDialog } from '../dialog.ts';
import { toggleSessionList } from '../shell/width.ts';
import './list.css';
import { ChevronRight, Command, Ellipsis, Keyboard, LoaderCircle, Plug, Settings, SquarePen } from 'lucide-react';
import { type MouseEvent, type ReactNode, useState } from 'react';
import type { SessionSummary } from '../../core/session/summary.ts';
import { Visible } from '../../ui/code/index.ts';
import { Button, IconButton, Menu } from '../../ui/controls/index.ts';
import { focusMessageBox } from '../chat/drafts.ts';
import { useConnection } from '../connection.ts';
import { nameOf } from '../files/paths.ts';
import icon from '../shell/icon.svg';
import { goToSession } from './commands.ts';
import { SessionActions } from './SessionActions.tsx';
import { frontSession, showSession, useSessions } from './store.ts';

export function SessionList({ drawer }: { readonly drawer?: boolean }): ReactNode {
  const folder = useConnection((connection) => connection.welcome?.folder);
  const { sessions } = useSessions();
  const front = useSessions(frontSession);
  const [showClosed, setShowClosed] = useState(false);
  const closed = sessions.filter((session) => session.closed);
  const rows = (shown: readonly SessionSummary[]): ReactNode => (
    <ul>
      {shown.map((session) => (
        <Row key={session.id} session={session} inFront={session === front} />
      ))}
    </ul>
  );
  const start = (): void => {
    closeDialog();
    goToSession(null);
  };
  return (
    <nav className="session-list stack" aria-label="Sessions">
      <header className="row">
        <img src={icon} alt="Sayso" width={18} height={18} />
        <span className="truncate" title={folder?.root}>
          {folder?.name}
        </span>
        {!drawer && <ListToggle label="Hide the list of sessions" />}
      </header>
      <button type="button" className="session-list-action row pickable" aria-current={!front} onClick={start}>
        <SquarePen /> New session
      </button>
      <button
        type="button"
        className="session-list-action row pickable"
        onClick={() => showDialog('ConnectDialog', {})}
      >
        <Plug /> Connect an agent
      </button>
      <div className="session-list-rows">
        {sessions.length > closed.length && <h2 className="session-list-heading row">Sessions</h2>}
        {rows(sessions.filter((session) => !session.closed))}
        {closed.length > 0 && (
          <button
            type="button"
            className="session-list-heading row"
            aria-expanded={showClosed}
            onClick={() => setShowClosed(!showClosed)}
          >
            Closed ({closed.length}) <ChevronRight className="chevron" />
          </button>
        )}
        {showClosed && rows(closed)}
      </div>
      <footer className="row">
        <Button variant="quiet" icon={Settings} onClick={() => showDialog('SettingsDialog', {})}>
          Settings
        </Button>
        <IconButton icon={Command} label="Command palette" keys="Mod-K" onClick={() => showDialog('Palette', {})} />
        <IconButton
          icon={Keyboard}
          label="Keyboard shortcuts"
          keys="Mod-/"
          onClick={() => showDialog('KeySheet', {})}
        />
      </footer>
    </nav>
  );
}

function Row({ session, inFront }: { readonly session: SessionSummary; readonly inFront: boolean }): ReactNode {
  const { id, title, agentName, chat, notebookPath, activity } = session;
  const who = chat || title !== agentName ? agentName : 'Outside agent';
  const detail = [who, notebookPath && nameOf(notebookPath)].filter(Boolean).join(' · ');
  const unread = session.unread && !inFront;
  const show = ({ detail: clicks }: MouseEvent): void => {
    closeDialog();
    showSession(id);
    // From the keyboard, a second Return would land on a card.
    if (clicks > 0) focusMessageBox.emit();
  };
  return (
    <li className="session-row pickable" data-activity={activity} data-unread={unread}>
      <button type="button" aria-current={inFront} onClick={show}>
        <Mark activity={activity} unread={unread} />
        <span className="session-row-title truncate">
          <Visible text={title} />
        </span>
        <span className="session-row-detail truncate">
          <Visible text={detail} />
        </span>
      </button>
      <Menu trigger={<IconButton small bare icon={Ellipsis} label="Session actions" />}>
        <SessionActions session={session} />
      </Menu>
    </li>
  );
}

function Mark({ activity, unread }: Pick<SessionSummary, 'activity' | 'unread'>): ReactNode {
  const label = { waiting: 'Waiting', working: 'Working', idle: unread ? 'Unread' : undefined }[activity];
  if (!label) return null;
  return (
    <span className="session-mark" role="img" aria-label={label} title={label}>
      {activity === 'working' ? <LoaderCircle className="spin" /> : <span className="dot" />}
    </span>
  );
}

/** One is in the list and one in the session's header. Each goes as the other comes, and hands it the keyboard. */
export function ListToggle({ label }: { readonly label: string }): ReactNode {
  const toggle = (): void => {
    toggleSessionList();
    requestAnimationFrame(() => {
      if (document.activeElement === document.body) document.querySelector<HTMLElement>('[data-list-toggle]')?.focus();
    });
  };
  return <IconButton icon={PanelLeft} label={label} data-list-toggle onClick={toggle} />;
}
