import { MessageSquare, MessageSquareOff, NotebookText } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button, IconButton } from '../../ui/controls/index.ts';
import { useCards } from '../approvals/store.ts';
import { NotebookColumn } from '../notebook/NotebookColumn.tsx';
import { PanelSwitch, SidePanel } from '../panels/SidePanel.tsx';
import { closePanel, useSidePanel } from '../panels/store.ts';
import { SessionColumn } from '../sessions/SessionColumn.tsx';
import { SessionList } from '../sessions/SessionList.tsx';
import { WithViewers } from '../viewer/WithViewers.tsx';
import { Boundary } from './Boundary.tsx';
import { Resizable, Rest } from './Split.tsx';
import {
  isShown,
  type Pane,
  toggleSessionColumn,
  useRoom,
  useSessionColumnShown,
  useSessionListShown,
} from './width.ts';

export function Columns(): ReactNode {
  const withList = useSessionListShown();
  const withSession = useSessionColumnShown();
  const single = useRoom(({ columns }) => columns === 1);
  const withSide = useSidePanel(({ open }) => open !== null);
  const sessionPercent = (withList ? 31 : 38) - (withSide ? 6 : 0);
  return (
    <>
      <div className="columns split" data-single={single} data-side={withSide}>
        {withList && (
          <Resizable
            id="sessions"
            label="Resize the list of sessions"
            side="left"
            initial="220px"
            least="170px"
            mostPx={400}
          >
            <Column pane="session">
              <SessionList />
            </Column>
          </Resizable>
        )}
        {withSession && (
          <Resizable id="session" label="Resize the notebook" side="left" initial={`${sessionPercent}%`} least="350px">
            <Column pane="session">
              <SessionColumn />
            </Column>
          </Resizable>
        )}
        <Rest least={withSide ? '188px' : '360px'}>
          <Column pane="notebook">
            <WithViewers>
              <NotebookColumn />
            </WithViewers>
          </Column>
        </Rest>
        {withSide && (
          <Resizable id="side" label="Resize the side panel" side="right" initial="250px" least="200px" mostPx={900}>
            <Column pane="side">
              <SidePanel />
            </Column>
          </Resizable>
        )}
      </div>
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

function Column({ pane, children }: { readonly pane: Pane; readonly children: ReactNode }): ReactNode {
  const shown = useRoom((room) => isShown(pane, room));
  return (
    <div className="column" inert={!shown}>
      <Boundary>{children}</Boundary>
    </div>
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
