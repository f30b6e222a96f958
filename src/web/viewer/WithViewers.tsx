import type { ReactNode } from 'react';
import { onDemand } from '../../ui/lazy-module.tsx';
import { Boundary } from '../shell/Boundary.tsx';
import { Resizable, Rest } from '../shell/Split.tsx';
import { useViewers } from './store.ts';

const Viewers = onDemand(async () => (await import('./Viewers.tsx')).Viewers);

/** Files and tables open under the notebook, so that it stays in sight, and with it any request that waits. */
export function WithViewers({ children }: { readonly children: ReactNode }): ReactNode {
  const shown = useViewers(({ open }) => open.length > 0);
  return (
    <div className="split" data-stacked>
      <Rest least="80px">{children}</Rest>
      {shown && (
        <Resizable id="viewers" label="Resize the viewer" side="below" initial="50%" least="120px">
          <Boundary>
            <Viewers />
          </Boundary>
        </Resizable>
      )}
    </div>
  );
}
