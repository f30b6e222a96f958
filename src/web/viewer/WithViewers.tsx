import type { ReactNode } from 'react';
import { Group, Panel, Separator } from 'react-resizable-panels';
import { onDemand } from '../../ui/lazy-module.tsx';
import { Boundary } from '../shell/Boundary.tsx';
import { useKeptLayout } from '../shell/width.ts';
import { useViewers } from './store.ts';

const Viewers = onDemand(async () => (await import('./Viewers.tsx')).Viewers);

/** Files and tables open under the notebook, so that it stays in sight, and with it any request that waits. */
export function WithViewers({ children }: { readonly children: ReactNode }): ReactNode {
  const shown = useViewers(({ open }) => open.length > 0);
  const layout = useKeptLayout('sayso.viewers', { notebooks: true, viewers: shown });
  return (
    <Group orientation="vertical" {...layout}>
      <Panel id="notebooks" minSize={80}>
        {children}
      </Panel>
      {shown && (
        <>
          <Separator className="separator separator-across" aria-label="Resize the viewer" />
          <Panel id="viewers" defaultSize="50%" minSize={120}>
            <Boundary>
              <Viewers />
            </Boundary>
          </Panel>
        </>
      )}
    </Group>
  );
}
