import { LoaderCircle, Unplug } from 'lucide-react';
import type { ReactNode } from 'react';
import icon from './icon.svg';

export function NotAuthorised(): ReactNode {
  return (
    <main className="screen">
      <img src={icon} alt="" width={36} height={36} />
      <h1>Open Sayso from its link</h1>
      <p>
        This browser isn’t authorised. Only a page opened from Sayso’s own link can read notebooks and answer agents.
      </p>
      <p>
        Use the link in the terminal where Sayso runs. If you can’t find it, run <code>sayso</code> in the same folder,
        and a new page opens.
      </p>
    </main>
  );
}

export function ConnectionLost({ refused }: { readonly refused: boolean }): ReactNode {
  return (
    <div className="connection-lost row" role="alert">
      {refused ? <Unplug /> : <LoaderCircle className="spin" />}
      {refused ? (
        <p>
          <strong>This page is no longer authorised.</strong> Open the link that Sayso printed in its terminal.
        </p>
      ) : (
        <p>
          <strong>Connection lost.</strong> Trying again. If Sayso has stopped, run <code>sayso</code> in the same
          folder, and keep this page open.
        </p>
      )}
    </div>
  );
}
