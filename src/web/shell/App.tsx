import './shell.css';
import type { ReactNode } from 'react';
import { onDemand } from '../../ui/on-demand.tsx';
import { useConnection } from '../connection.ts';
import { Boundary } from './Boundary.tsx';
import { Columns } from './Columns.tsx';
import { ConnectionLost, NotAuthorised } from './ConnectionScreens.tsx';
import { useOverlay } from './overlay.ts';
import { Toasts } from './Toasts.tsx';

const Overlays = onDemand(async () => (await import('./Overlays.tsx')).Overlays);

export function App(): ReactNode {
  const { status, welcome } = useConnection();
  const overlay = useOverlay();
  // Once the page has been in use it stays, so that typing which was never sent can still be copied.
  if (status === 'unauthorized' && !welcome) return <NotAuthorised />;
  return (
    <div className="app">
      <Boundary>{welcome && <Columns />}</Boundary>
      {(status === 'lost' || status === 'unauthorized') && <ConnectionLost refused={status === 'unauthorized'} />}
      {overlay && <Overlays overlay={overlay} />}
      <Toasts />
    </div>
  );
}
