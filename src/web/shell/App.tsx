import '../editors.css';
import { ShownDialog } from '../dialog.ts';
import './shell.css';
import type { ReactNode } from 'react';
import { useConnection } from '../connection.ts';
import { Boundary } from './Boundary.tsx';
import { Columns } from './Columns.tsx';
import { ConnectionLost, NotAuthorised } from './ConnectionScreens.tsx';
import { Toasts } from './Toasts.tsx';

export function App(): ReactNode {
  const { status, welcome } = useConnection();
  // Once the page has been in use it stays, so that typing which was never sent can still be copied.
  if (status === 'unauthorized' && !welcome) return <NotAuthorised />;
  return (
    <div className="app stack">
      <Boundary>{welcome && <Columns />}</Boundary>
      {(status === 'lost' || status === 'unauthorized') && <ConnectionLost refused={status === 'unauthorized'} />}
      <Boundary>
        <ShownDialog />
      </Boundary>
      <Toasts />
    </div>
  );
}
