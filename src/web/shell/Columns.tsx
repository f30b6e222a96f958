import { MessageSquare, MessageSquareOff, NotebookText } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { Group, Panel, Separator } from 'react-resizable-panels';
import { Button, IconButton } from '../../ui/controls/index.ts';
import { useCards } from '../approvals/store.ts';
import { NotebookColumn } from '../notebook/NotebookColumn.tsx';
import { PanelSwitch, SidePanel } from '../panels/SidePanel.tsx';
import { closePanel, useSidePanel } from '../panels/store.ts';
import { SessionColumn } from '../sessions/SessionColumn.tsx';
import { SessionList } from '../sessions/SessionList.tsx';
import { WithViewers } from '../viewer/WithViewers.tsx';
import { Boundary } from './Boundary.tsx';
import {
  isShown,
  type Pane,
  toggleSessionColumn,
  useKeptLayout,
  useRoom,
  useSessionColumnShown,
  useSessionListShown,
} from './width.ts';

const KEEPS_WIDTH = { groupResizeBehavior: 'preserve-pixel-size' } as const;

export function Columns(): ReactNode {
  const withList = useSessionListShown();
  const withSession = useSessionColumnShown();
  const single = useRoom(({ columns }) => columns === 1);
  const withSide = useSidePanel(({ open }) => open !== null);
  const layout = useKeptLayout('sayso.columns', {
    sessions: withList,
    session: withSession,
    notebook: true,
    side: withSide,
  });
  const sessionPercent = (withList ? 31 : 38) - (withSide ? 6 : 0);
  return (
    <>
      {' '}
      <Group className="columns" data-single={single} data-side={withSide} disabled={single} {...layout}>
        {withList && (
          <>
            <Column id="sessions" pane="session" defaultSize={220} minSize={170} maxSize={400} {...KEEPS_WIDTH}>
              <SessionList />
            </Column>
            <Separator className="separator" aria-label="Resize the list of sessions" />
          </>
        )}
        {withSession && (
          <>
            <Column id="session" defaultSize={`${sessionPercent}%`} minSize={single ? 0 : 350} pane="session">
              <SessionColumn />
            </Column>
            <Separator className="separator" aria-label="Resize the notebook" />
          </>
        )}
        <Column id="notebook" minSize={single ? 0 : withSide ? 190 : 360} pane="notebook">
          <WithViewers>
            <NotebookColumn />
          </WithViewers>
        </Column>
        {withSide && (
          <>
            <Separator className="separator" aria-label="Resize the side panel" />
            <Column id="side" defaultSize={250} minSize={single ? 0 : 200} {...KEEPS_WIDTH} pane="side">
              <SidePanel />
            </Column>
          </>
        )}
      </Group>
      <PanelSwitch>
        {!single && (
          <IconButton
            small
            icon={withSession ? MessageSquareOff : MessageSquare}
            label={withSession ? 'Hide the session' : 'Show the session'}
            onClick={toggleSessionColumn}
          />
        )}
      </PanelSwitch>
      {single && <PaneSwitch />}
    </>
  );
}

function Column({ pane, children, ...panel }: { readonly pane: Pane } & ComponentProps<typeof Panel>): ReactNode {
  const shown = useRoom((room) => isShown(pane, room));
  return (
    <Panel {...panel}>
      <div className="column" inert={!shown}>
        <Boundary>{children}</Boundary>
      </div>
    </Panel>
  );
}

function PaneSwitch(): ReactNode {
  const { pane } = useRoom();
  const waiting = useCards(({ cards }) => cards.length > 0);
  const propsFor = (own: Pane) => ({
    'aria-pressed': pane === own,
    onClick: () => {
      closePanel();
      useRoom.setState({ pane: own });
    },
  });
  return (
    <div className="pane-switch">
      <Button variant="quiet" icon={MessageSquare} {...propsFor('session')}>
        Session {waiting && <span className="dot" />}
      </Button>
      <Button variant="quiet" icon={NotebookText} {...propsFor('notebook')}>
        Notebook
      </Button>
    </div>
  );
}

export function focusNextColumn(step: 1 | -1): void {
  const columns = [...document.querySelectorAll('.column:not([inert])')];
  const current = columns.findIndex((column) => column.contains(document.activeElement));
  const next = columns.at((current + step) % columns.length);
  (
    next?.querySelector<HTMLElement>('.message-text, [data-panel-focus]') ?? next?.querySelector('button:enabled')
  )?.focus();
}
