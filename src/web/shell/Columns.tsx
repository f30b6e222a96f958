import type { ReactNode } from 'react';
import { Group, Panel, Separator, useDefaultLayout } from 'react-resizable-panels';
import { NotebookColumn } from '../notebook/NotebookColumn.tsx';
import { SessionColumn } from '../sessions/SessionColumn.tsx';
import { SessionList } from '../sessions/SessionList.tsx';
import { Boundary } from './Boundary.tsx';
import { useColumnCount, useSessionListShown } from './width.ts';

export function Columns(): ReactNode {
  const withList = useSessionListShown();
  const stacked = useColumnCount() === 1;
  const { defaultLayout, onLayoutChanged } = useDefaultLayout({
    id: stacked ? 'sayso.rows' : 'sayso.columns',
    panelIds: withList ? ['sessions', 'session', 'notebook'] : ['session', 'notebook'],
    onlySaveAfterUserInteractions: true,
  });
  return (
    <Group
      className="columns"
      orientation={stacked ? 'vertical' : 'horizontal'}
      defaultLayout={defaultLayout}
      onLayoutChanged={onLayoutChanged}
    >
      {withList && (
        <>
          <Panel id="sessions" defaultSize={220} minSize={170} maxSize={400} groupResizeBehavior="preserve-pixel-size">
            <Column>
              <SessionList />
            </Column>
          </Panel>
          <Separator className="separator" aria-label="Resize the list of sessions" />
        </>
      )}
      <Panel id="session" defaultSize={stacked ? '55%' : withList ? '31%' : '38%'} minSize={stacked ? 200 : 350}>
        <Column>
          <SessionColumn />
        </Column>
      </Panel>
      <Separator className="separator" aria-label="Resize the notebook" />
      <Panel id="notebook" minSize={stacked ? 120 : 360}>
        <Column>
          <NotebookColumn />
        </Column>
      </Panel>
    </Group>
  );
}

function Column({ children }: { readonly children: ReactNode }): ReactNode {
  return (
    <div className="column">
      <Boundary>{children}</Boundary>
    </div>
  );
}

export function focusNextColumn(step: 1 | -1): void {
  const columns = [...document.querySelectorAll('.column')];
  const current = columns.findIndex((column) => column.contains(document.activeElement));
  const next = columns.at((current + step) % columns.length);
  (next?.querySelector<HTMLElement>('.message-text') ?? next?.querySelector('button:enabled'))?.focus();
}
