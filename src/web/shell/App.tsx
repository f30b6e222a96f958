import '../editors.css';
import { ShownDialog } from '../dialog.ts';
import './shell.css';
import type { ReactNode } from 'react';
import { useConnection } from '../connection.ts';
import { useSettings } from '../settings/store.ts';
import { Boundary } from './Boundary.tsx';
import { Columns } from './Columns.tsx';
import { ConnectionLost, NotAuthorised } from './ConnectionScreens.tsx';
import { Toasts } from './Toasts.tsx';

export function App(): ReactNode {
  const { status, welcome } = useConnection();
  // They are the last of the server's greeting, so the columns are drawn once and not for each part of it.
  const greeted = useSettings((settings) => settings !== null);
  // Once the page has been in use it stays, so that typing which was never sent can still be copied.
  if (status === 'unauthorized' && !welcome) return <NotAuthorised />;
  return (
    <div className="app stack">
      <Boundary>{greeted && <Columns />}</Boundary>
      {(status === 'lost' || status === 'unauthorized') && <ConnectionLost refused={status === 'unauthorized'} />}
      <Boundary>
        <ShownDialog />
      </Boundary>
      <Toasts />
    </div>
  );
}
